//! What a reader must be told before the brief itself.

use briefwire_domain::Resolution;
use briefwire_protocol::{Agent, Dimension, Evaluation, Verdict};

use super::Run;

/// A dimension that scores less than this pulls a brief under the pass mark.
const WEAK_BELOW: u8 = 8;

const REVIEW_REQUIRED: &str = "QUALITY REVIEW REQUIRED";

pub const PAST_DEADLINE: &str =
    "The run passed its deadline, so code finished it alone, with no further search or analysis.";

/// What a low score means to a reader.
fn weakness(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::ExecutiveSummaryClarity => "its summary does not give a clear answer",
        Dimension::DataCitationRigour => "some statements are poorly sourced",
        Dimension::StrategicImplicationSpecificity => "its advice is not specific",
        Dimension::ConflictResolution => "its sources disagree on a point that it leaves unsettled",
        Dimension::Completeness => "some topics have little or no evidence",
        Dimension::SourceDiversity => "it rests on few kinds of source",
        Dimension::ConfidenceCalibration => "it leans on weak evidence",
        Dimension::BoardReadiness => "its wording or length does not suit a board",
    }
}

pub fn below_the_bar(evaluation: &Evaluation, noun: &str) -> Option<String> {
    let weak = |dimension: &Dimension| {
        evaluation.dimension_scores.get(dimension).is_some_and(|score| *score < WEAK_BELOW)
    };
    let why = Vec::from_iter(Dimension::ALL.into_iter().filter(weak).map(weakness));
    let why = if why.is_empty() { "it failed a check".to_owned() } else { why.join("; ") };
    let scored = format!(
        "This {noun} scored {:.1} out of 10, and is not yet fit for a board: {why}. \
         Have a person review it before it is presented.",
        evaluation.score
    );
    let mut reasons = evaluation.shortfalls.clone();
    // Where only documents can fix it, the gate's own terms would tell the reader nothing.
    if reasons.is_empty() || !evaluation.revision_instructions.is_empty() {
        reasons.insert(0, scored);
    }
    (evaluation.verdict != Verdict::Pass)
        .then(|| format!("{REVIEW_REQUIRED} — {}", reasons.join(" ")))
}

pub fn contested(notes: &[String]) -> String {
    format!("A material point is contested, and no person has validated it. {}", notes.join(" "))
}

pub fn without_search(cause: &str) -> String {
    format!("The web was not searched in full, so recent news and reviews may be missing: {cause}.")
}

impl Run {
    /// For the draft as it now stands.
    pub(crate) fn caveats(&self, evaluation: &Evaluation) -> Vec<String> {
        let mut caveats = Vec::from_iter(below_the_bar(evaluation, self.noun()));
        let disputes = self.material_disputes();
        if !disputes.is_empty() {
            caveats.push(contested(&disputes));
        }
        caveats.extend(self.caveats_on_the_work());
        caveats.extend(self.identity_caveat());
        caveats.extend(self.search_given_up.as_deref().map(without_search));
        caveats
    }

    fn caveats_on_the_work(&self) -> Vec<String> {
        let mut caveats = self.flow.caveats(self);
        for agent in self.agents() {
            let Some(state) = self.task(agent) else { continue };
            let name = agent.name;
            let own = state.result.as_ref().and_then(|result| result.caveat.as_ref());
            caveats.extend(own.into_iter().flat_map(|text| text.split("\n\n")).map(str::to_owned));
            let narrowed = state.order.simplified && !agent.tools.is_empty();
            if narrowed && state.result.is_some() {
                caveats.push(format!("{name} ran out of time, and then searched less widely."));
            }
            let model_failed = state.order.without_model && !self.is_past_deadline;
            if let Some(failure) = state.order.previous_failure.as_ref().filter(|_| model_failed) {
                caveats.push(format!("{name} worked without the model, which failed: {failure}."));
            }
        }
        caveats.extend(self.fallback_caveat());
        caveats
    }

    fn fallback_caveat(&self) -> Option<String> {
        let binding = &self.spec.binding;
        let fallback = binding.fallback_model.as_ref()?;
        let used_it = |agent: &&Agent| {
            let mut calls = self.task(agent).into_iter().flat_map(|state| &state.calls);
            let is_its_own = binding.model_of(agent.role) == fallback
                || binding.judge_model.as_ref() == Some(fallback);
            !is_its_own && calls.any(|call| call.model == *fallback)
        };
        let names: Vec<&str> =
            self.agents().into_iter().filter(used_it).map(|it| it.name).collect();
        (!names.is_empty())
            .then(|| format!("{} used the fallback model, {fallback}.", names.join(", ")))
    }

    /// Those of the best draft, and of what happened after it was scored.
    pub(crate) fn final_caveats(&self) -> Vec<String> {
        let best =
            self.best.as_ref().map_or_else(|| self.caveats_on_the_work(), |it| it.caveats.clone());
        let is_signed_off = self.spec.binding.corrections.sign_off().is_some();
        best.into_iter()
            .filter(|it| !(is_signed_off && it.starts_with(REVIEW_REQUIRED)))
            .chain(self.budget_caveat())
            .chain(self.is_past_deadline.then(|| PAST_DEADLINE.to_owned()))
            .collect()
    }

    pub(crate) fn material_disputes(&self) -> Vec<String> {
        let disputed = self
            .conflicts()
            .iter()
            .filter(|conflict| conflict.material && conflict.resolution == Resolution::Contested);
        disputed.map(|conflict| conflict.note.clone()).collect()
    }
}
