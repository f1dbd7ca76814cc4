//! From what a model says to findings whose quotes are the source's own words.

use std::collections::BTreeMap;

use briefwire_evidence::{Library, Passage};
use briefwire_schemas::{
    Claim, ClaimId, ClaimKind, Evidence, Fact, FactScope, FactValue, Field, Finding, RejectedClaim,
    RejectionReason, Span,
};
use briefwire_text::period::Period;
use briefwire_text::prose::locate;

use super::desk::Desk;
use super::prompt::label;
use super::reply::{Proposal, Quote, Value};
use crate::record::Record;

const MAX_GAP_WORDS: usize = 14;

/// Checks the proposals into the record. Gives the passages that those which failed had cited.
pub fn take<D: Desk>(
    proposals: Vec<Proposal<D>>,
    passages: &[Passage],
    record: &mut Record,
) -> Vec<Passage> {
    let mut ids: BTreeMap<String, ClaimId> = record
        .findings
        .iter()
        .map(|finding| (finding.claim.id.to_string(), finding.claim.id.clone()))
        .collect();
    let (mut findings, mut citations) = (Vec::new(), Vec::new());
    for proposal in proposals {
        let same = |finding: &&Finding| finding.claim.text == proposal.text.trim();
        if let Some(repeated) = record.findings.iter().chain(&findings).find(same) {
            ids.insert(proposal.id, repeated.claim.id.clone());
            continue;
        }
        let (id, own_id) = (record.next_id(), proposal.id.clone());
        citations.extend(
            proposal
                .evidence
                .iter()
                .filter_map(|quote| Some((id.clone(), cited(quote, passages)?))),
        );
        match finding(proposal, id.clone(), &ids, passages, &record.library) {
            Ok(finding) => findings.push(finding),
            Err(rejection) => record.rejected.push(rejection),
        }
        ids.insert(own_id, id);
    }
    let proposed: Vec<ClaimId> = findings.iter().map(|finding| finding.claim.id.clone()).collect();
    record.admit(findings);
    let admitted =
        record.findings.iter().map(|finding| &finding.claim.id).filter(|id| proposed.contains(id));
    record.by_model.extend(admitted.cloned());
    let mut again: Vec<usize> = citations
        .into_iter()
        .filter(|(id, _)| !record.by_model.contains(id))
        .map(|(_, index)| index)
        .collect();
    again.sort_unstable();
    again.dedup();
    again.into_iter().filter_map(|index| passages.get(index).cloned()).collect()
}

fn finding<D: Desk>(
    proposal: Proposal<D>,
    id: ClaimId,
    ids: &BTreeMap<String, ClaimId>,
    passages: &[Passage],
    library: &Library,
) -> Result<Finding, RejectedClaim> {
    let text = proposal.text.trim().to_owned();
    let rejected = |(reason, detail)| RejectedClaim { text: text.clone(), reason, detail };
    let claim = if proposal.kind == ClaimKind::Fact {
        let evidence = proposal.evidence.iter().map(|quote| evidence(quote, passages, library));
        Claim::fact(
            id.clone(),
            proposal.topic,
            &text,
            evidence.collect::<Result<_, _>>().map_err(rejected)?,
        )
    } else {
        let missing = |name: &String| {
            rejected((
                RejectionReason::Ungrounded,
                format!("it rests on {name}, which is no claim"),
            ))
        };
        let based_on = proposal
            .based_on
            .iter()
            .map(|name| ids.get(name).cloned().ok_or_else(|| missing(name)));
        let based_on = based_on.collect::<Result<_, _>>()?;
        match proposal.calculation.filter(|_| proposal.kind == ClaimKind::Estimate) {
            Some(calculation) => {
                Claim::calculated(id.clone(), proposal.topic, &text, based_on, calculation)
            }
            None => Claim {
                kind: proposal.kind,
                ..Claim::inference(id.clone(), proposal.topic, &text, based_on)
            },
        }
    };
    // A speaker is kept only if the quoted source has that name.
    let in_source = |name: &String| {
        claim
            .evidence
            .iter()
            .filter_map(|quote| library.entry(&quote.source))
            .any(|entry| entry.document.text.contains(name))
    };
    let speaker = proposal.speaker.filter(|name| !name.is_empty() && in_source(name));
    let values = proposal.facts.into_iter().filter(|_| claim.kind == ClaimKind::Fact);
    let facts = values.filter_map(|value| fact(value, &id)).collect();
    Ok(Finding {
        claim: Claim { speaker, ..claim },
        facts,
        detail: proposal.record.and_then(D::detail),
    })
}

fn cited(quote: &Quote, passages: &[Passage]) -> Option<usize> {
    let name = quote.passage.trim_matches(['[', ']', ' ']);
    (0..passages.len()).find(|index| label(*index).eq_ignore_ascii_case(name))
}

/// A real quote under the wrong passage's label is moved to where it stands.
pub fn evidence(
    quote: &Quote,
    passages: &[Passage],
    library: &Library,
) -> Result<Evidence, (RejectionReason, String)> {
    let Some(named) = cited(quote, passages).and_then(|index| passages.get(index)) else {
        return Err((
            RejectionReason::UnknownSource,
            format!("no passage has the id {:?}", quote.passage),
        ));
    };
    let within = |passage: &Passage| {
        let entry = library.entry(&passage.source)?;
        let Span(start, end) = locate(&quote.quote, passage.span.of(&entry.document.text))?;
        Some(entry.evidence(Span(passage.span.0 + start, passage.span.0 + end)))
    };
    // A passage is shown with its heading and table header, which stand elsewhere in its source.
    let in_context = || {
        let entry =
            library.entry(&named.source).filter(|_| locate(&quote.quote, &named.text).is_some())?;
        Some(entry.evidence(locate(&quote.quote, &entry.document.text)?))
    };
    within(named).or_else(in_context).or_else(|| passages.iter().find_map(within)).ok_or_else(
        || {
            (
                RejectionReason::QuoteNotFound,
                format!("its passage does not hold these words in one piece: {:?}", quote.quote),
            )
        },
    )
}

pub fn fact(value: Value, claim: &ClaimId) -> Option<Fact> {
    let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let field = Some(value.field).filter(|field| *field != Field::Statement)?;
    let stated = value.number.map(FactValue::Number).or(given(value.name).map(FactValue::Text))?;
    let mut fact = Fact::new(field, stated, claim.clone());
    if let Some(unit) = given(value.unit) {
        fact = fact.with_unit(&unit);
    }
    let qualifier = given(value.qualifier);
    let scope = match (field, &qualifier) {
        (Field::SegmentRevenue, _) => Some(FactScope::Segment),
        (_, None) if field.is_flow() || field.is_balance() => Some(FactScope::Group),
        // A qualifier alone does not say what kind of part it names.
        _ => None,
    };
    Some(Fact {
        qualifier,
        scope,
        period: match given(value.period) {
            Some(period) => Some(period.parse::<Period>().ok()?.to_string()),
            None => None,
        },
        basis: given(value.basis),
        ..fact
    })
}

/// A gap is printed unchecked, so it may be only a short phrase with no figure and no name but the target's.
pub fn harmless(not_found: Vec<String>, target: &str) -> Vec<String> {
    let plain = |phrase: &String| {
        let phrase = phrase.replace(target, "it");
        let is_name =
            |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        (1..=MAX_GAP_WORDS).contains(&phrase.split_whitespace().count())
            && !phrase.contains(|c: char| c.is_numeric() || ".:;!<>".contains(c))
            && !phrase.split_whitespace().skip(1).any(is_name)
    };
    not_found
        .into_iter()
        .map(|phrase| phrase.trim().trim_end_matches('.').to_owned())
        .filter(plain)
        .collect()
}
