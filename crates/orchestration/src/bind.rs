//! A run's settings: the request chooses among what the operator allows.

use std::borrow::Cow;

use briefwire_protocol::{BriefRequest, ModelId, RequestError, Role, RunSettings, Scope};
use briefwire_runtime::settings::{SourceSettings, WorkerSettings};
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

pub fn bind(
    request: &BriefRequest,
    settings: &WorkerSettings,
) -> Result<RunSettings, RequestError> {
    if settings.offline && request.offline == Some(false) {
        let cause = "these workers contact no outside service".to_owned();
        return Err(RequestError::not_allowed("offline", cause, "they run with --offline"));
    }
    let mut binding = RunSettings {
        scope: scope(request, &settings.sources)?,
        offline: settings.offline || request.offline == Some(true),
        requested_at: Utc::now(),
        template: request.read_template()?,
        ..models(request, settings)?
    };
    let table = settings.models.prices.clone().unwrap_or_default();
    let priced = binding.models().filter_map(|model| Some((model.clone(), table.price(model)?)));
    binding.prices = priced.collect();
    Ok(binding)
}

/// For a run that has a budget.
pub fn require_prices(binding: &RunSettings) -> Result<(), RequestError> {
    match binding.models().find(|model| !binding.prices.contains_key(model)) {
        Some(model) => Err(RequestError::not_allowed(
            "budget",
            format!("it cannot be kept, as the price of {model} is unknown"),
            "list that model in the orchestrator's --prices file",
        )),
        None => Ok(()),
    }
}

/// A request can lower the operator's budget, and not raise it.
pub fn budget(request: &BriefRequest, settings: &WorkerSettings) -> Option<f64> {
    request.budget.into_iter().chain(settings.models.budget).reduce(f64::min)
}

fn models(request: &BriefRequest, settings: &WorkerSettings) -> Result<RunSettings, RequestError> {
    let usual = RunSettings {
        model: settings.model.clone().unwrap_or_default(),
        role_models: settings.models.role_models(),
        fallback_model: settings.models.fallback_model.clone(),
        judge_model: settings.models.judge_model.clone(),
        ..RunSettings::default()
    };
    // The operator's other models go with the operator's main one.
    let mut chosen = match request.model.clone().filter(|model| *model != usual.model) {
        Some(model) => RunSettings { model, ..RunSettings::default() },
        None => usual.clone(),
    };
    chosen.depth = request.depth.or(settings.models.depth).unwrap_or_default();
    chosen.role_models.extend(request.role_models.clone());
    chosen.fallback_model = request.fallback_model.clone().or(chosen.fallback_model);
    chosen.judge_model = request.judge_model.clone().or(chosen.judge_model);
    if let Some(role) = chosen.role_models.keys().find(|role| !Role::WITH_MODELS.contains(role)) {
        let problem = format!("the {role} uses no model; name analyst, synthesis or quality-gate");
        return Err(RequestError::new("role_models", problem));
    }
    if chosen.model == ModelId::EvidenceOnly && chosen.models().next().is_some() {
        let problem = "a role's model, a judge or a fallback needs a main model; set that too";
        return Err(RequestError::new("model", problem));
    }
    let is_usual =
        |model: &&ModelId| **model == usual.model || usual.models().any(|own| own == *model);
    chosen
        .models()
        .filter(|it| !is_usual(it))
        .try_for_each(|it| settings.models.allow("model", it))?;
    Ok(chosen)
}

/// A request can narrow the operator's lists, and not widen them.
fn scope(request: &BriefRequest, settings: &SourceSettings) -> Result<Scope, RequestError> {
    let operators = Scope { allow_domains: settings.allow_domain.clone(), ..Scope::default() };
    let is_outside = |domain: &&briefwire_protocol::Domain| !operators.allows_host(domain.as_str());
    if let Some(domain) = request.allow_domains.iter().find(is_outside) {
        let cause = format!("the operator does not allow {}", domain.as_str());
        return Err(RequestError::not_allowed("allow_domains", cause, "see --allow-domain"));
    }
    let narrowed = Some(request.allow_domains.clone()).filter(|domains| !domains.is_empty());
    let mut deny_domains = settings.deny_domain.clone();
    deny_domains
        .extend(request.deny_domains.iter().filter(|d| !settings.deny_domain.contains(d)).cloned());
    Ok(Scope {
        allow_domains: narrowed.unwrap_or(operators.allow_domains),
        deny_domains,
        since: request.since.or(settings.since.map(|it| it.time().date_naive())),
        until: request.until.or(settings.until),
    })
}
