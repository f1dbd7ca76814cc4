use typst::foundations::Bytes;
use typst::visualize::{ExchangeFormat, RasterImage};

use crate::types::Scene;

/// An illustration that is known to decode.
pub struct Picture {
    pub scene: Scene,
    /// Its name in the bundle.
    pub name: &'static str,
    pub bytes: Vec<u8>,
    /// Its width over its height.
    pub(super) aspect: f64,
}

impl Picture {
    /// None for anything but a whole PNG or JPEG.
    pub fn new(scene: Scene, bytes: Vec<u8>) -> Option<Self> {
        let format = ExchangeFormat::detect(&bytes)?;
        let name = match (scene, format) {
            (Scene::Cover, ExchangeFormat::Png) => "slides-cover.png",
            (Scene::Cover, ExchangeFormat::Jpg) => "slides-cover.jpg",
            (Scene::Recommendations, ExchangeFormat::Png) => "slides-recommendations.png",
            (Scene::Recommendations, ExchangeFormat::Jpg) => "slides-recommendations.jpg",
            _ => return None,
        };
        let image = RasterImage::plain(Bytes::new(bytes.clone()), format).ok()?;
        Some(Self {
            scene,
            name,
            bytes,
            aspect: f64::from(image.width()) / f64::from(image.height()),
        })
    }
}
