//! The names of logos and badges, which say who a company's customers, partners and auditors are.

use scraper::ElementRef;

use super::clutter::Clutter;
use super::names::Names;
use super::text_of;
use crate::line::Line;

const MARKS: &[&str] = &["logo", "badge", "customer", "client", "partner", "integration", "cert"];
const MAX_WORDS: usize = 6;
/// So many pictures with next to no text between them are a wall of logos.
const FEWEST_IN_A_WALL: usize = 3;
const MAX_WALL_TEXT_BYTES: usize = 120;

fn label(picture: ElementRef) -> Option<String> {
    let title = || picture.child_elements().find(|it| it.value().name() == "title").map(text_of);
    let given = picture.attr("alt").or(picture.attr("aria-label")).map(str::to_owned);
    let label = Line::new(&given.or_else(title)?).text().to_owned();
    let is_shown = picture.attr("aria-hidden") != Some("true");
    (is_shown && label.contains(char::is_alphabetic) && label.split(' ').count() <= MAX_WORDS)
        .then_some(label)
}

/// None for any other picture.
pub fn name(picture: ElementRef, clutter: &Clutter) -> Option<String> {
    let label = label(picture)?;
    let near = || picture.ancestors().filter_map(ElementRef::wrap).take(3);
    let own = format!("{label} {:.200}", picture.attr("src").unwrap_or_default()).to_lowercase();
    let is_wall = |holder: ElementRef| {
        let inner = holder.descendent_elements().take(100);
        clutter.text_bytes(holder) < MAX_WALL_TEXT_BYTES
            && inner.filter(|it| matches!(it.value().name(), "img" | "svg")).count()
                >= FEWEST_IN_A_WALL
    };
    let is_named =
        near().take(2).chain([picture]).any(|it| Names::with_id(it.value()).mentions(MARKS));
    (MARKS[..2].iter().any(|mark| own.contains(mark)) || is_named || near().any(is_wall))
        .then_some(label)
}
