use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::spec::Scene;

/// An illustration that is known to decode.
pub struct Picture {
    pub scene: Scene,
    /// Its name in the bundle.
    pub name: &'static str,
    pub bytes: Vec<u8>,
    /// Its width over its height.
    pub(crate) aspect: f64,
}

impl Picture {
    /// None for anything but a whole PNG or JPEG.
    pub fn new(scene: Scene, bytes: Vec<u8>) -> Option<Self> {
        let format = image::guess_format(&bytes).ok()?;
        let name = match (scene, format) {
            (Scene::Cover, ImageFormat::Png) => "slides-cover.png",
            (Scene::Cover, ImageFormat::Jpeg) => "slides-cover.jpg",
            (Scene::Recommendations, ImageFormat::Png) => "slides-recommendations.png",
            (Scene::Recommendations, ImageFormat::Jpeg) => "slides-recommendations.jpg",
            _ => return None,
        };
        let aspect =
            decode(&bytes, format).map(|it| f64::from(it.width()) / f64::from(it.height()))?;
        Some(Self { scene, name, bytes, aspect })
    }
}

/// Turned as its metadata says, as the PDF shows it.
fn decode(bytes: &[u8], format: ImageFormat) -> Option<DynamicImage> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().ok()?;
    let orientation = decoder.orientation().ok()?;
    let mut image = DynamicImage::from_decoder(decoder).ok()?;
    image.apply_orientation(orientation);
    Some(image)
}
