use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::time::Duration;

use briefwire_protocol::{ModelId, RequestError, Role};
use briefwire_providers::models::{ANTHROPIC_VERSION, ClientSettings, Window};
use clap::{Args, value_parser};

use super::{PriceTable, WorkerSettings};

/// Long enough for a limit by the minute to lift. Throttling that lasts longer is an outage.
const THROTTLE_PATIENCE_SECONDS: u32 = 120;

#[derive(Clone, Args)]
#[command(next_help_heading = "Models")]
pub struct ModelSettings {
    /// The analysts' model, if not --model
    #[arg(long, global = true, value_name = "PROVIDER/NAME", hide_short_help = true)]
    analyst_model: Option<ModelId>,
    /// The writer's model, if not --model
    #[arg(long, global = true, value_name = "PROVIDER/NAME", hide_short_help = true)]
    synthesis_model: Option<ModelId>,
    /// The quality gate's model, if not --model
    #[arg(long, global = true, value_name = "PROVIDER/NAME", hide_short_help = true)]
    quality_gate_model: Option<ModelId>,
    /// Answers the calls that a role's own model cannot
    #[arg(long, global = true, value_name = "PROVIDER/NAME", hide_short_help = true)]
    pub fallback_model: Option<ModelId>,
    /// The most that one run may spend on models, in US dollars. It needs --prices
    #[arg(long, global = true, value_name = "USD", value_parser = dollars)]
    pub budget: Option<f64>,
    /// A TOML table of what each model costs
    #[arg(long, global = true, value_name = "FILE", value_parser = PriceTable::read, hide_short_help = true)]
    pub prices: Option<PriceTable>,
    /// Another model that a request may choose, or `*` for any
    #[arg(
        long,
        global = true,
        value_name = "PROVIDER/NAME",
        value_delimiter = ',',
        hide_short_help = true
    )]
    pub allow_model: Vec<String>,
    #[arg(skip)]
    pub is_on_private_broker: bool,
    /// The model's context window
    #[arg(long, global = true, value_name = "N", default_value_t = 128_000, value_parser = value_parser!(u32).range(6_000..), hide_short_help = true)]
    pub context_tokens: u32,
    /// The most that one prompt holds
    #[arg(long, global = true, value_name = "N", default_value_t = 12_000, value_parser = value_parser!(u32).range(3_000..), hide_short_help = true)]
    pub max_input_tokens: u32,
    /// The most that one reply holds, reasoning included; at most a third of the context
    #[arg(long, global = true, value_name = "N", default_value_t = 16_000, value_parser = value_parser!(u32).range(100..), hide_short_help = true)]
    pub max_output_tokens: u32,
    /// How long to wait for one reply
    #[arg(long, global = true, value_name = "S", default_value_t = 900, hide_short_help = true)]
    pub model_timeout_seconds: u64,
    /// Model calls that this process makes at a time
    #[arg(long, global = true, value_name = "N", default_value = "3", hide_short_help = true)]
    pub model_concurrency: NonZeroU16,
    /// The version of Anthropic's API to ask for
    #[arg(long, global = true, value_name = "DATE", default_value = ANTHROPIC_VERSION, hide_short_help = true)]
    anthropic_version: String,
}

fn dollars(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim().trim_start_matches('$').parse::<f64>().ok();
    amount.filter(|usd| usd.is_finite() && *usd > 0.0).ok_or("give an amount above 0, such as 2.50")
}

impl WorkerSettings {
    pub fn model_client(&self) -> ClientSettings {
        let patience = match self.recovery.outage_seconds {
            0 => THROTTLE_PATIENCE_SECONDS,
            limit => THROTTLE_PATIENCE_SECONDS.min(limit / 10),
        };
        ClientSettings {
            window: self.models.window(),
            timeout: Duration::from_secs(self.models.model_timeout_seconds),
            patience: Duration::from_secs(patience.into()),
            anthropic_version: self.models.anthropic_version.clone(),
        }
    }
}

impl ModelSettings {
    pub fn role_models(&self) -> BTreeMap<Role, ModelId> {
        let models = [&self.analyst_model, &self.synthesis_model, &self.quality_gate_model];
        let by_role = Role::WITH_MODELS.into_iter().zip(models);
        by_role.filter_map(|(role, model)| Some((role, model.clone()?))).collect()
    }

    fn window(&self) -> Window {
        Window {
            context_tokens: self.context_tokens as usize,
            max_input_tokens: self.max_input_tokens as usize,
            max_output_tokens: self.max_output_tokens as usize,
        }
    }
}

impl ModelSettings {
    /// Refuses a model that the request chose in `field`, unless `--allow-model` lists it.
    pub fn allow(&self, field: &str, model: &ModelId) -> Result<(), RequestError> {
        if self.allow_model.iter().any(|allowed| allowed == "*" || *allowed == model.to_string()) {
            return Ok(());
        }
        let problem = format!(
            "the operator does not allow {model}; leave it out, or start the orchestrator with --allow-model {model}"
        );
        Err(RequestError::new(field, problem))
    }
}
