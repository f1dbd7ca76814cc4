//! What an analyst could not find, and how far that lowers its confidence.

use briefwire_schemas::{Area, Detail, Field, Gap, SourceType, Tool, Topic};

use crate::record::Record;

const FIRST_PARTY: [SourceType; 5] = [
    SourceType::CompanySite,
    SourceType::Filing,
    SourceType::PressRelease,
    SourceType::Transcript,
    SourceType::Api,
];
const ENOUGH_PRICES: usize = 3;
const ENOUGH_STORIES: usize = 3;
const MAX_MODEL_GAPS: usize = 3;

pub const NO_PRICING: &str = "Pricing not public in the sources read.";
pub const NO_FINANCIALS: &str =
    "No institutional funding identified. Revenue and financials undisclosed.";
pub const NO_REVIEWS: &str = "Insufficient public review data.";
pub const NO_PRESS: &str = "No press coverage was found.";

pub struct Coverage {
    pub confidence: f64,
    pub gaps: Vec<Gap>,
}

/// Whether it applies, the most that confidence may then be, and what the reader is told.
type Shortfall = (bool, f64, &'static str);

/// Confidence is the mean of the claims', capped by the worst shortfall.
pub fn assess(record: &Record, down: &[Tool]) -> Coverage {
    let all = degraded(record.area, down).into_iter().chain(shortfalls(record));
    let shortfalls: Vec<Shortfall> = all.filter(|(applies, ..)| *applies).collect();
    let total = record.findings.iter().fold(0.0, |sum, finding| sum + finding.claim.confidence);
    let mean = total / record.findings.len().max(1) as f64;
    let confidence = shortfalls.iter().map(|(_, cap, _)| *cap).fold(mean, f64::min);
    let from_model = record
        .not_found
        .iter()
        .take(MAX_MODEL_GAPS)
        .map(|missing| format!("Not found in the passages read: {missing}."));
    let reasons = shortfalls.iter().map(|(.., reason)| (*reason).to_owned()).chain(from_model);
    Coverage {
        confidence: (confidence * 100.0).round() / 100.0,
        gaps: reasons.map(|reason| Gap { section: record.area.section(), reason }).collect(),
    }
}

/// The work goes on without a tool that is down, and is trusted less.
fn degraded(area: Area, down: &[Tool]) -> [Shortfall; 6] {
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

fn shortfalls(record: &Record) -> Vec<Shortfall> {
    let count = |topic| record.about(topic).count();
    let none = |topics: &[Topic]| topics.iter().all(|topic| count(*topic) == 0);
    let quotes = |types: &[SourceType]| {
        record.quoted_sources().any(|source| types.contains(&source.source_type))
    };
    let no_site = (
        !record.has_source(SourceType::CompanySite),
        0.5,
        "The company's website was not among the sources.",
    );
    match record.area {
        Area::Product => {
            let plans = record
                .findings
                .iter()
                .filter(|finding| matches!(finding.detail, Some(Detail::Plan(_))))
                .count();
            vec![
                (plans == 0, 1.0, NO_PRICING),
                (
                    (1..ENOUGH_PRICES).contains(&plans),
                    1.0,
                    "Fewer than three prices could be verified.",
                ),
                no_site,
                (
                    no_site.0 && !quotes(&FIRST_PARTY),
                    0.3,
                    "The product is described by third parties only.",
                ),
            ]
        }
        Area::Market => {
            let unlaunched = |text: &str| {
                ["in stealth", "pre-launch", "not yet launched"]
                    .iter()
                    .any(|sign| text.contains(sign))
            };
            let stealth =
                record.about(Topic::CompanyProfile).any(|finding| unlaunched(&finding.claim.text));
            vec![
                (stealth, 0.3, "The company is described as in stealth or not yet launched."),
                (none(&[Topic::Competitors]), 1.0, "No source names its competitors."),
                (
                    count(Topic::CustomerStories) < ENOUGH_STORIES,
                    1.0,
                    "Fewer than three customer stories were found.",
                ),
                no_site,
            ]
        }
        Area::Financial => {
            let unfunded = none(&[
                Topic::FundingRounds,
                Topic::TotalRaised,
                Topic::KeyInvestors,
                Topic::LastValuation,
            ]);
            let nothing = unfunded && !record.has_results();
            let reported = quotes(&[
                SourceType::Filing,
                SourceType::Api,
                SourceType::PressRelease,
                SourceType::Transcript,
            ]);
            vec![
                (nothing, 0.3, NO_FINANCIALS),
                (
                    !nothing && !reported,
                    0.4,
                    "No filing, company report or funding database backs these figures.",
                ),
                (!nothing && !record.states(Field::Revenue), 1.0, "No reported revenue was found."),
                (
                    !unfunded && !reported && none(&[Topic::FundingRounds]),
                    1.0,
                    "The individual funding rounds were not found.",
                ),
            ]
        }
        Area::Team => vec![
            (none(&[Topic::CSuite]), 0.3, "No source names its executives."),
            (
                !quotes(&[SourceType::Filing, SourceType::Api]),
                0.5,
                "No filing confirms the leadership, and LinkedIn is never consulted.",
            ),
            (none(&[Topic::HiringFocusAreas]), 1.0, "No job postings show where it is hiring."),
        ],
        Area::Sentiment => vec![
            (none(&[Topic::PositiveThemes, Topic::NegativeThemes]), 0.4, NO_REVIEWS),
            (none(&[Topic::NotableCoverage, Topic::PressSentiment]), 1.0, NO_PRESS),
            (none(&[Topic::CommunityMentions]), 1.0, "No community discussion of it was found."),
        ],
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
