//! Turning to a person: what they are told, and what they decide.

use briefwire_domain::{records, scales};
use chrono::{DateTime, Utc};

records! {
    /// Something that a person must know or decide.
    pub struct Escalation {
        /// Counts the run's escalations from 1.
        pub number: u32,
        pub reason: EscalationReason,
        /// The failure.
        pub summary: String,
        /// The evidence for it.
        pub details: Vec<String>,
        #[serde(flatten)]
        pub diagnosis: Diagnosis,
        /// What the brief says if the run proceeds.
        pub caveat: String,
        /// The decisions that are open. Empty when the run does not wait.
        pub actions: Vec<Action>,
        /// What `choose` picks from, counted from 1.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub choices: Vec<String>,
        /// What `briefwire.control.<run>.answer` takes. To proceed skips them.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub questions: Vec<crate::Question>,
    }

    /// What a person needs in order to decide without reading the run's log.
    #[derive(Default)]
    #[serde(default)]
    pub struct Diagnosis {
        /// Where each task stands.
        pub state: String,
        /// The agents that are held up.
        pub affected: Vec<String>,
        /// Each attempt at the task, and how it ended.
        pub attempts: Vec<String>,
        /// What is not known.
        pub uncertainty: String,
        pub impact: String,
        /// What to do, in any interface.
        pub recommendation: String,
        /// The flag or command that helps. The console and the API leave it out.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub hint: Option<String>,
        pub resumes_at: String,
    }

    /// The message on `briefwire.control.<run>.resolve`.
    pub struct Decision {
        pub action: Action,
        /// The escalation's number. Without it, the one that is open.
        #[serde(default)]
        pub escalation: Option<u32>,
        /// For `choose`: the number of the choice.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub choice: Option<usize>,
        /// For `supply`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub value: Option<String>,
        /// Who decided, in their own words. Nothing checks it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub by: Option<String>,
        /// Why, for the brief's appendix.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub note: Option<String>,
    }

    /// A decision that a person made, as the brief records it.
    pub struct LoggedDecision {
        pub at: DateTime<Utc>,
        pub reason: EscalationReason,
        /// What was put to them. For a conflict, its note.
        pub question: String,
        #[serde(flatten)]
        pub decision: Decision,
        /// The text of the choice, for `choose`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub chosen: Option<String>,
    }

    /// A material conflict that is still contested.
    pub struct Dispute {
        /// The conflict's note.
        pub note: String,
        /// Each position, with its source.
        pub sides: Vec<String>,
    }
}

impl Diagnosis {
    /// The recommendation, with its hint.
    pub fn advice(&self) -> String {
        Vec::from_iter([&self.recommendation].into_iter().chain(&self.hint).cloned()).join(" ")
    }
}

impl Escalation {
    /// With no diagnosis yet, and no decision open.
    pub fn new(reason: EscalationReason, summary: impl Into<String>) -> Self {
        Self {
            number: 0,
            reason,
            summary: summary.into(),
            details: Vec::new(),
            diagnosis: Diagnosis::default(),
            caveat: String::new(),
            actions: Vec::new(),
            choices: Vec::new(),
            questions: Vec::new(),
        }
    }

    /// Whether the decision is among those that are open.
    pub fn takes(&self, decision: &Decision) -> bool {
        let Decision { action, choice, value, .. } = decision;
        let fits = match (action, choice, value) {
            (Action::Choose, Some(number), None) => (1..=self.choices.len()).contains(number),
            (Action::Supply, None, Some(value)) => {
                (1..=Decision::MAX_TEXT_CHARS).contains(&value.trim().chars().count())
            }
            (Action::Proceed | Action::Retry | Action::Abort, None, None) => true,
            _ => false,
        };
        fits && self.actions.contains(action)
            && decision.escalation.is_none_or(|number| number == self.number)
    }

    /// The decisions that are open, as they are typed.
    pub fn options(&self, separator: &str) -> String {
        let typed = |action: &Action| match action {
            Action::Choose => "choose NUMBER".to_owned(),
            Action::Supply => "supply VALUE".to_owned(),
            _ => briefwire_domain::word(action),
        };
        self.actions.iter().map(typed).collect::<Vec<_>>().join(separator)
    }

    /// None if that is not among the decisions that are open.
    pub fn decision(&self, action: Action, choice: Option<usize>) -> Option<Decision> {
        let decision = Decision { escalation: Some(self.number), choice, ..action.into() };
        self.takes(&decision).then_some(decision)
    }
}

scales! {
    EscalationReason {
        AmbiguousCompany,
        /// The run resumes by itself when the service answers.
        SearchDown,
        /// The run is paused, and resumes by itself when the model answers. It asks for no decision.
        ModelDown,
        CriticalAgentBlocked,
        MaterialConflict,
        RevisionsExhausted,
        BelowQualityBar,
        /// No worker takes a task. The run resumes by itself when one does.
        NoProgress,
        RunDeadline,
        /// The run's stored state is damaged, and could not be rebuilt.
        DamagedState,
        /// The brief is kept, but did not reach one of its destinations.
        DeliveryFailed,
        /// The run goes on once each of its `questions` has a reply.
        Questions,
    }

    Action {
        /// Go on, with the caveat in the brief.
        Proceed,
        Retry,
        /// Pick one of the escalation's `choices`.
        Choose,
        /// Give the value that is contested or missing.
        Supply,
        Abort,
    }
}

impl std::str::FromStr for Action {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(text.into())
            .or(Err("it is no action; use proceed, retry, choose, supply or abort"))
    }
}

impl Decision {
    /// Of each of its texts.
    pub const MAX_TEXT_CHARS: usize = 1_000;

    pub fn check_length(&self) -> Result<(), String> {
        let most = Self::MAX_TEXT_CHARS;
        let mut texts = [&self.value, &self.by, &self.note].into_iter().flatten();
        match texts.any(|text| text.chars().count() > most) {
            true => {
                Err(format!("`value`, `by` and `note` may each hold {most} characters; shorten it"))
            }
            false => Ok(()),
        }
    }

    /// Whether it resumes a run that has failed. One that names an escalation is for that alone.
    pub fn resumes_a_failed_run(&self) -> bool {
        matches!(
            self,
            Self { action: Action::Retry, escalation: None, choice: None, value: None, .. }
        )
    }
}

impl From<Action> for Decision {
    fn from(action: Action) -> Self {
        Self { action, escalation: None, choice: None, value: None, by: None, note: None }
    }
}

impl LoggedDecision {
    pub fn who(&self) -> &str {
        self.decision.by.as_deref().unwrap_or("An unnamed person")
    }

    /// What they did, to follow their name.
    pub fn deed(&self) -> String {
        let Decision { action, value, .. } = &self.decision;
        let given = self.chosen.as_ref().or(value.as_ref()).map_or("", |text| text.trim());
        match action {
            Action::Proceed => "chose to proceed".to_owned(),
            Action::Retry => "asked for a retry".to_owned(),
            Action::Choose => format!("chose “{given}”"),
            Action::Supply => format!("supplied “{given}”"),
            Action::Abort => "aborted the run".to_owned(),
        }
    }
}
