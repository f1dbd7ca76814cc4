//! What the judge replies, and what code confirms of it.

use briefwire_domain::{Assertion, Standard};
use briefwire_evidence::CitedText;
use briefwire_text::prose::{locate, words};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Ruling;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Verdicts {
    verdicts: Vec<Numbered>,
}

#[derive(Deserialize, JsonSchema)]
struct Numbered {
    number: usize,
    assertions: Vec<Answer>,
}

#[derive(Deserialize, JsonSchema)]
struct Answer {
    says: String,
    #[serde(default)]
    words: String,
    verdict: Reading,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Reading {
    Stated,
    Follows,
    Contradicted,
    Missing,
}

impl Verdicts {
    /// One for each text. Where a number is answered twice, both answers must pass it.
    pub(super) fn rulings(&self, texts: &[&CitedText], model: &str) -> Vec<Ruling> {
        let ruling = |(text, number): (&&CitedText, usize)| {
            let own = self.verdicts.iter().filter(|it| it.number == number);
            ruling(text, &Vec::from_iter(own.flat_map(|it| &it.assertions)), model)
        };
        texts.iter().zip(1..).map(ruling).collect()
    }
}

fn ruling(text: &CitedText, answers: &[&Answer], model: &str) -> Ruling {
    // Only words of the statement and of its sources are kept, and never the judge's own.
    let says = |answer: &Answer| find(&answer.says, &text.shown).unwrap_or(&text.shown).to_owned();
    let with = |reading| answers.iter().filter(move |it| it.verdict == reading);
    if let Some((answer, words)) = with(Reading::Contradicted)
        .find_map(|it| Some((it, found(&it.words, text).filter(|it| !it.is_empty())?)))
    {
        return Ruling::Contradicted { says: says(answer), words };
    }
    let concluded = with(Reading::Follows).filter(|_| text.standard == Standard::Fact);
    if let Some(answer) =
        with(Reading::Missing).chain(with(Reading::Contradicted)).chain(concluded).next()
    {
        return Ruling::Missing { says: says(answer) };
    }
    let confirmed = |answer: &&Answer| {
        let (follows, words) = (answer.verdict == Reading::Follows, found(&answer.words, text));
        // A label rests on nothing, so no words can be wrong for it.
        let words = if follows && text.standard == Standard::Label { Vec::new() } else { words? };
        (follows || !words.is_empty()).then(|| Assertion { says: says(answer), words, follows })
    };
    let Some(assertions) = answers.iter().map(confirmed).collect::<Option<Vec<_>>>() else {
        return Ruling::None;
    };
    // An answer under the wrong number has none of the statement's words.
    let is_its_own = answers
        .iter()
        .any(|it| words(&it.says).any(|word| words(&text.shown).any(|own| own == word)));
    let has_premise =
        text.standard == Standard::Label || assertions.iter().any(|it| !it.words.is_empty());
    if is_its_own && has_premise {
        Ruling::Supported(text.verdict(model, assertions))
    } else {
        Ruling::None
    }
}

/// The pieces of `words` as the text's own passages have them. None if one of them is not there.
fn found(words: &str, text: &CitedText) -> Option<Vec<String>> {
    let pieces = words
        .split("...")
        .flat_map(|it| it.split(['…', '|', '¶', '\n']))
        .flat_map(|it| it.split(" / "));
    let in_a_passage = |piece| {
        let mut lines = text.passages.iter().flat_map(|it| [&it.text, &it.context, &it.origin]);
        lines.find_map(|line| find(piece, line)).map(str::to_owned)
    };
    pieces.filter(|piece| piece.contains(char::is_alphanumeric)).map(in_a_passage).collect()
}

fn find<'a>(words: &str, text: &'a str) -> Option<&'a str> {
    let words = words.trim_matches([' ', '"', '“', '”', '.', ',', ';', '…']).to_ascii_lowercase();
    Some(locate(&words, &text.to_ascii_lowercase())?.of(text))
}

#[test]
fn only_a_verdict_whose_words_are_in_the_passages_is_a_pass() {
    use Standard::*;
    let text = "Sales slid 4% in Europe.".to_owned();
    let passage =
        briefwire_evidence::Excerpt { origin: String::new(), context: "Q3 | Q2".into(), text };
    for (standard, answers, expected) in [
        (Fact, &[("Sales fell", "sales slid … Q3", "stated")][..], "supported"),
        (Fact, &[("Sales fell", "Sales dropped", "stated")], "none"),
        (Fact, &[("Sales fell", "", "stated")], "none"),
        (Fact, &[("Prices rose", "Sales slid", "stated")], "none"),
        (Fact, &[], "none"),
        (Fact, &[("Sales fell", "Sales slid", "follows")], "missing"),
        (
            Fact,
            &[("Sales fell", "Sales slid", "stated"), ("worldwide", "in Europe", "contradicted")],
            "contradicted",
        ),
        (Fact, &[("worldwide", "in Asia", "contradicted")], "missing"),
        (Judgement, &[("Sales fell", "Sales slid", "follows")], "supported"),
        (Judgement, &[("Sales fell", "", "follows")], "none"),
        (Label, &[("Sales fell", "", "follows")], "supported"),
    ] {
        let text = CitedText {
            standard,
            passages: vec![passage.clone()],
            ..CitedText::label("Sales fell worldwide.")
        };
        let given = answers.iter().map(|(says, words, verdict)| serde_json::json!({"says": says, "words": words, "verdict": verdict}));
        let reply =
            serde_json::json!({"verdicts": [{"number": 1, "assertions": Vec::from_iter(given)}]});
        let ruling = &Verdicts::deserialize(reply).unwrap().rulings(&[&text], "m")[0];
        assert!(
            format!("{ruling:?}").to_lowercase().starts_with(expected),
            "{answers:?}: {ruling:?}"
        );
    }
}
