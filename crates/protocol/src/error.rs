//! An error in parts, so that each interface shows those that its reader can act on.

use std::fmt;

use briefwire_domain::{records, scales};

use crate::hints::{hints_in, without_hints};

scales! {
    /// What kind of error it is, for programs.
    ErrorCode {
        InvalidRequest,
        /// The operator's settings, or the caller's rights, do not allow it.
        NotAllowed,
        NeedsModel,
        /// Another request has started a run with this id.
        IdTaken,
        NotFound,
        /// The run or the list is not in a state for it.
        Conflict,
        TooLarge,
        NotSignedIn,
        RateLimited,
        /// The request is stored, and no orchestrator has taken it yet.
        Queued,
        /// The broker or an outside service does not answer.
        Unavailable,
        StorageFull,
        /// Something that was stored is missing or cannot be read.
        Damaged,
        /// A key, an address or a model's name is wrong.
        Misconfigured,
        /// The request gives nothing to work on.
        NoSources,
        OverBudget,
        TimedOut,
        Cancelled,
        /// Any other error. A code of a later version reads as this.
        #[serde(other)]
        Failed,
    }
}

records! {
    pub struct ErrorInfo {
        pub code: ErrorCode,
        /// What went wrong.
        pub cause: String,
        /// What the reader can do, in any interface.
        pub remedy: String,
        /// The flag or command that helps. The console and the API leave it out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub hint: Option<String>,
    }
}

impl ErrorCode {
    /// For an error that brings no remedy of its own.
    fn usual_remedy(self) -> &'static str {
        match self {
            Self::InvalidRequest => "correct it and try again",
            Self::NoSources => "start a new run with the company's website, ticker or documents",
            Self::OverBudget => "start a new run with a higher budget",
            Self::Cancelled => "start a new run if you still need the result",
            Self::Misconfigured => "ask the operator to fix the setting, then resume the run",
            Self::Damaged => "ask the operator to restore a backup",
            Self::Unavailable => "resume the run once the service answers",
            _ => "try again, and tell the operator if it fails again",
        }
    }
}

impl ErrorInfo {
    pub fn new(code: ErrorCode, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { code, cause: cause.into(), remedy: remedy.into(), hint: None }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// For an error that comes as one text, such as an outside service's. The code gives the remedy.
    pub fn from_cause(code: ErrorCode, text: &str) -> Self {
        Self { hint: hints_in(text), ..Self::new(code, without_hints(text), code.usual_remedy()) }
    }

    /// For a text of the form "cause; remedy", as parsers give it.
    pub fn from_advice(code: ErrorCode, text: &str) -> Self {
        let whole = Self::from_cause(code, text);
        match whole.cause.rsplit_once("; ") {
            Some((cause, remedy)) => Self { hint: whole.hint, ..Self::new(code, cause, remedy) },
            None => whole,
        }
    }
}

impl fmt::Display for ErrorInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.cause, self.remedy)?;
        self.hint.iter().try_for_each(|hint| write!(f, " ({hint})"))
    }
}
