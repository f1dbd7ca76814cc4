//! The briefs that a run starts for itself, one for each company.

use briefwire_domain::records;
use briefwire_text::names::is_legal_form;

use crate::{BlobRef, BriefRequest, RequestDocument, RunId, TaskId, Usage};

const MAX_SLUG_CHARS: usize = 40;

records! {
    /// Its fields are those of a brief's request.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct Company {
        pub company_name: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub website_url: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub ticker: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub crunchbase_id: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub product_name: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub documents: Vec<RequestDocument>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub document_list: Option<BlobRef>,
    }

    /// One company's place in a run.
    pub struct ChildBrief {
        pub company: Company,
        /// The company whose evidence names it, if it was discovered.
        pub named_by: Option<String>,
        pub report: Option<ChildOutcome>,
    }

    /// How a company's brief ended.
    pub struct ChildOutcome {
        pub run_id: RunId,
        /// It was made before, and cost this run nothing.
        pub reused: bool,
        pub usage: Usage,
        /// The analysts that delivered.
        pub delivered: Vec<TaskId>,
        pub outcome: Result<ChildReport, String>,
    }

    /// The parent's own copy of a brief.
    pub struct ChildReport {
        /// A [`crate::Report`].
        pub paper: BlobRef,
        /// A list of [`crate::StoredSource`].
        pub sources: BlobRef,
        /// The competitors that it names, the most often named first.
        pub rivals: Vec<String>,
    }
}

/// A name as its folder and files have it: "Best Buy Co., Inc." is `best-buy`.
pub fn slug(name: &str) -> String {
    let lower = name.to_lowercase().replace(['\'', '’'], "");
    let mut words =
        Vec::from_iter(lower.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()));
    while words.len() > 1 && words.last().is_some_and(|last| is_legal_form(last)) {
        words.pop();
    }
    match words.join("-") {
        slug if (1..=MAX_SLUG_CHARS).contains(&slug.chars().count()) => slug,
        // Two names must not meet because they were cut.
        slug => {
            let start = String::from_iter(slug.chars().take(MAX_SLUG_CHARS - 8));
            start + &briefwire_domain::sha256(&lower)[..8]
        }
    }
}

impl Company {
    pub fn named(name: impl Into<String>) -> Self {
        Self { company_name: name.into(), ..Self::default() }
    }

    pub fn slug(&self) -> String {
        slug(&self.company_name)
    }

    /// `shared` is the parent's own.
    pub fn request(&self, shared: &BriefRequest) -> BriefRequest {
        let own = self.clone();
        BriefRequest {
            company_name: own.company_name,
            website_url: own.website_url,
            ticker: own.ticker,
            crunchbase_id: own.crunchbase_id,
            product_name: own.product_name,
            documents: own.documents,
            document_list: own.document_list,
            request_id: None,
            ..shared.clone()
        }
    }
}

impl ChildBrief {
    pub fn why_left_out(&self) -> Option<String> {
        Some(format!(
            "{} is left out: {}.",
            self.company.company_name,
            self.error()?.trim_end_matches('.')
        ))
    }
    pub fn found(&self) -> Option<&ChildReport> {
        self.report.as_ref()?.outcome.as_ref().ok()
    }

    pub fn error(&self) -> Option<&str> {
        self.report.as_ref()?.outcome.as_ref().err().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_drops_the_legal_form_and_stays_a_plain_file_name() {
        for (name, expected) in [
            ("Best Buy Co., Inc.", "best-buy"),
            ("../Macy’s", "macys"),
            ("Co", "co"),
            ("株式会社", "株式会社"),
        ] {
            assert_eq!(slug(name), expected);
        }
        let long = "a".repeat(60);
        assert_ne!(slug(&format!("{long}x")), slug(&format!("{long}y")));
        assert_ne!(slug("🚀"), slug("🛸"));
    }
}
