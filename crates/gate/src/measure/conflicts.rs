//! Whether disagreements between sources are shown.

use briefwire_domain::{
    Claim, ClaimId, Conflict, Draft, Paragraph, Resolution, SectionId, Sentence,
};
use briefwire_evidence::reconcile;

use super::contradictions::{self, Contradiction};
use super::{Fault, Measure, body, excerpt, is_statement, paragraphs, parts};

const CONTESTED: &str = "Contested — requires validation";
const MOST_TOLD: usize = 3;

pub fn resolution(draft: &Draft) -> Measure {
    let mut measure = Measure::of(10);
    for conflict in &draft.conflicts {
        let ids = ids(conflict);
        let fault = |text: String| Fault::writer(text).about(conflict.claims.first());
        if conflict.resolution == Resolution::Contested && !is_flagged(draft, conflict) {
            let text = format!("Show claims {ids} side by side under \"{CONTESTED}\".");
            measure.deduct(6, fault(text));
        }
        let appendix = parts(draft, SectionId::Appendix).iter().flat_map(|part| part.sentences());
        if !appendix.into_iter().any(|sentence| sentence.text.contains(&conflict.note)) {
            let text = format!("List the conflict between claims {ids} in the appendix.");
            measure.deduct(3, fault(text));
        }
        if let Some((sentence, preferred)) = overruled_use(draft, conflict) {
            let text = format!(
                "{} rests on a claim that a stronger source overrules. Use claim {preferred}.",
                excerpt(&sentence.text)
            );
            measure.deduct(3, Fault::writer(text).about(Some(preferred)));
        }
    }
    let unrecorded = unrecorded(draft);
    for conflict in &unrecorded {
        let text = format!("Claims {} disagree, and the brief does not say so.", ids(conflict));
        measure.deduct(6, Fault::writer(text).about(conflict.claims.first()));
    }
    for Contradiction { claims, text } in contradictions::find(draft) {
        measure.shortfalls.push(format!("{text} Check this against the documents."));
        if unrecorded.iter().any(|it| claims.iter().all(|id| it.claims.contains(id))) {
            continue;
        }
        measure.deduct(6, None);
        let fix = |claim: &Claim| {
            let instruction = format!(
                "{text} Read the source of claim {} again, and fix or remove it.",
                claim.id
            );
            Some(Fault::analyst(claim.topic.area()?, instruction).about(Some(&claim.id)))
        };
        measure.faults.extend(claims.iter().filter_map(|id| fix(draft.claim(id)?)));
    }
    measure.shortfalls.truncate(MOST_TOLD);
    measure
}

fn ids(conflict: &Conflict) -> String {
    conflict.claims.iter().map(ClaimId::as_str).collect::<Vec<_>>().join(" and ")
}

fn is_flagged(draft: &Draft, conflict: &Conflict) -> bool {
    let shows = |paragraph: &Paragraph| {
        let cites = |id| paragraph.sentences.iter().any(|s| s.claims.contains(id));
        paragraph.sentences.iter().any(|s| s.text.contains(CONTESTED))
            && conflict.claims.iter().all(cites)
    };
    body(draft).flat_map(|section| paragraphs(&section.parts)).any(shows)
}

/// A sentence that rests on the losing side alone, in a paragraph that omits the winning one.
fn overruled_use<'a>(
    draft: &'a Draft,
    conflict: &'a Conflict,
) -> Option<(&'a Sentence, &'a ClaimId)> {
    let preferred =
        conflict.preferred.as_ref().filter(|_| conflict.resolution == Resolution::Resolved)?;
    body(draft)
        .flat_map(|section| paragraphs(&section.parts))
        .filter(|paragraph| !paragraph.sentences.iter().any(|s| s.claims.contains(preferred)))
        .flat_map(|paragraph| &paragraph.sentences)
        .filter(|sentence| is_statement(sentence) && !sentence.claims.is_empty())
        .find(|sentence| sentence.claims.iter().all(|id| conflict.claims.contains(id)))
        .map(|sentence| (sentence, preferred))
}

/// Contradictions among the draft's own facts that its list of conflicts leaves out.
fn unrecorded(draft: &Draft) -> Vec<Conflict> {
    let findings = draft.claims.iter().map(|claim| draft.finding(claim));
    let findings = findings.filter(|finding| !finding.facts.is_empty()).collect();
    let is_recorded = |found: &Conflict| {
        draft.conflicts.iter().any(|known| {
            known.field == found.field && known.claims.iter().any(|id| found.claims.contains(id))
        })
    };
    let (_, mut found) = reconcile(findings, &draft.sources);
    found.retain(|conflict| conflict.resolution != Resolution::BothValid && !is_recorded(conflict));
    found
}
