//! The kinds of run, and what a request for each holds beyond the company.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::BriefRequest;
use crate::decision::{DecisionRequest, Dilemma};
use crate::landscape::Survey;
use crate::strategy::Inquiry;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Workflow {
    #[default]
    Brief,
    Strategy,
    Decision,
    Landscape,
}

impl Workflow {
    pub const ALL: [Self; 4] = [Self::Brief, Self::Strategy, Self::Decision, Self::Landscape];

    /// Its token in subjects, and the stem of its files.
    pub fn slug(self) -> &'static str {
        match self {
            Self::Brief => "brief",
            Self::Strategy => "strategy",
            Self::Decision => "decision",
            Self::Landscape => "landscape",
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
            Self::Decision => "recommendation",
            Self::Landscape => "landscape",
        }
    }

    /// What its result calls itself.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Brief => "Board briefing",
            Self::Strategy => "Strategy analysis",
            Self::Decision => "Decision analysis",
            Self::Landscape => "Competitor landscape",
        }
    }

    pub fn needs_model(self) -> bool {
        matches!(self, Self::Strategy | Self::Decision)
    }

    pub fn file(self, extension: &str) -> String {
        format!("{}.{extension}", self.slug())
    }

    pub fn is_brief(&self) -> bool {
        *self == Self::Brief
    }
}

/// What a run is asked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "workflow", rename_all = "snake_case")]
pub enum Ask {
    #[default]
    Brief,
    Strategy(Box<Inquiry>),
    Decision(Box<Dilemma>),
    Landscape(Box<Survey>),
}

impl Ask {
    pub fn workflow(&self) -> Workflow {
        match self {
            Self::Brief => Workflow::Brief,
            Self::Strategy(_) => Workflow::Strategy,
            Self::Decision(_) => Workflow::Decision,
            Self::Landscape(_) => Workflow::Landscape,
        }
    }

    pub fn inquiry(&self) -> Option<&Inquiry> {
        let Self::Strategy(inquiry) = self else { return None };
        Some(inquiry)
    }

    pub fn dilemma(&self) -> Option<&Dilemma> {
        let Self::Decision(dilemma) = self else { return None };
        Some(dilemma)
    }

    pub fn survey(&self) -> Option<&Survey> {
        let Self::Landscape(survey) = self else { return None };
        Some(survey)
    }

    /// Those that came with the request.
    pub fn answers(&self) -> BTreeMap<String, String> {
        match self {
            Self::Brief | Self::Landscape(_) => BTreeMap::new(),
            Self::Strategy(inquiry) => inquiry.answers.clone(),
            Self::Decision(dilemma) => dilemma.answers.clone(),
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
            Ask::Decision(dilemma) => {
                DecisionRequest::of(&self.common, dilemma).serialize(serializer)
            }
            Ask::Landscape(survey) => {
                let parts = [serde_json::json!(survey), serde_json::json!(self.common)];
                let fields = parts.iter().filter_map(serde_json::Value::as_object).flatten();
                serializer.collect_map(fields.filter(|(name, _)| *name != "company_name"))
            }
        }
    }
}
