//! A brief that code wrote, judged as a record of evidence. It has no verdict or advice to judge,
//! and only further documents can mend it, so each shortfall tells the reader which to add.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_evidence::names_target;
use briefwire_schemas::{
    Area, ClaimId, Dimension, Draft, Field, Part, SectionId, Topic, not_found,
};

use super::readiness::{DEBRIS, MOST_WORDS, word_count};
use super::summary::IDENTITY;
use super::{Measure, body, cited, conflicts, coverage, is_statement, paragraphs, parts};
use crate::verdict::WEAK_UNDER;

const RESULTS: [Field; 4] =
    [Field::Revenue, Field::NetInterestIncome, Field::NetIncome, Field::Arr];
/// What sizes a company that publishes no results.
const FUNDS: [Field; 3] = [Field::TotalFunding, Field::FundingRound, Field::Valuation];

pub fn measures(draft: &Draft, rigour: Measure) -> BTreeMap<Dimension, Measure> {
    BTreeMap::from([
        (Dimension::ExecutiveSummaryClarity, clarity(draft)),
        (Dimension::DataCitationRigour, rigour),
        (Dimension::ConflictResolution, conflicts::resolution(draft)),
        (Dimension::Completeness, completeness(draft)),
        (Dimension::ConfidenceCalibration, coverage::calibration(draft)),
        (Dimension::BoardReadiness, readiness(draft)),
    ])
}

fn clarity(draft: &Draft) -> Measure {
    let summary = parts(draft, SectionId::ExecutiveSummary);
    let statements = || summary.iter().flat_map(Part::sentences).filter(|it| is_statement(it));
    let claims = cited(draft, statements());
    let has_figure = |id: &ClaimId| {
        draft.facts.iter().any(|fact| fact.claim == *id && fact.value.number().is_some())
    };
    let lacks = [
        (!statements().any(|it| names_target(&draft.target, &it.text)), 1),
        (!claims.iter().any(|claim| IDENTITY.contains(&claim.topic)), 2),
        (!claims.iter().any(|it| it.topic != Topic::CompanyProfile && has_figure(&it.id)), 2),
    ];
    after(&lacks)
}

/// A brief cannot pass without the company's size, or without both its business and its leaders.
fn completeness(draft: &Draft) -> Measure {
    let states = |fields: &[Field]| draft.facts.iter().any(|fact| fields.contains(&fact.field));
    let covers = |topics: &[Topic]| draft.claims.iter().any(|it| topics.contains(&it.topic));
    let described = [Topic::ProductOverview, Topic::PositioningStatement, Topic::KeyFeatures];
    let essentials = [
        (
            !states(&RESULTS) && !states(&FUNDS),
            6,
            "its revenue or profit",
            "its latest accounts or results",
        ),
        (!covers(&described), 3, "what it does", "its annual report or its website's main pages"),
        (!covers(&[Topic::CSuite, Topic::Founders]), 3, "who leads it", "a list of its officers"),
    ];
    let mut measure = after(&essentials.map(|(lacks, points, ..)| (lacks, points)));
    let is_bare = |area: &Area| draft.claims.iter().all(|claim| claim.section != area.section());
    let lesser = Area::ALL.into_iter().filter(is_bare).count()
        + draft.gaps.iter().flat_map(|gap| not_found::things(&gap.reason)).count() / 2;
    // Lesser gaps lower the score, and never stop a pass.
    let spare = measure.score.saturating_sub(WEAK_UNDER);
    measure.deduct(u8::try_from(lesser).map_or(spare, |lesser| lesser.min(spare)), None);

    let (things, remedies): (Vec<_>, Vec<_>) = (essentials.into_iter())
        .filter_map(|(lacks, _, thing, remedy)| lacks.then_some((thing, remedy)))
        .unzip();
    let documents = draft.sources.iter().filter(|source| !source.our_company).count();
    let missing = not_found::sentence(documents, &things);
    measure.shortfalls.extend(missing.map(|it| format!("{it} Add {}.", remedies.join(", and "))));
    measure
}

fn readiness(draft: &Draft) -> Measure {
    let sentences = || {
        let prose = body(draft).flat_map(|section| paragraphs(&section.parts));
        prose.flat_map(|paragraph| &paragraph.sentences).filter(|it| is_statement(it))
    };
    let mut said = BTreeSet::new();
    after(&[
        (word_count(sentences()) > MOST_WORDS, 2),
        (sentences().any(|it| DEBRIS.iter().any(|mark| it.text.contains(mark))), 2),
        (sentences().any(|it| !said.insert(&it.text)), 1),
    ])
}

/// Each check is whether it fails, and what that costs.
fn after(checks: &[(bool, u8)]) -> Measure {
    let lost: u8 = checks.iter().filter(|(fails, _)| *fails).map(|(_, points)| points).sum();
    Measure::of(10_u8.saturating_sub(lost))
}
