//! Starting a run.

use axum::body::Bytes;
use briefwire_bus::{Form, Sharing};
use briefwire_client::start::{self, Outcome};
use briefwire_client::tokens::new_request_id;
use briefwire_client::{allowance, what_if};
use briefwire_domain::sha256;
use briefwire_engine::Run;
use briefwire_protocol::{BlobRef, ErrorCode, OurCompany, RunId};
use briefwire_runtime::{Figures, Request, Workflow};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Access;
use crate::problem::Problem;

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
        self.start(&request, files).await
    }

    /// The viewer's own run once more, on today's sources and corrections.
    pub async fn refresh(&self, id: &str, key: Option<String>) -> Result<Receipt, Problem> {
        let (opened, request_id) = (self.open_own(id).await?, self.request_id(key, &Map::new())?);
        self.check_room(0).await?;
        let request =
            start::afresh(&opened.bus, self.gateway.workflows(), opened.run.spec(), &request_id)
                .await?;
        self.start_again(request).await
    }

    /// The viewer's own run once more, with other figures.
    pub async fn rerun_with(
        &self,
        id: &str,
        figures: &Figures,
        key: Option<String>,
    ) -> Result<Receipt, Problem> {
        let opened = self.open_own(id).await?;
        let mut request =
            what_if::request(&opened.bus, self.gateway.workflows(), &opened.run, figures).await?;
        request.common.request_id = Some(self.request_id(key, &Map::new())?);
        self.check_room(0).await?;
        self.start_again(request).await
    }

    /// For a request whose files are under its run already.
    async fn start_again(&self, request: Request) -> Result<Receipt, Problem> {
        let request = Request::parse(
            request.workflow,
            serde_json::json!(request).to_string().as_bytes(),
            &self.gateway.limits,
        )?;
        self.send_request(&request).await
    }

    async fn start(&self, request: &Request, files: Vec<Bytes>) -> Result<Receipt, Problem> {
        let run_id = start::run_of(request);
        if self.started(&run_id, request).await?.is_some_and(|run| !run.has_failed()) {
            return Ok(Receipt { run_id, admission: Admission::Existing });
        }
        self.check_room(files.iter().map(Bytes::len).sum()).await?;
        self.store(&run_id, request, files).await?;
        self.send_request(request).await
    }

    async fn send_request(&self, request: &Request) -> Result<Receipt, Problem> {
        let (bus, run_id) = (&self.gateway.bus, start::run_of(request));
        // Written anew, so that an earlier refusal is not taken for this request's.
        bus.put_bytes(&run_id, &self.submitter_mark()).await?;
        let mut sent =
            start::send(bus, self.gateway.workflows(), request, self.viewer.user()).await?;
        let admission = match sent.outcome(start::PATIENCE).await? {
            Outcome::Taken(_) => {
                self.started(&run_id, request).await.map(|_| Admission::Started)?
            }
            // Its files stay, as another request with this key may be about to use them.
            Outcome::Rejected(rejected) => return Err((*rejected).into()),
            Outcome::Queued => Admission::Queued,
        };
        Ok(Receipt { run_id, admission })
    }

    /// In the broker, and for so many more bytes in the viewer's quota.
    pub(super) async fn check_room(&self, incoming: usize) -> Result<(), Problem> {
        self.gateway.check_room().await?;
        Ok(allowance::check_storage(&self.gateway.bus, self.viewer.name(), incoming as u64).await?)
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
        self.check_room(bytes.len()).await?;
        let uploads_id = RunId::of_uploads(self.viewer.name());
        Ok(self.gateway.bus.share(&uploads_id, &self.sharing(), bytes).await?)
    }

    pub async fn uploaded(&self, blob: &BlobRef) -> Result<Vec<u8>, Problem> {
        let gone = || {
            Problem::invalid(
                "documents",
                "a file from your last try is no longer here; choose it again",
            )
        };
        let is_hash = blob.sha256.len() == 64 && briefwire_domain::is_token(&blob.sha256);
        let blob = Some(blob).filter(|_| is_hash).ok_or_else(gone)?;
        let read = self.gateway.bus.get_bytes(&RunId::of_uploads(self.viewer.name()), blob).await;
        read.map_err(|error| if error.is_transient() { error.into() } else { gone() })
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
    let documents = companies
        .flat_map(|it| &it.documents)
        .chain(&common.documents)
        .chain(&common.styles)
        .chain(profile);
    Ok(documents.filter_map(|it| it.upload.clone()).collect())
}
