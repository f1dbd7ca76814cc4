//! A brief that code wrote, judged as a record of evidence. It has no verdict or advice to judge,
//! and only further documents can fix it, so each shortfall tells the reader which to add.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{Area, Claim, Draft, Field, Part, SectionId, Topic, not_found};
use briefwire_gate::measure::{Measure, body, cited, conflicts, is_statement, paragraphs, parts};
use briefwire_gate::verdict::WEAK_UNDER;
use briefwire_protocol::Dimension;

use super::coverage;
use super::readiness::{DEBRIS, MOST_WORDS, word_count};
use super::summary::IDENTITY;

/// Funding sizes a company that publishes no results.
const SIZES: [Field; 7] = [
    Field::Revenue,
    Field::NetInterestIncome,
    Field::NetIncome,
    Field::Arr,
    Field::TotalFunding,
    Field::FundingRound,
    Field::Valuation,
];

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

/// Whether it says what the company does, and not only where or since when.
fn describes(claim: &Claim, draft: &Draft) -> bool {
    IDENTITY.contains(&claim.topic)
        && (claim.topic != Topic::CompanyProfile
            || draft.facts.iter().all(|it| it.claim != claim.id))
}

fn sizes(claim: &Claim, draft: &Draft) -> bool {
    draft.facts.iter().any(|fact| fact.claim == claim.id && SIZES.contains(&fact.field))
}

fn clarity(draft: &Draft) -> Measure {
    let summary = parts(draft, SectionId::ExecutiveSummary).iter().flat_map(Part::sentences);
    let claims = cited(draft, summary);
    after(&[describes, sizes].map(|does| (!claims.iter().any(|claim| does(claim, draft)), 3)))
}

/// A brief cannot pass without the company's size, or without both its business and its leaders.
fn completeness(draft: &Draft) -> Measure {
    let lacks = |does: fn(&Claim, &Draft) -> bool| !draft.claims.iter().any(|it| does(it, draft));
    let leads = |claim: &Claim, _: &Draft| matches!(claim.topic, Topic::CSuite | Topic::Founders);
    let essentials = [
        (lacks(sizes), 6, "its revenue or profit", "a release of its results or funding"),
        (lacks(describes), 3, "what it does", "its website's main pages"),
        (lacks(leads), 3, "who leads it", "a list of its officers"),
    ];
    let mut measure = after(&essentials.map(|(lacks, points, ..)| (lacks, points)));
    let is_bare = |area: &Area| draft.claims.iter().all(|claim| claim.section != area.section());
    let lesser = Area::ALL.into_iter().filter(is_bare).count()
        + draft.gaps.iter().flat_map(|gap| not_found::things(&gap.reason)).count() / 2;
    // Lesser gaps lower the score, and never stop a pass.
    let spare = measure.score.saturating_sub(WEAK_UNDER);
    measure.deduct(u8::try_from(lesser).map_or(spare, |lesser| lesser.min(spare)), None);

    let foreign = draft.gaps.iter().find(|gap| gap.reason.contains(not_found::NOT_ENGLISH));
    measure.shortfalls.extend(foreign.map(|gap| gap.reason.clone()));
    let (things, remedies): (Vec<_>, Vec<_>) = (essentials.into_iter())
        .filter_map(|(lacks, _, thing, remedy)| lacks.then_some((thing, remedy)))
        .unzip();
    let documents = draft.sources.iter().filter(|source| !source.our_company).count();
    let missing = not_found::sentence(documents, &things);
    let remedy =
        format!("Add its latest annual report, if you have not, or else: {}.", remedies.join("; "));
    measure.shortfalls.extend(missing.map(|missing| format!("{missing} {remedy}")));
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
