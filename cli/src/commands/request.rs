//! A request, and what must be in the store before it is published.

use std::path::{Path, PathBuf};

use briefwire_bus::{Bus, Form, Sharing};
use briefwire_client::tokens::new_request_id;
use briefwire_domain::Limits;
use briefwire_protocol::{
    BlobRef, BriefRequest, Company, Domain, OurCompany, RequestDocument, RunId,
};
use briefwire_runtime::Request;

use crate::arguments::{Common, StyleArgument, Target};
use crate::bundle;
use crate::exit::CliError;
use crate::input::sources::{self, LocalFile};

/// Beyond this many in a request, lists of documents are uploaded to keep it small.
const MAX_LISTED_DOCUMENTS: usize = 100;

pub struct PreparedRequest {
    pub request: Request,
    files: Vec<LocalFile>,
    lists: Vec<Vec<u8>>,
}

pub struct RequestBuilder<'a> {
    common: &'a Common,
    limits: Limits,
    /// Where briefs are written. They are no evidence.
    bundles: &'a Path,
    files: Vec<LocalFile>,
    lists: Vec<Vec<u8>>,
}

fn json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::json!(value).to_string().into_bytes()
}

impl<'a> RequestBuilder<'a> {
    pub fn new(out: Option<&'a Path>, common: &'a Common) -> Self {
        let (limits, bundles) =
            (common.workers.limits.limits(), out.unwrap_or(Path::new(bundle::DEFAULT_PARENT)));
        Self { common, limits, bundles, files: Vec::new(), lists: Vec::new() }
    }

    pub fn target(
        &mut self,
        Target { company, sources, website, ticker, crunchbase_id }: &Target,
    ) -> Result<Company, CliError> {
        let (website_url, ticker, crunchbase_id) =
            (website.clone(), ticker.clone(), crunchbase_id.clone());
        Ok(Company { website_url, ticker, crunchbase_id, ..self.company(company, sources)? })
    }

    pub fn company(&mut self, name: &str, paths: &[PathBuf]) -> Result<Company, CliError> {
        let files = sources::collect(paths, self.bundles, &self.limits)?;
        let mut documents = Vec::from_iter(files.iter().map(|file| file.document.clone()));
        RequestDocument::validate_all(&documents, &self.limits)?;
        self.files.extend(files);
        let is_long = !documents.is_empty() && self.files.len() > MAX_LISTED_DOCUMENTS;
        let list = is_long.then(|| json(&std::mem::take(&mut documents)));
        let document_list = list.as_deref().map(BlobRef::of);
        self.lists.extend(list);
        Ok(Company { documents, document_list, ..Company::named(name) })
    }

    pub fn profile(&mut self, path: Option<&Path>) -> Result<Option<OurCompany>, CliError> {
        Ok(path.map(|path| self.file(path, "--our-company")).transpose()?.map(OurCompany::Document))
    }

    pub fn styles(
        &mut self,
        StyleArgument { style }: &StyleArgument,
    ) -> Result<Vec<RequestDocument>, CliError> {
        style.iter().map(|path| self.file(path, "--style")).collect()
    }

    /// One that the run cannot do without. `argument` names it in an error.
    pub fn file(&mut self, path: &Path, argument: &str) -> Result<RequestDocument, CliError> {
        let file = sources::required(path, argument, &self.limits)?;
        let document = file.document.clone();
        self.files.push(file);
        Ok(document)
    }

    /// Fills the request in from the flags, and checks it.
    pub fn build(self, request: Request) -> Result<PreparedRequest, CliError> {
        let without_files =
            PreparedRequest::without_files(&with_flags(request, self.common), self.common)?;
        Ok(PreparedRequest { files: self.files, lists: self.lists, ..without_files })
    }
}

impl PreparedRequest {
    /// For a request that has no file on this machine. It is checked as an orchestrator will check it.
    pub fn without_files(request: &Request, common: &Common) -> Result<Self, CliError> {
        let request =
            Request::parse(request.workflow, &json(request), &common.workers.limits.limits())?;
        Ok(Self { request, files: Vec::new(), lists: Vec::new() })
    }

    pub async fn upload(&self, bus: &Bus, id: &RunId) -> Result<(), CliError> {
        let sharing = Sharing::new(None, Form::Compressed);
        for file in self.files.iter().filter(|file| file.document.upload.is_some()) {
            let bytes = tokio::fs::read(&file.path).await.unwrap_or_default();
            if Some(bus.share(id, &sharing, &bytes).await?) != file.document.upload {
                return Err(CliError::BadInput(format!(
                    "{} changed while it was being read; run the command again",
                    file.path.display()
                )));
            }
        }
        for list in &self.lists {
            bus.share(id, &sharing, list).await?;
        }
        Ok(())
    }
}

/// Fills in what a request leaves open from the command's flags, and gives it an id if it has none.
pub fn with_flags(
    Request { workflow, common: request, mut parameters }: Request,
    common: &Common,
) -> Request {
    workflow.apply_settings(&mut parameters, &common.workers);

    let (models, sources) = (&common.workers.models, &common.workers.sources);
    // A request that names its own model is not given another's companions.
    let (mut role_models, judge_model, fallback_model) = match request.model {
        Some(_) => Default::default(),
        None => (models.role_models(), models.judge_model.clone(), models.fallback_model.clone()),
    };
    role_models.extend(request.role_models);
    let own_or =
        |own: Vec<Domain>, flags: &[Domain]| if own.is_empty() { flags.to_vec() } else { own };
    let filled = BriefRequest {
        role_models,
        judge_model: request.judge_model.or(judge_model),
        fallback_model: request.fallback_model.or(fallback_model),
        budget: request.budget.or(models.budget),
        depth: request.depth.or(models.depth),
        allow_domains: own_or(request.allow_domains, &sources.allow_domain),
        deny_domains: [request.deny_domains, sources.deny_domain.clone()].concat(),
        since: request.since.or(sources.since.map(|it| it.time().date_naive())),
        until: request.until.or(sources.until),
        request_id: Some(request.request_id.unwrap_or_else(new_request_id)),
        model: request.model.or(common.workers.model.clone()),
        offline: request.offline.or(common.workers.offline.then_some(true)),
        on_escalation: request.on_escalation.or(common.workers.on_escalation),
        ..request
    };
    Request { workflow, common: filled, parameters }
}
