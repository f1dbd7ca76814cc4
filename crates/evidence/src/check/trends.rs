//! Whether a text keeps the direction of a change between two figures, and of a bound.

use briefwire_domain::Span;

use super::Verdict;
use super::direction::{CUT, FALL, RAISE, RISE};
use super::figure::Figure;

/// "More than 2%" is not "less than 2%".
pub(super) fn has_other_bound(claimed: &Figure, stated: &Figure) -> bool {
    let is_floor = |figure: &Figure| {
        let bounds = pattern!(
            r"(?i)\b(?:(more than|over|above|at least)|less than|fewer than|under|below|at most) $"
        );
        // "No more than" turns the bound round.
        let is_denied = pattern!(r"(?i)\b(?:no|not|none|never)\b").is_match(figure.left());
        bounds.captures(figure.left()).filter(|_| !is_denied).map(|bound| bound.get(1).is_some())
    };
    claimed.quantity.value == stated.quantity.value
        && is_floor(claimed).zip(is_floor(stated)).is_some_and(|(ours, theirs)| ours != theirs)
}

/// "Rose to $4 million from $5 million" has both of its figures right, and is false.
pub(super) fn check_trends(figures: &[Figure]) -> Verdict {
    for (index, first) in figures.iter().enumerate() {
        let mut later = figures.iter().skip(index + 1);
        let is_peer = |f: &&Figure| f.line == first.line && f.quantity.unit == first.quantity.unit;
        let Some(second) = later.find(is_peer) else { continue };
        // A loss that grows is a result that falls.
        if pattern!(r"(?i)\b(?:loss|negative|deficit)").is_match(&first.line) {
            continue;
        }
        let Some((rises, from, to)) = trend(first, second) else { continue };
        let change = to.quantity.value - from.quantity.value;
        let (holds, kind) = if rises { (change >= 0.0, "rise") } else { (change <= 0.0, "fall") };
        require!(holds, Sign, "from {from} to {to} is not a {kind}")?;
    }
    Ok(())
}

/// The direction that a sentence gives two of its figures, with the earlier and the later one.
fn trend<'a>(first: &'a Figure, second: &'a Figure) -> Option<(bool, &'a Figure, &'a Figure)> {
    let gap = Span(first.quantity.span.1, second.quantity.span.0).of(&first.line);
    let moves = pattern!(r"(?i)\b(?:({RISE})|{FALL})(?: [0-9.]+%,?)?(?: (to|from))?(?: about)? $");
    let moved = pattern!(r"(?i)\b(?:({RAISE})|{CUT})(?: [\pL'’-]+){{1,4}} (to|from) $");
    let verb = moves.captures(first.left()).or_else(|| moved.captures(first.left()));
    let link = pattern!(
        r"(?i)^[^;$]{{0,50}}?(?:\b(?:(up)|(down)) (?:[0-9.]+% )?)?\b(to|from)(?: about)? $"
    );
    let link =
        link.captures(gap).filter(|_| !pattern!(r"\b(?:and|while|but|with)\b").is_match(gap))?;
    let words = (verb.as_ref().map(|verb| verb.get(2).map(|word| word.as_str())), &link[3]);
    let rises = verb.is_some_and(|verb| verb.get(1).is_some());
    match words {
        (None | Some(Some("to")), "from") if link.get(1).or(link.get(2)).is_some() => {
            Some((link.get(1).is_some(), second, first))
        }
        (Some(Some("to")), "from") => Some((rises, second, first)),
        (Some(Some("from")), "to") => Some((rises, first, second)),
        _ => None,
    }
}
