//! Correcting, commenting on and signing off a result.
//!
//! An edit is first added to the result's review, whose order settles any race. Its version is then
//! asked for as a rerun, and has every edit up to its own.

use briefwire_bus::{Bus, BusError};
use briefwire_domain::markdown::one_line;
use briefwire_domain::{ClaimId, Draft, SectionId};
use briefwire_engine::{Run, Spec};
use briefwire_protocol::{
    About, CorrectedClaim, Correction, Corrections, Edit, EditAction, ErrorCode, ErrorInfo,
    OnEscalation, PUBLISHER, Rerun, Review, RunId,
};
use briefwire_runtime::{Editing, Registry};
use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Serialize;

use crate::start::{self, Outcome};
use crate::{ClientError, StoredReport, allowance, companies, index, read_run};

/// These keep a review, and the orders that carry it, within one message.
const MAX_TEXT_CHARS: usize = 1_000;
const MAX_EDITS: usize = 100;
const MAX_NAME_CHARS: usize = 100;

#[derive(Serialize, JsonSchema)]
pub struct History {
    /// The first one first.
    pub versions: Vec<Version>,
    pub comments: Vec<Correction>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Version {
    pub number: usize,
    pub run_id: RunId,
    /// False if it was deleted, or has not been started.
    pub is_stored: bool,
    /// Null for the first.
    pub correction: Option<Correction>,
    /// Who changed what, as a sentence.
    pub summary: String,
}

fn corrections_of(spec: &Spec) -> &Corrections {
    &spec.binding.corrections
}

pub fn editing(workflows: Registry, spec: &Spec) -> Editing {
    workflows.get(spec.parameters.workflow.as_str()).map_or(Editing::Comments, |it| it.editing())
}

/// The first version's id and time. A deleted run's id can be used again, so it takes both.
pub fn origin(spec: &Spec) -> (RunId, DateTime<Utc>) {
    corrections_of(spec).origin(&spec.run_id, spec.binding.requested_at)
}

/// 1 for a run that is no later version of another.
pub fn number(spec: &Spec) -> usize {
    corrections_of(spec).version.unwrap_or(1)
}

/// Its id is `FIRST-vN`, unless another run has that, such as a version of a brief that was deleted.
async fn version(
    bus: &Bus,
    first: &(RunId, DateTime<Utc>),
    number: usize,
    correction: Option<Correction>,
) -> Result<Version, BusError> {
    let summary = correction.as_ref().map_or("As it was written.".to_owned(), Correction::deed);
    let ids = match &correction {
        None => vec![first.0.clone()],
        Some(it) => ["".to_owned(), format!("-{}", it.at.timestamp_micros())]
            .map(|end| RunId::for_request(&format!("{}-v{number}{end}", first.0)))
            .into(),
    };
    let mut free = None;
    for run_id in ids {
        match index::spec_of(bus, &run_id).await? {
            Some(spec)
                if origin(&spec) == *first
                    && corrections_of(&spec).own.last() == correction.as_ref() =>
            {
                return Ok(Version { number, run_id, is_stored: true, correction, summary });
            }
            Some(_) => {}
            None => free = free.or(Some(run_id)),
        }
    }
    Ok(Version {
        number,
        run_id: free.unwrap_or(first.0.clone()),
        is_stored: false,
        correction,
        summary,
    })
}

pub async fn history(bus: &Bus, spec: &Spec) -> Result<History, ClientError> {
    let (first, mut versions) = (origin(spec), Vec::new());
    let Review { corrections, comments } = match version(bus, &first, 1, None).await?.is_stored {
        true => bus.library_record(first.0.as_str()).await?,
        false => Review { corrections: corrections_of(spec).own.clone(), comments: Vec::new() },
    };
    for (correction, number) in [None].into_iter().chain(corrections.into_iter().map(Some)).zip(1..)
    {
        versions.push(version(bus, &first, number, correction).await?);
    }
    Ok(History { versions, comments })
}

/// Gives the version that it has started. None for a comment.
pub async fn edit(
    bus: &Bus,
    workflows: Registry,
    run: &Run,
    (edit, by): (&Edit, &str),
) -> Result<Option<Version>, ClientError> {
    let (spec, report) = (run.spec(), StoredReport::of(bus, run).await?);
    let rewritten_from = match (editing(workflows, spec), edit.action) {
        (_, EditAction::Comment)
        | (Editing::Remarks | Editing::Claims(_), EditAction::Remark | EditAction::SignOff) => {
            &PUBLISHER
        }
        (Editing::Claims(agent), _) => agent,
        (Editing::Remarks, _) => {
            return Err(ClientError::invalid(
                "this result rests on your own answers and figures; change those and run it again, or add a remark",
            ));
        }
        (Editing::Comments, _) => {
            return Err(ClientError::invalid("this result has no versions; comment on it"));
        }
    };
    if edit.action != EditAction::Comment {
        allowance::check_storage(bus, spec.binding.owner.as_deref(), 0).await?;
    }
    let (corrections, first, draft) = (corrections_of(spec), origin(spec), &report.brief.draft);
    if !version(bus, &first, 1, None).await?.is_stored {
        return Err(conflict(
            "its first version was deleted, and its review with it".to_owned(),
            "start a new run",
        ));
    }
    let mut correction = checked(edit, (by, bus.now().await?), draft, corrections)?;
    let member = report
        .companies
        .iter()
        .find(|it| edit.claim.as_ref().is_some_and(|id| it.claims.contains(id)));
    correction.company = member.map(|it| it.target.name.clone());
    let seen = number(spec);
    let added =
        bus.change_library_record(first.0.as_str(), |review| add(review, &correction, seen));
    let Some((number, last)) = added.await? else { return Ok(None) };
    // An answer may be on no one company, and a run that draws on another's must not outlast the share.
    let name = correction.company.as_ref().unwrap_or(&report.brief.company);
    if correction.claim.is_some() && !name.is_empty() && spec.binding.borrowed.is_empty() {
        let is_named_by_request =
            member.is_none() && run.flow.description().about == About::OneCompany;
        let name = if is_named_by_request { &spec.company_name } else { name };
        let target = member.map_or(&draft.target, |it| &it.target);
        companies::keep_correction(bus, (&spec.binding.owner, name), target, &correction).await?;
    }
    let before = version(bus, &first, number - 1, last).await?;
    let before = read_run(bus, workflows, &before.run_id)
        .await?
        .filter(|it| before.is_stored && it.bundle_sources().is_some());
    // A remark or a sign-off must not change a word that a model wrote.
    let from = match editing(workflows, spec) {
        Editing::Claims(agent) if before.is_none() => agent,
        _ => rewritten_from,
    };
    let version = version(bus, &first, number, Some(correction)).await?;
    start(bus, workflows, (before.as_ref().unwrap_or(run).spec(), from.slug), &version).await?;
    Ok(Some(Version {
        is_stored: index::spec_of(bus, &version.run_id).await?.is_some(),
        ..version
    }))
}

fn checked(
    edit: &Edit,
    (by, at): (&str, DateTime<Utc>),
    draft: &Draft,
    corrections: &Corrections,
) -> Result<Correction, ClientError> {
    use EditAction::*;
    let invalid = |problem: &str| Err(ClientError::invalid(problem));
    let text = edit.text.as_deref().map(one_line).filter(|it| !it.is_empty());
    if text.as_ref().is_some_and(|it| it.chars().count() > MAX_TEXT_CHARS) {
        return invalid(&format!("the text is over {MAX_TEXT_CHARS} characters; shorten it"));
    }
    match (edit.action, &edit.claim, &text) {
        (Reject | Replace | Confirm, None, _) => {
            return invalid("no claim is named; give its id, such as f1");
        }
        (Replace | Remark | Comment, _, None) => {
            return invalid("the text is empty; give the words");
        }
        (Remark | SignOff, Some(_), _) => {
            return invalid("this action is on no one claim; leave the claim out");
        }
        _ => {}
    }
    let claim =
        edit.claim.as_ref().map(|id| corrected(id, edit.action, draft, corrections)).transpose()?;
    if edit.action == Replace
        && edit.claim.as_ref().and_then(|id| draft.claim(id)).map(|it| &it.text) == text.as_ref()
    {
        return invalid("those are the claim's own words; change them, or confirm the claim");
    }
    let of_claim = edit.claim.as_ref().and_then(|id| draft.claim(id)).map(|it| it.section);
    let first = draft.sections.first().map_or(SectionId::ExecutiveSummary, |it| it.id);
    let section = of_claim.or(edit.section).unwrap_or(first);
    if edit.action == Remark && (section == SectionId::Appendix || draft.section(section).is_none())
    {
        return invalid("that section takes no remark; name another of its sections");
    }
    let by = one_line(by).chars().take(MAX_NAME_CHARS).collect();
    Ok(Correction { action: edit.action, by, at, section, text, claim, company: None })
}

fn corrected(
    id: &ClaimId,
    action: EditAction,
    draft: &Draft,
    corrections: &Corrections,
) -> Result<CorrectedClaim, ClientError> {
    let invalid = |problem: String| ClientError::invalid(&problem);
    let missing = || {
        invalid(format!(
            "this version has no claim {id}; take the id from its list of claims, or for one that was struck, name an earlier version"
        ))
    };
    let claim = CorrectedClaim::in_draft(draft, id).ok_or_else(missing)?;
    if action == EditAction::Comment {
        return Ok(claim);
    }
    if id.has_letter(ClaimId::WRITER) {
        let premises = draft.claim(id).into_iter().flat_map(|it| &it.based_on).map(ClaimId::as_str);
        return Err(invalid(format!(
            "{id} is worked out from other claims; correct one of {}",
            Vec::from_iter(premises).join(", ")
        )));
    } else if id.has_letter(ClaimId::PROFILE) {
        return Err(invalid(format!(
            "{id} is from your own profile; change that, and start a new run"
        )));
    } else if id.has_letter(ClaimId::PERSON) || (id.is_corrected() && action == EditAction::Confirm)
    {
        return Err(invalid(format!("{id} is a person's own; add a remark")));
    }
    // A correction of a replacement is one more of the claim that it replaced.
    let replaced = corrections
        .in_force()
        .into_iter()
        .find(|(it, _)| it.text.as_ref().is_some_and(|text| claim.text.contains(text)));
    Ok(replaced.filter(|_| id.is_corrected()).map_or(claim, |(_, first)| first.clone()))
}

fn conflict(cause: String, remedy: &str) -> ClientError {
    ClientError::Refused(ErrorInfo::new(ErrorCode::Conflict, cause, remedy))
}

/// The number of the version that it makes, and the correction before it. `seen` is the number of
/// the version that the person has read.
fn add(
    review: &mut Review,
    correction: &Correction,
    seen: usize,
) -> Result<Option<(usize, Option<Correction>)>, ClientError> {
    let (newest, is_comment) =
        (review.corrections.len() + 1, correction.action == EditAction::Comment);
    let list = if is_comment { &mut review.comments } else { &mut review.corrections };
    if list.len() >= MAX_EDITS {
        return Err(conflict(
            format!("this result has {MAX_EDITS} of these, which is the limit"),
            "start a new run",
        ));
    } else if seen != newest && correction.action == EditAction::SignOff {
        return Err(conflict(
            format!("this is version {seen}, and there is a version {newest}"),
            "read that, and sign it off",
        ));
    }
    let last = list.last().cloned();
    list.push(correction.clone());
    Ok((!is_comment).then_some((newest + 1, last)))
}

/// The version is the owner's, whoever made the edit.
async fn start(
    bus: &Bus,
    workflows: Registry,
    (base, from): (&Spec, &str),
    version: &Version,
) -> Result<(), ClientError> {
    let mut request = start::request_of(bus, workflows, base).await?;
    let rerun =
        Rerun { run_id: base.run_id.clone(), from: from.to_owned(), version: Some(version.number) };
    request.common.request_id = Some(version.run_id.to_string());
    (request.common.rerun, request.common.on_escalation) =
        (Some(rerun), Some(OnEscalation::Proceed));
    let owner = base.binding.owner.as_deref().and_then(|it| it.parse().ok());
    let mut sent = start::send(bus, workflows, &request, owner.as_ref()).await?;
    let Outcome::Rejected(rejected) = sent.outcome(start::PATIENCE).await? else { return Ok(()) };
    let why = briefwire_protocol::without_hints(&rejected.error);
    let cause = format!("the edit is kept, but its version was refused ({why})");
    Err(conflict(cause, "mend that, and the next version will have it"))
}
