//! A material point on which equal sources disagree goes to a person before anything is written.

use briefwire_domain::ClaimId;
use briefwire_protocol::{Action, BlobRef, Escalation, EscalationReason, Output, RECONCILER};

use super::{Run, caveats};
use crate::Step;

impl Step {
    /// One point at a time, as a side is chosen for each. None is raised twice.
    pub fn after_reconciling(&mut self) {
        let is_new = |note: &String| {
            !self.run.escalations.iter().any(|escalation| escalation.details.contains(note))
        };
        let Some(note) = self.run.material_disputes().into_iter().find(is_new) else {
            return self.run.flow.after_reconciling(self);
        };
        let choices = self.run.sides_of(&note);
        let mut actions = vec![Action::Choose, Action::Supply, Action::Proceed, Action::Abort];
        actions.retain(|action| *action != Action::Choose || !choices.is_empty());
        let summary =
            "Sources of equal standing disagree on a point that bears on the conclusions.";
        let details = vec![note];
        let escalation = Escalation {
            caveat: caveats::contested(&details),
            details,
            actions,
            choices,
            ..Escalation::new(EscalationReason::MaterialConflict, summary)
        };
        self.ask(&RECONCILER, escalation);
    }
}

impl Run {
    /// The ledger, and its claims behind the open escalation's choices.
    pub fn disputed_claims(&self) -> Option<(&BlobRef, &[ClaimId])> {
        let Output::Ledger { ledger, conflicts, .. } = self.output(&RECONCILER)? else {
            return None;
        };
        let open = self.open_escalation()?;
        let conflict = conflicts.iter().find(|conflict| open.details.contains(&conflict.note))?;
        (conflict.claims.len() == open.choices.len()).then_some((ledger, &conflict.claims))
    }

    fn sides_of(&self, note: &str) -> Vec<String> {
        let Some(Output::Ledger { disputes, .. }) = self.output(&RECONCILER) else {
            return Vec::new();
        };
        let dispute = disputes.iter().find(|dispute| dispute.note == note);
        dispute.map(|dispute| dispute.sides.clone()).unwrap_or_default()
    }
}
