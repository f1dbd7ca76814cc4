//! Starting a run.

use std::time::Duration;

use axum::body::Bytes;
use briefwire_bus::{Form, Sharing, subjects};
use briefwire_client::tokens::new_request_id;
use briefwire_domain::sha256;
use briefwire_engine::Run;
use briefwire_protocol::{BlobRef, ErrorCode, OurCompany, RunId};
use briefwire_runtime::{Request, Workflow};
use futures::StreamExt;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Access;
use crate::problem::Problem;

/// How long to wait for an orchestrator to take or refuse a request.
const PATIENCE: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(50);
const MAX_KEY_CHARS: usize = 512;

pub struct Submission {
    pub workflow: &'static dyn Workflow,
    /// As a request on the bus has them.
    pub fields: Map<String, Value>,
    /// One key is one run, for each user. It takes the place of `request_id`.
    pub key: Option<String>,
    /// Those that the fields refer to, and that have not been uploaded.
    pub files: Vec<Bytes>,
}

#[derive(Serialize, JsonSchema)]
pub struct Receipt {
    pub run_id: RunId,
    pub admission: Admission,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Admission {
    /// It is new, or had failed and is resumed.
    Started,
    /// The same request has started it before.
    Existing,
    /// It is stored, and no orchestrator has taken it yet.
    Queued,
}

impl Access {
    pub async fn submit(
        &self,
        Submission { workflow, mut fields, key, files }: Submission,
    ) -> Result<Receipt, Problem> {
        let request_id = self.request_id(key, &fields)?;
        fields.insert("request_id".to_owned(), request_id.clone().into());
        if let Some(name) = self.viewer.name().filter(|_| workflow.has_a_user()) {
            fields.insert("user".to_owned(), name.into());
        }
        let body = Value::Object(fields).to_string();
        let request = Request::parse(workflow, body.as_bytes(), &self.gateway.limits)?;
        let (bus, run_id) = (&self.gateway.bus, RunId::for_request(&request_id));
        let resumptions = match self.started(&run_id, &request).await? {
            Some(run) if run.has_failed() => run.resumptions() + 1,
            Some(_) => return Ok(Receipt { run_id, admission: Admission::Existing }),
            None => 0,
        };
        self.gateway.check_room().await?;
        self.store(&run_id, &request, files).await?;
        let mut rejections = bus.rejections().await?;
        let subject = subjects::request_for(workflow.description().name, self.viewer.user());
        bus.publish(subject, None, &request).await?;
        let (deadline, mut admission) = (tokio::time::Instant::now() + PATIENCE, Admission::Queued);
        while admission == Admission::Queued && tokio::time::Instant::now() < deadline {
            let rejected = tokio::time::timeout(POLL, rejections.next()).await.ok().flatten();
            let run = self.started(&run_id, &request).await?;
            if run.is_some_and(|run| run.resumptions() >= resumptions) {
                admission = Admission::Started;
            } else if let Some(rejected) =
                rejected.filter(|it| it.request_id.as_ref() == Some(&request_id))
            {
                // Its files stay, as another request with this key may be about to use them.
                return Err(rejected.into());
            }
        }
        Ok(Receipt { run_id, admission })
    }

    /// A user's ids are hashed with their name, so none can take or find another's.
    fn request_id(
        &self,
        key: Option<String>,
        fields: &Map<String, Value>,
    ) -> Result<String, Problem> {
        let key = match (key, fields.get("request_id")) {
            (Some(key), _) => key,
            (None, Some(Value::String(id))) => id.clone(),
            (None, None | Some(Value::Null)) => new_request_id(),
            (None, Some(_)) => String::new(),
        };
        if !(1..=MAX_KEY_CHARS).contains(&key.trim().chars().count()) {
            return Err(Problem::invalid(
                "request_id",
                format!("it and Idempotency-Key take a text of 1 to {MAX_KEY_CHARS} characters"),
            ));
        }
        Ok(self
            .viewer
            .name()
            .map_or(key.clone(), |user| sha256(format!("{user} {key}"))[..24].to_owned()))
    }

    async fn started(&self, id: &RunId, request: &Request) -> Result<Option<Run>, Problem> {
        let Some(run) =
            briefwire_client::read_run(&self.gateway.bus, self.gateway.workflows(), id).await?
        else {
            return Ok(None);
        };
        let is_same = run.spec().fingerprint == request.fingerprint()
            && run.spec().binding.owner.as_deref() == self.viewer.name();
        is_same.then_some(Some(run)).ok_or_else(|| {
            let cause = "this key has started a different request";
            Problem::new(ErrorCode::IdTaken, cause, "use a new one")
        })
    }

    /// Puts the request's files under its run.
    async fn store(&self, id: &RunId, request: &Request, files: Vec<Bytes>) -> Result<(), Problem> {
        let (bus, wanted) = (&self.gateway.bus, uploads_of(request)?);
        for file in files {
            bus.share(id, &self.sharing(), &file).await?;
        }
        for blob in wanted {
            if bus.has_blob(id, &blob).await? {
                continue;
            }
            match bus.get_bytes(&RunId::of_uploads(self.viewer.name()), &blob).await {
                Ok(bytes) => bus.share(id, &self.sharing(), &bytes).await?,
                Err(error) if error.is_transient() => return Err(error.into()),
                Err(_) => {
                    let problem = format!(
                        "you have no upload {}; send it to /api/v1/uploads, at most twelve hours before",
                        blob.sha256
                    );
                    return Err(Problem::invalid("documents", problem));
                }
            };
        }
        // Written anew, so that an earlier refusal is not taken for this request's.
        bus.put_bytes(id, &self.submitter_mark()).await?;
        Ok(())
    }

    fn sharing(&self) -> Sharing {
        Sharing::new(self.viewer.name(), Form::Compressed)
    }

    /// Until a run has a log, this shows whose request it is, and its time.
    fn submitter_mark(&self) -> Vec<u8> {
        format!("submitted by {}", self.viewer.name().unwrap_or("a local user")).into_bytes()
    }

    /// Why a request of the viewer's has not become a run.
    pub(super) async fn why_not_a_run(&self, id: &RunId) -> Result<Option<Problem>, Problem> {
        let bus = &self.gateway.bus;
        let Some(at) = bus.blob_stored_at(id, &sha256(self.submitter_mark())).await? else {
            return Ok(None);
        };
        let is_queued = bus.queued_requests().await? > 0;
        Ok(bus.rejection_of(id, at).await?.map(Problem::from).or(is_queued.then(Problem::queued)))
    }

    pub async fn upload(&self, bytes: &[u8]) -> Result<BlobRef, Problem> {
        self.gateway.check_room().await?;
        let uploads_id = RunId::of_uploads(self.viewer.name());
        Ok(self.gateway.bus.share(&uploads_id, &self.sharing(), bytes).await?)
    }
}

/// The stored files that a request refers to.
fn uploads_of(request: &Request) -> Result<Vec<BlobRef>, Problem> {
    let common = &request.common;
    let companies = request.workflow.companies(&request.parameters);
    let companies = companies.iter();
    if common.document_list.is_some() || companies.clone().any(|it| it.document_list.is_some()) {
        return Err(Problem::invalid(
            "document_list",
            "only the bus takes it; list them under `documents`",
        ));
    }
    let profile = common
        .our_company
        .iter()
        .filter_map(|it| if let OurCompany::Document(it) = it { Some(it) } else { None });
    let documents = companies.flat_map(|it| &it.documents).chain(&common.documents).chain(profile);
    Ok(documents.filter_map(|it| it.upload.clone()).collect())
}
