//! Whether a text affirms what its evidence denies, or denies what it affirms.

use std::collections::BTreeSet;

use briefwire_domain::Span;
use briefwire_text::phrases::Words;
use briefwire_text::prose::{after, before, span_of};

use super::figure::Figure;
use super::vocabulary::concepts;
use super::{Cited, Verdict};

const DENIAL: &str = r"\b(?:not|no|never|neither|nor|cannot|without|unable to|fail(?:s|ed)? to|declined to|refused to|den(?:y|ies|ied)|yet to)\b|n['’]t\b";

/// A denial of a verb, as against "no fee" or "a forecast, not a result".
const VERBAL: &str = r"\b(?:(?:do|does|did|is|are|was|were|has|have|had|will|would|could) not|cannot|never)\b|n['’]t\b";

/// Whether `words` can deny something without "not". A word that `other` has too is not being put
/// another way, and so explains no difference between them.
fn softly_denies(words: &str, other: &str) -> bool {
    let soft = pattern!(
        r"(?i)\b(?:lack|missing|absen|exclud|except|omit|limited|only|free\b|hard\b|difficult|poor|struggl|complain|un[a-z]+(?:ed|able|ly|ain)\b|none|nothing|flat|steady|same|stopp|discontinu|terminat|abandon|cancel|pending|wish|(?:has|had|have) ended|ended (?:its|our|the)|false|null)|\$0(?:\.00)?(?:[^.0-9]|\.?$)"
    );
    soft.find_iter(words)
        .any(|word| !word.as_str().eq_ignore_ascii_case("united") && !other.contains(word.as_str()))
}

pub(super) fn check(text: &str, cited: &Cited) -> Verdict {
    let stated = cited.sentences.join("\n");
    let (ours, theirs) = (Polarity::of(text, &stated), Polarity::of(&stated, text));
    let affirms_all = !ours.denies() && !softly_denies(text, &stated);
    let is_lost = |denial: &&Denial| {
        let is_flipped =
            |word: &String| ours.affirmed.contains(word) && !theirs.affirmed.contains(word);
        let repeats_most = denial.words.iter().filter(|word| is_flipped(word)).count() * 3
            >= denial.words.len().max(3) * 2;
        (affirms_all && (repeats_most || denial.heads.iter().any(is_flipped)))
            || denial.is_affirmed(&ours, &theirs)
    };
    if let Some(Denial { phrase, .. }) = theirs.denials.iter().find(is_lost) {
        return Err(fault!(Negation, "{cited} says \"{phrase}\", and the negation is lost"));
    }
    let affirms_all = !theirs.denies() && !softly_denies(&stated, text);
    let is_added = |denial: &&Denial| {
        (affirms_all && denial.heads.last().is_some_and(|word| theirs.affirmed.contains(word)))
            || denial.is_affirmed(&theirs, &ours)
    };
    let Some(Denial { phrase, .. }) = ours.denials.iter().find(is_added) else { return Ok(()) };
    Err(fault!(Negation, "\"{phrase}\" denies what {cited} affirms"))
}

/// A fact can deny something only if its quotes deny something.
pub(super) fn is_stated(text: &str, cited: &Cited) -> Verdict {
    let verbal = Polarity::of(text, "").denials.into_iter().find(|denial| denial.is_verbal);
    let Some(Denial { phrase, .. }) = verbal else { return Ok(()) };
    let stated = format!("{}\n{}", cited.sentences.join("\n"), cited.wording);
    let denies = Polarity::of(&stated, "").denies() || softly_denies(&stated, text);
    require!(denies, Negation, "nothing in {cited} says \"{phrase}\"")
}

/// "Revenue was not $5 million" has its figure right.
pub(super) fn of_figure(claimed: &Figure, stated: &Figure, cited: &Cited) -> Verdict {
    let is_denied = |figure: &Figure| {
        // In "research and development of $5 million" the "and" opens no clause.
        let breaks = match figure.left().ends_with(" of ") {
            true => pattern!(
                r"[;:] |, (?:and|with|which)\b|\b(?:but|while|until|because|so|since|after|although|and (?:an?|the|ha[sd]|reported))\b"
            ),
            false => {
                pattern!(r"[,;:] |\b(?:and|but|while|until|because|so|since|after|although)\b")
            }
        };
        let clause = breaks.split(figure.left()).last();
        pattern!(r"(?:{VERBAL}|^No |\bno )").is_match(clause.unwrap_or_default())
            && !pattern!(r"not only|no (?:less|fewer) than").is_match(figure.left())
    };
    // "Does not exceed 5%" is "at most 5%".
    let may_deny = |figure: &Figure, other: &Figure| {
        pattern!(r"(?i){DENIAL}|\b(?:exclud|except\b|up to|at most|under\b|below|less than|fewer than|short of|miss(?:e[sd]|ing)?\b|cap(?:s|ped)?\b|limit|maximum|minimum|at least|none)")
            .find_iter(before(figure.left(), figure.left().len(), 120)).any(|word| pattern!("(?i){DENIAL}").is_match(word.as_str()) || !other.left().to_lowercase().contains(&word.as_str().to_lowercase()))
    };
    let (ours, theirs) = (is_denied(claimed), is_denied(stated));
    require!(!ours || theirs || may_deny(stated, claimed), Negation, "{cited} affirms {stated}")?;
    let is_lost = theirs && !ours && stated.is_prose() && claimed.left().contains(' ');
    let is_reworded = || may_deny(claimed, stated) || Polarity::of(&claimed.line, "").denies();
    require!(
        !is_lost || is_reworded(),
        Negation,
        "{cited} denies {stated}, and the negation is lost"
    )
}

struct Denial {
    phrase: String,
    is_verbal: bool,
    /// What it governs, up to the first word of substance.
    heads: Vec<String>,
    /// All that it governs.
    words: Vec<String>,
}

impl Denial {
    /// Whether `other` plainly has the very words that this denies, and its `own` text does not.
    fn is_affirmed(&self, other: &Polarity, own: &Polarity) -> bool {
        let Some(pair) = self.words.first_chunk::<2>() else { return false };
        let mut denied = other.denials.iter().flat_map(|denial| &denial.heads);
        let is_plain = other.pairs.contains(pair) && !denied.any(|head| pair.contains(head));
        self.is_verbal && is_plain && !own.pairs.contains(pair)
    }
}

#[derive(Default)]
struct Polarity {
    denials: Vec<Denial>,
    affirmed: BTreeSet<String>,
    /// Neighbouring words of the clauses that hold no denial of any kind.
    pairs: BTreeSet<[String; 2]>,
}

impl Polarity {
    fn denies(&self) -> bool {
        !self.denials.is_empty()
    }

    fn of(text: &str, other: &str) -> Self {
        let idiom = pattern!(
            r"(?i)^(?:not (?:only|just) [^$0-9]|not (?:limited to|least|according to)|no(?:\.|-| matter| (?:less|fewer|more|later) than| doubt)|without limitation)"
        );
        let scope = pattern!(r"^[^,;:.|()\n]*?(?:[,;:.|()\n]| but | and | because | while |$)");
        let mut polarity = Self::default();
        let mut affirmed_from = 0;
        for denial in pattern!("(?i){DENIAL}").find_iter(text) {
            let Span(start, end) = span_of(denial);
            if idiom.is_match(after(text, start, 24)) || before(text, start, 11) == "whether or " {
                continue;
            }
            let governed = scope.find(after(text, end, 80)).map_or("", |found| found.as_str());
            polarity.affirmed.extend(concepts(Span(affirmed_from, start).of(text)));
            affirmed_from = affirmed_from.max(end + governed.len());
            let is_filler =
                |word: &&String| word.is("longer|current|plan|intend|expect|materi|signific");
            let words = concepts(governed);
            let fillers = words.iter().take_while(is_filler).count();
            let governed = governed.trim_end_matches(|c: char| !c.is_alphanumeric());
            polarity.denials.push(Denial {
                phrase: format!("{}{governed}", denial.as_str()),
                is_verbal: pattern!("(?:{VERBAL})$").is_match(before(text, end, 12)),
                heads: words.iter().take(fillers + 1).cloned().collect(),
                words,
            });
        }
        polarity.affirmed.extend(concepts(text.get(affirmed_from..).unwrap_or_default()));
        let clauses = pattern!(r"[,;:.] |\n| but | while ").split(text);
        let undenied = clauses.filter_map(|clause| pattern!("(?i){DENIAL}").split(clause).next());
        for words in undenied.filter(|clause| !softly_denies(clause, other)).map(concepts) {
            polarity.pairs.extend(words.windows(2).filter_map(|pair| pair.first_chunk().cloned()));
        }
        // In data, `sso: false` denies its key.
        let switched_off = pattern!(r#"([A-Za-z_]+)"?:(?:\s*"?[a-zA-Z]*[vV]alue"?:)?\s*false\b"#);
        for found in switched_off.captures_iter(text) {
            let (phrase, heads) = (found[0].to_owned(), concepts(&found[1]));
            polarity.affirmed.retain(|word| !heads.contains(word));
            polarity.denials.push(Denial { phrase, is_verbal: false, heads, words: Vec::new() });
        }
        polarity
    }
}
