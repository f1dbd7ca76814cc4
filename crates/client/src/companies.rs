//! The library: what is known of each company, and the documents and profile that later runs use.

mod list;

use std::cmp::Reverse;

use briefwire_bus::{Bus, BusError, Form, Sharing};
use briefwire_domain::{Claim, Draft, Field, Limits, Resolution, Target};
use briefwire_office::HouseStyle;
use briefwire_protocol::{
    Account, CONTRADICTED, CompanyFile, Correction, Report, RequestDocument, RunId, slug,
    without_hints,
};
use briefwire_runtime::Registry;
use briefwire_text::names::without_legal_form;
use schemars::JsonSchema;
use serde::Serialize;

pub use self::list::{KnownCompany, ListedReport, all};
use crate::{ClientError, StoredReport};

const MAX_CORRECTIONS: usize = 100;
const MAX_DOCUMENTS: usize = 200;
const MAX_PROFILE_CHARS: usize = 20_000;

#[derive(Serialize, JsonSchema)]
pub struct CompanyPage {
    #[serde(flatten)]
    pub company: KnownCompany,
    /// The run that the rest is from: its newest brief that has delivered.
    pub brief: Option<RunId>,
    /// Its revenue and net income in each year.
    pub figures: Vec<Claim>,
    /// Corrections that newer evidence goes against, what is contested, and what was not found.
    pub open_questions: Vec<String>,
    #[serde(skip)]
    pub draft: Option<Draft>,
}

pub async fn page(
    bus: &Bus,
    workflows: Registry,
    company: KnownCompany,
) -> Result<CompanyPage, BusError> {
    let mut newest = None;
    for report in company.reports.iter().filter(|it| it.workflow.is_brief()) {
        match StoredReport::read(bus, workflows, &report.run_id).await {
            Ok(stored) => {
                newest = Some(stored.brief);
                break;
            }
            Err(error) => drop(error.lasting()?),
        }
    }
    let (figures, open_questions) = newest
        .as_ref()
        .map(|it| (yearly_results(&it.draft), open_questions(it)))
        .unwrap_or_default();
    let (brief, draft) = newest.map(|it| (it.run_id, it.draft)).unzip();
    Ok(CompanyPage { company, brief, figures, open_questions, draft })
}

fn yearly_results(draft: &Draft) -> Vec<Claim> {
    let is_a_year = |period: &String| period.starts_with("FY") && !period.contains('-');
    let mut facts = Vec::from_iter(draft.facts.iter().filter(|fact| {
        matches!(fact.field, Field::Revenue | Field::NetIncome)
            && fact.qualifier.is_none()
            && fact.period.as_ref().is_some_and(is_a_year)
    }));
    facts.sort_by_key(|fact| (fact.field, Reverse(&fact.period)));
    facts.dedup_by_key(|fact| &fact.claim);
    facts.into_iter().filter_map(|fact| draft.claim(&fact.claim).cloned()).collect()
}

fn open_questions(Report { draft, caveats, .. }: &Report) -> Vec<String> {
    let contested = draft.conflicts.iter().filter(|it| it.resolution == Resolution::Contested);
    let asked = caveats.iter().filter(|it| it.starts_with(CONTRADICTED)).cloned();
    asked
        .chain(contested.map(|it| it.note.clone()))
        .chain(draft.gaps.iter().map(|it| without_hints(&it.reason)))
        .collect()
}

/// Each replaces any of the same name. The bytes are those of its upload.
pub async fn add_documents(
    bus: &Bus,
    owner: Option<&str>,
    company: &str,
    files: &[(RequestDocument, &[u8])],
    limits: &Limits,
) -> Result<(), ClientError> {
    if slug(company).is_empty() || company.chars().count() > limits.max_name_chars {
        return Err(ClientError::invalid(
            "that is no company's name; give the one that its briefs use",
        ));
    }
    let documents = Vec::from_iter(files.iter().map(|(document, _)| document.clone()));
    RequestDocument::validate_all(&documents, limits)
        .map_err(|it| ClientError::Refused(it.info))?;
    for (_, bytes) in files {
        bus.share(&RunId::of_library(owner), &Sharing::new(owner, Form::Compressed), bytes).await?;
    }
    let change = |file: &mut CompanyFile| {
        (file.name, file.owner) = (company.to_owned(), owner.map(str::to_owned));
        file.documents.retain(|known| documents.iter().all(|new| new.name != known.name));
        file.documents.extend(documents.clone());
        if file.documents.len() > MAX_DOCUMENTS {
            return Err(ClientError::invalid(&format!(
                "a company may have {MAX_DOCUMENTS} documents; remove some"
            )));
        }
        Ok(())
    };
    bus.change_library_record(&CompanyFile::key(owner, company), change).await
}

/// Runs that have read it keep their own copy.
pub async fn remove_document(
    bus: &Bus,
    owner: Option<&str>,
    company: &str,
    name: &str,
) -> Result<(), ClientError> {
    let change = |file: &mut CompanyFile| {
        let removed = file.documents.extract_if(.., |it| it.name == name).next();
        removed.map(drop).ok_or_else(|| {
            ClientError::invalid(&format!(
                "{company} has no document {name}; give its name as it is listed"
            ))
        })
    };
    bus.change_library_record(&CompanyFile::key(owner, company), change).await
}

/// An empty one removes it.
pub async fn save_profile(
    bus: &Bus,
    owner: Option<&str>,
    profile: &str,
) -> Result<(), ClientError> {
    if profile.chars().count() > MAX_PROFILE_CHARS {
        return Err(ClientError::invalid(&format!(
            "the profile is over {MAX_PROFILE_CHARS} characters; shorten it"
        )));
    }
    let change = |account: &mut Account| {
        account.owner = owner.map(str::to_owned);
        account.profile = Some(profile.trim().to_owned()).filter(|it| !it.is_empty());
        Ok(())
    };
    bus.change_library_record(&Account::key(owner), change).await
}

/// Each replaces the saved one of its kind, and none removes both. Each is a file's name and its bytes.
pub async fn save_styles(
    bus: &Bus,
    owner: Option<&str>,
    files: &[(&str, &[u8])],
) -> Result<(), ClientError> {
    if files.len() > 2 || matches!(files, [one, other] if is_a_deck(one.0) == is_a_deck(other.0)) {
        return Err(ClientError::invalid(
            "there are too many files; give a PowerPoint file, a Word file or one of each",
        ));
    }
    let mut styles = Vec::new();
    for (name, bytes) in files {
        HouseStyle::default()
            .add(bytes)
            .map_err(|problem| ClientError::invalid(&format!("{name}: {problem}")))?;
        let upload = bus
            .share(&RunId::of_library(owner), &Sharing::new(owner, Form::Compressed), bytes)
            .await?;
        styles.push(RequestDocument {
            name: name.chars().take(200).collect(),
            upload: Some(upload),
            ..Default::default()
        });
    }
    let change = |account: &mut Account| {
        let saved = if styles.is_empty() { Vec::new() } else { account.styles.clone() };
        account.styles = [styles.clone(), styles_besides(saved, &styles)].concat();
        account.owner = owner.map(str::to_owned);
        Ok(())
    };
    bus.change_library_record(&Account::key(owner), change).await
}

fn is_a_deck(name: &str) -> bool {
    name.rsplit('.').next().is_some_and(|ending| ending.starts_with(['p', 'P']))
}

/// Those of the `saved` that are of a kind which is not `given`.
pub fn styles_besides(
    mut saved: Vec<RequestDocument>,
    given: &[RequestDocument],
) -> Vec<RequestDocument> {
    saved.retain(|old| given.iter().all(|new| is_a_deck(&new.name) != is_a_deck(&old.name)));
    saved
}

/// What the owner keeps on a company, under this name or another of its names.
pub async fn file(bus: &Bus, owner: Option<&str>, company: &str) -> Result<CompanyFile, BusError> {
    let mut file: CompanyFile = bus.library_record(&CompanyFile::key(owner, company)).await?;
    if let Some(other) = &file.same_as {
        let other: CompanyFile = bus.library_record(&CompanyFile::key(owner, other)).await?;
        file.documents.extend(other.documents);
        file.corrections.extend(other.corrections);
        file.corrections.sort_by_key(|it| it.at);
    }
    Ok(file)
}

/// For later runs on the company, also under its legal name or its ticker.
pub(crate) async fn keep_correction(
    bus: &Bus,
    (owner, name): (&Option<String>, &String),
    target: &Target,
    correction: &Correction,
) -> Result<(), BusError> {
    let change = |file: &mut CompanyFile| {
        let is_about_it = |it: &Correction| {
            it.claim.as_ref().zip(correction.claim.as_ref()).is_some_and(|(a, b)| a.is_like(b))
        };
        file.corrections.retain(|it| !is_about_it(it));
        file.corrections.push(Correction { company: None, ..correction.clone() });
        file.corrections.drain(..file.corrections.len().saturating_sub(MAX_CORRECTIONS));
        (file.name, file.owner) = (name.clone(), owner.clone());
        Ok::<_, BusError>(())
    };
    bus.change_library_record(&CompanyFile::key(owner.as_deref(), name), change).await?;
    let legal_names = target.aliases.iter().filter(|it| without_legal_form(it) != *it);
    for other in legal_names.chain(&target.ticker).filter(|it| slug(it) != slug(name)) {
        let link = |file: &mut CompanyFile| {
            file.same_as = Some(name.clone());
            Ok::<_, BusError>(())
        };
        bus.change_library_record(&CompanyFile::key(owner.as_deref(), other), link).await?;
    }
    Ok(())
}
