//! The names of logos and badges, which say who a company's customers, partners and auditors are.

use briefwire_text::phrases::{Phrases, Words};
use scraper::ElementRef;

use super::names::Names;
use super::text_of;
use crate::line::Line;

const MARKS: &[&str] = &["logo", "badge", "customer", "client", "partner", "integration", "cert"];
const MAX_WORDS: usize = 6;
const ICONS: Phrases = "yes|no|included|not included|check|checkmark|tick|cross|close|menu|search|star|arrow|icon|play|info";

fn label(picture: ElementRef) -> Option<String> {
    let title = || picture.child_elements().find(|it| it.value().name() == "title").map(text_of);
    let given = picture.attr("alt").or(picture.attr("aria-label")).map(str::to_owned);
    let label = Line::new(&given.or_else(title)?).text().to_owned();
    let is_shown = picture.attr("aria-hidden") != Some("true");
    (is_shown && label.contains(char::is_alphabetic) && label.split(' ').count() <= MAX_WORDS)
        .then_some(label)
}

/// None for any other picture.
pub fn name(picture: ElementRef) -> Option<String> {
    let label = label(picture).filter(|it| !it.is(ICONS))?;
    let file = format!("{:.200}", picture.attr("src").unwrap_or_default()).to_lowercase();
    let near = picture.ancestors().filter_map(ElementRef::wrap).take(2).chain([picture]);
    let is_marked = file.contains("logo")
        || near.into_iter().any(|it| Names::with_id(it.value()).mentions(MARKS));
    // A photograph's words describe it, and do not name it.
    let is_a_name =
        label.split(' ').all(|word| word.len() < 4 || !word.chars().all(char::is_lowercase));
    let is_a_logo = label.has("logo|badge")
        || is_a_name && (is_marked || !file.contains(".jp"))
        || is_marked && !label.contains(' ');
    is_a_logo.then_some(label)
}
