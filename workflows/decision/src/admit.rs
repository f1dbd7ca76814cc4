//! Admitting a decision. It gets its own copy of the frameworks and of the run that grounds it, so
//! that neither can change or vanish under it.

use std::collections::BTreeMap;

use briefwire_client::{ClientError, StoredReport, copy};
use briefwire_engine::{ReusedWork, Run};
use briefwire_protocol::{
    About, Answers, BlobRef, Description, ModelId, RequestError, Role, RunId,
};
use briefwire_runtime::{AdmitError, NewRun};

use crate::settings::DecisionSettings;
use crate::types::{
    APPLIERS, APPLY, DecisionParameters, DecisionStatus, Delivered, Notes, SELECTION, StepResult,
    StoredInputs, choose, choose_from_ranking,
};
use crate::{catalog, what_if};

pub async fn admit(
    mut run: NewRun<'_>,
    decision: &mut DecisionParameters,
) -> Result<(), AdmitError> {
    let own: DecisionSettings = run.settings.read();
    decision.embedding_model = Some(embedding_model(decision, own.embedding_model, &mut run)?);
    if let Some(error) =
        run.rerun.and_then(|(earlier, kept)| refuse_changes(decision, earlier, kept))
    {
        return Err(error.into());
    }
    let refusal = |problem| RequestError::new("frameworks", problem);
    let frameworks = catalog::frameworks(own.framework_dir.as_deref()).map_err(refusal)?;
    let ids = Vec::from_iter(frameworks.iter().map(|it| it.id.as_str()));
    let typed = decision.answers.get(SELECTION).map(|typed| choose_from_ranking(typed, &ids));
    let named = (!decision.frameworks.is_empty()).then(|| choose(&decision.frameworks, &ids));
    decision.frameworks =
        typed.transpose().and(named.transpose()).map_err(refusal)?.unwrap_or_default();
    // A rerun has the objects of the run that it repeats.
    let repeated = run
        .rerun
        .and_then(|(earlier, _)| earlier.spec.parameters.read::<DecisionParameters>()?.material);
    let grounding = match (repeated, &decision.from_run) {
        (Some(material), _) => material.grounding,
        (None, None) => None,
        (None, Some(earlier)) => match ground(&mut run, earlier).await {
            Ok(grounding) => Some(grounding),
            Err(error) => return Err(RequestError::new("from_run", error.lasting()?).into()),
        },
    };
    let titles = frameworks.iter().map(|it| (it.id.clone(), it.title.clone())).collect();
    let catalog = run.bus.put_json(run.id, &frameworks).await?;
    let earlier_notes = notes_to_adjust(&run, decision).await?;
    // They are not the request of a later version or rerun.
    let figures = std::mem::take(&mut decision.figures);
    decision.material = Some(StoredInputs { catalog, titles, grounding, figures, earlier_notes });
    Ok(())
}

/// Each framework's notes in the run whose figures are set. The sums must still work out.
async fn notes_to_adjust(
    run: &NewRun<'_>,
    decision: &DecisionParameters,
) -> Result<BTreeMap<String, BlobRef>, AdmitError> {
    let (mut notes, mut applications) = (BTreeMap::new(), Vec::new());
    if decision.figures.is_empty() {
        return Ok(notes);
    }
    let is_alone =
        |earlier: &Run| decision.answers.iter().all(|(id, it)| earlier.answers.get(id) == Some(it));
    let Some((earlier, _)) =
        run.rerun.filter(|(earlier, kept)| kept.from == APPLY && is_alone(earlier))
    else {
        let problem = format!(
            "they change a finished decision; give it as `rerun`, from `{APPLY}`, and change no answer"
        );
        return Err(RequestError::new("figures", problem).into());
    };
    for outcome in APPLIERS.iter().filter_map(|it| earlier.read::<Delivered>(it)) {
        if let StepResult::Application { notes: blob } = outcome.outcome {
            let Notes { application, .. } = run.bus.get_json(&earlier.spec.run_id, &blob).await?;
            notes.insert(application.framework.clone(), blob);
            applications.push(application);
        }
    }
    what_if::of(&applications, &decision.figures)?;
    Ok(notes)
}

/// Also adds that model's price to the run's.
fn embedding_model(
    decision: &DecisionParameters,
    operators: Option<ModelId>,
    run: &mut NewRun,
) -> Result<ModelId, RequestError> {
    let usual = operators.unwrap_or_else(|| match run.binding.model_of(Role::Analyst) {
        ModelId::OpenAi(_) => ModelId::OpenAi("text-embedding-3-small".into()),
        ModelId::Gemini(_) => ModelId::Gemini("gemini-embedding-001".into()),
        ModelId::Ollama(_) => ModelId::Ollama("nomic-embed-text".into()),
        _ => ModelId::EvidenceOnly,
    });
    let (model, models) =
        (decision.embedding_model.clone().unwrap_or(usual.clone()), &run.settings.models);
    if model != usual && model.provider().is_some() {
        models.allow("embedding_model", &model)?;
    }
    let price = models.prices.as_ref().and_then(|table| table.price(&model));
    run.binding.prices.extend(price.map(|price| (model.clone(), price)));
    Ok(model)
}

async fn ground(admission: &mut NewRun<'_>, id: &RunId) -> Result<copy::CopiedReport, ClientError> {
    let (earlier, bus, run) = (copy::readable(admission, id).await?, admission.bus, admission.id);
    let Description { about, heading, .. } = earlier.flow.description();
    if about != About::OneCompany {
        let kind = heading.to_lowercase();
        return Err(ClientError::invalid(&format!(
            "run {id} is a {kind}; name a run on one company, such as a brief, a strategy analysis or one of a landscape's briefs"
        )));
    }
    let report = StoredReport::of(bus, &earlier).await?;
    let quotes = || report.brief.draft.claims.iter().flat_map(|claim| &claim.evidence);
    copy::report(bus, (&earlier, &report), run, |source| quotes().any(|it| it.source == source.id))
        .await
}

/// A changed answer must be to one of the decision's questions, and must reach its frameworks.
fn refuse_changes(
    decision: &DecisionParameters,
    earlier: &Run,
    reused: &ReusedWork,
) -> Option<RequestError> {
    let before = earlier.tracking().read::<DecisionStatus>()?;
    let ids = before.exchanges.iter().map(|it| it.question.id.as_str());
    let mut numbered = decision.answers.clone();
    numbered.retain(|key, _| {
        key.rsplit_once('.').is_some_and(|(_, n)| !key.contains(' ') && n.parse::<u8>().is_ok())
    });
    if let Err(problem) = Answers::check(&numbered, ids) {
        return Some(RequestError::new("answers", problem));
    }
    let old = earlier.spec().parameters.answers();
    let is_changed = decision.answers.iter().any(|(id, answer)| old.get(id) != Some(answer))
        || (!decision.frameworks.is_empty() && decision.frameworks != before.frameworks);
    let problem =
        "it is too late for other answers or frameworks to count; start from `apply` or `assess`";
    (is_changed && APPLIERS.iter().any(|it| reused.keeps(it)))
        .then(|| RequestError::new("rerun.from", problem))
}
