//! Image files, and the limits on their size.

use std::fs;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use rankcast_core::{Error, Result};

/// The most pixels in an image: 8,192 x 8,192.
pub const MAX_PIXELS: usize = 1 << 26;

/// The most pixels along either side of an image.
pub const MAX_SIDE: usize = 1 << 15;

/// The most bytes in an image file.
pub const MAX_FILE_BYTES: u64 = 1 << 29;

/// Reads a JPEG, PNG, PNM, BMP, TIFF or WebP file in its own colours, turned upright as its EXIF
/// data says. The format follows from the content. The size in the header is checked against
/// [`MAX_PIXELS`] and [`MAX_SIDE`] before memory is taken, and the file against
/// [`MAX_FILE_BYTES`]. Any failure is an [`Error::Sample`].
pub fn decode(path: &Path) -> Result<DynamicImage> {
    upright(path)
        .map_err(|cause| Error::Sample(format!("cannot read image {}: {cause}", path.display())))
}

fn upright(path: &Path) -> Result<DynamicImage, Box<dyn std::error::Error>> {
    if fs::metadata(path)?.len() > MAX_FILE_BYTES {
        return Err(format!("it is over the limit of {MAX_FILE_BYTES} bytes; scale it down").into());
    }
    let reader = ImageReader::open(path)?.with_guessed_format()?;
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize)?;
    if is_jpeg && is_cut_short(&fs::read(path)?) {
        return Err("the file is cut short; copy it again".into());
    }
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Whether a JPEG lacks its end marker. The decoder would fill in the rest with grey. Header
/// segments are stepped over, since a thumbnail in one has an end marker of its own.
fn is_cut_short(jpeg: &[u8]) -> bool {
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let [0xff, 0xc0..=0xd7 | 0xdb..=0xfe, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.array_windows().rev().any(|marker| marker == &[0xff, 0xd9])
}

pub(crate) fn check_size(width: usize, height: usize) -> Result<()> {
    let problem = if width.min(height) < 2 {
        "is too small; each side needs at least 2".to_owned()
    } else if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
        format!("is over the limit of {MAX_PIXELS} in all and {MAX_SIDE} a side; scale it down")
    } else {
        return Ok(());
    };
    Err(Error::Sample(format!("an image of {width} x {height} pixels {problem}")))
}

#[cfg(test)]
mod tests {
    use image::codecs::jpeg::JpegEncoder;
    use image::{ExtendedColorType, ImageEncoder, Rgb, RgbImage};

    use crate::Image;

    use super::*;

    #[test]
    fn every_format_gives_the_same_grey_whatever_the_extension() {
        let folder = tempfile::tempdir().unwrap();
        let renamed = folder.path().join("renamed.jpg");
        for extension in ["jpg", "png", "ppm", "bmp", "tiff", "webp"] {
            let path = folder.path().join("colour").with_extension(extension);
            RgbImage::from_pixel(9, 5, Rgb([200, 100, 50])).save(&path).unwrap();
            fs::rename(path, &renamed).unwrap();
            let grey = Image::open(&renamed).unwrap();
            assert_eq!((grey.width(), grey.height()), (9, 5));
            assert!((255.0 * grey.at(4, 2) - 124.2).abs() < 1.0, "{extension}");
        }
    }

    #[test]
    fn a_photograph_is_turned_as_its_exif_says() {
        // Orientation 6: turn a quarter clockwise, which takes the bright left half to the top.
        let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
        let pixels: Vec<u8> = (0..32 * 16).map(|i| if i % 32 < 16 { 255 } else { 0 }).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut encoder = JpegEncoder::new(file.as_file());
        encoder.set_exif_metadata(exif.to_vec()).unwrap();
        encoder.write_image(&pixels, 32, 16, ExtendedColorType::L8).unwrap();
        let grey = Image::open(file.path()).unwrap();
        assert_eq!((grey.width(), grey.height()), (16, 32));
        assert!(grey.at(8, 4) > 0.9 && grey.at(8, 28) < 0.1);
    }

    #[test]
    fn bad_files_are_failed_samples_that_name_the_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut jpeg = Vec::new();
        let pixels: Vec<u8> = (0..64 * 64).map(|i| (i * i % 251) as u8).collect();
        JpegEncoder::new(&mut jpeg).write_image(&pixels, 64, 64, ExtendedColorType::L8).unwrap();
        for (bytes, word) in [
            (&b"P5 9000 9000 255 "[..], "over the limit"),
            (b"P5 40000 2 255 ", "over the limit"),
            (b"P5 1 1 255 x", "too small"),
            (b"P5 20 20 255 cut short", "cannot read"),
            (&jpeg[..jpeg.len() / 2], "cut short"),
            (b"not an image", "cannot read"),
            (b"", "cannot read"),
        ] {
            fs::write(file.path(), bytes).unwrap();
            let refusal = Image::open(file.path());
            let Err(Error::Sample(text)) = refusal else { panic!("{refusal:?}") };
            assert!(text.contains(word) && text.contains(file.path().to_str().unwrap()), "{text}");
        }
    }
}
