//! Face images: reading them, finding their eyes, and aligning them.
//!
//! A [`Face`] is a shared grey [`Image`] and, if they are known, its eyes. A matcher states the
//! crop that it wants as a [`Geometry`], and takes all of it ([`Face::align`]) or the pixels under
//! a [`Mask`]. Aligning a face again by other eyes repeats neither the reading nor the low-pass
//! filtering, which is what makes a perturbation search cheap.
//!
//! An [`EyeLocator`] supplies eyes that were not marked. [`synthetic`] draws faces, and
//! [`LongRange`] degrades an image as distance does.
//!
//! ```
//! use rankcast_core::Eyes;
//! use rankcast_face::{Face, Geometry, Image, Mask};
//!
//! let image = Image::from_fn(120, 160, |x, y| (x * y) as f32 / 19_200.0)?;
//! let face = Face::new(image, Some(Eyes::from_array([40.0, 60.0, 80.0, 62.0])))?;
//! assert_eq!(face.align(&Geometry::WANG_JI)?.height(), 45);
//!
//! let mask = Mask::ellipse(Geometry::WANG_JI);
//! assert_eq!(face.normalised(&mask)?.len(), mask.len());
//! # Ok::<(), rankcast_core::Error>(())
//! ```

mod decode;
mod equalise;
mod face;
mod geometry;
mod grey;
mod locate;
mod long_range;
mod noise;
mod pyramid;
mod sampling;
mod simd;
pub mod synthetic;
mod training;

pub use decode::{MAX_FILE_BYTES, MAX_PIXELS, MAX_SIDE, decode};
pub use equalise::equalise;
pub use face::Face;
pub use geometry::{Geometry, Mask};
pub use grey::Image;
pub use locate::{EyeFilters, EyeLocator};
pub use long_range::LongRange;
pub use training::training_faces;
