use std::path::PathBuf;

use briefwire_protocol::RunId;
use clap::Args;

use super::{Replies, Run, or_login, run_id};

#[derive(Args)]
pub struct DecideArguments {
    /// What is to be decided, such as "Should we build or buy our billing system?"
    pub question: Option<String>,
    /// Four of those that `briefwire frameworks` lists [default: you confirm the four that rank highest]
    #[arg(long, value_name = "A,B,C,D", value_delimiter = ',')]
    pub frameworks: Vec<String>,
    /// What you know already, in TOML or JSON, each under a question or label of your own
    #[arg(long, value_name = "FILE")]
    pub answers: Option<PathBuf>,
    /// A finished brief or strategy analysis, whose claims the decision may cite
    #[arg(long, value_name = "ID", value_parser = run_id)]
    pub from_run: Option<RunId>,
    #[command(flatten)]
    pub user: User,
    /// Where the bundle goes [default: briefs/QUESTION-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The request's id. The same command with the same id resumes or returns that run
    #[arg(long, value_name = "KEY")]
    pub id: Option<String>,
}

#[derive(Args)]
pub struct User {
    /// Whose history it is [default: your login name]
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
}

impl User {
    pub fn name(&self) -> Option<String> {
        or_login(&self.user).as_deref().map(briefwire_domain::markdown::one_line)
    }
}

#[derive(Args)]
pub struct HistoryArguments {
    #[command(flatten)]
    pub user: User,
    /// Everyone's
    #[arg(long)]
    pub all: bool,
    #[arg(long, value_name = "N", default_value_t = 50)]
    pub limit: usize,
}

#[derive(Args)]
pub struct ReopenArguments {
    #[command(flatten)]
    pub run: Run,
    #[command(flatten)]
    pub replies: Replies,
    /// Where the bundle goes [default: briefs/QUESTION-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct RerunArguments {
    #[command(flatten)]
    pub run: Run,
    #[command(flatten)]
    pub replies: Replies,
    /// Four other frameworks, which may ask questions of their own
    #[arg(long, value_name = "A,B,C,D", value_delimiter = ',')]
    pub frameworks: Vec<String>,
    #[command(flatten)]
    pub user: User,
    /// Where the bundle goes [default: briefs/QUESTION-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The new run's id
    #[arg(long, value_name = "KEY")]
    pub id: Option<String>,
}

#[derive(Args)]
pub struct WhatIfArguments {
    #[command(flatten)]
    pub run: Run,
    /// A new value, after its figure's id
    #[arg(value_name = "FIGURE=VALUE")]
    pub figures: Vec<String>,
    /// Then have a model conclude and recommend again, as a new run
    #[arg(long)]
    pub rerun: bool,
    /// Where that run's bundle goes [default: briefs/QUESTION-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// That run's id
    #[arg(long, value_name = "KEY")]
    pub id: Option<String>,
}
