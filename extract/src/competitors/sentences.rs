//! Rivals that sentences name.

use briefwire_schemas::{ContextRole, SourceType};

use super::Rivals;
use crate::names::leading_names;
use crate::pattern::pattern;
use crate::reading::{Corpus, Part, Reading, Sentence};

pub(super) fn in_sentences(corpus: &Corpus, document: &Reading) -> Vec<Rivals> {
    let mut found = Vec::new();
    let mut list_lead: Option<&Sentence> = None;
    let names_rivals_elsewhere = document
        .sentences
        .iter()
        .any(|sentence| sentence.heading.eq_ignore_ascii_case("competition"));
    for sentence in document
        .sentences
        .iter()
        .filter(|sentence| sentence.part != Part::RiskFactors || !names_rivals_elsewhere)
    {
        let text = sentence.text;
        let item = text.trim_start_matches(['•', '·', ' ']);
        list_lead =
            list_lead.filter(|_| item.starts_with(char::is_lowercase) || item.len() < text.len());
        let competes =
            pattern!(r"(?i)\bcompet(?:e|es|itors?|ition)\b|\brivals?\b|alternative|like [A-Z]")
                .is_match(text);
        if competes && sentence.own && text.ends_with(':') {
            list_lead = Some(sentence);
        } else if let Some(lead) = list_lead {
            let evidence =
                vec![document.evidence_with(sentence.span, &[(ContextRole::Heading, lead.span)])];
            let kind = pattern!(
                r"[,;(]| (?:such as|including|consisting of|with|that|who|which",
                r"|as well as) |\.$"
            )
            .split(item)
            .next()
            .unwrap_or(item);
            let lead = match kind.split(' ').count() {
                2..=14 => format!("Among {kind}, {} names as competitors", corpus.name()),
                _ => format!("{}’s competitors include", corpus.name()),
            };
            found.push(Rivals { lead, names: after_cues(text), evidence, own: true });
        } else if competes {
            found.extend(in_sentence(corpus, document, sentence));
        }
    }
    found
}

fn after_cues(text: &str) -> Vec<String> {
    let cue = pattern!(r"\b(?:such as|includ(?:e|es|ing)|like|are|is|from|with|against|namely),? ");
    // Open-source projects are rivals, but not firms.
    let text = pattern!(r"open[ -]source").split(text).next().unwrap_or(text);
    let mut names = Vec::new();
    for cue in cue.find_iter(text) {
        names.extend(leading_names(text.get(cue.end()..).unwrap_or_default()));
    }
    names
}

fn in_sentence(corpus: &Corpus, document: &Reading, sentence: &Sentence) -> Option<Rivals> {
    let text = sentence.text;
    let name = corpus.name();
    let rivals = |lead: String, rest: &str| {
        Some(Rivals {
            lead,
            names: after_cues(rest),
            evidence: vec![document.evidence(sentence.span)],
            own: sentence.own,
        })
    };
    if pattern!(r"(?i)\b(?:not|anti-?competitive|commission|authority|lawsuit|alleg\w+)\b")
        .is_match(text)
        || document.kind == SourceType::Community
    {
        return None;
    }
    let verb = pattern!(
        r"^(?P<subject>.{2,90}?) (?:also |primarily |mainly |directly )?",
        r"(?:competes?(?: [a-z]+ly)? (?:with|against)|faces? ",
        r"(?:[a-z]+ )?competition from)"
    )
    .captures(text);
    let noun = pattern!(
        r"^(?:(?P<owner>Our|Its|[A-Z][^,]{1,40}?['’]s) (?:[a-z]+ ){0,2}",
        r"(?:competitors|rivals)|Competitors)(?: (?:to|for|in) ",
        r"(?P<field>[^,]{3,70}?))? (?:include|are)"
    )
    .captures(text);
    if let Some(parts) = verb {
        let subject = parts.name("subject")?.as_str();
        let rest = text.get(parts.get_match().end() - 8..)?;
        if corpus.is_subject(document, sentence, subject) {
            return rivals(format!("{name} competes with"), rest);
        }
        let part = subject.strip_prefix("Our ").unwrap_or(subject);
        let is_ours = sentence.own
            && document.kind == SourceType::Filing
            && !pattern!(r"^(?:These|This|They|It|The|Some|Many|Each)\b|,").is_match(part);
        return is_ours.then(|| {
            rivals(
                format!("For its {part}, {name} names as competitors")
                    .replace(&format!("its {subject}"), subject),
                rest,
            )
        })?;
    }
    if let Some(parts) = noun {
        let is_ours = match parts.name("owner").map(|owner| owner.as_str()) {
            None | Some("Our") => sentence.own,
            Some("Its") => document.about,
            Some(owner) => corpus.is(owner.trim_end_matches('s').trim_end_matches(['\'', '’'])),
        };
        let field = parts
            .name("field")
            .map(|field| format!(" for {}", field.as_str().replace("our ", "its ")))
            .unwrap_or_default();
        return is_ours.then(|| {
            rivals(
                format!("{name}’s competitors{field} include"),
                text.get(parts.get_match().end() - 7..)?,
            )
        })?;
    }
    let other = pattern!(
        r"(?:(?:best|top|popular|main) (?P<first>[A-Z][A-Za-z\d. ]{1,30}?) ",
        r"(?:alternatives?|competitors?)|(?:alternatives to|competitors (?:of",
        r"|to)|(?:apps|tools) like) (?P<second>[A-Z][A-Za-z\d. ]{1,30}?))",
        r"(?P<rest> (?:is|are|include) .*)"
    )
    .captures(text)?;
    corpus.is(other.name("first").or(other.name("second"))?.as_str()).then_some(())?;
    rivals(
        format!("Alternatives to {name} named by a third party include"),
        other.name("rest")?.as_str(),
    )
}
