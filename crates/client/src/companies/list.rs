//! Every company that a reader has reports, documents or corrections on.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use briefwire_bus::{Bus, BusError, Indexed, NameKey};
use briefwire_engine::Spec;
use briefwire_protocol::{
    About, Account, CompanyFile, Correction, EditAction, RunId, WorkflowName, slug,
};
use briefwire_runtime::Registry;
use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Serialize;

use crate::index;

const MOST_REPORTS: usize = 100;

#[derive(Default, Serialize, JsonSchema)]
pub struct KnownCompany {
    pub name: String,
    /// The newest hundred, the newest first, and of a brief only its last version.
    pub reports: Vec<ListedReport>,
    pub report_count: usize,
    pub first_report_at: Option<DateTime<Utc>>,
    /// The names of those that every new brief reads.
    pub documents: Vec<String>,
    /// Those that hold in new briefs.
    pub corrections: Vec<Correction>,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedReport {
    pub run_id: RunId,
    pub workflow: WorkflowName,
    pub version: usize,
    /// When its first version was asked for.
    pub at: DateTime<Utc>,
}

/// By slug. `runs` are those that the reader may see, and `owner` is the reader.
pub async fn all(
    bus: &Bus,
    workflows: Registry,
    owner: Option<&str>,
    runs: Vec<&Indexed>,
) -> Result<BTreeMap<String, KnownCompany>, BusError> {
    let mut companies = BTreeMap::<String, KnownCompany>::new();
    for CompanyFile { name, documents, mut corrections, .. } in
        bus.library_records(&Account::key(owner)).await?
    {
        let documents = Vec::from_iter(documents.into_iter().map(|it| it.name));
        corrections.retain(|it| it.action != EditAction::Confirm);
        if !(documents.is_empty() && corrections.is_empty()) {
            companies.insert(
                slug(&name),
                KnownCompany { name, documents, corrections, ..Default::default() },
            );
        }
    }
    let on_one =
        workflows.0.iter().map(|it| it.description()).filter(|it| it.about == About::OneCompany);
    let on_one = Vec::from_iter(on_one.map(|it| it.name));
    let mut by_company = BTreeMap::<&NameKey, Vec<&Indexed>>::new();
    for run in runs.into_iter().filter(|it| on_one.contains(&it.workflow.as_str())) {
        by_company.entry(&run.company).or_default().push(run);
    }
    for runs in by_company.into_values() {
        let Some(reported) = reported_in(bus, runs).await? else { continue };
        let company = match companies.remove(&slug(&reported.name)) {
            Some(KnownCompany { name, documents, corrections, .. }) => {
                KnownCompany { name, documents, corrections, ..reported }
            }
            None => reported,
        };
        companies.insert(slug(&company.name), company);
    }
    Ok(companies)
}

/// One company's reports. The index tells all but its name, and which run is a version of which.
async fn reported_in(bus: &Bus, mut runs: Vec<&Indexed>) -> Result<Option<KnownCompany>, BusError> {
    let listed = |run: &Indexed, version, at| ListedReport {
        run_id: run.run.clone(),
        workflow: run.workflow.clone(),
        version,
        at,
    };
    let version = |spec: &Spec| spec.binding.corrections.version.unwrap_or(1);
    let mut derived = Vec::new();
    for run in Vec::from_iter(runs.extract_if(.., |it| it.is_derived)) {
        derived.extend(index::spec_of(bus, &run.run).await?.map(|spec| (spec, run)));
    }
    derived.sort_by_key(|(spec, run)| (version(spec), run.requested_at));
    let mut last_versions = BTreeMap::new();
    for (spec, run) in derived {
        let (first, at) = spec.binding.corrections.origin(&spec.run_id, spec.binding.requested_at);
        // The index counts in microseconds.
        last_versions.insert((at.timestamp_micros(), first), listed(run, version(&spec), at));
    }
    if !last_versions.is_empty() {
        runs.retain(|it| {
            !last_versions.contains_key(&(it.requested_at.timestamp_micros(), it.run.clone()))
        });
    }
    runs.sort_by_key(|it| Reverse(it.requested_at));
    let report_count = runs.len() + last_versions.len();
    let first_report_at =
        last_versions.values().map(|it| it.at).chain(runs.last().map(|it| it.requested_at)).min();
    let newest = runs.iter().take(MOST_REPORTS).map(|it| listed(it, 1, it.requested_at));
    let mut reports = Vec::from_iter(newest.chain(last_versions.into_values()));
    reports.sort_by_key(|it| Reverse(it.at));
    reports.truncate(MOST_REPORTS);
    for report in &reports {
        if let Some(Spec { company_name: name, .. }) = index::spec_of(bus, &report.run_id).await? {
            return Ok(Some(KnownCompany {
                name,
                reports,
                report_count,
                first_report_at,
                ..Default::default()
            }));
        }
    }
    Ok(None)
}
