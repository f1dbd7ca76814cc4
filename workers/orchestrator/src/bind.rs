//! A run's settings: the request chooses among what the operator allows.

use std::borrow::Cow;

use briefwire_runtime::settings::{SourceSettings, WorkerSettings};
use briefwire_schemas::strategy::DeepResearch;
use briefwire_schemas::{Ask, Binding, BriefRequest, Engine, Request, RequestError, Role, Scope};
use chrono::Utc;

/// On the private broker, a request with no owner is the operator's own, and may name any model.
pub fn settings_for<'a>(
    owner: Option<&str>,
    settings: &'a WorkerSettings,
) -> Cow<'a, WorkerSettings> {
    let mut settings = Cow::Borrowed(settings);
    if settings.models.is_on_private_broker && owner.is_none() {
        settings.to_mut().models.allow_model.push("*".to_owned());
    }
    settings
}

pub fn bind(request: &BriefRequest, settings: &WorkerSettings) -> Result<Binding, RequestError> {
    if settings.offline && request.offline == Some(false) {
        return Err(RequestError::new(
            "offline",
            "these workers run with --offline; leave it out or set it to true",
        ));
    }
    let mut binding = Binding {
        scope: scope(request, &settings.sources)?,
        offline: settings.offline || request.offline == Some(true),
        requested_at: Utc::now(),
        ..models(request, settings)?
    };
    let table = settings.models.prices.clone().unwrap_or_default();
    let priced = binding.models().filter_map(|model| Some((model.clone(), table.price(model)?)));
    binding.prices = priced.collect();
    let unpriced = binding.models().find(|model| !binding.prices.contains_key(model)).cloned();
    match unpriced.filter(|_| budget(request, settings).is_some()) {
        Some(model) => Err(RequestError::new(
            "budget",
            format!(
                "it cannot be kept, as the price of {model} is unknown; list that model in the orchestrator's \
                 --prices file, or leave the budget out"
            ),
        )),
        None => Ok(binding),
    }
}

/// A request can lower the operator's budget, and not raise it.
pub fn budget(request: &BriefRequest, settings: &WorkerSettings) -> Option<f64> {
    request.budget.into_iter().chain(settings.models.budget).reduce(f64::min)
}

fn models(request: &BriefRequest, settings: &WorkerSettings) -> Result<Binding, RequestError> {
    let usual = Binding {
        model: settings.model.clone().unwrap_or_default(),
        role_models: settings.models.role_models(),
        fallback_model: settings.models.fallback_model.clone(),
        ..Binding::default()
    };
    // The operator's other models go with the operator's main one.
    let mut chosen = match request.model.clone().filter(|model| *model != usual.model) {
        Some(model) => Binding { model, ..Binding::default() },
        None => usual.clone(),
    };
    chosen.role_models.extend(request.role_models.clone());
    chosen.fallback_model = request.fallback_model.clone().or(chosen.fallback_model);
    if let Some(role) = chosen.role_models.keys().find(|role| !Role::WITH_MODELS.contains(role)) {
        let problem = format!("the {role} uses no model; name analyst, synthesis or quality-gate");
        return Err(RequestError::new("role_models", problem));
    }
    if chosen.model == Engine::EvidenceOnly && chosen.models().next().is_some() {
        let problem = "a role's model or a fallback needs a main model; set that too";
        return Err(RequestError::new("model", problem));
    }
    let is_allowed = |model: &Engine| {
        is_listed(model, settings)
            || *model == usual.model
            || usual.models().any(|own| own == model)
    };
    let refused = chosen.models().find(|model| !is_allowed(model)).cloned();
    refused.map_or(Ok(chosen), |model| Err(not_allowed("model", &model)))
}

pub fn is_listed(model: &Engine, settings: &WorkerSettings) -> bool {
    settings
        .models
        .allow_model
        .iter()
        .any(|allowed| allowed == "*" || *allowed == model.to_string())
}

pub fn not_allowed(field: &str, model: &Engine) -> RequestError {
    let problem = format!(
        "the operator does not allow {model}; leave it out, or start the orchestrator with --allow-model {model}"
    );
    RequestError::new(field, problem)
}

/// What the request asks, with the operator's settings where it leaves them open.
pub fn settle(
    request: &Request,
    binding: &mut Binding,
    settings: &WorkerSettings,
) -> Result<Ask, RequestError> {
    let lacks_model = |role: &Role| binding.model_of(*role).provider().is_none();
    let mut inquiry = match &request.ask {
        Ask::Brief | Ask::Landscape(_) => return Ok(request.ask.clone()),
        _ if [Role::Analyst, Role::Synthesis].iter().any(lacks_model) => {
            return Err(RequestError::needs_model(request.ask.workflow()));
        }
        Ask::Decision(dilemma) => {
            return Ok(Ask::Decision(crate::decision::settle(dilemma, binding, settings)?.into()));
        }
        Ask::Strategy(inquiry) => inquiry.clone(),
    };
    let usual = &settings.strategy;
    inquiry.deep_research = inquiry.deep_research.or(usual.deep_research.clone());
    inquiry.image_model = inquiry.image_model.or(usual.image_model.clone());
    let agent = match &inquiry.deep_research {
        Some(DeepResearch::Gemini(agent)) => Some(Engine::Gemini(agent.clone())),
        _ => None,
    };
    let painter =
        inquiry.image_model.clone().filter(|it| it.provider().is_some() && inquiry.generate_slides);
    for (field, model, is_usual) in [
        ("deep_research", agent, inquiry.deep_research == usual.deep_research),
        ("image_model", painter, inquiry.image_model == usual.image_model),
    ] {
        let Some(model) = model else { continue };
        if !is_usual && !is_listed(&model, settings) {
            return Err(not_allowed(field, &model));
        }
        if budget(&request.common, settings).is_some() {
            let problem = format!(
                "what {model} costs cannot be capped; leave out either `{field}` or the budget"
            );
            return Err(RequestError::new("budget", problem));
        }
    }
    Ok(Ask::Strategy(inquiry))
}

/// A request can narrow the operator's lists, and not widen them.
fn scope(request: &BriefRequest, settings: &SourceSettings) -> Result<Scope, RequestError> {
    let operators = Scope { allow_domains: settings.allow_domain.clone(), ..Scope::default() };
    let is_outside = |domain: &&briefwire_schemas::Domain| !operators.allows_host(domain.as_str());
    if let Some(domain) = request.allow_domains.iter().find(is_outside) {
        let problem =
            format!("the operator's --allow-domain lacks {}; leave it out", domain.as_str());
        return Err(RequestError::new("allow_domains", problem));
    }
    let narrowed = Some(request.allow_domains.clone()).filter(|domains| !domains.is_empty());
    let mut deny_domains = settings.deny_domain.clone();
    deny_domains
        .extend(request.deny_domains.iter().filter(|d| !settings.deny_domain.contains(d)).cloned());
    Ok(Scope {
        allow_domains: narrowed.unwrap_or(operators.allow_domains),
        deny_domains,
        since: request.since.or(settings.since),
        until: request.until.or(settings.until),
    })
}
