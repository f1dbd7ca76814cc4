//! An analyst's typed output, put together from its checked findings alone.

use std::collections::BTreeSet;

use briefwire_domain::{
    AnalystFields, AnalystOutput, Area, Cited, ClaimKind, Detail, FinancialOutput, Finding, Item,
    MarketOutput, Officer, Plan, ProductOutput, ReviewThemes, SentimentOutput, Source, TeamOutput,
    Topic,
};

use crate::analysts::area_findings::AreaFindings;
use crate::analysts::coverage::FIRST_PARTY;

const NOT_FOUND: &str = "Not found in these documents.";
const SENTENCES_IN_A_FIELD: usize = 3;
const MAX_FEATURES: usize = 12;
const MAX_THEMES: usize = 5;
const MAX_PRIOR_ROLES: usize = 2;
const MAX_REVENUE_FIGURES: usize = 8;

pub fn assemble(record: &AreaFindings, confidence: f64) -> AnalystOutput {
    let sources: BTreeSet<&String> =
        record.quoted_sources().map(|source| source.url.as_ref().unwrap_or(&source.name)).collect();
    let fields = match record.area {
        Area::Product => AnalystFields::Product(product(record)),
        Area::Market => AnalystFields::Market(market(record)),
        Area::Financial => AnalystFields::Financial(financial(record)),
        Area::Team => AnalystFields::Team(team(record)),
        Area::Sentiment => AnalystFields::Sentiment(sentiment(record)),
    };
    AnalystOutput { fields, confidence, sources: sources.into_iter().cloned().collect() }
}

fn product(record: &AreaFindings) -> ProductOutput {
    let mut pricing_tiers = records(record, |detail| match detail {
        Detail::Plan(plan) => Some(plan.clone()),
        _ => None,
    });
    if pricing_tiers.is_empty() {
        let plan = Plan {
            name: "Not found".into(),
            price: "N/A".into(),
            cadence: "N/A".into(),
            includes: Vec::new(),
        };
        pricing_tiers.push(Cited {
            record: plan,
            claims: record.about(Topic::PricingTiers).map(|sign| sign.claim.id.clone()).collect(),
        });
    }
    ProductOutput {
        product_overview: text(record, &[Topic::ProductOverview]),
        pricing_tiers,
        key_features: first(MAX_FEATURES, list(record, &[Topic::KeyFeatures])),
        roadmap_signals: list(record, &[Topic::RoadmapSignals]),
        differentiators: list(record, &[Topic::Differentiators]),
        gaps: list(record, &[Topic::ProductGaps]),
    }
}

fn market(record: &AreaFindings) -> MarketOutput {
    MarketOutput {
        company_profile: list(record, &[Topic::CompanyProfile]),
        target_market: text(record, &[Topic::TargetMarket]),
        icp_description: text(record, &[Topic::IcpDescription]),
        positioning_statement: join(record.about(Topic::PositioningStatement).take(1).map(item)),
        gtm_motion: text(record, &[Topic::GtmMotion]),
        key_competitors_mentioned: list(record, &[Topic::Competitors]),
        marketing_channels: list(record, &[Topic::MarketingChannels]),
        messaging_themes: list(record, &[Topic::MessagingThemes, Topic::BusinessStrategy]),
        customer_stories: list(record, &[Topic::CustomerStories]),
    }
}

fn financial(record: &AreaFindings) -> FinancialOutput {
    let labelled = |finding: &Finding| {
        let is_own = |source: &Source| FIRST_PARTY.contains(&source.source_type);
        let label = match finding.claim.kind {
            ClaimKind::Fact if record.sources_of(&finding.claim).any(is_own) => "Verified",
            ClaimKind::Fact => "Estimated by a third party",
            ClaimKind::Estimate => "Estimated",
            ClaimKind::Inference => "Inferred",
        };
        let method =
            String::from_iter(finding.claim.method.iter().map(|it| format!(" Method: {it}")));
        Item {
            text: format!("{label}: {}{method}", finding.claim.text),
            claims: vec![finding.claim.id.clone()],
        }
    };
    FinancialOutput {
        funding_rounds: records(record, |detail| {
            if let Detail::Round(round) = detail { Some(round.clone()) } else { None }
        }),
        total_raised: text(record, &[Topic::TotalRaised]),
        key_investors: list(record, &[Topic::KeyInvestors]),
        last_valuation: text(record, &[Topic::LastValuation]),
        revenue_estimates: join(
            record.about(Topic::Revenue).take(MAX_REVENUE_FIGURES).map(labelled),
        ),
        employee_count_trend: text(record, &[Topic::EmployeeCountTrend]),
        financial_health_signals: list(
            record,
            &[
                Topic::FinancialHealthSignals,
                Topic::Profitability,
                Topic::Guidance,
                Topic::Acquisitions,
                Topic::RecentEvents,
            ],
        ),
    }
}

fn team(record: &AreaFindings) -> TeamOutput {
    let officer = |detail: &Detail| {
        let Detail::Officer(officer) = detail else { return None };
        Some(Officer {
            prior_roles: first(MAX_PRIOR_ROLES, officer.prior_roles.clone()),
            ..officer.clone()
        })
    };
    TeamOutput {
        c_suite: records(record, officer),
        board_members: list(record, &[Topic::BoardMembers]),
        recent_key_hires: list(record, &[Topic::RecentKeyHires]),
        headcount_estimate: text(record, &[Topic::HeadcountEstimate]),
        hiring_focus_areas: list(record, &[Topic::HiringFocusAreas]),
        leadership_backgrounds: list(record, &[Topic::LeadershipBackgrounds, Topic::Founders]),
        org_signals: text(record, &[Topic::OrgSignals]),
    }
}

fn sentiment(record: &AreaFindings) -> SentimentOutput {
    let themes = |topic| first(MAX_THEMES, list(record, &[topic]));
    let leading = [Topic::NpsSignals, Topic::PositiveThemes, Topic::NegativeThemes]
        .map(|topic| record.about(topic).next());
    let overall = match record.about(Topic::OverallSentiment).next() {
        Some(_) => text(record, &[Topic::OverallSentiment]),
        None => join(leading.into_iter().flatten().map(item)),
    };
    let coverage =
        record.about(Topic::NotableCoverage).chain(record.about(Topic::CommunityMentions));
    SentimentOutput {
        overall_sentiment: overall,
        customer_review_themes: ReviewThemes {
            positive: themes(Topic::PositiveThemes),
            negative: themes(Topic::NegativeThemes),
        },
        press_sentiment: text(record, &[Topic::PressSentiment, Topic::NotableCoverage]),
        notable_coverage: coverage.map(|finding| with_address(record, finding)).collect(),
        analyst_mentions: list(record, &[Topic::AnalystMentions]),
        nps_signals: text(record, &[Topic::NpsSignals]),
        red_flags: list(record, &[Topic::RedFlags, Topic::RiskFactors]),
    }
}

fn item(finding: &Finding) -> Item {
    let claim = &finding.claim;
    let text = match claim.kind {
        ClaimKind::Fact => claim.text.clone(),
        ClaimKind::Estimate => format!("{} (estimate)", claim.text),
        ClaimKind::Inference => format!("{} (inferred)", claim.text),
    };
    Item { text, claims: vec![claim.id.clone()] }
}

fn with_address(record: &AreaFindings, finding: &Finding) -> Item {
    let mut item = item(finding);
    if let Some(url) = record.sources_of(&finding.claim).find_map(|source| source.url.as_ref()) {
        item.text = format!("{} {url}", item.text);
    }
    item
}

fn list(record: &AreaFindings, topics: &[Topic]) -> Vec<Item> {
    topics.iter().flat_map(|topic| record.about(*topic)).map(item).collect()
}

fn text(record: &AreaFindings, topics: &[Topic]) -> Item {
    join(list(record, topics).into_iter().take(SENTENCES_IN_A_FIELD))
}

fn join(items: impl Iterator<Item = Item>) -> Item {
    let joined = items.reduce(|a, b| Item {
        text: format!("{} {}", a.text, b.text),
        claims: [a.claims, b.claims].concat(),
    });
    joined.unwrap_or_else(|| Item { text: NOT_FOUND.to_owned(), claims: Vec::new() })
}

fn records<T>(record: &AreaFindings, pick: impl Fn(&Detail) -> Option<T>) -> Vec<Cited<T>> {
    let cited = |finding: &Finding| {
        Some(Cited {
            record: pick(finding.detail.as_ref()?)?,
            claims: vec![finding.claim.id.clone()],
        })
    };
    record.findings.iter().filter_map(cited).collect()
}

fn first<T>(count: usize, mut items: Vec<T>) -> Vec<T> {
    items.truncate(count);
    items
}
