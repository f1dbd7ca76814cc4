//! Whether a figure is a rise or a profit, or a fall or a loss.

use briefwire_domain::Span;
use briefwire_text::period;

use super::Verdict;
use super::figure::Figure;

const RISE: &str = "up|grew|grow(?:s|n|th|ing)?|rose|ris(?:e|es|en|ing)|increas(?:e|es|ed|ing)|gain(?:ed)?|climbed|jumped|surged|soared|higher";
const FALL: &str = "down|fell|fall(?:s|en|ing)?|declin(?:e|es|ed|ing)|decreas(?:e|es|ed|ing)|drop(?:s|ped)?|shr[au]nk|slumped|slipped|slid|plunged|lower";
/// Verbs with an object.
const RAISE: &str = "lifted|boosted|raised|grew|increased";
const CUT: &str = "cut|lowered|reduced|decreased|declined|shrank";

/// What the words to the `left` and `right` of a figure make it: true for a rise or a profit.
pub(super) fn around(left: &str, right: &str) -> Option<bool> {
    let leading = pattern!(
        r"(?i)\b(?:({RISE}|added|favou?rable|positive)|{FALL}|minus|negative|unfavou?rable|cut|eliminated|shed)(?: (?:of|by|about|approximately|nearly|roughly|almost|around|over|more than|an?|revenue|sales|(?:foreign )?currency|impact|effect))*(?: [$€£][0-9.,]+ [mb]illion,? or)? $"
    );
    let trailing = pattern!(
        r"(?i)^ (?:({RISE}|more than|CAGR|(?:in |of )?(?:net |operating |annual )?(?:profits?|gains?)|(?:[a-z]+ sales|revenue|sales|annual|year-over-year) (?:growth|increase))|{FALL}|less than|(?:in |of )?(?:net |operating |annual )?loss(?:es)?|(?:[a-z]+ sales|revenue|sales|annual|year-over-year) (?:decline|decrease|drop))\b(?<linked> (?:from|to|[0-9]))?"
    );
    let caused = pattern!(r"(?i)\b(?:({RAISE})|{CUT})(?: [\pL'’&-]+){{1,7}} by (?:about )?$");
    // "Up from" starts another phrase, but "a 5% rise from" does not.
    let is_noun = pattern!(r"(?i)\ban? $").is_match(left)
        && pattern!(r"^ (?:rise|increase|gain|fall|decline|decrease|drop)\b").is_match(right);
    let trailing =
        trailing.captures(right).filter(|found| is_noun || found.name("linked").is_none());
    let is_idiom = pattern!(
        r"(?i)\b(?:turn|ma[dk]|set|sign|pick|t[oa]o?k|g[ai]v)[a-z]* (?:up|down) (?:[a-z]+ ){{0,2}}$"
    )
    .is_match(left);
    let leading = leading.captures(left).filter(|_| !is_idiom);
    match leading.or(trailing).or_else(|| caused.captures(left)) {
        Some(found) => Some(found.get(1).is_some()),
        None => result_in(pattern!(r"[0-9%;]").split(&without_periods(left)).last()?),
    }
}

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

fn without_periods(text: &str) -> String {
    let mut rest = text.to_owned();
    for (_, span) in period::find(text).into_iter().rev() {
        rest.replace_range(span.0..span.1, "");
    }
    rest
}

/// Whether the last result that `words` name is a profit or a loss. "Income (loss)" is neither.
pub(super) fn result_in(words: &str) -> Option<bool> {
    let either = pattern!(
        r"(?i)\((?:net )?(?:loss|income|earnings|profit|used)[a-z ]*\)|(?:income|profit) ?(?:/|or|and) ?loss"
    );
    let results =
        pattern!(r"(?i)\b(?:(profits?|income|earnings|earned)|loss(?:es)?|lost|deficit|used in)\b");
    let last = results.captures_iter(words).last().filter(|_| !either.is_match(words))?;
    Some(last.get(1).is_some())
}
