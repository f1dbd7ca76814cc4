use std::path::PathBuf;

use briefwire_protocol::ModelId;
use clap::Args;

#[derive(Clone, Args)]
#[command(next_help_heading = "Decision analysis")]
pub struct DecisionSettings {
    /// Measures how relevant each framework is; with none, shared words are counted [default: one of the model's provider]
    #[arg(long, global = true, value_name = "PROVIDER/NAME", hide_short_help = true)]
    pub embedding_model: Option<ModelId>,
    /// A folder of further frameworks, one Markdown file each. The orchestrator reads it for each request
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    pub framework_dir: Option<PathBuf>,
}
