//! The eight dimensions for a landscape. Only its writer can be asked to revise, so what the briefs
//! did not find costs points and gives no instruction.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{ConflictKind, Paragraph, SectionId};
use briefwire_evidence::names_target;
use briefwire_gate::Rubric;
use briefwire_gate::measure::{
    LONGEST_SENTENCE, Measure, Scorecard, citations, cited, is_statement, paragraphs, parts, words,
};
use briefwire_protocol::{Dimension, TaskId, WRITER};

use crate::types::{Depth, LandscapeDraft, Member};

/// Some two minutes of reading.
const LONGEST_FINDINGS: usize = 450;
const NOTHING_ALIKE: &str = "The documents give no like figure for any two of these companies. Add \
    each one's latest annual report or results.";
const SOUND_CONFIDENCE: f64 = 0.6;

pub const RUBRIC: Rubric<LandscapeDraft> = Rubric {
    measure,
    instructions: include_str!("../prompts/gate.md"),
    question: |it| Some(format!("How do {} compare?", it.draft.target.name)),
};

fn measure(
    LandscapeDraft { draft, study }: &LandscapeDraft,
    texts: &BTreeMap<String, String>,
) -> Scorecard {
    let members = &study.companies;
    let (mut rigour, uncited_critical) =
        citations::rigour(draft, &Vec::from_iter(members.iter().map(|it| it.own.clone())), texts);
    rigour.faults.iter_mut().for_each(|fault| fault.task = TaskId::of(&WRITER));
    let items = |id| {
        Vec::from_iter(
            paragraphs(parts(draft, id)).filter(|it| it.sentences.iter().any(is_statement)),
        )
    };
    let (findings, actions) = (items(SectionId::KeyFindings), items(SectionId::ActionItems));
    let names = |item: &Paragraph, member: &Member| {
        item.sentences.iter().any(|it| names_target(&member.own.target, &it.text))
    };
    let is_general = |item: &&Paragraph| !members.iter().any(|member| names(item, member));
    let compares =
        findings.iter().any(|item| members.iter().filter(|member| names(item, member)).count() > 1);
    let sentences = || findings.iter().chain(&actions).flat_map(|item| &item.sentences);
    let length: usize =
        findings.iter().flat_map(|item| &item.sentences).map(|it| words(&it.text).count()).sum();

    let reviewed =
        cited(draft, parts(draft, SectionId::Conflicts).iter().flat_map(|part| part.sentences()));
    let numeric = draft.conflicts.iter().filter(|it| it.kind == ConflictKind::Numeric);
    let hides_a_side =
        numeric.flat_map(|it| &it.claims).any(|id| reviewed.iter().all(|claim| claim.id != *id));
    let has_several_kinds = |member: &Member| {
        let own = member.own.sources.iter().filter_map(|id| draft.source(id));
        BTreeSet::from_iter(own.filter(|it| !it.our_company).map(|it| it.source_type)).len() > 2
    };
    let is_long = length > LONGEST_FINDINGS;
    let mut clarity = Measure::after(
        SectionId::KeyFindings.title(),
        [
            (!compares, 6, "none sets one company beside another. Compare them."),
            (findings.len() < 3, 2, "give at least three."),
            (is_long, 2, "they take over two minutes to read. Cut them by a third."),
        ],
    );
    if draft.evidence_only && !compares {
        clarity.shortfalls.push(NOTHING_ALIKE.to_owned());
    }
    let specificity = Measure::after(
        SectionId::ActionItems.title(),
        [
            (actions.iter().any(is_general), 4, "one would fit any market. Name its competitor."),
            (actions.len() < 3, 3, "give at least three."),
        ],
    );
    let rambles = sentences().any(|it| words(&it.text).count() > LONGEST_SENTENCE);
    let readiness = Measure::after(
        "Key findings and action items",
        [(rambles, 2, "split each sentence of over fifty words.")],
    );
    let coverage = members.iter().flat_map(|it| it.coverage.values());
    let researched = members.iter().filter(|it| it.own.error.is_none());
    let measures = BTreeMap::from([
        (Dimension::ExecutiveSummaryClarity, clarity),
        (Dimension::DataCitationRigour, rigour),
        (Dimension::StrategicImplicationSpecificity, specificity),
        (Dimension::ConflictResolution, Measure::of(if hides_a_side { 3 } else { 10 })),
        (Dimension::Completeness, by_share(coverage.map(|it| it.depth == Depth::Covered))),
        (Dimension::SourceDiversity, by_share(researched.map(has_several_kinds))),
        (
            Dimension::ConfidenceCalibration,
            by_share(cited(draft, sentences()).iter().map(|it| it.confidence >= SOUND_CONFIDENCE)),
        ),
        (Dimension::BoardReadiness, readiness),
    ]);
    let has_implications = !actions.is_empty();
    Scorecard { measures, has_implications, missing: Vec::new(), uncited_critical }.suited_to(draft)
}

/// From 4 if none holds, to 10 if all do.
fn by_share(tests: impl Iterator<Item = bool>) -> Measure {
    let tests = Vec::from_iter(tests);
    let share = tests.iter().filter(|holds| **holds).count() as f64 / tests.len().max(1) as f64;
    Measure::of(4 + (6.0 * share).round() as u8)
}
