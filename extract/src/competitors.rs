//! The rivals that the company names, and those that others set beside it.

use std::collections::BTreeSet;

use briefwire_schemas::{BlockKind, ContextRole, Evidence, Field, SourceType, Topic};

use crate::draft::{Draft, Value, list, tidy};
use crate::names::leading_names;
use crate::pattern::pattern;
use crate::reading::{Corpus, Part, Reading, Sentence};
use crate::records;

const CLAIMS_SHOWN: usize = 7;
const NAMES_IN_A_CLAIM: usize = 10;

struct Rivals {
    /// The words before the names.
    lead: String,
    names: Vec<String>,
    evidence: Vec<Evidence>,
    own: bool,
}

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut found = Vec::new();
    for document in &corpus.documents {
        if !document.own || !found.iter().any(|rivals: &Rivals| rivals.own) {
            found.extend(in_sentences(corpus, document));
        }
        found.extend(in_headings(corpus, document));
    }
    for value in records::labelled(corpus).iter().filter(|value| value.is(&["competitors"])) {
        let lead = format!("{}’s competitors include", corpus.name());
        found.push(Rivals {
            lead,
            names: leading_names(&value.item.value),
            evidence: vec![value.evidence()],
            own: false,
        });
    }
    for rivals in &mut found {
        let mut seen = BTreeSet::new();
        rivals
            .names
            .retain(|name| !corpus.names(name) && is_firm(name) && seen.insert(name.clone()));
        rivals.names.truncate(NAMES_IN_A_CLAIM);
    }
    // Each claim is the one that adds the most often named rivals; the company's own word comes first.
    let mut frequency = std::collections::BTreeMap::<&String, usize>::new();
    for name in found.iter().flat_map(|rivals| &rivals.names) {
        *frequency.entry(name).or_default() += 1;
    }
    let mut named = BTreeSet::new();
    let mut drafts = Vec::new();
    while drafts.len() < CLAIMS_SHOWN {
        let new = |rivals: &Rivals| {
            rivals
                .names
                .iter()
                .filter(|name| !named.contains(*name))
                .filter_map(|name| frequency.get(name))
                .sum::<usize>()
        };
        let best = found
            .iter()
            .filter(|rivals| new(rivals) > 0)
            .min_by_key(|rivals| (!rivals.own, std::cmp::Reverse(new(rivals))));
        let Some(rivals) = best else { break };
        let text = format!("{} {}.", rivals.lead, list(&rivals.names));
        let facts = rivals
            .names
            .iter()
            .filter(|name| named.insert((*name).clone()))
            .map(|name| Value::text(Field::Competitor, name));
        drafts.push(Draft::citing(Topic::Competitors, text, rivals.evidence.clone()).facts(facts));
    }
    drafts
}

fn is_firm(name: &str) -> bool {
    name.len() > 1
        && !pattern!(
            r"^(?:The|Our|We|It|This|These|Other|Some|Many|AI|IT|CRM|ERP|SaaS",
            r"|Internet|Web|China|Europe|Asia|Chinese|European|American|U|US|Item",
            r"|Part|Note|[A-Z]{2,4}s)(?: |$)"
        )
        .is_match(name)
}

fn in_sentences(corpus: &Corpus, document: &Reading) -> Vec<Rivals> {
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

/// The numbered headings of an article on alternatives to the target.
fn in_headings(corpus: &Corpus, document: &Reading) -> Option<Rivals> {
    let title = &document.entry.source.title;
    let subject = pattern!(
        r"(?i)(\S+(?: \S+)?) (?:alternatives|competitors)|alternatives to (\S+",
        r"(?: \S+)?)"
    )
    .captures(title)?;
    corpus.names(subject.get_match().as_str()).then_some(())?;
    let mut names = Vec::new();
    let mut evidence = Vec::new();
    let blocks = &document.entry.document.blocks;
    let headline = blocks.iter().find(|block| {
        pattern!(r"(?i)alternatives|competitors").is_match(block.span.of(document.text))
            && corpus.names(block.span.of(document.text))
    })?;
    for block in blocks.iter().filter(|block| matches!(block.kind, BlockKind::Heading { .. })) {
        let heading = tidy(block.span.of(document.text));
        let name = pattern!(
            r"^#?\d{1,2}[.):] ?([A-Za-z][A-Za-z\d.]*(?: [A-Z][A-Za-z\d]*){0,2})(?:$",
            r"|:| [–—(-])"
        )
        .captures(&heading)
        .and_then(|parts| parts.get(1));
        if let Some(name) = name.filter(|_| names.len() < NAMES_IN_A_CLAIM) {
            names.push(name.as_str().to_owned());
            evidence
                .push(document.evidence_with(block.span, &[(ContextRole::Heading, headline.span)]));
        }
    }
    (names.len() > 2).then(|| Rivals {
        lead: format!("A guide to {} alternatives lists", corpus.name()),
        names,
        evidence,
        own: false,
    })
}
