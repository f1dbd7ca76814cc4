//! What is to be decided.

use std::collections::BTreeMap;

use briefwire_domain::markdown::one_line;
use briefwire_domain::records;
use briefwire_protocol::{
    Answers, BlobRef, BriefRequest, ModelId, OnEscalation, RequestError, Rerun, Role, RunId, Tagged,
};

const MAX_QUESTION_CHARS: usize = 4_000;
const MAX_ANSWERS: usize = 50;
const MAX_LABEL_CHARS: usize = 300;
const MAX_USER_CHARS: usize = 100;
const TITLE_CHARS: usize = 140;

records! {
    /// The message on `briefwire.request.decision`. From `request_id` on, its fields are a brief's.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    #[serde(default)]
    pub struct DecisionRequest {
        pub question: String,
        /// Four ids. Without them, a person confirms or changes the four that rank highest.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub frameworks: Vec<String>,
        /// What is known already, each under a question or a label. In a rerun, also under a question's id.
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        pub answers: BTreeMap<String, String>,
        /// In a rerun from `apply`: new values for the earlier run's figures, by their ids. Its analyses are kept.
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        pub figures: BTreeMap<String, f64>,
        /// A finished brief or strategy analysis, whose claims may be cited.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub from_run: Option<RunId>,
        /// Whose history it belongs to.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub user: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub embedding_model: Option<ModelId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub request_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub on_escalation: Option<OnEscalation>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub budget: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub model: Option<ModelId>,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        pub role_models: BTreeMap<Role, ModelId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub judge_model: Option<ModelId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub fallback_model: Option<ModelId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub offline: Option<bool>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub rerun: Option<Rerun>,
    }

    /// The fields of a [`DecisionRequest`] that no other request has.
    #[derive(Default)]
    pub struct DecisionParameters {
        pub question: String,
        pub frameworks: Vec<String>,
        pub answers: BTreeMap<String, String>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub figures: BTreeMap<String, f64>,
        pub from_run: Option<RunId>,
        pub user: Option<String>,
        pub embedding_model: Option<ModelId>,
        /// Set when the run is admitted.
        pub material: Option<StoredInputs>,
    }

    /// A run's own copy of what it draws on.
    pub struct StoredInputs {
        /// A list of [`super::Framework`].
        pub catalog: BlobRef,
        /// By id.
        pub titles: BTreeMap<String, String>,
        /// With the sources that its claims quote.
        pub grounding: Option<briefwire_client::copy::CopiedReport>,
        /// Where figures are set: those, and by framework the [`super::Notes`] that they go into.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub figures: BTreeMap<String, f64>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub earlier_notes: BTreeMap<String, BlobRef>,
    }

}

impl DecisionParameters {
    /// The question, short enough for a list or a heading.
    pub fn title(&self) -> String {
        let question = self.question.as_str();
        let first = question.split_inclusive(['?', '？']).next().unwrap_or(question);
        match [question, first].into_iter().find(|it| it.chars().count() <= TITLE_CHARS) {
            Some(title) => title.to_owned(),
            None => {
                String::from_iter(question.chars().take(TITLE_CHARS - 1)).trim_end().to_owned()
                    + "…"
            }
        }
    }

    pub(crate) fn validate(&self) -> Result<(), RequestError> {
        let refuse = |field, problem: String| Err(RequestError::new(field, problem));
        if !self.question.contains(char::is_alphanumeric) {
            return refuse(
                "question",
                r#"it is empty; say what is to be decided, as in "Should we build or buy?""#.into(),
            );
        }
        if self.question.chars().count() > MAX_QUESTION_CHARS {
            let problem = format!(
                "it is over {MAX_QUESTION_CHARS} characters; move the background into `answers`"
            );
            return refuse("question", problem);
        }
        let fits = |text: &str, most| (1..=most).contains(&text.trim().chars().count());
        if self.answers.len() > MAX_ANSWERS
            || !self.answers.keys().all(|it| fits(it, MAX_LABEL_CHARS))
        {
            let problem = format!(
                "give at most {MAX_ANSWERS}, each under a question of 1 to {MAX_LABEL_CHARS} characters"
            );
            return refuse("answers", problem);
        }
        if self.user.as_ref().is_some_and(|user| !fits(user, MAX_USER_CHARS)) {
            return refuse(
                "user",
                format!("give 1 to {MAX_USER_CHARS} characters, or leave it out"),
            );
        }
        if self.embedding_model.as_ref().is_some_and(|it| !it.can_embed()) {
            return refuse(
                "embedding_model",
                "that provider has no embeddings here; use openai/NAME, gemini/NAME, ollama/NAME or none"
                    .into(),
            );
        }
        Answers::check(&self.answers, self.answers.keys().map(String::as_str))
            .or_else(|problem| refuse("answers", problem))
    }
}

impl DecisionRequest {
    pub(crate) fn of(common: &BriefRequest, decision: &DecisionParameters) -> Self {
        let (common, decision) = (common.clone(), decision.clone());
        Self {
            question: decision.question,
            frameworks: decision.frameworks,
            answers: decision.answers,
            figures: decision.figures,
            from_run: decision.from_run,
            user: decision.user,
            embedding_model: decision.embedding_model,
            request_id: common.request_id,
            on_escalation: common.on_escalation,
            budget: common.budget,
            model: common.model,
            role_models: common.role_models,
            judge_model: common.judge_model,
            fallback_model: common.fallback_model,
            offline: common.offline,
            rerun: common.rerun,
        }
    }
}

/// Where other runs are listed under their company, a decision has its title.
impl From<DecisionRequest> for (BriefRequest, DecisionParameters) {
    fn from(request: DecisionRequest) -> Self {
        let DecisionRequest {
            question,
            frameworks,
            answers,
            figures,
            from_run,
            user,
            embedding_model,
            request_id,
            on_escalation,
            budget,
            model,
            role_models,
            judge_model,
            fallback_model,
            offline,
            rerun,
        } = request;
        let (question, user) = (one_line(&question), user.as_deref().map(one_line));
        let decision = DecisionParameters {
            question,
            frameworks,
            answers,
            figures,
            from_run,
            user,
            embedding_model,
            material: None,
        };
        let common = BriefRequest {
            company_name: decision.title(),
            request_id,
            on_escalation,
            budget,
            model,
            role_models,
            judge_model,
            fallback_model,
            offline,
            rerun,
            ..BriefRequest::default()
        };
        (common, decision)
    }
}

impl Tagged for DecisionParameters {
    const TAG: &str = "decision";
}
