//! Whether each name in a text is in its evidence.

use std::collections::BTreeSet;

use briefwire_domain::Span;
use briefwire_text::prose::{self, after, before, is_function_word, overlap, span_of};
use briefwire_text::{period, quantity};

use super::vocabulary::{self, is_common_word};
use super::{Cited, Verdict};
use crate::names_target;

pub(super) fn check(text: &str, cited: &Cited) -> Verdict {
    check_as(false, text, cited)
}

/// A statement of fact is held to more: the word that opens it may be a name too.
pub(super) fn check_as(is_factual: bool, text: &str, cited: &Cited) -> Verdict {
    let known = Known::new(cited);
    let mut taken: Vec<Span> = period::find(text).into_iter().map(|(_, span)| span).collect();
    taken.extend(quantity::find(text).into_iter().map(|quantity| quantity.span));
    let starts: Vec<usize> = prose::sentences(text).into_iter().map(|span| span.0).collect();
    for token in tokens().find_iter(text) {
        let (word, span) = (token.as_str(), span_of(token));
        let is_marked = word.contains(|c: char| c.is_uppercase() || c.is_ascii_digit());
        if !is_marked || taken.iter().any(|other| overlap(*other, span)) || known.has(word) {
            continue;
        }
        let opens = starts.contains(&span.0)
            || pattern!(r#"(?:[:;—–•] |["“‘(])$"#).is_match(before(text, span.0, 6));
        // A statement of fact that leaves the target out may have put another in its place.
        let may_be_subject = is_factual && opens && !names_target(cited.checker.target, text);
        let is_name =
            !opens || is_name_at_start(word, after(text, span.1, 40), may_be_subject, cited);
        require!(!is_name, Name, "\"{word}\" is not in {cited}")?;
    }
    Ok(())
}

/// Whether the words of `name` stand together in the evidence. A middle name or initial may be
/// added or left out.
pub(super) fn has_name(name: &str, cited: &Cited) -> bool {
    let wanted: Vec<String> = prose::words(name).filter(|word| word.len() > 1).collect();
    let words: Vec<String> = prose::words(&cited.wording).collect();
    let together = |start: usize| {
        let mut near = words.iter().skip(start).take(wanted.len() + 3);
        wanted.iter().all(|word| near.any(|other| other == word))
    };
    // A signature may be in capitals, which hides where "McGrath" divides.
    let is_written = cited.wording.contains(name) || cited.wording.contains(&name.to_uppercase());
    !name.trim().is_empty()
        && (is_written || (!wanted.is_empty() && (0..words.len()).any(together)))
}

/// The first word of `phrase` that the evidence lacks, whatever its case.
pub(super) fn missing_word(phrase: &str, cited: &Cited) -> Option<String> {
    let known = Known::new(cited);
    let mut words = pattern!(r"[\pL\d]+").find_iter(phrase).map(|word| word.as_str());
    words.find(|word| !known.has(word)).map(str::to_owned)
}

/// Words, with dotted abbreviations such as "U.S" kept whole.
fn tokens() -> &'static regex::Regex {
    pattern!(r"[\pL\d]+(?:\.\pL\b)*")
}

struct Known {
    words: BTreeSet<String>,
    meanings: BTreeSet<String>,
    /// The first letters of the evidence's content words, in order.
    initials: String,
}

impl Known {
    fn new(cited: &Cited) -> Self {
        let all = format!("{}\n{}", cited.wording, cited.background);
        let whole =
            tokens().find_iter(&all).map(|word| word.as_str().to_lowercase().replace('.', ""));
        let content = prose::words(&cited.wording).filter(|word| !is_function_word(word));
        Self {
            words: prose::words(&all).chain(whole).collect(),
            meanings: vocabulary::spelled_out(&all),
            initials: content.filter_map(|word| word.chars().next()).collect(),
        }
    }

    fn has(&self, word: &str) -> bool {
        let lower = word.to_lowercase().replace('.', "");
        let is_acronym = (2..=5).contains(&lower.len()) && !word.contains(char::is_lowercase);
        let stems = prose::stems(word);
        self.words.contains(&lower)
            || ["i", "n", "ian", "ese"].iter().any(|ending| {
                // "Israel" and "Israeli" name one place.
                let place = lower.strip_suffix(ending).filter(|place| place.len() > 4);
                place.is_some_and(|place| self.words.contains(place))
                    || (lower.len() > 4 && self.words.contains(&format!("{lower}{ending}")))
            })
            || vocabulary::abbreviates(&lower, &self.meanings)
            || is_function_word(&lower)
            || is_general_term(word)
            || (is_acronym && self.initials.contains(&lower))
            || (!stems.is_empty() && stems.iter().all(|stem| self.meanings.contains(stem)))
    }
}

/// Capitalised, but the name of no company, person, place or product.
fn is_general_term(word: &str) -> bool {
    pattern!(
        r"^(?:AI|APIs?|SaaS|IT|B2[BC]|GAAP|SEC|XBRL|USD|Q[1-4]|H[12]|FY|YoY|R|D|M|Board|Company|High|Medium|Low|Moderate|Inc|Corp|Ltd|Mr|Ms|Mrs|Dr|[0-9]+(?:st|nd|rd|th))$"
    )
    .is_match(word)
}

/// Every sentence starts with a capital, so there the words around must show a name.
fn is_name_at_start(word: &str, right: &str, may_be_subject: bool, cited: &Cited) -> bool {
    if word.chars().skip(1).any(char::is_uppercase) || word.contains(|c: char| c.is_ascii_digit()) {
        return true;
    }
    let acts_as_name = pattern!(
        r"^(?:['’]s |(?: \p{{Lu}}[\pL.]*)+,? (?:is|was|has|had|leads|serves|joined|became|and|the)\b|,? (?:Inc|Ltd|Corp)\b|(?: \p{{Lu}}\pL+)* (?:acquired|bought|led|leads|invested|competes|founded|co-founded|joined|owns|sued|backed|partnered|serves as|is (?:a|an|the|its) |and \p{{Lu}})|, \p{{Lu}}\pL+(?:,| and))"
    );
    let lower = word.to_lowercase();
    let is_used_as_word =
        || cited.checker.sources.values().any(|stored| stored.text.contains(&format!(" {lower} ")));
    let has_verb = pattern!(
        r"^(?: \p{{Lu}}\pL+| [0-9]+)*(?: also| [a-z]+ly| now| still| staff| employees)? (?:ha[sd]|have|was|is|does|did|can|will|may|said|made|met|won|paid|took|cut|held|spent|sold|put|gave|grew|lost|built|[a-z]{{2,}}ed|(?:say|expect|estimate|employ|charge|sell|offer|serve|use|run|hold|believe|guide|intend|operate|continue)s?|[a-z]{{2,}}s (?:to|more|an?|the|its|over|about|[0-9]+)|gives|makes)\b"
    );
    let is_subject = may_be_subject && !word.ends_with('s') && has_verb.is_match(right);
    (acts_as_name.is_match(right) || is_subject) && !is_common_word(&lower) && !is_used_as_word()
}
