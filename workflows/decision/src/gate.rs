//! The eight dimensions for a decision. Only its writer can be asked to revise, so what the
//! frameworks or the person did not give costs points and gives no instruction.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{SectionId, SourceType};
use briefwire_gate::Rubric;
use briefwire_gate::measure::citations::rigour_of;
use briefwire_gate::measure::{
    LONGEST_SENTENCE, Measure, Scorecard, is_hedged, is_statement, parts, words,
};
use briefwire_protocol::Dimension;

use crate::arithmetic;
use crate::types::{Advice, DecisionDraft, SLOTS};

const VOTES: [&str; 8] = [
    "majority of the framework",
    "majority of framework",
    "most framework",
    "most of the framework",
    "of the four framework",
    "of four framework",
    "outvote",
    "outnumber",
];
/// Some two minutes of reading.
const LONGEST_RATIONALE: usize = 400;

pub const RUBRIC: Rubric<DecisionDraft> = Rubric {
    measure,
    instructions: include_str!("../prompts/gate.md"),
    question: |it| Some(it.question.clone()),
};

fn measure(
    DecisionDraft { draft, deliberation, .. }: &DecisionDraft,
    texts: &BTreeMap<String, String>,
) -> Scorecard {
    let (mut rigour, uncited_critical) = rigour_of(draft, deliberation.clone(), texts);
    let reports = &deliberation.agent_reports;
    reports
        .iter()
        .flat_map(|it| arithmetic::audit(it, &draft.claims))
        .for_each(|_| rigour.deduct(6, None));

    let result = &deliberation.final_recommendation;
    let Advice {
        agreements,
        differences,
        rationale,
        recommendation,
        would_change,
        next_steps,
        confidence,
    } = &result.advice;
    let headline = recommendation.as_ref().map_or("", |it| &it.text);
    let reasons =
        Vec::from_iter(rationale.iter().flat_map(|it| &it.sentences).map(|it| it.text.as_str()));
    let argument = format!("{headline} {}", reasons.join(" ")).to_lowercase();
    let compared =
        BTreeSet::from_iter(agreements.iter().chain(differences).flat_map(|it| &it.frameworks));
    let sentences =
        parts(draft, SectionId::ExecutiveSummary).iter().flat_map(|part| part.sentences());
    let is_wordy = sentences
        .filter(|it| is_statement(it))
        .any(|it| words(&it.text).count() > LONGEST_SENTENCE);
    let excess =
        confidence.as_ref().map_or(0, |it| it.value.saturating_sub(result.confidence_ceiling));

    let mut completeness = Measure::of(10);
    (reports.len()..SLOTS).for_each(|_| completeness.deduct(2, None));
    reports.iter().filter(|it| it.conclusion.is_none()).for_each(|_| completeness.deduct(1, None));
    let given = draft
        .sources
        .iter()
        .filter(|it| !matches!(it.source_type, SourceType::Assumption | SourceType::Calculation));
    let is_long = words(&argument).count() > LONGEST_RATIONALE;
    let counts_votes = VOTES.iter().any(|it| argument.contains(it));
    let compares_none = reports.len() > 1 && compared.is_empty();
    let omits_one = compared.len() < reports.len();
    let clarity = scored([
        (
            is_hedged(headline),
            6,
            "it hedges. Take a side, and put the doubts under what would change the answer.",
        ),
        (is_long, 2, "the rationale takes over two minutes to read. Cut it by a third."),
    ]);
    let specificity = scored([
        (would_change.is_empty(), 6, "say what would change the answer."),
        (next_steps.is_empty(), 2, "give the next steps."),
    ]);
    let resolution = scored([
        (counts_votes, 6, "it counts the frameworks. Name the consideration that decides."),
        (compares_none, 6, "say where the frameworks agree and differ, with their ids."),
        (omits_one, 2, "a framework is in no agreement and no difference. Place it."),
    ]);
    let calibration = scored([(
        excess > 20,
        4,
        "its confidence takes too little account of what is missing or assumed.",
    )]);
    let readiness = scored([(is_wordy, 2, "split each sentence of over fifty words.")]);
    let measures = BTreeMap::from([
        (Dimension::ExecutiveSummaryClarity, clarity),
        (Dimension::DataCitationRigour, rigour),
        (Dimension::StrategicImplicationSpecificity, specificity),
        (Dimension::ConflictResolution, resolution),
        (Dimension::Completeness, completeness),
        // The question alone, with answers, and with research.
        (Dimension::SourceDiversity, Measure::of(4 + 2 * given.count().min(3) as u8)),
        (Dimension::ConfidenceCalibration, calibration),
        (Dimension::BoardReadiness, readiness),
    ]);
    Scorecard {
        measures,
        has_implications: recommendation.is_some(),
        missing: Vec::new(),
        uncited_critical,
    }
}

fn scored<const N: usize>(checks: [(bool, u8, &str); N]) -> Measure {
    Measure::after("Recommendation", checks)
}
