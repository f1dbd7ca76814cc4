//! What a capable model would answer about the example company.

use serde_json::{Value, json};

use super::{Asked, Reply, between};

pub const INVENTED: &str = "Vexlorn";
pub const CONTRACT_FINDING: &str =
    "Every Dunmarrick plan requires a 12-month contract and at least five technicians.";
const CONTRACT_QUOTE: &str =
    "All plans require a 12-month contract and a minimum of five technicians.";

pub fn competent(asked: &Asked) -> Reply {
    Reply::Json(match asked.schema.as_str() {
        "ProductFindings" => product(asked),
        "BriefSection" => section(asked),
        "BriefVerdict" => verdict(asked),
        "BriefJudgement" => judgement(9, 9, 9),
        "Verdicts" => fair_verdicts(asked),
        "SentenceRepairs" => json!({"repairs": []}),
        _ => nothing_new(),
    })
}

pub fn nothing_new() -> Value {
    json!({"findings": [], "not_found": []})
}

pub fn no_verdict() -> Value {
    json!({"implications": [], "would_change_our_view": [], "summary": []})
}

/// An invented quote, an invented passage, and a real quote that does not say it.
pub fn invention() -> Value {
    let finding = |passage: &str, quote: &str, topic: &str| {
        let text = format!(
            "Dunmarrick hired Ila {INVENTED} for $9 million, according to {passage} ({topic})."
        );
        json!({"topic": topic, "kind": "fact", "evidence": [{"passage": passage, "quote": quote}], "text": text})
    };
    let findings = [
        finding("P1", "We hired Ila Vexlorn for $9 million.", "recent_key_hires"),
        finding("P999", "Dunmarrick", "recent_key_hires"),
        finding("P1", "Dunmarrick", "org_signals"),
    ];
    json!({"findings": findings, "not_found": [format!("why Ila {INVENTED} left")]})
}

pub fn judgement(clarity: u8, specificity: u8, readiness: u8) -> Value {
    let mark = |score| json!({"faults": ["The summary buries its point."], "score": score});
    json!({"summary_clarity": mark(clarity), "implication_specificity": mark(specificity), "board_readiness": mark(readiness)})
}

/// These words as evidence, with the label of the last passage that has them.
pub fn quote(asked: &Asked, words: &str) -> Option<Value> {
    let (before, _) = asked.user.rsplit_once(words)?;
    Some(json!({"passage": before.rsplit("\n[").next()?.split(']').next()?, "quote": words}))
}

fn product(asked: &Asked) -> Value {
    let Some(quote) = quote(asked, CONTRACT_QUOTE) else { return nothing_new() };
    let evidence = [quote];
    json!({"findings": [{"id": "n1", "topic": "pricing_tiers", "kind": "fact", "evidence": evidence, "text": CONTRACT_FINDING}]})
}

/// The id and text of each claim under a tag of the prompt.
fn claims<'a>(asked: &'a Asked, tag: &str) -> Vec<(&'a str, &'a str)> {
    between(&asked.user, &format!("<{tag}>\n"), "\n</")
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(id, rest)| (id, rest.split_once(") ").map_or(rest, |(_, text)| text)))
        .collect()
}

fn section(asked: &Asked) -> Value {
    let claims = claims(asked, "claims");
    let field = between(&asked.user, "Your section: ", " ").to_lowercase();
    assert!(!field.is_empty(), "the prompt names no section");
    let lead = json!({"claims": [claims[0].0], "kind": "inference", "text": format!("The {field} evidence points to a serious rival.")});
    let facts = claims
        .iter()
        .take(3)
        .map(|(id, text)| json!({"claims": [id], "kind": "fact", "text": text}));
    let sentences: Vec<Value> = std::iter::once(lead).chain(facts).collect();
    json!({"paragraphs": [{"sentences": sentences}]})
}

fn verdict(asked: &Asked) -> Value {
    let all = [claims(asked, "claims"), claims(asked, "our_profile")].concat();
    let id = |words: &&str| {
        all.iter()
            .find(|(_, text)| text.contains(words))
            .unwrap_or_else(|| panic!("no claim says {words}"))
            .0
    };
    let say = |kind: &str, text: &str, about: &[&str]| json!({"claims": about.iter().map(id).collect::<Vec<_>>(), "kind": kind, "text": text});
    let implication = |headline, evidence, action, about: &[&str]| json!({"headline": say("inference", headline, about), "reasoning": [say("fact", evidence, about)], "action": say("inference", action, about)});
    json!({
        "implications": [
            implication("Sell our flexibility.", "Dunmarrick requires a 12-month contract, and our customers pay month to month.",
                "Sales should approach its smaller customers before they renew.", &[CONTRACT_FINDING, "month to month"]),
            implication("Compare like with like.", "Its Fleet plan lists at $109, against our $69.",
                "Marketing should publish a comparison with Fleet.", &["$109", "$69"]),
            implication("Decide on payments.", "Payments revenue was $31.3 million in fiscal 2025.",
                "Product should bring the board a plan for integrated payments.", &["$31.3 million", "integrated payments or"]),
        ],
        "would_change_our_view": [say("inference", "A price cut on Fleet would close our opening.", &["$109"])],
        "summary": [
            say("inference", "Dunmarrick is a moderate threat, and a growing one among larger contractors.", &["$214.6 million"]),
            say("fact", "Its revenue was $214.6 million in fiscal 2025.", &["$214.6 million"]),
            say("fact", "Its Fleet plan lists at $109, against our $69.", &["$109", "$69"]),
        ],
    })
}

/// A judge that reads nothing. It refuses a statement if `refuses` says so, and else passes it on the
/// first word of its first passage.
pub fn verdicts(asked: &Asked, refuses: impl Fn(&str) -> bool) -> Value {
    let passages = between(&asked.user, "<passages>\n", "\n</passages>");
    let first_word = |text: &str| {
        text.split([' ', '|'])
            .find(|it| it.contains(char::is_alphanumeric))
            .unwrap_or_default()
            .to_owned()
    };
    let verdict = |(line, number): (&str, usize)| {
        let (head, text) = line.split_once(": ").unwrap_or((line, ""));
        let listed =
            head.split_once('[').map(|(_, rest)| format!("[{}] ", rest.split(']').next().unwrap()));
        let words = listed
            .and_then(|mark| passages.lines().find_map(|it| it.strip_prefix(&mark)))
            .map(first_word);
        let verdict = if refuses(text) {
            "missing"
        } else if words.is_some() {
            "stated"
        } else {
            "follows"
        };
        json!({"number": number, "assertions": [{"says": text, "words": words.unwrap_or_default(), "verdict": verdict}]})
    };
    json!({"verdicts": Vec::from_iter(statements(asked).zip(1..).map(verdict))})
}

/// The lines that a judge is asked about.
pub fn statements(asked: &Asked) -> impl Iterator<Item = &str> {
    between(&asked.user, "<statements>\n", "\n</statements>").lines()
}

/// It refuses only what names the invented person.
pub fn fair_verdicts(asked: &Asked) -> Value {
    verdicts(asked, |text| text.contains(INVENTED))
}
