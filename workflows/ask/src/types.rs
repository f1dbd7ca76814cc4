//! What an answer is asked for with, what its tasks pass on, and its result.

use briefwire_client::copy::CopiedReport;
use briefwire_domain::{Draft, SourceId, records};
use briefwire_protocol::{
    About, Agent, BlobRef, BriefRequest, Company, Description, Report, Role, RunId, Tagged, agent,
};
use schemars::{JsonSchema, Schema};

pub const MAX_QUESTION_CHARS: usize = 2_000;
pub const MAX_COMPANIES: usize = 10;
pub const MAX_RUNS: usize = 20;

pub(crate) static ANSWERER: Agent = agent(Role::Analyst, "answer", "Answerer", 300);

pub(crate) const DESCRIPTION: Description = Description {
    name: "ask",
    file_stem: "answer",
    route: "/answers",
    noun: "answer",
    heading: "Answer",
    summary: "One question, with a cited answer",
    about: About::Question,
    needs_model: false,
};

/// The message on `briefwire.request.ask`.
#[derive(JsonSchema)]
#[schemars(transform = needs_only_a_question)]
pub struct AskRequest {
    pub question: String,
    /// Those that it is about, besides any `company_name`. With no documents and no run, they are researched.
    pub companies: Option<Vec<String>>,
    /// Finished runs, whose sources it is answered from.
    pub from_runs: Option<Vec<RunId>>,
    /// The same, for one.
    pub from_run: Option<RunId>,
    /// An earlier answer that it follows up.
    pub after: Option<RunId>,
    #[serde(flatten)]
    pub common: BriefRequest,
}

fn needs_only_a_question(schema: &mut Schema) {
    schema.insert("required".into(), serde_json::json!(["question"]));
}

records! {
    #[derive(Default)]
    pub struct AskParameters {
        pub question: String,
        pub companies: Vec<String>,
        pub has_documents: bool,
        pub from_runs: Vec<RunId>,
        pub after: Option<RunId>,
        /// Its own copies of those runs.
        #[serde(default)]
        pub earlier: Vec<CopiedReport>,
    }

    pub struct AnswerTask {
        /// None if nothing was given or researched for it.
        pub dossier: Option<BlobRef>,
        /// With the briefs that it started among the earlier runs.
        pub parameters: AskParameters,
    }

    /// What the answerer delivers.
    pub struct Answered {
        /// With the earlier runs' sources.
        pub dossier: BlobRef,
        /// An `AnswerDraft`.
        pub draft: BlobRef,
        pub status: AnswerStatus,
    }

    /// What an answer adds to its run's status.
    pub struct AnswerStatus {
        /// Its first paragraph, as Markdown.
        pub opening: String,
    }

    pub struct Exchange {
        pub question: String,
        pub answer: String,
    }

    pub struct FoundPassage {
        pub source: SourceId,
        pub page: Option<u32>,
        pub text: String,
    }

    pub struct Outcome {
        /// Markdown, in which `[n]` cites the source `s<n>`.
        pub answer: String,
        /// The best first.
        pub passages: Vec<FoundPassage>,
        /// What it follows up, the oldest first. Their citations are of their own bundles.
        pub earlier: Vec<Exchange>,
    }

    pub struct AnswerDraft {
        #[serde(flatten)]
        pub draft: Draft,
        pub question: String,
        /// None unless it is on one company.
        pub company: Option<String>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    /// `answer.json`.
    pub struct AnswerReport {
        #[serde(flatten)]
        pub report: Report,
        #[serde(flatten)]
        pub outcome: Outcome,
    }
}

impl AskParameters {
    /// The runs that it draws on, each once. The one that it follows up is first.
    pub(crate) fn runs(&self) -> impl Iterator<Item = &RunId> {
        self.after.iter().chain(self.from_runs.iter().filter(|it| self.after.as_ref() != Some(it)))
    }

    pub(crate) fn has_sources(&self) -> bool {
        self.has_documents || self.runs().next().is_some()
    }

    /// Whether the researcher has documents to read, or one company to research.
    pub(crate) fn needs_research(&self) -> bool {
        self.has_documents || (!self.has_sources() && self.companies.len() == 1)
    }

    /// Several companies with no sources are each researched in a brief of their own.
    pub(crate) fn to_brief(&self) -> Vec<Company> {
        let is_needed = !self.has_sources() && self.companies.len() > 1;
        self.companies.iter().filter(|_| is_needed).map(Company::named).collect()
    }
}

impl Tagged for AskParameters {
    const TAG: &str = DESCRIPTION.name;
}

impl Tagged for AnswerTask {
    const TAG: &str = DESCRIPTION.name;
}

impl Tagged for Answered {
    const TAG: &str = DESCRIPTION.name;
}

impl Tagged for AnswerStatus {
    const TAG: &str = DESCRIPTION.name;
}
