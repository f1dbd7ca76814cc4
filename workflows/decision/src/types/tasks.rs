//! The agents of a decision analysis, what they are given and what they deliver.

use briefwire_domain::{Conflict, Finding, JudgeVerdict, Target, records};
use briefwire_protocol::{
    Agent, BlobRef, Exchange, ModelId, Question, Role, StoredSource, Tagged, agent,
};

use super::{Application, Assessment, ChosenBy, Ranking, SLOTS, StoredInputs};

pub static RANKER: Agent = agent(Role::Analyst, "rank", "Ranker", 120);
/// Frameworks are data, so an agent is a slot that any of them may take.
pub static ASSESSORS: [Agent; SLOTS] = [
    agent(Role::Analyst, "assess-1", "Assessor1", 120),
    agent(Role::Analyst, "assess-2", "Assessor2", 120),
    agent(Role::Analyst, "assess-3", "Assessor3", 120),
    agent(Role::Analyst, "assess-4", "Assessor4", 120),
];
pub static QUESTIONER: Agent = agent(Role::Analyst, "questions", "Questioner", 120);
/// The step that stands for all four.
pub const APPLY: &str = "apply";
pub static APPLIERS: [Agent; SLOTS] = [
    agent(Role::Analyst, "apply-1", "Framework1", 180),
    agent(Role::Analyst, "apply-2", "Framework2", 180),
    agent(Role::Analyst, "apply-3", "Framework3", 180),
    agent(Role::Analyst, "apply-4", "Framework4", 180),
];

pub fn agents() -> impl Iterator<Item = &'static Agent> {
    [&RANKER].into_iter().chain(&ASSESSORS).chain([&QUESTIONER]).chain(&APPLIERS)
}

records! {
    /// The context that all frameworks share.
    pub struct Case {
        pub question: String,
        pub title: String,
        /// What came with the request, then what was asked.
        pub exchanges: Vec<Exchange>,
        /// By slot. Empty until they are chosen.
        pub frameworks: Vec<String>,
        pub material: StoredInputs,
    }

    #[serde(tag = "step", rename_all = "snake_case")]
    pub enum Step {
        /// The inner error says why there are no embeddings.
        Rank { case: Case, embedding_model: Result<ModelId, String> },
        Assess { case: Case, #[serde(rename = "seat")] slot: usize },
        Merge { case: Case, assessments: Vec<Assessment> },
        Apply { case: Case, #[serde(rename = "seat")] slot: usize },
        /// Each is a [`Notes`].
        Collate { notes: Vec<BlobRef> },
        Write(Box<Writing>),
    }

    pub struct Writing {
        pub case: Case,
        pub user: Option<String>,
        pub ranking: Ranking,
        pub chosen_by: ChosenBy,
        pub assessments: Vec<Assessment>,
        pub notes: Vec<BlobRef>,
        /// A caveat for each framework that failed.
        pub failures: Vec<String>,
        pub dossier: BlobRef,
        pub ledger: BlobRef,
        pub previous: Option<BlobRef>,
    }

    #[serde(tag = "step", rename_all = "snake_case")]
    pub enum StepResult {
        Ranking(Ranking),
        Assessment(Assessment),
        Questions { questions: Vec<Question> },
        Application { notes: BlobRef },
    }

    /// One framework's analysis, with every claim and source that it needs.
    pub struct Notes {
        pub application: Application,
        /// On the application's statements.
        #[serde(default)]
        pub verdicts: Vec<JudgeVerdict>,
        pub target: Target,
        pub findings: Vec<Finding>,
        pub conflicts: Vec<Conflict>,
        pub sources: Vec<StoredSource>,
    }
}

impl StepResult {
    pub fn is_from(&self, agent: &Agent) -> bool {
        match self {
            Self::Ranking(_) => *agent == RANKER,
            Self::Assessment(_) => ASSESSORS.contains(agent),
            Self::Questions { .. } => *agent == QUESTIONER,
            Self::Application { .. } => APPLIERS.contains(agent),
        }
    }
}

impl StoredInputs {
    pub fn title_of<'a>(&'a self, framework: &'a str) -> &'a str {
        self.titles.get(framework).map_or(framework, String::as_str)
    }
}

records! {
    /// What each of its own agents delivers.
    pub struct Delivered {
        pub outcome: StepResult,
    }
}

impl Tagged for Step {
    const TAG: &str = "decision";
}

impl Tagged for Delivered {
    const TAG: &str = "decision";
}
