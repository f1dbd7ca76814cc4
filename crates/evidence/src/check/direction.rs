//! Whether a figure is a rise or a profit, or a fall or a loss.

use briefwire_text::period;

pub(super) const RISE: &str = "up|grew|grow(?:s|n|th|ing)?|rose|ris(?:e|es|en|ing)|increas(?:e|es|ed|ing)|gain(?:ed)?|climbed|jumped|surged|soared|higher";
pub(super) const FALL: &str = "down|fell|fall(?:s|en|ing)?|declin(?:e|es|ed|ing)|decreas(?:e|es|ed|ing)|drop(?:s|ped)?|shr[au]nk|slumped|slipped|slid|plunged|lower";
/// Verbs with an object.
pub(super) const RAISE: &str = "lifted|boosted|raised|grew|increased";
pub(super) const CUT: &str = "cut|lowered|reduced|decreased|declined|shrank";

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
