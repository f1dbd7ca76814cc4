//! What an officer did before joining, from the biographies in a filing.

use briefwire_domain::Evidence;
use briefwire_text::pattern;
use briefwire_text::person::surname;
use briefwire_text::phrases::Words;

use crate::draft::tidy;
use crate::reading::Corpus;

const MAX_WORDS: usize = 45;

pub(super) struct Background {
    /// The source's sentence, with the full name in place of "Ms. Lee".
    pub sentence: String,
    pub role: Option<String>,
    pub evidence: Evidence,
}

pub(super) fn of(corpus: &Corpus, name: &str) -> Option<Background> {
    let career = pattern!(
        r"^(?:Prior to|Before) joining (?<firm>[^,]+?)(?: in [A-Za-z]* ?[0-9]{{4}})?, (?<who>(?:Mr|Ms|Mrs|Dr)\.? [\pL'’-]+) (?<verb>served as|was|held|spent|worked) (?<role>.+)\.$"
    );
    let wanted = surname(name);
    let mut own =
        corpus.sentences().filter(|(document, sentence)| sentence.own && !document.superseded);
    own.find_map(|(document, sentence)| {
        let [firm, who, verb, role] = career.captures(sentence.text)?.extract().1;
        let fits = surname(who) == wanted
            && (corpus.is(firm) || firm.is("us|the company|the group"))
            && sentence.text.split(' ').count() < MAX_WORDS
            && !role.has("our|we|us|that|this|board|his|her");
        let office = role.until("from|where|between|since|for").trim_end_matches(',');
        let joining = format!("joining {}", corpus.name());
        let text = sentence.text.replacen(&format!("joining {firm}"), &joining, 1);
        fits.then(|| Background {
            sentence: tidy(&text.replacen(who, name, 1)),
            role: matches!(verb, "served as" | "was").then(|| tidy(office)),
            evidence: document.evidence(sentence.span),
        })
    })
}
