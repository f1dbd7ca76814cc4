//! Every type that crosses a process boundary or is stored: requests, messages between roles, run
//! status and the report. A workflow's own contents pass through it as [`Opaque`] values. It has no
//! I/O and no clock. Start with [`Envelope`] and [`BriefRequest`].
//!
//! ```
//! use briefwire_domain::Limits;
//! use briefwire_protocol::{BriefRequest, ErrorCode};
//!
//! let error = BriefRequest::parse(br#"{"company": "Acme"}"#, &Limits::DEFAULT).unwrap_err();
//! assert_eq!(error.info.code, ErrorCode::InvalidRequest);
//! assert_eq!(error.info.remedy, "did you mean `company_name`?");
//! ```

mod access;
mod agent;
mod change;
mod children;
mod correction;
mod digest;
mod dossier;
mod error;
mod escalation;
mod failure;
mod for_users;
mod glance;
mod hints;
mod ids;
mod library;
mod message;
mod model;
mod notice;
mod people;
mod quality;
mod question;
mod replay;
mod report;
mod request;
mod run;
mod scope;
mod seal;
mod task;
mod template;
mod timeline;
mod trace;
mod usage;
mod watch;
mod workflow;

pub use access::{Clearance, Destination, DestinationKind, Token};
pub use agent::{
    Agent, EVALUATOR, EXPORTER, ORCHESTRATOR_NAME, PUBLISHER, RECONCILER, RESEARCHER, Role,
    SHARED_AGENTS, Tool, WRITER, agent, analyst,
};
pub use change::{Category, Change, Changes, Mark, Matter, Movement, Stated};
pub use children::{ChildBrief, ChildOutcome, ChildReport, Company, slug};
pub use correction::{CONTRADICTED, CorrectedClaim, Correction, Corrections, Edit, EditAction};
pub use digest::{Coverage, Digest, DigestEntry, DigestSchedule, Feed, Mailing, Subscription};
pub use dossier::{AnalystReport, Dossier, StoredSource};
pub use error::{ErrorCode, ErrorInfo};
pub use escalation::{
    Action, Decision, Diagnosis, Dispute, Escalation, EscalationReason, LoggedDecision,
};
pub use failure::{Failure, FailureClass, HOW_TO_GIVE_SOURCES, Remedy};
pub use for_users::RemoveHints;
pub use glance::{Archive, Glance, Glanced, KnownPage, Lookout, Seen};
pub use hints::without_hints;
pub use ids::{BlobRef, RunId, TaskId, UserName, WatchId, WorkflowName};
pub use library::{
    Account, CardRow, CompanyFile, LibraryRecord, Recipient, Review, Share, Shared, Teams,
};
pub use message::{
    Assignment, Attempt, Body, DeadLetter, Delivery, DeliveryStatus, Envelope, Progress,
};
pub use model::{ModelId, UnknownModel};
pub use notice::{News, Notice};
pub use people::{Allowance, Held, People, Person, Spending};
pub use quality::{Dimension, Evaluation, RevisionInstruction, Scorer, Verdict};
pub use question::{Answers, Exchange, Question, Response};
pub use replay::{Rerun, Setup};
pub use report::Report;
pub use request::{
    BriefRequest, Depth, OnEscalation, OurCompany, Rejected, RequestDocument, RequestError,
    closest, fingerprint, object, read_fields, take_fields,
};
pub use run::{
    AgentStatus, AgentTracking, Artifact, CriticalPath, Done, GateStatus, Parent, Pause,
    RunSettings, RunStatus, Tracking, media_type,
};
pub use scope::{Domain, Scope};
pub use seal::Seal;
pub use task::{EvaluationTask, ExportTask, Output, Payload, PublishTask, ResearchTask};
pub use template::{Asked, NotedChange, OwnSection, Template};
pub use timeline::{Incident, Timeline, TimelineEntry};
pub use trace::SpanContext;
pub use usage::{ModelCall, Price, Usage};
pub use watch::{Check, Interval, LastCheck, Unchecked, Watched};
pub use workflow::{About, Description, Fields, Opaque, Parameters, Tagged, fields_of};

/// The format of messages, run logs and `brief.json`.
pub const SCHEMA_VERSION: u32 = 1;
