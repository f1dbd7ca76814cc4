//! Deep research: its tasks, and the cache that they fill.

use briefwire_domain::{Claim, ClaimId, Source, records, scales};
use chrono::{DateTime, Utc};

use super::DeepResearch;

scales! {
    /// One task of deep research.
    Study {
        CompanyOverview, CompetitorLandscape, IndustryTrends, ValueChainEconomics, CustomerSegments,
        PartnershipEcosystem, MacroRegulatory, EmergingThreats,
    }
    LeadStatus {
        /// A cited page says it, by code's check and the judge's.
        Confirmed,
        /// A cited page was read, and was not found to say it.
        Unconfirmed,
        /// No cited page could be read.
        Unread,
        Uncited,
    }
}

records! {
    pub struct ResearchEntry {
        pub task_key: Study,
        pub query: String,
        /// Its checked claims, as Markdown. `leads` says what became of Gemini's own report.
        pub report: String,
        /// The checked claims that analysts read.
        pub claims: Vec<ClaimId>,
        pub citations: Vec<Citation>,
        pub leads: Vec<Lead>,
        pub research_time_seconds: u64,
        pub completed_at: DateTime<Utc>,
        pub word_count: usize,
        pub confidence_indicators: ResearchIndicators,
    }

    pub struct ResearchIndicators {
        pub researched_by: DeepResearch,
        pub report_is_checked: bool,
        pub pages_read: usize,
        pub claims_rejected: usize,
        /// It was cut short, and its results so far are used.
        pub partial: bool,
    }

    pub struct Citation {
        /// Null for a document or an answer that was given.
        pub url: Option<String>,
        pub title: String,
        pub domain: Option<String>,
        pub accessed_at: Option<DateTime<Utc>>,
        /// The share of the cited claims that quote it.
        pub relevance: f64,
        /// That of its entry under `sources`.
        pub sha256: String,
    }

    /// A statement of another's research report.
    pub struct Lead {
        /// Empty unless it is confirmed.
        pub text: String,
        pub urls: Vec<String>,
        pub status: LeadStatus,
        pub claims: Vec<ClaimId>,
    }

    pub struct ResearchGap {
        /// The research task or the analyst.
        pub task_key: String,
        pub reason: String,
    }

    pub struct ResearchMetadata {
        pub planned: Vec<Study>,
        pub completed: usize,
        /// The tasks run in parallel, so this is about the time of all.
        pub longest_seconds: u64,
        /// Of analysts.
        pub cache_hits: usize,
        pub cache_misses: usize,
    }
}

impl Citation {
    /// One for each of the sources that these claims quote, the most quoted first.
    pub fn of(claims: &[&Claim], sources: &[Source]) -> Vec<Self> {
        let citation = |source: &Source| {
            let quotes = |claim: &&&Claim| claim.evidence.iter().any(|it| it.source == source.id);
            let count = claims.iter().filter(quotes).count();
            let address = source.url.as_deref().and_then(|url| url::Url::parse(url).ok());
            (count > 0).then(|| Self {
                url: source.url.clone(),
                title: source.title.clone(),
                domain: address.and_then(|url| url.host_str().map(str::to_owned)),
                accessed_at: source.fetched.map(|fetched| fetched.at),
                relevance: (100.0 * count as f64 / claims.len() as f64).round() / 100.0,
                sha256: source.sha256.clone(),
            })
        };
        let mut citations: Vec<_> = sources.iter().filter_map(citation).collect();
        citations.sort_by(|a, b| b.relevance.total_cmp(&a.relevance));
        citations
    }
}
