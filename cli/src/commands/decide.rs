//! Starting a decision, coming back to one, and listing them.

use briefwire_bus::{Indexed, NameKey};
use briefwire_decision::types::{DecisionParameters, DecisionRequest, DecisionStatus};
use briefwire_decision::{DecisionSettings, DecisionWorkflow};
use briefwire_protocol::{
    BriefRequest, OnEscalation, Parameters, Rerun, RunId, RunStatus, Tagged, Tracking,
};
use briefwire_runtime::Request;
use chrono::{DateTime, Utc};
use serde::Serialize;

use super::request::with_flags;
use super::{answer, follow, inspect, replay, start};
use crate::arguments::{
    Common, DecideArguments, HistoryArguments, ReopenArguments, RerunArguments,
};
use crate::exit::{CliError, Exit};
use crate::session::{Roles, Session, with_bus};
use crate::watch::RunWatcher;
use crate::{bundle, input, print};

pub async fn start(arguments: &DecideArguments, common: &Common) -> Result<Exit, CliError> {
    let request = DecisionRequest {
        question: arguments.question.clone().unwrap_or_default(),
        frameworks: arguments.frameworks.clone(),
        answers: input::answers::read(arguments.answers.as_deref())?,
        from_run: arguments.from_run.clone(),
        user: arguments.user.name(),
        request_id: arguments.id.clone(),
        ..DecisionRequest::default()
    };
    let (request, decision): (BriefRequest, DecisionParameters) = request.into();
    let request = Request {
        workflow: &DecisionWorkflow,
        common: request,
        parameters: Parameters::new(&decision),
    };
    start::run_request(with_flags(request, common), arguments.out.clone(), common).await
}

/// Takes any answers, sees the run through, and writes its bundle.
pub async fn reopen(
    ReopenArguments { run, replies, out }: &ReopenArguments,
    common: &Common,
) -> Result<Exit, CliError> {
    let (id, given) = (&run.run_id, answer::given(replies, false)?);
    out.as_deref().map_or(Ok(()), bundle::check_folder)?;
    with_bus(common, Roles::IfAlone, async |Session { bus, .. }: &Session| {
        let mut watch = RunWatcher::new(bus, id);
        if !given.answers.is_empty() {
            answer::give(bus, &mut watch, &given).await?;
        }
        let run = watch.existing().await?;
        let folder =
            out.clone().unwrap_or_else(|| bundle::default_folder(&run.spec().company_name, id));
        let run = follow::to_the_end(bus, &mut watch, common, OnEscalation::Wait).await?;
        bundle::write(bus, &run, &folder).await?;
        follow::conclude(&run.tracking(), Some(&folder), common)
    })
    .await
}

/// A new run that keeps the ranking and the answers that are not changed.
pub async fn rerun(arguments: &RerunArguments, common: &Common) -> Result<Exit, CliError> {
    let RerunArguments { run, replies, frameworks, id, user, out } = arguments;
    let from = if frameworks.is_empty() { "apply" } else { "assess" };
    let rerun = Rerun { run_id: run.run_id.clone(), from: from.to_owned(), version: None };
    let changed = answer::given(replies, false)?.answers;
    let is_decision = |parameters: &Parameters| match parameters.workflow.as_str() {
        DecisionParameters::TAG => Ok(()),
        _ => Err(format!(
            "run {0} is no decision; see `briefwire replay {0} --from STEP`",
            run.run_id
        )),
    };
    let mut request: Request =
        replay::request_again(rerun, id.clone(), is_decision, common).await?;
    request.parameters.edit(|decision: &mut DecisionParameters| {
        decision.answers = changed;
        decision.user = user.name();
        if !frameworks.is_empty() {
            decision.frameworks.clone_from(frameworks);
        }
    });
    start::run_request(request, out.clone(), common).await
}

#[derive(Serialize)]
struct PastDecision {
    run_id: RunId,
    user: Option<String>,
    question: String,
    status: RunStatus,
    recommendation: Option<String>,
    /// In percent.
    confidence: Option<u8>,
    /// Null where a price is unknown.
    cost_usd: Option<f64>,
    requested_at: DateTime<Utc>,
}

pub async fn history(
    HistoryArguments { user, all, limit }: &HistoryArguments,
    common: &Common,
) -> Result<Exit, CliError> {
    let user = NameKey::of(user.name().as_deref());
    let is_wanted = |run: &Indexed| *all || run.user == user;
    let past = |run: Tracking| {
        let DecisionStatus { question, user, recommendation, confidence, .. } = run.read()?;
        let Tracking { run_id, status, requested_at, usage, .. } = run;
        Some(PastDecision {
            run_id,
            user,
            question,
            status,
            recommendation,
            confidence,
            cost_usd: usage.cost_usd,
            requested_at,
        })
    };
    let list = async |bus: &_| {
        briefwire_client::index::of_workflow(bus, DecisionParameters::TAG, &is_wanted).await
    };
    let runs = inspect::recent(*limit, list, common).await?;
    let history = Vec::from_iter(runs.into_iter().filter_map(past));
    if common.json {
        print::json(&history);
    } else if history.is_empty() {
        eprintln!("There is no such decision. `briefwire decisions --all` lists everyone's.");
    } else {
        print::out(Vec::from_iter(history.iter().map(PastDecision::text)).join("\n\n"));
    }
    Ok(Exit::Success)
}

impl PastDecision {
    fn text(&self) -> String {
        let Self { run_id: id, question, .. } = self;
        let cost = self.cost_usd.map_or("cost unknown".to_owned(), |cost| format!("${cost:.2}"));
        let facts = [
            id.to_string(),
            self.requested_at.format("%Y-%m-%d %H:%M").to_string(),
            print::word(&self.status),
            cost,
        ];
        let outcome = match (self.recommendation.as_ref().zip(self.confidence), self.status) {
            (Some((advice, confidence)), _) => format!("{advice} (confidence {confidence}%)"),
            (None, RunStatus::Running | RunStatus::Waiting) => {
                format!("Go on with: briefwire reopen {id}")
            }
            (None, _) => format!("It gave no recommendation; see: briefwire status {id}"),
        };
        format!(
            "{}\n  {question}\n  {outcome}",
            Vec::from_iter(facts.into_iter().chain(self.user.clone())).join("  ")
        )
    }
}

/// Also shows whether the operator's files can be read.
pub fn frameworks(common: &Common) -> Result<Exit, CliError> {
    let all = briefwire_decision::frameworks(
        common.workers.read::<DecisionSettings>().framework_dir.as_deref(),
    )
    .map_err(CliError::BadInput)?;
    if common.json {
        print::json(&all);
    } else {
        all.iter()
            .for_each(|it| print::out(format!("{}: {}\n  {}", it.id, it.title, it.description)));
    }
    Ok(Exit::Success)
}
