//! The slides of a strategy analysis. They are laid out once, as shapes with positions, and the PDF
//! and the PowerPoint file both draw those. Every text is the report's own.

mod charts;
mod diagrams;
mod lists;
pub mod pdf;
mod pictures;
pub mod pptx;
mod sequence;
mod shapes;
mod slide;
#[cfg(test)]
mod tests;
mod text;

use chrono::{DateTime, Utc};
pub use pictures::Picture;
use shapes::{ACCENT, INK, LIGHT, PRIMARY, QUIET};
use slide::Slide;

use crate::types::{ColorScheme, Presentation, Strategy};

pub struct Deck<'a> {
    title: String,
    subtitle: String,
    date: DateTime<Utc>,
    slides: Vec<Slide>,
    pictures: &'a [Picture],
}

impl<'a> Deck<'a> {
    pub fn of(strategy: &Strategy, pictures: &'a [Picture]) -> Self {
        let full = &strategy.analysis.full_report;
        let mut slides = sequence::slides(strategy, pictures);
        let count = slides.len();
        slides
            .iter_mut()
            .zip(1..)
            .for_each(|(slide, number)| slide.finish(strategy, number, count));
        let (title, subtitle) =
            (text::clean(&full.report_title), text::clean(&full.report_subtitle));
        Self { title, subtitle, date: strategy.report.requested_at, slides, pictures }
    }

    pub fn structure(&self) -> Presentation {
        let [primary, light, accent, dark_text, light_text] =
            [PRIMARY, LIGHT, ACCENT, INK, QUIET].map(|it| format!("#{it}"));
        Presentation {
            title: self.title.clone(),
            subtitle: self.subtitle.clone(),
            total_slides: self.slides.len(),
            slides: self.slides.iter().map(|slide| slide.spec.clone()).collect(),
            color_scheme: ColorScheme { primary, light, accent, dark_text, light_text },
        }
    }
}
