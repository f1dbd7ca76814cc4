//! The types of a strategy analysis, phase by phase. Start with [`StrategyParameters`] and [`Strategy`].
//!
//! A model fills in the types that have `claims`, and is shown the doc comments of their fields.

mod agents;
mod context;

mod lenses;
mod questions;
mod report;
mod request;
mod research;
mod summary;
mod tasks;

pub use agents::{DOCUMENTS, FOUNDATION, ILLUSTRATOR, INTERVIEWER, Lens, SWOT, agents};
use briefwire_protocol::{About, Description};
pub use briefwire_slides::spec::{
    ColorScheme, Presentation, Scene, SlideContent, SlideSpec, SlideType,
};
pub use context::{
    AnalysisMode, Classification, CompanySize, CompanyStage, ContextSource, Discrepancy,
    DocumentAnswer, DocumentInsights, DocumentKind, DocumentSummary, DomainContext, Extracted,
    FoundationContext, Interview, OutputPreferences, StartingPoint,
};
pub use lenses::{
    ActivityItem, AdvantageItem, AdvantageSource, Breadth, CoherenceAssessment,
    ComparativeAdvantage, CompetitiveStrategy, ComplementItem, Complements, CyclePhase, Degree,
    DifferentiationBasis, Durability, EcosystemHealth, Force, ForceItem, IntegrationDepth,
    JobImportance, JobItem, JobType, JobsToBeDone, Lenses, Level, MacroEconomy, MarginContribution,
    MoveKind, Position, RateEnvironment, RelationshipTrend, Replicability, RivalPosition,
    Satisfaction, StrategicImportance, StrategicMove, SubstituteItem, SubstituteType, Substitutes,
    ValueChain,
};
pub use questions::{FOLLOW_UP, InterviewDomain, QUESTIONS, StockQuestion};
pub use report::{
    Analysis, Assessed, FullReport, RecommendationsSection, Strategy, StrategyDraft, TocEntry,
};
pub use request::{DeepResearch, StrategyParameters, StrategyRequest, UserRole};
pub use research::{
    Citation, Lead, LeadStatus, ResearchEntry, ResearchGap, ResearchIndicators, ResearchMetadata,
    Study,
};
pub use summary::{
    ActionItem, CoherenceFlag, ConfidenceMetadata, ExecutiveSummary, Flag, Importance, Outlook,
    OwnerType, Recommendations, RiskItem, SourcedRisk, StrategicVerdict, Swot, SwotItem, Takeaway,
    TensionItem, Traced,
};
pub use tasks::{Case, Digest, Extras, Notes, NotesBody, Pictures, Step, StoredNotes, Subject};

pub(crate) const DESCRIPTION: Description = Description {
    name: "strategy",
    file_stem: "strategy",
    route: "/strategies",
    noun: "strategy report",
    heading: "Strategy analysis",
    summary: "One question on a company, with slides",
    about: About::OneCompany,
    needs_model: true,
};
