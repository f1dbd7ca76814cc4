//! The kinds of run, and what a request for each holds beyond the company.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::BriefRequest;
use crate::strategy::Inquiry;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Workflow {
    #[default]
    Brief,
    Strategy,
}

impl Workflow {
    pub const ALL: [Self; 2] = [Self::Brief, Self::Strategy];

    /// Its token in subjects, and the stem of its files.
    pub fn slug(self) -> &'static str {
        match self {
            Self::Brief => "brief",
            Self::Strategy => "strategy",
        }
    }

    pub fn for_slug(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|workflow| workflow.slug() == slug)
    }

    /// What a message calls its result.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Brief => "brief",
            Self::Strategy => "strategy report",
        }
    }

    /// What its result calls itself.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Brief => "Board briefing",
            Self::Strategy => "Strategy analysis",
        }
    }

    pub fn file(self, extension: &str) -> String {
        format!("{}.{extension}", self.slug())
    }

    pub fn is_brief(&self) -> bool {
        *self == Self::Brief
    }
}

/// What is asked about the company.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "workflow", rename_all = "snake_case")]
pub enum Ask {
    #[default]
    Brief,
    Strategy(Box<Inquiry>),
}

impl Ask {
    pub fn workflow(&self) -> Workflow {
        match self {
            Self::Brief => Workflow::Brief,
            Self::Strategy(_) => Workflow::Strategy,
        }
    }

    pub fn inquiry(&self) -> Option<&Inquiry> {
        match self {
            Self::Brief => None,
            Self::Strategy(inquiry) => Some(inquiry),
        }
    }

    pub fn is_brief(&self) -> bool {
        *self == Self::Brief
    }
}

/// A request of any workflow. On the bus it is one flat object, and its subject names the workflow.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    pub common: BriefRequest,
    pub ask: Ask,
}

/// The message on `briefwire.request.strategy`.
#[derive(Serialize, JsonSchema)]
pub struct StrategyRequest<'a> {
    #[serde(flatten)]
    common: &'a BriefRequest,
    #[serde(flatten)]
    inquiry: &'a Inquiry,
}

impl Serialize for Request {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.ask {
            Ask::Brief => self.common.serialize(serializer),
            Ask::Strategy(inquiry) => {
                StrategyRequest { common: &self.common, inquiry }.serialize(serializer)
            }
        }
    }
}
