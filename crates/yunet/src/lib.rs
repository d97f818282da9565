//! Finds faces and eyes in ordinary photographs with YuNet.
//!
//! The network is Shiqi Yu's, from libfacedetection.train, and is not included: give
//! [`YuNet::load`] one of its ONNX exports, of fixed or dynamic size. It runs on rten, in pure Rust.
//!
//! ```no_run
//! use rankcast_face::EyeLocator;
//! use rankcast_yunet::YuNet;
//!
//! let detector = YuNet::load("yunet_n_dynamic.onnx".as_ref())?;
//! let eyes = detector.locate_file("photograph.jpg".as_ref())?;
//! println!("{:?}", eyes.to_array());
//! # Ok::<(), rankcast_core::Error>(())
//! ```
//!
//! Of several faces, the [`subject`] is the one that stands out by its size and its place:
//!
//! ```
//! use rankcast_core::{Eyes, Point};
//! use rankcast_yunet::{Detection, subject};
//!
//! let face = |x: f64, side: f64| Detection {
//!     score: 0.9,
//!     centre: Point { x, y: 240.0 },
//!     size: [side; 2],
//!     eyes: Eyes::from_array([x - side / 5.0, 230.0, x + side / 5.0, 230.0]),
//! };
//! assert_eq!(subject(&[face(90.0, 60.0), face(330.0, 150.0)], 640, 480)?, face(330.0, 150.0));
//! assert!(subject(&[face(220.0, 150.0), face(420.0, 150.0)], 640, 480).is_err());
//! # Ok::<(), rankcast_core::Error>(())
//! ```

mod detection;
mod network;
mod scan;

use std::fmt;
use std::path::Path;

use image::RgbImage;
use rankcast_core::{Eyes, Result};
use rankcast_face::EyeLocator;

pub use detection::{Detection, subject};
pub use network::MAX_MODEL_BYTES;
use network::Network;

/// The detector. Each call works on one core, so share it between threads.
pub struct YuNet {
    network: Network,
}

impl YuNet {
    /// Loads an ONNX export of YuNet, and tries it once. Any other file is an
    /// [`Error::Data`](rankcast_core::Error::Data).
    pub fn load(model: &Path) -> Result<Self> {
        Network::load(model).map(|network| Self { network })
    }

    /// The faces in a photograph of any size, surest first. It is searched at 256 pixels along
    /// its longer side, and then at 640 and 1,280 until a face of fair size is found.
    pub fn detect(&self, photograph: &RgbImage) -> Result<Vec<Detection>> {
        scan::faces(photograph, &|tile| self.network.run(tile))
    }

    /// The eyes of the photograph's [`subject`]. They are measured again on the face alone,
    /// levelled and at a fixed size, and on its mirror image.
    pub fn locate(&self, photograph: &RgbImage) -> Result<Eyes> {
        let face = subject(&self.detect(photograph)?, photograph.width(), photograph.height())?;
        scan::close_up(photograph, face.eyes, &|tile| self.network.run(tile))
    }
}

impl EyeLocator for YuNet {
    fn locate_file(&self, path: &Path) -> Result<Eyes> {
        self.locate(&rankcast_face::decode(path)?.into_rgb8())
    }
}

impl fmt::Debug for YuNet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("YuNet").finish_non_exhaustive()
    }
}
