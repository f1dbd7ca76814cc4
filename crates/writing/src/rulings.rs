//! Putting a contested point to a person, and entering what they decide in the ledger.

use briefwire_domain::{ClaimId, Conflict, Finding, Gap, Ledger, Resolution, SectionId};
use briefwire_evidence::Entry;
use briefwire_protocol::{Dispute, Dossier, EscalationReason, LoggedDecision};

use crate::supplied::{self, Supplied};

pub fn disputes(ledger: &Ledger, dossier: &Dossier) -> Vec<Dispute> {
    let open = ledger.conflicts.iter().filter(|conflict| is_open(conflict));
    let dispute = |conflict: &Conflict| Dispute {
        note: conflict.note.clone(),
        sides: sides(conflict, ledger).map(|side| position(side, dossier)).collect(),
    };
    open.map(dispute).collect()
}

/// Gives a source for each value that a person supplied, as their words are quoted like any other.
pub fn apply(rulings: &[LoggedDecision], ledger: &mut Ledger, dossier: &Dossier) -> Vec<Entry> {
    let mut entries = Vec::new();
    for ruling in rulings {
        let is_asked = |conflict: &Conflict| is_open(conflict) && conflict.note == ruling.question;
        let place = ledger.conflicts.iter().position(is_asked);
        let conflict = place.and_then(|place| ledger.conflicts.get(place));
        // A revised analyst may no longer report the point.
        if conflict.is_none() && ruling.reason == EscalationReason::MaterialConflict {
            continue;
        }
        let rivals: Vec<&Finding> = conflict.iter().flat_map(|it| sides(it, ledger)).collect();
        let winner = if let Some(chosen) = &ruling.chosen {
            let side = rivals.iter().find(|side| position(side, dossier) == *chosen);
            side.map(|side| side.claim.id.clone())
        } else {
            let id = ClaimId::new(ClaimId::PERSON, entries.len() + 1);
            let point = conflict.zip(rivals.first()).map(|(it, rival)| (it.field, *rival));
            match supplied::finding(ruling, &id, point, &dossier.target) {
                Ok(Supplied { entry, finding }) => {
                    entries.push(entry);
                    ledger.findings.push(finding);
                    Some(id)
                }
                Err(cause) => {
                    let reason = format!("A value from {} is left out: {cause}", ruling.who());
                    ledger.gaps.push(Gap { section: SectionId::Appendix, reason });
                    None
                }
            }
        };
        if let Some((place, winner)) = place.zip(winner) {
            settle(ledger, place, winner, ruling);
        }
    }
    entries
}

fn is_open(conflict: &Conflict) -> bool {
    conflict.material && conflict.resolution == Resolution::Contested
}

fn sides<'a>(conflict: &Conflict, ledger: &'a Ledger) -> impl Iterator<Item = &'a Finding> {
    conflict.claims.iter().filter_map(|id| ledger.findings.iter().find(|it| it.claim.id == *id))
}

fn position(side: &Finding, dossier: &Dossier) -> String {
    let quoted = side.claim.evidence.first().map(|evidence| &evidence.source);
    match dossier.sources.iter().map(|stored| &stored.source).find(|it| Some(&it.id) == quoted) {
        Some(source) => {
            format!("{} ({})", side.claim.text, source.url.as_ref().unwrap_or(&source.name))
        }
        None => side.claim.text.clone(),
    }
}

/// The other sides stay in the ledger, overruled.
fn settle(ledger: &mut Ledger, place: usize, winner: ClaimId, ruling: &LoggedDecision) {
    let Some(conflict) = ledger.conflicts.get_mut(place) else { return };
    if !conflict.claims.contains(&winner) {
        conflict.claims.push(winner.clone());
    }
    let positions = conflict.note.rsplit_once(". ").map_or(&*conflict.note, |(start, _)| start);
    conflict.note = format!("{positions}. {} {}.", ruling.who(), ruling.deed());
    let facts = ledger.findings.iter_mut().flat_map(|finding| &mut finding.facts);
    let mut rivals: Vec<_> = facts
        .filter(|fact| fact.field == conflict.field && conflict.claims.contains(&fact.claim))
        .collect();
    // A claim may also hold other periods' values, which keep their standing.
    let current = rivals.iter().find(|fact| fact.current).map(|fact| fact.period.clone());
    let has_one = rivals.iter().filter(|fact| fact.claim == winner).count() == 1;
    for fact in rivals.iter_mut().filter(|_| current.is_some()) {
        fact.current = fact.claim == winner && (has_one || Some(&fact.period) == current.as_ref());
    }
    (conflict.resolution, conflict.preferred) = (Resolution::Resolved, Some(winner));
}
