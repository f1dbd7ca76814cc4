//! Who has invested in the company.

use briefwire_text::phrases::{Phrases, Words};

use super::clauses::JOINING;
use crate::{firms, stated};

const CUES: Phrases = "led by|backed by|joined by|participation from|participation by|\
    participation of|funding from|round from|financing from|investment from|from the likes of|\
    investors|backers";
const FILLERS: Phrases = "include|including|such as|like|are";
const FUNDS: Phrases = "capital|ventures|partners|fund|vc|investments|equity";

/// The investors that a clause on the company's funding names.
pub(super) fn named(text: &str) -> Vec<String> {
    let has_fund = |names: &Vec<String>| names.iter().any(|name| name.closes_with(FUNDS));
    if let Some((_, welcomed)) = text.cut("welcome|welcoming") {
        // A post also welcomes new staff.
        let mut names = firms::leading(welcomed);
        names.retain(|name| name.closes_with(FUNDS) || welcomed.until(":").has("investor"));
        return names;
    }
    let amounts = stated::amounts(text, None);
    let givers = amounts.iter().filter_map(|amount| amount.after.after("from"));
    let cued = text.places(CUES).map(|cue| text.around(cue).1.past(FILLERS));
    let subject = Some(text.past("besides|alongside|in addition|additionally|also|,"));
    let joiners = subject.filter(|it| it.has(JOINING) && !it.opens_with("the|this|in|as|with|all"));
    // "Backed by" alone may be said of a guarantee or a technology.
    let is_funding = text.has("raised|raises|funding|round|series|investors|backers|participated");
    let lists = givers.chain(cued).chain(joiners).map(firms::leading);
    lists.filter(|names| is_funding || has_fund(names)).flatten().collect()
}
