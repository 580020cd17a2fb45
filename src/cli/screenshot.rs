//! Saves the monitor's picture as a PNG file.

use std::path::Path;

use crate::files::{self, Kind};
use crate::sim::Frame;

pub fn write(path: &Path, frame: &Frame) -> anyhow::Result<()> {
    let ((width, height), mut bytes) = (frame.size(), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let colours = frame.pixels().iter().flat_map(|colour| colour.to_be_bytes().into_iter().skip(1));
    encoder.write_header()?.write_image_data(&Vec::from_iter(colours))?;
    Ok(files::write(path, &Kind::PICTURE, &bytes)?)
}
