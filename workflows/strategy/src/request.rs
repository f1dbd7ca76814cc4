//! From a request's fields to a strategy analysis that the operator allows.

use briefwire_domain::markdown::one_line;
use briefwire_protocol::{Fields, ModelId, RequestError, take_fields};
use briefwire_runtime::NewRun;

use crate::settings::StrategySettings;
use crate::types::{DeepResearch, StrategyParameters};

pub fn take_parameters(fields: &mut Fields) -> Result<StrategyParameters, RequestError> {
    if !fields.contains_key("question") {
        let problem = r#"it is missing; add it, as in {"company_name": "Acme", "question": "Can it defend its margins?"}"#;
        return Err(RequestError::new("question", problem));
    }
    if fields.contains_key("our_company") {
        let problem =
            "only a brief or a landscape takes it; give the profile as an internal document";
        return Err(RequestError::new("our_company", problem));
    }
    let mut strategy: StrategyParameters = take_fields(fields, &StrategyParameters::KEYS)?;
    strategy.question = one_line(&strategy.question);
    strategy.horizon = strategy.horizon.map(|text| one_line(&text)).filter(|text| !text.is_empty());
    strategy.validate().map(|()| strategy)
}

pub fn fill_in(strategy: &mut StrategyParameters, usual: StrategySettings) {
    strategy.deep_research = strategy.deep_research.take().or(usual.deep_research);
    strategy.image_model = strategy.image_model.take().or(usual.image_model);
}

/// Refuses a research agent or an image model that the operator does not allow, or that a budget cannot cap.
pub fn check_models(strategy: &StrategyParameters, run: &NewRun) -> Result<(), RequestError> {
    let usual: StrategySettings = run.settings.read();
    let agent = match &strategy.deep_research {
        Some(DeepResearch::Gemini(agent)) => Some(ModelId::Gemini(agent.clone())),
        _ => None,
    };
    let painter = strategy
        .image_model
        .clone()
        .filter(|it| it.provider().is_some() && strategy.generate_slides);
    for (field, model, is_usual) in [
        ("deep_research", agent, strategy.deep_research == usual.deep_research),
        ("image_model", painter, strategy.image_model == usual.image_model),
    ] {
        let Some(model) = model else { continue };
        if !is_usual {
            run.settings.models.allow(field, &model)?;
        }
        if run.has_budget {
            let problem = format!(
                "what {model} costs cannot be capped; leave out either `{field}` or the budget"
            );
            return Err(RequestError::new("budget", problem));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use briefwire_domain::Limits;
    use briefwire_runtime::Request;

    #[test]
    fn each_bad_strategy_request_names_its_field_and_the_fix() {
        for (rest, field, says) in [
            ("", "question", "it is missing"),
            (r#", "question": " ? ""#, "question", "it is empty"),
            (r#", "question": "Why?", "role": "boss""#, "role", "`investor`"),
            (
                r#", "question": "Why?", "answers": {"jtbd.hiredfor": "x"}"#,
                "answers",
                "`jtbd.hired_for`",
            ),
            (r#", "question": "Why?", "deep_research": "bing""#, "deep_research", "use own"),
            (r#", "question": "Why?", "image_model": "openai/x""#, "image_model", "gemini/NAME"),
        ] {
            let body = format!(r#"{{"company_name": "A"{rest}}}"#);
            let error = Request::parse(&crate::StrategyWorkflow, body.as_bytes(), &Limits::DEFAULT)
                .err()
                .unwrap();
            assert_eq!(error.field.as_deref(), Some(field), "{error}");
            assert!(error.to_string().contains(says), "{error}");
        }
    }
}
