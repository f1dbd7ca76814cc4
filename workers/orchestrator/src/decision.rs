//! Admitting a decision. It gets its own copy of the frameworks and of the run that grounds it, so
//! that neither can change or vanish under it.

use briefwire_nats::{Bus, BusError, Position};
use briefwire_runtime::settings::WorkerSettings;
use briefwire_schemas::decision::{self, Dilemma, Grounding, Material, SELECTION};
use briefwire_schemas::{
    Binding, BlobRef, Brief, Dossier, Engine, RequestError, Role, RunId, StoredSource, Workflow,
};
use briefwire_workflows::engine::{Entry, Run};

use crate::bind::{is_listed, not_allowed};
use crate::catalog;

/// Chooses its embedding model, and adds that model's price to `binding`.
pub fn settle(
    dilemma: &Dilemma,
    binding: &mut Binding,
    settings: &WorkerSettings,
) -> Result<Dilemma, RequestError> {
    let providers_own = match binding.model_of(Role::Analyst) {
        Engine::OpenAi(_) => Engine::OpenAi("text-embedding-3-small".into()),
        Engine::Gemini(_) => Engine::Gemini("gemini-embedding-001".into()),
        Engine::Ollama(_) => Engine::Ollama("nomic-embed-text".into()),
        Engine::Anthropic(_) | Engine::EvidenceOnly => Engine::EvidenceOnly,
    };
    let usual = settings.decision.embedding_model.clone().unwrap_or(providers_own);
    let model = dilemma.embedding_model.clone().unwrap_or(usual.clone());
    if model != usual && model.provider().is_some() && !is_listed(&model, settings) {
        return Err(not_allowed("embedding_model", &model));
    }
    let price = settings.models.prices.as_ref().and_then(|table| table.price(&model));
    binding.prices.extend(price.map(|price| (model.clone(), price)));
    Ok(Dilemma { embedding_model: Some(model), ..dilemma.clone() })
}

/// `inherited` is that of the run that this one repeats, whose objects it has.
pub async fn equip(
    bus: &Bus,
    (run, binding): (&RunId, &Binding),
    dilemma: &mut Dilemma,
    inherited: Option<&Material>,
    settings: &WorkerSettings,
) -> Result<Result<(), RequestError>, BusError> {
    let frameworks = match catalog::frameworks(settings.decision.framework_dir.as_deref()) {
        Ok(frameworks) => frameworks,
        Err(problem) => return Ok(Err(RequestError::new("frameworks", problem))),
    };
    let ids = Vec::from_iter(frameworks.iter().map(|it| it.id.as_str()));
    let typed =
        dilemma.answers.get(SELECTION).map(|typed| decision::choose_from_ranking(typed, &ids));
    let named =
        (!dilemma.frameworks.is_empty()).then(|| decision::choose(&dilemma.frameworks, &ids));
    match typed.transpose().and(named.transpose()) {
        Ok(named) => dilemma.frameworks = named.unwrap_or_default(),
        Err(problem) => return Ok(Err(RequestError::new("frameworks", problem))),
    }
    let grounding = match (inherited, &dilemma.from_run) {
        (Some(material), _) => material.grounding.clone(),
        (None, None) => None,
        (None, Some(earlier)) => match ground(bus, (run, binding), earlier).await {
            Ok(Ok(grounding)) => Some(grounding),
            Ok(Err(problem)) => return Ok(Err(RequestError::new("from_run", problem))),
            Err(error) if error.is_transient() => return Err(error),
            Err(error) => {
                let problem =
                    format!("run {earlier} cannot be read ({error}); restore it, or name another");
                return Ok(Err(RequestError::new("from_run", problem)));
            }
        },
    };
    let titles = frameworks.iter().map(|it| (it.id.clone(), it.title.clone())).collect();
    dilemma.material =
        Some(Material { catalog: bus.put_json(run, &frameworks).await?, titles, grounding });
    Ok(Ok(()))
}

async fn ground(
    bus: &Bus,
    (run, binding): (&RunId, &Binding),
    id: &RunId,
) -> Result<Result<Grounding, String>, BusError> {
    let log: Vec<Entry> = bus.read_log(id, &mut Position::default()).await?;
    let Some(earlier) =
        Run::replay(&log).ok().flatten().filter(|it| it.spec().binding.owner == binding.owner)
    else {
        return Ok(Err(format!("there is no run {id}; see `briefwire runs`")));
    };
    let workflow = earlier.spec().ask.workflow();
    if workflow == Workflow::Decision {
        return Ok(Err(format!(
            "run {id} is a decision; name a brief or a strategy analysis, or use `briefwire rerun {id}`"
        )));
    }
    let artifacts = earlier.tracking().done.map(|done| done.artifacts).unwrap_or_default();
    let paper = artifacts.into_iter().find(|it| it.name == workflow.file("json"));
    let (Some(paper), Some(dossier)) = (paper, earlier.best_dossier()) else {
        return Ok(Err(format!(
            "run {id} has delivered no {}; see `briefwire status {id}`",
            workflow.noun()
        )));
    };
    let (brief, dossier): (Brief, Dossier) =
        (bus.get_json(id, &paper.blob).await?, bus.get_json(id, dossier).await?);
    let copy = async |blob: &BlobRef| bus.put_bytes(run, &bus.get_bytes(id, blob).await?).await;
    let mut sources = Vec::new();
    for source in &brief.draft.sources {
        let is_quoted = brief
            .draft
            .claims
            .iter()
            .flat_map(|claim| &claim.evidence)
            .any(|it| it.source == source.id);
        // The draft has numbered its sources anew.
        if let Some(stored) =
            dossier.sources.iter().find(|it| is_quoted && it.source.sha256 == source.sha256)
        {
            sources.push(StoredSource {
                source: source.clone(),
                document: copy(&stored.document).await?,
                text: copy(&stored.text).await?,
            });
        }
    }
    Ok(Ok(Grounding {
        run_id: id.clone(),
        paper: copy(&paper.blob).await?,
        sources: bus.put_json(run, &sources).await?,
    }))
}
