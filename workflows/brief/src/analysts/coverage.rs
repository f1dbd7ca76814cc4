//! What an analyst could not find, and how far that lowers its confidence.

use briefwire_domain::{
    Area, Detail, Field, Finding, Gap, SectionId, SourceType, Topic, not_found,
};
use briefwire_protocol::Tool;
use briefwire_text::prose::stems;

use crate::analysts::area_findings::AreaFindings;

pub const FIRST_PARTY: [SourceType; 5] = [
    SourceType::CompanySite,
    SourceType::Filing,
    SourceType::PressRelease,
    SourceType::Transcript,
    SourceType::Api,
];
const MAX_MODEL_GAPS: usize = 3;

pub struct Coverage {
    pub confidence: f64,
    pub gaps: Vec<Gap>,
}

/// What the reader is told of a shortfall.
enum Notice {
    /// It joins the one list of what the documents do not give.
    NotFound(&'static str),
    InSection(&'static str),
    InAppendix(&'static str),
}

/// Whether it applies, the most that confidence may then be, and what the reader is told.
type Shortfall<T = Notice> = (bool, f64, T);

/// Confidence is the mean of the claims', capped by the worst shortfall.
pub fn assess(record: &AreaFindings, down: &[Tool]) -> Coverage {
    let degraded =
        degraded(record.area, down).map(|(is, cap, why)| (is, cap, Notice::InSection(why)));
    let all = degraded.into_iter().chain(shortfalls(record));
    let shortfalls: Vec<Shortfall> = all.filter(|(applies, ..)| *applies).collect();
    let total = record.findings.iter().fold(0.0, |sum, finding| sum + finding.claim.confidence);
    let mean = total / record.findings.len().max(1) as f64;
    let confidence = shortfalls.iter().map(|(_, cap, _)| *cap).fold(mean, f64::min);

    let section = record.area.section();
    let (mut missing, mut gaps) = (Vec::new(), Vec::new());
    for (.., notice) in shortfalls {
        match notice {
            Notice::NotFound(thing) => missing.push(thing),
            Notice::InSection(why) => gaps.push(Gap { section, reason: why.to_owned() }),
            Notice::InAppendix(why) => {
                gaps.push(Gap { section: SectionId::Appendix, reason: why.to_owned() })
            }
        }
    }
    let documents = record.library.entries().iter().filter(|it| !it.source.our_company).count();
    let is_new = |thing: &&String| {
        let words = stems(thing);
        !missing.iter().any(|known| stems(known).iter().all(|it| words.contains(it)))
    };
    let unread = record.not_found.iter().filter(is_new).take(MAX_MODEL_GAPS).map(String::as_str);
    let unread = Some(Vec::from_iter(unread).join("; ")).filter(|it| !it.is_empty());
    let from_model = unread.map(|things| format!("Not found in the passages read: {things}."));
    let reasons = not_found::sentence(documents, &missing).into_iter().chain(from_model);
    gaps.extend(reasons.map(|reason| Gap { section, reason }));
    Coverage { confidence: (confidence * 100.0).round() / 100.0, gaps }
}

/// The work goes on without a tool that is down, and is trusted less.
fn degraded(area: Area, down: &[Tool]) -> [Shortfall<&'static str>; 6] {
    use Area::*;
    let lacks = |tool, areas: &[Area]| down.contains(&tool) && areas.contains(&area);
    [
        (lacks(Tool::Search, &Area::ALL), 0.5, "Web search was down, so the web was not searched."),
        (
            lacks(Tool::Crunchbase, &[Financial]),
            0.4,
            "Crunchbase did not answer, so no funding database confirms this.",
        ),
        (
            lacks(Tool::Site, &[Product, Market]),
            0.5,
            "The company's website did not answer, so this rests on other sources.",
        ),
        (
            lacks(Tool::Registries, &[Financial, Team]),
            0.5,
            "The SEC did not answer, so its filings may be missing.",
        ),
        (lacks(Tool::JobBoards, &[Team]), 0.7, "Its job board did not answer."),
        (lacks(Tool::News, &[Sentiment]), 0.5, "No news service answered."),
    ]
}

/// Nobody looks for the funding rounds, customer stories or job postings of a listed company.
fn shortfalls(record: &AreaFindings) -> Vec<Shortfall> {
    use Notice::*;
    let none = |topics: &[Topic]| topics.iter().all(|topic| record.about(*topic).next().is_none());
    let quotes = |types: &[SourceType]| {
        record.quoted_sources().any(|source| types.contains(&source.source_type))
    };
    let is_private = !record.reports_publicly();
    let has_site = record.has_source(SourceType::CompanySite);
    let no_site = (!has_site, 0.5, InAppendix("The company's website was not among the sources."));
    match record.area {
        Area::Product => {
            let has_plan =
                record.findings.iter().any(|it| matches!(it.detail, Some(Detail::Plan(_))));
            let is_third_hand = !has_site && !quotes(&FIRST_PARTY) && !record.findings.is_empty();
            vec![
                (
                    none(&[Topic::ProductOverview, Topic::KeyFeatures]),
                    1.0,
                    NotFound("a description of its products or services"),
                ),
                (is_private && !has_plan, 1.0, NotFound("list prices")),
                no_site,
                (is_third_hand, 0.3, InSection("The product is described by third parties only.")),
            ]
        }
        Area::Market => {
            let is_stealth = record.about(Topic::CompanyProfile).any(|finding| {
                let signs = ["in stealth", "pre-launch", "not yet launched"];
                signs.iter().any(|sign| finding.claim.text.contains(sign))
            });
            vec![
                (
                    is_stealth,
                    0.3,
                    InSection("The company is described as in stealth or not yet launched."),
                ),
                (none(&[Topic::Competitors]), 1.0, NotFound("its competitors")),
                (is_private && none(&[Topic::CustomerStories]), 1.0, NotFound("customer stories")),
                no_site,
            ]
        }
        Area::Financial => {
            let has_top_line =
                record.states(Field::Revenue) || record.states(Field::NetInterestIncome);
            let has_profit = record.states(Field::NetIncome);
            let unfunded = none(&[
                Topic::FundingRounds,
                Topic::TotalRaised,
                Topic::KeyInvestors,
                Topic::LastValuation,
            ]);
            let nothing = unfunded && !record.has_results();
            let reported = quotes(&FIRST_PARTY);
            let is_passage = |it: &Finding| it.facts.is_empty() && !it.claim.evidence.is_empty();
            let is_unclear = !has_top_line && record.about(Topic::Revenue).any(is_passage);
            vec![
                (!has_top_line, if nothing { 0.3 } else { 1.0 }, NotFound("a figure for revenue")),
                (!has_profit, 1.0, NotFound("a figure for net income")),
                (is_private && unfunded, 1.0, NotFound("its funding")),
                (
                    is_unclear,
                    1.0,
                    InSection("Revenue is only quoted, as no figure could be read with certainty."),
                ),
                (
                    !nothing && !reported,
                    0.4,
                    InSection("No filing, company report or funding database backs these figures."),
                ),
            ]
        }
        Area::Team => {
            let has_officers = !none(&[Topic::CSuite]);
            let is_confirmed = quotes(&[SourceType::Filing, SourceType::Api]);
            vec![
                (!has_officers, 0.3, NotFound("its executives")),
                (none(&[Topic::HeadcountEstimate]), 1.0, NotFound("its headcount")),
                (
                    has_officers && !is_confirmed,
                    0.5,
                    InAppendix(
                        "No filing confirms the leadership, and LinkedIn is never consulted.",
                    ),
                ),
                (is_private && none(&[Topic::HiringFocusAreas]), 1.0, NotFound("job postings")),
            ]
        }
        Area::Sentiment => {
            let no_reviews =
                none(&[Topic::PositiveThemes, Topic::NegativeThemes, Topic::OverallSentiment]);
            let no_press =
                none(&[Topic::NotableCoverage, Topic::PressSentiment, Topic::CommunityMentions]);
            let is_own_account =
                record.quoted_sources().all(|it| FIRST_PARTY.contains(&it.source_type));
            vec![match (no_reviews || is_own_account, no_press || is_own_account) {
                (true, true) => (true, 0.4, NotFound("what customers or the press say of it")),
                (true, false) => (true, 0.4, NotFound("customer reviews")),
                (false, _) => (no_press, 1.0, NotFound("press coverage")),
            }]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_that_is_down_caps_the_analysts_who_need_it() {
        let caps = |tool| {
            Area::ALL.map(|area| {
                let applying = degraded(area, &[tool]).into_iter().filter(|(applies, ..)| *applies);
                applying.map(|(_, cap, _)| cap).fold(1.0, f64::min)
            })
        };
        assert_eq!(caps(Tool::Crunchbase), [1.0, 1.0, 0.4, 1.0, 1.0]);
        assert_eq!(caps(Tool::Site), [0.5, 0.5, 1.0, 1.0, 1.0]);
        assert_eq!(caps(Tool::Registries), [1.0, 1.0, 0.5, 0.5, 1.0]);
        assert_eq!(caps(Tool::JobBoards), [1.0, 1.0, 1.0, 0.7, 1.0]);
        assert_eq!(caps(Tool::News), [1.0, 1.0, 1.0, 1.0, 0.5]);
        assert_eq!(caps(Tool::Search), [0.5; 5]);
    }
}
