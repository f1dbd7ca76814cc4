//! What a check is asked, what its tasks pass on, and its result.

use briefwire_client::copy::CopiedReport;
use briefwire_domain::{ClaimId, Draft, Evidence, Span, records, scales};
use briefwire_protocol::{
    About, Agent, BlobRef, BriefRequest, Description, Report, RequestDocument, Role, RunId, Tagged,
    agent,
};
use schemars::{JsonSchema, Schema};

pub const MAX_STATEMENTS: usize = 2_000;

pub(crate) static CHECKER: Agent = agent(Role::Analyst, "check", "StatementChecker", 300);

pub(crate) const DESCRIPTION: Description = Description {
    name: "check",
    file_stem: "check",
    route: "/checks",
    noun: "check",
    heading: "Statement check",
    summary: "Your own memo, against sources",
    about: About::Question,
    needs_model: false,
};

/// The message on `briefwire.request.check`.
#[derive(JsonSchema)]
#[schemars(transform = needs_only_a_memo)]
pub struct CheckRequest {
    /// What is to be checked.
    pub memo: GivenMemo,
    /// A finished run, whose sources it is checked against.
    pub from_run: Option<RunId>,
    #[serde(flatten)]
    pub common: BriefRequest,
}

fn needs_only_a_memo(schema: &mut Schema) {
    schema.insert("required".into(), serde_json::json!(["memo"]));
}

scales! {
    Verdict {
        Contradicted,
        NotFound,
        Supported,
        Unjudged,
    }
}

records! {
    #[serde(untagged, expecting = "expected the memo as text, or as a document with a `name` and its `text` or `upload`")]
    pub enum GivenMemo {
        Text(String),
        Document(RequestDocument),
    }

    /// The memo is the first of the request's documents.
    #[derive(Default)]
    pub struct CheckParameters {
        /// Without one, the run is named after the memo.
        pub names_a_company: bool,
        pub has_documents: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub from_run: Option<RunId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub earlier: Option<CopiedReport>,
    }

    pub struct CheckTask {
        pub dossier: BlobRef,
        pub parameters: CheckParameters,
    }

    /// What the checker delivers.
    pub struct Checked {
        /// With the earlier run's sources, and without the memo.
        pub dossier: BlobRef,
        /// A `CheckDraft`.
        pub draft: BlobRef,
        pub status: CheckStatus,
    }

    /// What a check adds to its run's status: how many statements have each verdict.
    pub struct CheckStatus {
        pub supported: usize,
        pub contradicted: usize,
        pub not_found: usize,
        pub unjudged: usize,
    }

    pub struct Memo {
        pub name: String,
        pub text: String,
    }

    /// One sentence or table row of the memo.
    pub struct Statement {
        pub text: String,
        pub verdict: Verdict,
        pub reason: String,
        /// The passages that support it, contradict it or have its figures.
        pub evidence: Vec<Evidence>,
        /// The same passages, as claims.
        pub claims: Vec<ClaimId>,
        /// The model that gave the verdict. Null where code did.
        pub judge: Option<String>,
        /// Where it stands in the memo's text.
        pub span: Span,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub page: Option<u32>,
    }

    pub struct Outcome {
        pub memo: Memo,
        pub statements: Vec<Statement>,
    }

    pub struct CheckDraft {
        #[serde(flatten)]
        pub draft: Draft,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    /// `check.json`.
    pub struct CheckReport {
        #[serde(flatten)]
        pub report: Report,
        #[serde(flatten)]
        pub outcome: Outcome,
    }
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Supported => "Supported",
            Self::Contradicted => "Contradicted",
            Self::NotFound => "Not found",
            Self::Unjudged => "Unjudged",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Supported => "The sources say it.",
            Self::Contradicted => "The sources say otherwise.",
            Self::NotFound => "Some of it is not in the sources.",
            Self::Unjudged => "Code found no fault, and no model read it.",
        }
    }
}

impl CheckStatus {
    pub fn of(statements: &[Statement]) -> Self {
        let count = |verdict| statements.iter().filter(|it| it.verdict == verdict).count();
        Self {
            supported: count(Verdict::Supported),
            contradicted: count(Verdict::Contradicted),
            not_found: count(Verdict::NotFound),
            unjudged: count(Verdict::Unjudged),
        }
    }
}

impl std::fmt::Display for CheckStatus {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { supported, contradicted, not_found, unjudged } = self;
        write!(
            f,
            "{supported} supported, {contradicted} contradicted, {not_found} not found, {unjudged} unjudged"
        )
    }
}

impl Tagged for CheckParameters {
    const TAG: &str = DESCRIPTION.name;
}

impl Tagged for CheckTask {
    const TAG: &str = DESCRIPTION.name;
}

impl Tagged for Checked {
    const TAG: &str = DESCRIPTION.name;
}

impl Tagged for CheckStatus {
    const TAG: &str = DESCRIPTION.name;
}
