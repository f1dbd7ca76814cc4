use std::path::PathBuf;

use briefwire_protocol::{Interval, RunId};
use clap::{Args, Subcommand};

use super::{StyleArgument, Target, TemplateArgument, run_id};

#[derive(Args)]
pub struct LandscapeArguments {
    /// Up to 50 names, tickers or websites
    #[arg(value_name = "COMPANY", required = true)]
    pub companies: Vec<String>,
    /// A folder with a folder of documents for each company, such as PATH/best-buy/; may be repeated
    #[arg(long, value_name = "PATH")]
    pub sources: Vec<PathBuf>,
    /// Add the competitors that their evidence names
    #[arg(long)]
    pub discover: bool,
    /// How many to add at most [default: 5]
    #[arg(long, value_name = "N")]
    pub max_discovered: Option<usize>,
    /// A short profile of your own firm, which adds a battlecard for each competitor
    #[arg(long, value_name = "FILE")]
    pub our_company: Option<PathBuf>,
    #[command(flatten)]
    pub template: TemplateArgument,
    #[command(flatten)]
    pub style: StyleArgument,
    /// Where the bundle goes [default: briefs/COMPANIES-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The request's id. The same command with the same id resumes or returns that run
    #[arg(long, value_name = "KEY")]
    pub id: Option<String>,
}

#[derive(Args)]
pub struct DiffArguments {
    /// The earlier run
    #[arg(value_name = "RUN", value_parser = run_id)]
    pub before: RunId,
    /// The later run
    #[arg(value_name = "RUN", value_parser = run_id)]
    pub after: RunId,
}

#[derive(Subcommand)]
pub enum WatchlistAction {
    /// Brief on a company now and then regularly, and send what changes. Adding it again replaces its settings
    Add {
        #[command(flatten)]
        target: Box<Target>,
        /// A short profile of your own firm, for its briefs
        #[arg(long, value_name = "FILE")]
        our_company: Option<PathBuf>,
        #[command(flatten)]
        schedule: Schedule,
    },
    /// Show each company, its next check and how its last went
    List,
    /// Stop watching. Its briefs stay
    Remove {
        /// Names or ids
        #[arg(value_name = "COMPANY", required = true)]
        companies: Vec<String>,
    },
    /// Add the companies of a CSV file: `company`, and optionally `website`, `ticker` and `every`
    Import {
        file: PathBuf,
        #[command(flatten)]
        schedule: Schedule,
    },
}

#[derive(Args)]
pub struct Schedule {
    /// How often, such as 12h, 3d or weekly
    #[arg(long, value_name = "INTERVAL", default_value_t)]
    pub every: Interval,
}
