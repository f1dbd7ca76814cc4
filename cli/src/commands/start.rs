//! The commands that start a run and see it through.

use std::path::{Path, PathBuf};
use std::time::Duration;

use briefwire_nats::{Bus, subjects};
use briefwire_providers::Service;
use briefwire_runtime::service_of;
use briefwire_schemas::strategy::{DeepResearch, Inquiry};
use briefwire_schemas::{
    Ask, BlobRef, BriefRequest, Engine, Limits, OnEscalation, OurCompany, Request, RequestDocument,
    RequestError, Role, RunId,
};
use futures::StreamExt;

use super::{follow, run_of, with_flags};
use crate::arguments::{BriefArguments, Common, StrategyArguments, Subject};
use crate::exit::{CliError, Exit};
use crate::input::answers;
use crate::input::sources::{self, LocalFile};
use crate::session::{Roles, Session, with_bus};
use crate::watch::{POLL, Watch};
use crate::{bundle, print};

/// A longer list is uploaded, to keep the request small.
const MAX_LISTED_DOCUMENTS: usize = 100;
const PATIENCE: Duration = Duration::from_secs(5);

/// A request, and what must be in the store before it is published.
struct Parcel {
    request: Request,
    files: Vec<LocalFile>,
    document_list: Option<Vec<u8>>,
}

pub async fn brief(arguments: &BriefArguments, common: &Common) -> Result<Exit, CliError> {
    let BriefArguments { subject, our_company } = arguments;
    deliver(pack(subject, our_company.as_deref(), Ask::Brief, common)?, subject.out.clone(), common)
        .await
}

pub async fn strategy(arguments: &StrategyArguments, common: &Common) -> Result<Exit, CliError> {
    let question = arguments.question.clone().ok_or_else(|| {
        CliError::bad_input(
            "there is no question; add one, as in --question \"Can it defend its margins?\"",
        )
    })?;
    let inquiry = Inquiry {
        role: arguments.asker.role,
        horizon: arguments.horizon.clone(),
        answers: arguments.answers.as_deref().map(answers::read).transpose()?.unwrap_or_default(),
        generate_slides: !arguments.no_slides,
        generate_report: !arguments.no_report,
        ..Inquiry::new(question)
    };
    let subject = &arguments.subject;
    deliver(
        pack(subject, None, Ask::Strategy(inquiry.into()), common)?,
        subject.out.clone(),
        common,
    )
    .await
}

/// For a request whose documents are in the store, or will be copied there.
pub async fn run_request(
    request: Request,
    out: Option<PathBuf>,
    common: &Common,
) -> Result<Exit, CliError> {
    let request = checked(&request, &common.workers.limits.limits())?;
    deliver(Parcel { request, files: Vec::new(), document_list: None }, out, common).await
}

fn checked(request: &Request, limits: &Limits) -> Result<Request, RequestError> {
    Request::parse(request.ask.workflow(), &json(request), limits)
}

/// This process will do the work, so what it lacks can be said before anything starts.
fn check_own_models(
    Request { common: request, ask }: &Request,
    common: &Common,
) -> Result<(), CliError> {
    let BriefRequest { model, role_models, fallback_model, .. } = request;
    let models = model.iter().chain(role_models.values()).chain(fallback_model);
    let mut services: Vec<_> = models.filter_map(service_of).map(|(service, _)| service).collect();
    let has_model =
        |role| role_models.get(role).or(model.as_ref()).and_then(Engine::provider).is_some();
    if !ask.is_brief() && ![Role::Analyst, Role::Synthesis].iter().all(has_model) {
        return Err(RequestError::needs_model(ask.workflow()).into());
    }
    if let Some(inquiry) = ask.inquiry() {
        services.extend(
            matches!(inquiry.deep_research, Some(DeepResearch::Gemini(_)))
                .then_some(Service::Gemini),
        );
    }
    let network = common.workers.network();
    let reach = |service| network.endpoint(service, common.workers.offline).map(drop);
    services.into_iter().try_for_each(reach).map_err(CliError::bad_input)
}

async fn deliver(parcel: Parcel, out: Option<PathBuf>, common: &Common) -> Result<Exit, CliError> {
    let id = run_of(&parcel.request);
    let folder =
        out.unwrap_or_else(|| bundle::default_folder(&parcel.request.common.company_name, &id));
    bundle::check_folder(&folder)?;
    if common.workers.nats_url.is_none() {
        check_own_models(&parcel.request, common)?;
    }
    with_bus(common, Roles::IfAlone, async |session: &Session| {
        let mut watch = Watch::new(&session.bus, &id);
        start(session, &mut watch, &parcel).await?;
        let run =
            follow::to_the_end(&session.bus, &mut watch, common, OnEscalation::Proceed).await?;
        bundle::write(&session.bus, &run, &folder).await?;
        follow::conclude(&run.tracking(), Some(&folder), common)
    })
    .await
}

fn pack(
    arguments: &Subject,
    our_company: Option<&Path>,
    ask: Ask,
    common: &Common,
) -> Result<Parcel, CliError> {
    let limits: Limits = common.workers.limits.limits();
    let bundles = arguments.out.as_deref().unwrap_or(Path::new(bundle::DEFAULT_PARENT));
    let mut files = sources::collect(&arguments.sources, bundles, &limits)?;
    let mut documents: Vec<RequestDocument> =
        files.iter().map(|file| file.document.clone()).collect();
    RequestDocument::validate_all(&documents, &limits)?;
    let profile = our_company.map(|path| sources::profile(path, &limits)).transpose()?;
    let document_list =
        (documents.len() > MAX_LISTED_DOCUMENTS).then(|| json(&std::mem::take(&mut documents)));
    let request = BriefRequest {
        company_name: arguments.company.clone(),
        request_id: arguments.id.clone(),
        website_url: arguments.website.clone(),
        ticker: arguments.ticker.clone(),
        crunchbase_id: arguments.crunchbase_id.clone(),
        our_company: profile.as_ref().map(|file| OurCompany::Document(file.document.clone())),
        documents,
        document_list: document_list.as_deref().map(BlobRef::of),
        ..BriefRequest::default()
    };
    files.extend(profile);
    Ok(Parcel {
        request: checked(&with_flags(Request { common: request, ask }, common), &limits)?,
        files,
        document_list,
    })
}

fn json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::json!(value).to_string().into_bytes()
}

/// Returns once the run is in the log, whether this call or an earlier one put it there.
async fn start(session: &Session, watch: &mut Watch<'_>, parcel: &Parcel) -> Result<(), CliError> {
    let (bus, id) = (&session.bus, watch.id.clone());
    let with_default = |policy| {
        let mut request = parcel.request.clone();
        request.common.on_escalation.get_or_insert(policy);
        request
    };
    let run = match watch.run().await? {
        Some(run) => run,
        None => {
            session.check_room().await?;
            upload(bus, &id, parcel).await?;
            let mut rejections = bus.rejections().await?;
            let policy =
                if follow::at_a_terminal() { OnEscalation::Wait } else { OnEscalation::Proceed };
            bus.publish(
                subjects::request(parcel.request.ask.workflow().slug(), false),
                None,
                &with_default(policy),
            )
            .await?;
            let (asked, mut told) = (tokio::time::Instant::now(), false);
            loop {
                if let Some(run) = watch.run().await? {
                    break run;
                }
                if let Ok(Some(rejected)) = tokio::time::timeout(POLL, rejections.next()).await
                    && rejected.request_id == parcel.request.common.request_id
                {
                    return Err(CliError::BadInput(rejected.error));
                }
                if asked.elapsed() > PATIENCE && !std::mem::replace(&mut told, true) {
                    eprintln!(
                        "The request is stored and waits for an orchestrator. Is `briefwire up` running on this broker, and \
                         is its storage under 80% full?"
                    );
                }
            }
        }
    };
    // The same command is the same request, whether or not it was at a terminal the first time.
    if with_default(run.spec().policy.on_escalation).fingerprint() != run.spec().fingerprint {
        return Err(RequestError::id_taken(&id).into());
    }
    let engine = match &run.spec().binding.model {
        Engine::EvidenceOnly => {
            "evidence-only: no model is used, so it quotes and calculates; set --model for analysis"
                .to_owned()
        }
        model => format!("with {model}"),
    };
    eprintln!(
        "{}",
        print::plain(&format!("Run {id} on {}, {engine}", parcel.request.common.company_name))
    );
    Ok(())
}

async fn upload(bus: &Bus, id: &RunId, parcel: &Parcel) -> Result<(), CliError> {
    for file in parcel.files.iter().filter(|file| file.document.upload.is_some()) {
        let bytes = tokio::fs::read(&file.path).await.unwrap_or_default();
        if Some(bus.put_bytes(id, &bytes).await?) != file.document.upload {
            return Err(CliError::BadInput(format!(
                "{} changed while it was being read; run the command again",
                file.path.display()
            )));
        }
    }
    if let Some(list) = &parcel.document_list {
        bus.put_bytes(id, list).await?;
    }
    Ok(())
}
