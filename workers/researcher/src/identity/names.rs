//! How well a name that was asked for fits one that a registry has.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LEGAL_FORMS: [&str; 19] = [
    "inc", "corp", "co", "ltd", "llc", "lp", "plc", "pbc", "gmbh", "ag", "se", "sa", "nv", "bv",
    "ab", "asa", "oyj", "spa", "pty",
];
/// Words that people drop from a company's name.
const PADDING: [&str; 8] =
    ["com", "group", "holding", "holdings", "labs", "platforms", "technologies", "technology"];

/// The weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    None,
    /// "Tarn" in "Blue Tarn Inc."
    Within,
    /// "Tarn" in "Tarn Minerals Inc."
    Begins,
    /// "Tarn" and "Tarn Holdings, Inc."
    Same,
    /// "Tarn Inc" and "Tarn, Inc."
    Legal,
}

#[derive(Debug, Clone)]
pub struct Name {
    pub written: String,
    words: Vec<String>,
    legal_form: Option<String>,
}

impl Name {
    pub fn new(written: &str) -> Self {
        let plain: String = legal_name(written).nfd().filter(|c| !is_combining_mark(*c)).collect();
        let plain = plain.to_lowercase().replace(".com", " com").replace(['.', '\'', '’'], "");
        let words = plain.split(|c: char| !c.is_alphanumeric());
        let mut words: Vec<String> =
            words.filter(|word| !matches!(*word, "" | "the" | "and")).map(str::to_owned).collect();
        let mut legal_form = None;
        while let Some(form) = words.last().filter(|_| words.len() > 1).and_then(|w| form_of(w)) {
            legal_form.get_or_insert(form.to_owned());
            words.pop();
        }
        Self { written: written.trim().to_owned(), words, legal_form }
    }

    pub fn fit(&self, registered: &str) -> Fit {
        let other = Self::new(registered);
        let starts = 0..other.words.len();
        let Some((start, rest)) = starts
            .into_iter()
            .find_map(|at| Some((at, after_words(other.words.get(at..)?, &self.words.concat())?)))
        else {
            return Fit::None;
        };
        let forms = self.legal_form.as_ref().zip(other.legal_form.as_ref());
        match forms.map(|(ours, theirs)| ours == theirs) {
            _ if start > 0 => Fit::Within,
            Some(true) if rest.is_empty() => Fit::Legal,
            None | Some(true) if rest.iter().all(|word| PADDING.contains(&&**word)) => Fit::Same,
            _ => Fit::Begins,
        }
    }

    /// Whether the two could be one company's, given that something else points to it.
    pub fn is_related(&self, registered: &str) -> bool {
        let other = Self::new(registered);
        let initials: String = other.words.iter().filter_map(|word| word.chars().next()).collect();
        self.fit(registered) > Fit::None
            || other.fit(&self.written) >= Fit::Begins
            || (initials.len() > 1 && initials == self.words.concat())
    }
}

/// The words that are left once the first ones have spelled `wanted`, however it is spaced.
fn after_words<'a>(mut words: &'a [String], mut wanted: &str) -> Option<&'a [String]> {
    loop {
        let (word, rest) = words.split_first()?;
        (wanted, words) = (wanted.strip_prefix(word.as_str())?, rest);
        if wanted.is_empty() {
            return Some(words);
        }
    }
}

fn form_of(word: &str) -> Option<&'static str> {
    match word {
        "incorporated" => Some("inc"),
        "corporation" => Some("corp"),
        "company" => Some("co"),
        "limited" => Some("ltd"),
        _ => LEGAL_FORMS.into_iter().find(|form| *form == word),
    }
}

/// Without the SEC's own mark at its end, as in "TARN CORP /DE/".
pub fn legal_name(registered: &str) -> &str {
    let name = registered.trim().trim_end_matches(['/', '\\']);
    match name.rsplit_once(['/', '\\']) {
        Some((name, mark)) if (2..=3).contains(&mark.trim().len()) => name.trim_end(),
        _ => name,
    }
}

/// As people say it: "TARN MINERALS CORP" gives "Tarn Minerals".
pub fn spoken(name: &str) -> String {
    let mut words: Vec<&str> = legal_name(name).split_whitespace().collect();
    let is_form = |word: &str| form_of(&word.to_lowercase().replace(['.', ','], "")).is_some();
    while words.len() > 1 && words.pop_if(|word| is_form(word) || *word == "&").is_some() {}
    let is_shouted = !name.chars().any(char::is_lowercase);
    let cased = |word: &str| match word.split_at_checked(1) {
        Some((first, rest)) if is_shouted && word.len() > 3 => {
            first.to_owned() + &rest.to_lowercase()
        }
        _ => word.to_owned(),
    };
    words.into_iter().map(cased).collect::<Vec<_>>().join(" ").trim_end_matches(',').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_fits_by_whole_words() {
        for (asked, registered, fit) in [
            ("Tarn Corporation", "TARN CORP /DE/", Fit::Legal),
            ("tarn", "Tarn Holdings, Inc.", Fit::Same),
            ("Société Tarn", "SOCIETE TARN S.A.", Fit::Same),
            ("Blue Tarn", "BLUETARN COM INC", Fit::Same),
            ("Tarn Ltd", "Tarn, Inc.", Fit::Begins),
            ("Tarn", "Tarn Minerals plc", Fit::Begins),
            ("Tarn", "Blue Tarn Co", Fit::Within),
            ("Tarn Group", "Tarn, Inc.", Fit::None),
            ("Tarn", "Entarn Inc.", Fit::None),
            ("Tarn", "Tarnish Inc.", Fit::None),
            ("🚀", "Tarn", Fit::None),
        ] {
            assert_eq!(Name::new(asked).fit(registered), fit, "{asked} and {registered}");
        }
        assert_eq!(spoken("TARN MINERALS & CO /NEW"), "Tarn Minerals");
    }
}
