use std::path::{Path, PathBuf};
use std::time::Duration;

use briefwire_nats::{Bus, subjects};
use briefwire_runtime::service_of;
use briefwire_schemas::{
    BlobRef, BriefRequest, Engine, Limits, OnEscalation, OurCompany, RequestDocument, RequestError,
    RunId,
};
use futures::StreamExt;

use super::{follow, run_of, with_flags};
use crate::arguments::{BriefArguments, Common};
use crate::exit::{CliError, Exit};
use crate::input::sources::{self, LocalFile};
use crate::session::{Roles, Session, with_bus};
use crate::watch::{POLL, Watch};
use crate::{bundle, print};

/// A longer list is uploaded, to keep the request small.
const MAX_LISTED_DOCUMENTS: usize = 100;
const PATIENCE: Duration = Duration::from_secs(5);

/// A request, and what must be in the store before it is published.
struct Parcel {
    request: BriefRequest,
    files: Vec<LocalFile>,
    document_list: Option<Vec<u8>>,
}

pub async fn run(arguments: BriefArguments, common: &Common) -> Result<Exit, CliError> {
    deliver(pack(&arguments, common)?, arguments.out, common).await
}

/// For a request whose documents are in the store, or will be copied there.
pub async fn run_request(
    request: BriefRequest,
    out: Option<PathBuf>,
    common: &Common,
) -> Result<Exit, CliError> {
    let request = BriefRequest::parse(&json(&request), &common.workers.limits.limits())?;
    deliver(Parcel { request, files: Vec::new(), document_list: None }, out, common).await
}

async fn deliver(parcel: Parcel, out: Option<PathBuf>, common: &Common) -> Result<Exit, CliError> {
    let (settings, id) = (&common.workers, run_of(&parcel.request));
    let folder = out.unwrap_or_else(|| bundle::default_folder(&parcel.request.company_name, &id));
    bundle::check_folder(&folder)?;
    if settings.nats_url.is_none() {
        let BriefRequest { model, role_models, fallback_model, .. } = &parcel.request;
        let network = settings.network();
        for (service, _) in
            model.iter().chain(role_models.values()).chain(fallback_model).filter_map(service_of)
        {
            network.endpoint(service, settings.offline).map_err(CliError::bad_input)?;
        }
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

fn pack(arguments: &BriefArguments, common: &Common) -> Result<Parcel, CliError> {
    let limits: Limits = common.workers.limits.limits();
    let bundles = arguments.out.as_deref().unwrap_or(Path::new(bundle::DEFAULT_PARENT));
    let mut files = sources::collect(&arguments.sources, bundles, &limits)?;
    let mut documents: Vec<RequestDocument> =
        files.iter().map(|file| file.document.clone()).collect();
    RequestDocument::validate_all(&documents, &limits)?;
    let profile =
        arguments.our_company.as_deref().map(|path| sources::profile(path, &limits)).transpose()?;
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
        request: BriefRequest::parse(&json(&with_flags(request, common)), &limits)?,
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
    let with_default = |policy| BriefRequest {
        on_escalation: parcel.request.on_escalation.or(Some(policy)),
        ..parcel.request.clone()
    };
    let run = match watch.run().await? {
        Some(run) => run,
        None => {
            session.check_room().await?;
            upload(bus, &id, parcel).await?;
            let mut rejections = bus.rejections().await?;
            let policy =
                if follow::at_a_terminal() { OnEscalation::Wait } else { OnEscalation::Proceed };
            bus.publish(subjects::request("brief", false), None, &with_default(policy)).await?;
            let (asked, mut told) = (tokio::time::Instant::now(), false);
            loop {
                if let Some(run) = watch.run().await? {
                    break run;
                }
                if let Ok(Some(rejected)) = tokio::time::timeout(POLL, rejections.next()).await
                    && rejected.request_id == parcel.request.request_id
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
        print::plain(&format!("Run {id} on {}, {engine}", parcel.request.company_name))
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
