//! The rivals that the company names, and those that others set beside it.

mod sentences;

use std::collections::{BTreeMap, BTreeSet};

use briefwire_schemas::{BlockKind, ContextRole, Evidence, Field, Topic};

use crate::draft::{Draft, Value, list, tidy};
use crate::names::leading_names;
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading};
use crate::records;

const CLAIMS_SHOWN: usize = 9;
const MAIN_RIVALS: usize = 6;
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
            found.extend(sentences::in_sentences(corpus, document));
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
    let main = main_rivals(corpus, &found);
    let (mut named, mut told) = (BTreeSet::new(), BTreeSet::new());
    let mut drafts = Vec::new();
    while drafts.len() < CLAIMS_SHOWN {
        let new = |rivals: &Rivals| {
            rivals
                .names
                .iter()
                .filter(|name| !told.contains(*name))
                .filter_map(|name| frequency.get(name))
                .sum::<usize>()
        };
        let best = found
            .iter()
            .filter(|rivals| new(rivals) > 0)
            .min_by_key(|rivals| (!rivals.own, std::cmp::Reverse(new(rivals))));
        let Some(rivals) = main.as_ref().filter(|_| drafts.is_empty()).or(best) else { break };
        // The main rivals are told again with the field in which they compete.
        if main.is_none() || !drafts.is_empty() {
            told.extend(rivals.names.iter().cloned());
        }
        let is_said = !rivals.own
            && !drafts.is_empty()
            && rivals.names.iter().all(|name| named.contains(name));
        if is_said {
            continue;
        }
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

/// The names that several lists put first or most often: the company's own lists, if it has any.
fn main_rivals(corpus: &Corpus, found: &[Rivals]) -> Option<Rivals> {
    let own = found.iter().any(|rivals| rivals.own && !rivals.names.is_empty());
    let lists: Vec<&Rivals> =
        found.iter().filter(|rivals| rivals.own == own && !rivals.names.is_empty()).collect();
    let mut weights = BTreeMap::<&String, (f64, &Rivals)>::new();
    for rivals in &lists {
        for (name, place) in rivals.names.iter().zip(1..) {
            // A guide puts its own publisher first, so only a sentence's order shows rank.
            let rank = if rivals.evidence.len() == 1 { 1.0 / f64::from(place) } else { 0.0 };
            weights.entry(name).or_insert((0.0, rivals)).0 += 1.0 + rank;
        }
    }
    let mut ranked: Vec<_> = weights.into_iter().filter(|(_, (weight, _))| *weight > 1.0).collect();
    ranked.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
    ranked.truncate(MAIN_RIVALS);
    let mut evidence: Vec<Evidence> = Vec::new();
    for (name, (_, rivals)) in &ranked {
        let quote = rivals.evidence.iter().find(|evidence| evidence.quote.contains(name.as_str()));
        evidence.extend(
            quote.or(rivals.evidence.first()).filter(|quote| !evidence.contains(quote)).cloned(),
        );
    }
    let lead = match own {
        true => format!("{}’s competitors include", corpus.name()),
        false => format!("Alternatives to {} named by third parties include", corpus.name()),
    };
    let names: Vec<String> = ranked.into_iter().map(|(name, _)| name.clone()).collect();
    (lists.len() > 2 && names.len() > 2).then_some(Rivals { lead, names, evidence, own })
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

/// The numbered headings of a guide to the target's alternatives, or of a buyers' guide that ranks it.
fn in_headings(corpus: &Corpus, document: &Reading) -> Option<Rivals> {
    let title = &document.entry.source.title;
    let subject =
        pattern!(r"(?i)(\S+(?: \S+)?) (?:alternatives|competitors)|alternatives to (\S+(?: \S+)?)");
    let is_on_alternatives = subject.find(title).is_some_and(|words| corpus.names(words.as_str()));
    let is_ranking = !document.own
        && pattern!(r"(?i)\b(?:best|top)\b").is_match(title)
        && !pattern!(r"(?i)stocks?\b|shares|invest|companies|startups|employers|places|brands|integrations|alternatives").is_match(title);
    let mut names = Vec::new();
    let mut evidence = Vec::new();
    let blocks = &document.entry.document.blocks;
    let headline =
        blocks.iter().take_while(|_| is_on_alternatives || is_ranking).find(|block| {
            let words = block.span.of(document.text);
            let cue = match is_on_alternatives {
                true => pattern!(r"(?i)alternatives|competitors"),
                false => pattern!(r"^#?\d{1,2}[.):] [^.]{2,60}$"),
            };
            cue.is_match(words) && corpus.names(words)
        })?;
    for block in blocks.iter().filter(|block| matches!(block.kind, BlockKind::Heading { .. })) {
        let heading = tidy(block.span.of(document.text));
        let name = pattern!(
            r"^#?\d{1,2}[.):] ?([A-Za-z][A-Za-z\d.]*(?: [A-Z\d][A-Za-z\d]*){0,2})(?:$",
            r"|:| [–—(-])"
        )
        .captures(&heading)
        .and_then(|parts| parts.get(1));
        // In a ranking, an entry that names the target is the target or is built on it.
        let is_rival = is_on_alternatives || !corpus.names(&heading);
        if let Some(name) = name.filter(|_| is_rival && names.len() < NAMES_IN_A_CLAIM) {
            names.push(name.as_str().to_owned());
            evidence
                .push(document.evidence_with(block.span, &[(ContextRole::Heading, headline.span)]));
        }
    }
    (names.len() > 2).then(|| Rivals {
        lead: match is_on_alternatives {
            true => format!("A guide to {} alternatives lists", corpus.name()),
            false => format!("A guide compares {} with", corpus.name()),
        },
        names,
        evidence,
        own: false,
    })
}
