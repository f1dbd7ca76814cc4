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
    /// Brief on a company now, and then check it regularly. Adding it again replaces its settings
    Add {
        #[command(flatten)]
        target: Box<Target>,
        /// A short profile of your own firm, for its briefs
        #[arg(long, value_name = "FILE")]
        our_company: Option<PathBuf>,
        #[command(flatten)]
        schedule: Schedule,
    },
    /// Show what has changed across the watchlist, the most important first
    Digest {
        /// How far back, such as 24h, 30d or a day [default: 7d]
        #[arg(long, value_name = "INTERVAL")]
        since: Option<briefwire_runtime::settings::Since>,
        /// Also write it as a page
        #[arg(long, value_name = "FILE.html")]
        out: Option<PathBuf>,
    },
    /// Have the digest sent by email, and to the workers' Slack and Teams. It replaces the earlier schedule
    Schedule {
        /// Such as daily or 2w; or `off` [default: weekly]
        #[arg(long, value_name = "INTERVAL")]
        every: Option<String>,
        /// A weekday, a time in UTC or both [default: 07:00, and for whole weeks Monday]
        #[arg(long, value_name = "WHEN")]
        at: Option<String>,
        #[arg(long, value_name = "ADDRESS")]
        email: Option<String>,
        /// Categories to send at once as well: pricing, positioning, product, customers, people, finance, risk or hiring
        #[arg(long, value_name = "CATEGORY", value_delimiter = ',')]
        urgent: Vec<String>,
        /// The console's address, for its links
        #[arg(long, value_name = "URL", default_value = CONSOLE)]
        public_url: String,
    },
    /// Check companies now, and wait for what that finds
    Check {
        /// Names or ids [default: all of yours]
        #[arg(value_name = "COMPANY")]
        companies: Vec<String>,
    },
    /// List every change that was found at a company, with the ids for `mark`
    Changes { company: String },
    /// Say that changes like this one, in the same place, are noise or are important
    Mark {
        /// As `watchlist changes` gives it
        change: String,
        #[arg(value_parser = ["noise", "important", "none"], ignore_case = true)]
        mark: String,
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
    /// Also fetch earlier versions of its home and pricing pages from the Wayback Machine
    #[arg(long)]
    pub history: bool,
}

pub const CONSOLE: &str = "http://127.0.0.1:8420";
