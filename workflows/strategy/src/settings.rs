use briefwire_protocol::ModelId;
use clap::{Args, value_parser};

use crate::types::DeepResearch;

/// Its name in a run's policy.
pub const RESEARCH_SECONDS: &str = "research_seconds";
pub const USUAL_RESEARCH_SECONDS: u32 = 1_800;

#[derive(Clone, Args)]
#[command(next_help_heading = "Strategy analysis")]
pub struct StrategySettings {
    /// Who does the deep research: the run's model with the search service, Gemini's research agent
    /// (also gemini/AGENT), or nobody [default: own]
    #[arg(long, global = true, value_name = "own|gemini|none", hide_short_help = true)]
    pub deep_research: Option<DeepResearch>,
    /// After this, a task of deep research gives what it has
    #[arg(long, global = true, value_name = "S", default_value_t = USUAL_RESEARCH_SECONDS, value_parser = value_parser!(u32).range(1..), hide_short_help = true)]
    pub research_seconds: u32,
    /// Illustrates the slides [default: none]
    #[arg(long, global = true, value_name = "gemini/NAME", value_parser = image_model, hide_short_help = true)]
    pub image_model: Option<ModelId>,
}

fn image_model(text: &str) -> Result<ModelId, &'static str> {
    text.parse().ok().filter(ModelId::can_draw).ok_or("write gemini/NAME, or none")
}
