//! `decision.json`, and a decision's line in a history.

use briefwire_domain::{
    ClaimId, Draft, Lines, Point, Rating, argument, judgement, records, scales,
};
use briefwire_protocol::{Exchange, Report, RunId, Tagged};

use super::{Analysis, Ranking, Workings};

pub const MAX_QUESTIONS: usize = 3;

scales! {
    Sufficiency { Sufficient, Insufficient }
    /// Who chose the four frameworks.
    ChosenBy { Request, Person, Ranking }
}

records! {
    /// It has the keys of `brief.json` too, and is checked in the same way.
    pub struct DecisionReport {
        #[serde(flatten)]
        pub report: Report,
        #[serde(flatten)]
        pub deliberation: Deliberation,
    }

    /// The writer's result. Whoever needs only its [`Draft`] can read it as one.
    pub struct DecisionDraft {
        #[serde(flatten)]
        pub draft: Draft,
        pub question: String,
        pub deliberation: Deliberation,
    }

    pub struct Deliberation {
        pub title: String,
        pub user: Option<String>,
        pub from_run: Option<RunId>,
        pub ranking: Ranking,
        pub selected_frameworks: Vec<String>,
        pub chosen_by: ChosenBy,
        /// The first pass.
        pub assessments: Vec<Assessment>,
        pub exchanges: Vec<Exchange>,
        /// The second pass. A framework that failed has none.
        pub agent_reports: Vec<Application>,
        pub final_recommendation: FinalRecommendation,
    }

    pub struct Assessment {
        pub framework: String,
        pub status: Sufficiency,
        pub questions: Vec<Need>,
    }

    pub struct Need {
        /// What the answer would change in the analysis, in one short sentence.
        pub why: String,
        pub question: String,
    }

    pub struct Application {
        pub framework: String,
        pub title: String,
        pub analysis: Analysis,
        /// What code worked out from the analysis's figures.
        pub workings: Option<Workings>,
        /// The claims that state the workings' results.
        pub results: Vec<ClaimId>,
        /// The claims that state each figure that nobody gave.
        pub assumptions: Vec<ClaimId>,
        pub conclusion: Option<Point>,
        /// What it still lacked.
        pub caveat: Option<String>,
    }

    pub struct FinalRecommendation {
        #[serde(flatten)]
        pub advice: Advice,
        /// Those of every framework, and on the answers.
        pub caveats: Vec<String>,
        /// In percent: the lower of the writer's `confidence` and `confidence_ceiling`.
        pub confidence_score: u8,
        /// Code's limit, from what is missing and what is assumed.
        pub confidence_ceiling: u8,
    }

    /// The recommendation follows its reasons.
    pub struct Advice {
        /// What two or more frameworks find alike.
        pub agreements: Vec<Comparison>,
        /// Where they pull apart, and why.
        pub differences: Vec<Comparison>,
        pub rationale: Vec<Lines>,
        /// One sentence that says what to do.
        pub recommendation: Option<Point>,
        /// Facts or thresholds that would reverse it.
        pub would_change: Vec<Point>,
        pub next_steps: Vec<Point>,
        /// Its value is the chance, from 0 to 100, that the advice stands once the gaps are filled.
        pub confidence: Option<Rating<u8>>,
    }

    pub struct Comparison {
        pub claims: Vec<ClaimId>,
        /// Their ids.
        pub frameworks: Vec<String>,
        pub text: String,
    }

    pub struct Gist {
        pub recommendation: String,
        /// In percent.
        pub confidence: u8,
    }

    /// What a decision adds to the tracking record.
    pub struct DecisionStatus {
        pub question: String,
        pub user: Option<String>,
        pub ranking: Option<Ranking>,
        /// Empty until they are chosen.
        pub frameworks: Vec<String>,
        /// The questions that have a reply.
        pub exchanges: Vec<Exchange>,
        /// Null until it is delivered.
        pub recommendation: Option<String>,
        pub confidence: Option<u8>,
    }
}

judgement!(Comparison: text);
argument!(Advice: agreements, differences, rationale, recommendation, would_change, next_steps, confidence);
argument!(FinalRecommendation: advice);
argument!(Application: analysis, conclusion);
argument!(Deliberation: agent_reports, final_recommendation);

impl AsRef<Draft> for DecisionDraft {
    fn as_ref(&self) -> &Draft {
        &self.draft
    }
}

impl Tagged for DecisionStatus {
    const TAG: &str = "decision";
}
