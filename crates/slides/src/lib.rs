//! A report as a deck. Each slide has a conclusion for its title, and one exhibit that bears it out.
//! Every text is the report's own, or is worked out here from its figures. A slide is laid out once, as
//! shapes, and written as both PDF and PowerPoint. Start with [`add`] and [`Deck`].

mod cards;
mod deck;
mod ends;
pub mod figures;
mod look;
mod pdf;
mod pictures;
mod plot;
mod pptx;
pub mod shapes;
mod slide;
pub mod spec;
mod table;
#[cfg(test)]
mod tests;
pub mod text;

use std::panic::{AssertUnwindSafe, catch_unwind};

use briefwire_office::HouseStyle;
use briefwire_protocol::Report;
use briefwire_render::{Bundle, Rendering};
pub use cards::Group;
pub use deck::Deck;
pub use pictures::Picture;
pub use plot::{Exhibit, Kind, Plot};
pub use slide::{Item, ON_DARK, ON_LIGHT, Slide};
pub use table::Table;

/// Adds `slides.pdf` and `slides.pptx`. `write` makes the slides before the sources. A failure costs only these files.
pub fn add(
    bundle: &mut Bundle,
    report: &Report,
    style: &HouseStyle,
    write: impl FnOnce(&mut Deck),
) -> Option<spec::Presentation> {
    let laid_out = catch_unwind(AssertUnwindSafe(|| {
        let mut deck = Deck::new(report, look::Look::of(style)?);
        write(&mut deck);
        Ok(deck.finished())
    }));
    let deck = laid_out.unwrap_or_else(|_| Err("its layout crashed".to_owned()));
    bundle.add("slides.pdf", || pdf::render(deck.as_ref()?));
    bundle.add("slides.pptx", || Rendering::of(pptx::render(deck.as_ref()?)));
    deck.ok().map(|it| it.structure())
}
