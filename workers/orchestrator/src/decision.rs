//! Admitting a decision. It gets its own copy of the frameworks and of the run that grounds it, so
//! that neither can change or vanish under it.

use briefwire_client::{ClientError, Paper, read_run};
use briefwire_nats::{Bus, BusError};
use briefwire_runtime::settings::WorkerSettings;
use briefwire_schemas::decision::{self, Dilemma, Grounding, Material, SELECTION};
use briefwire_schemas::{Binding, Engine, RequestError, Role, RunId, Workflow};

use crate::bind::{is_listed, not_allowed};
use crate::{catalog, copy};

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
            Ok(grounding) => Some(grounding),
            Err(error) => return Ok(Err(RequestError::new("from_run", error.lasting()?))),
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
) -> Result<Grounding, ClientError> {
    let earlier = read_run(bus, id)
        .await?
        .filter(|it| binding.owner.is_none() || it.spec().binding.owner == binding.owner);
    let earlier = earlier.ok_or_else(|| ClientError::NoRun(id.clone()))?;
    let refuse = |problem| Err(ClientError::Refused(problem));
    match earlier.spec().ask.workflow() {
        Workflow::Brief | Workflow::Strategy => {}
        Workflow::Decision => {
            return refuse(format!(
                "run {id} is a decision; name a brief or a strategy analysis, or use `briefwire rerun {id}`"
            ));
        }
        Workflow::Landscape => {
            return refuse(format!(
                "run {id} is a landscape; name one of the briefs that `briefwire status {id}` lists"
            ));
        }
    }
    let paper = Paper::of(bus, &earlier).await?;
    let quotes = || paper.brief.draft.claims.iter().flat_map(|claim| &claim.evidence);
    let sources = copy::paper(bus, (&earlier, &paper), run, |source| {
        quotes().any(|it| it.source == source.id)
    })
    .await?;
    Ok(Grounding { run_id: id.clone(), paper: paper.blob.clone(), sources })
}
