use super::*;
use crate::SentenceKind::{self, Calculated, Estimate, Fact, Inference};
use crate::{ClaimId, Evidence, Paragraph, Sentence, SourceId, Span, Topic};

fn ids(names: &str) -> Vec<ClaimId> {
    names.split_whitespace().map(|name| name.parse().unwrap()).collect()
}

/// `f<n>` quotes source n. `w1` rests on sources 10 and 2, and `w2` on itself and `w1`.
fn claims() -> Vec<Claim> {
    let fact = |number| {
        let evidence = Evidence {
            source: SourceId::new(number),
            quote: "words".into(),
            span: Span(0, 5),
            page: None,
            context: Vec::new(),
        };
        Claim::fact(ClaimId::new('f', number), Topic::OurCompany, "words", vec![evidence])
    };
    let inference =
        |number, on| Claim::inference(ClaimId::new('w', number), Topic::OurCompany, "so", ids(on));
    vec![fact(1), fact(2), fact(10), inference(1, "f10 f2"), inference(2, "w2 w1")]
}

fn says(kind: SentenceKind, text: &str, claims: &str) -> Sentence {
    Sentence::new(kind, text, ids(claims))
}

#[track_caller]
fn check(sentences: &[Sentence], expected: &str) {
    assert_eq!(render(&[Part::paragraph(sentences.to_vec())], &claims()), expected);
}

#[test]
fn a_sentence_cites_all_that_its_claims_rest_on() {
    check(&[says(Fact, "Up.", "f2 f1 f2")], "Up [1][2].");
    check(&[says(Inference, "Good.", "w2")], "Good (inference) [2][10].");
    check(&[says(Fact, "Up.", "missing")], "Up.");
}

#[test]
fn a_run_with_the_same_sources_cites_once() {
    let (up, down) = (says(Fact, "Up.", "f1"), says(Fact, "Down.", "f2"));
    check(&[up.clone(), up.clone(), down, up.clone()], "Up. Up [1]. Down [2]. Up [1].");
    check(&[up.clone(), Sentence::note("Unknown."), up], "Up [1]. Unknown. Up [1].");
}

#[test]
fn a_shared_citation_stands_for_the_claims_of_its_whole_run() {
    let claims = claims();
    let marked = mark(&[says(Fact, "A.", "f10 f2"), says(Inference, "B.", "w1")], &claims);
    let behind: Vec<_> = marked[1].marks.claims.iter().map(|claim| claim.id.as_str()).collect();
    assert_eq!(behind, ["f10", "f2", "w1"]);
}

#[test]
fn judgements_and_derived_figures_are_labelled() {
    let so = says(Inference, "So.", "f1");
    check(&[says(Fact, "Up.", "f1"), so.clone()], "Up. So (inference) [1].");
    check(&[so.clone(), so.clone()], "So. So (inferences) [1].");
    check(&[so.clone().strong(), so.clone()], "**So.** So (inference) [1].");
    check(&[so.strong(), says(Fact, "Up.", "f1")], "**So** (inference). Up [1].");
    check(
        &[says(Calculated, "Up 9%.", "f1"), says(Estimate, "About 5.", "f1")],
        "Up 9% (calculated). About 5 (estimate) [1].",
    );
    check(&[says(Inference, "High (inference, unsure).", "f1")], "High (inference, unsure) [1].");
}

#[test]
fn only_a_sentences_own_full_stop_moves_behind_the_marks() {
    for (text, expected) in [
        ("It cost $1.5.", "It cost $1.5 [1]."),
        ("It bought Acme Inc.", "It bought Acme Inc. [1]"),
        ("It sells in the U.S.", "It sells in the U.S. [1]"),
        ("She said “no.”", "She said “no.” [1]"),
        ("売上は増加した。", "売上は増加した。 [1]"),
    ] {
        check(&[says(Fact, text, "f1")], expected);
    }
}

#[test]
fn text_never_becomes_markup() {
    for (text, expected) in [
        ("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"),
        ("[x](javascript:y) [3]", r"\[x\](javascript:y) \[3\]"),
        ("#import *a* _b_ `c`", r"\#import \*a\* \_b\_ \`c\`"),
        ("one\n\n> two | three", r"one &gt; two \| three"),
        ("1. First", r"1\. First"),
        ("- item", r"\- item"),
        ("&lt; \u{202e}reversed", "&amp;lt; reversed"),
        ("-5% R&D in_house C# 2.5 👩‍💻 株式会社", "-5% R&D in_house C# 2.5 👩‍💻 株式会社"),
    ] {
        check(&[Sentence::note(text)], expected);
    }
}

#[test]
fn what_a_column_shares_stands_in_its_header() {
    let row = |plan, old, source, change| {
        let sources = format!("f1 {source}");
        vec![
            Sentence::note(plan),
            says(Fact, "$10", "f1"),
            says(Fact, old, source),
            says(Calculated, change, &sources),
        ]
    };
    let table = Part::Table {
        columns: ["Plan", "Now", "Before", "Change"].map(String::from).into(),
        rows: vec![
            row("A|B", "$5", "f2", "+100%"),
            row("C", "$8", "f10", "+25%"),
            ["D", "–", "–", "–"].map(Sentence::note).into(),
        ],
    };
    assert_eq!(
        render(&[table], &claims()),
        "| Plan | Now [1] | Before | Change (calculated) |\n\
         | --- | --- | --- | --- |\n\
         | A\\|B | $10 | $5 [2] | +100% [1][2] |\n\
         | C | $10 | $8 [10] | +25% [1][10] |\n\
         | D | – | – | – |"
    );
}

#[test]
fn each_item_of_a_list_cites_for_itself() {
    let items = vec![Paragraph { sentences: vec![says(Fact, "Up.", "f1")] }; 2];
    let parts = [
        Part::Heading { text: "Steps".into() },
        Part::List { ordered: true, items: items.clone() },
        Part::List { ordered: false, items },
    ];
    let expected = "### Steps\n\n1. Up [1].\n2. Up [1].\n\n- Up [1].\n- Up [1].";
    assert_eq!(render(&parts, &claims()), expected);
}
