mod decision;
mod landscape;
mod library;

use std::num::{NonZeroU16, NonZeroUsize};
use std::path::PathBuf;

use briefwire_gateway::HttpSettings;
use briefwire_protocol::{Action, RunId, UserName};
use briefwire_runtime::settings::WorkerSettings;
use briefwire_strategy::types::UserRole;
use clap::{Args, Parser, Subcommand};
pub use decision::{
    DecideArguments, HistoryArguments, ReopenArguments, RerunArguments, WhatIfArguments,
};
pub use landscape::{CONSOLE, DiffArguments, LandscapeArguments, WatchlistAction};
pub use library::{Edited, LibraryCommand, ShareArguments, UserArguments};

/// Cited board briefings on any company.
#[derive(Parser)]
#[command(
    name = "briefwire",
    version,
    after_help = "Every flag has a variable (--data-dir is BRIEFWIRE_DATA_DIR) and a key in briefwire.toml (data-dir).\n\
                  Exit status: 0 delivered, 1 failed, 2 bad input or settings, 3 caveat under --strict, 4 waiting for a person."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Common")]
pub struct Common {
    /// Where the private broker keeps runs, when there is no --nats-url [default: your data folder]
    #[arg(long, global = true, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Exit with 3 when the result has a caveat
    #[arg(long, global = true)]
    pub strict: bool,
    #[command(flatten)]
    pub workers: WorkerSettings,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a briefing on one company
    Brief(Box<BriefArguments>),
    /// Answer a strategic question about a company, with a report and slides. It needs a model
    Strategy(Box<StrategyArguments>),
    /// Print the interview's questions, as a file to fill in for `strategy --answers`
    Questions {
        #[arg(default_value = "the company")]
        company: String,
        #[command(flatten)]
        asker: Asker,
    },
    /// Examine a decision with four frameworks, and get one recommendation. It needs a model
    Decide(Box<DecideArguments>),
    /// List your decisions, with their recommendation, confidence and cost
    Decisions(HistoryArguments),
    /// Go on with an unfinished decision, and write its files
    Reopen(ReopenArguments),
    /// Decide again with changed answers or frameworks, as a new run
    Rerun(Box<RerunArguments>),
    /// Work a decision's sums out with other figures, with no model. With none, list its figures
    WhatIf(WhatIfArguments),
    /// List the shipped templates, or print one to start your own from
    Templates { name: Option<String> },
    /// List the decision frameworks
    Frameworks,
    /// Compare companies side by side, with a battlecard for each
    Landscape(Box<LandscapeArguments>),
    /// Get a cited answer to a question, from documents, finished runs or research on companies
    Ask(Box<AskArguments>),
    /// Check the statements of your own memo, deck or report against documents or a run's sources
    Check(Box<CheckArguments>),
    #[command(flatten)]
    Library(LibraryCommand),
    /// Show what changed between two runs, in their sources and their facts
    Diff(DiffArguments),
    /// Have companies checked regularly, and hear when they change
    Watchlist {
        #[command(subcommand)]
        action: WatchlistAction,
    },
    /// Answer the questions that a run waits on: at the terminal, from a file, or one by one
    Answer(AnswerArguments),
    /// Run every role, the web console and the HTTP API in this process until stopped
    Up(HttpSettings),
    /// Serve an AI assistant on standard input and output, by the Model Context Protocol
    Mcp,
    /// Make, list and revoke the tokens of the console and the API
    Token {
        #[command(subcommand)]
        action: TokenAction,
    },
    /// Print a script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
    /// Publish requests and print their run ids
    Submit {
        /// JSON, JSON Lines or CSV; `-` for standard input
        file: PathBuf,
    },
    /// List runs, the most recently active first
    Runs {
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
    /// Show a run's tracking record
    Status(Run),
    /// Show a run's progress until it ends
    Follow(Run),
    /// Write a finished run's bundle to a folder
    Export {
        #[command(flatten)]
        run: Run,
        /// Where the bundle goes [default: briefs/COMPANY-ID]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Check a bundle's quotes, figures, sentences and sources, with no broker, model or network
    Verify {
        /// The folder that the bundle was written to
        dir: PathBuf,
    },
    /// List the runs that wait for a person
    Escalations,
    /// Decide on a run's escalation
    Resolve(ResolveArguments),
    /// End a run without a brief
    Cancel {
        #[command(flatten)]
        run: Run,
        #[command(flatten)]
        person: Person,
    },
    /// Show what happened in a run: what failed, why, what was tried and whether it worked
    Timeline(Run),
    /// Do a run's work again from its log and journal, with no outside call; or start a new run from one of its steps
    Replay(ReplayArguments),
    /// List the messages that no worker could process or deliver
    DeadLetters {
        #[command(subcommand)]
        action: Option<DeadLetterAction>,
    },
    /// Delete runs that have ended, with their documents, calls and briefs
    Delete {
        #[arg(value_name = "ID", value_parser = run_id, required = true)]
        runs: Vec<RunId>,
    },
    /// Write all runs, queued requests and dead letters to one file. Workers may go on meanwhile
    Backup {
        /// Such as runs.tar.gz
        file: PathBuf,
    },
    /// Add what a backup holds to this broker. Unfinished runs go on, and nothing is overwritten
    Restore { file: PathBuf },
    /// Ask for your contact, model, keys and profile, try them, and save them
    Init,
    /// Show what is configured, what answers, and what to set next. It makes two tiny calls to each model
    Doctor,
    /// Find or fetch a nats-server for the private broker, and print its path. With --nats-url,
    /// create that broker's streams and consumers
    Setup,
    /// Measure the orchestrator, the worker loop and a private broker, with steps that do no work
    Bench(BenchArguments),
}

#[derive(Subcommand)]
pub enum TokenAction {
    /// Print a new token. Only its hash is kept
    Create {
        name: UserName,
        /// Whose runs it reaches [default: its name]
        #[arg(long = "for", value_name = "USER")]
        user: Option<UserName>,
        /// Let it reach everyone's
        #[arg(long)]
        admin: bool,
    },
    /// Show each token's name, user and role
    List,
    /// End a token and its sessions
    Revoke { name: String },
}

#[derive(Subcommand)]
pub enum DeadLetterAction {
    /// Send them again, and take them off the list
    Resend {
        #[arg(value_name = "NUMBER", required = true)]
        numbers: Vec<u64>,
    },
    /// Take them off the list
    Drop {
        #[arg(value_name = "NUMBER", required = true)]
        numbers: Vec<u64>,
    },
}

#[derive(Args)]
pub struct ReplayArguments {
    #[command(flatten)]
    pub run: Run,
    /// Start a new run at this step: research, analyse, one analyst such as financial, reconcile,
    /// write, evaluate or publish; in other workflows, any task. It reuses all earlier results
    #[arg(long, value_name = "STEP")]
    pub from: Option<String>,
    /// The new run's id, with --from
    #[arg(long, value_name = "KEY")]
    pub id: Option<String>,
    /// Where the bundle goes [default: briefs/COMPANY-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Run {
    /// The run's id, or its request's
    #[arg(value_name = "ID", value_parser = run_id)]
    pub run_id: RunId,
}

fn run_id(text: &str) -> Result<RunId, std::convert::Infallible> {
    Ok(RunId::for_request(text))
}

#[derive(Args)]
pub struct ResolveArguments {
    #[command(flatten)]
    pub run: Run,
    /// proceed, retry, choose, supply or abort
    pub action: Action,
    /// The number of the choice for `choose`; the value for `supply`
    #[arg(value_name = "NUMBER|VALUE", allow_hyphen_values = true)]
    pub answer: Option<String>,
    /// Why, for the brief's appendix
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    #[command(flatten)]
    pub person: Person,
}

#[derive(Args, Default)]
pub struct Person {
    /// Who decides, for the run's log and the brief's appendix [default: your login name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl Person {
    /// What their edits are signed with.
    pub fn signature(&self) -> String {
        self.name().unwrap_or("The operator".to_owned())
    }

    pub fn name(&self) -> Option<String> {
        or_login(&self.by)
    }
}

fn or_login(name: &Option<String>) -> Option<String> {
    let login = || ["USER", "LOGNAME"].into_iter().find_map(|name| std::env::var(name).ok());
    name.clone().or_else(login).filter(|name| !name.trim().is_empty())
}

#[derive(Args)]
pub struct BriefArguments {
    #[command(flatten)]
    pub subject: Subject,
    /// A short profile of your own firm, which makes the implications specific to it
    #[arg(long, value_name = "FILE")]
    pub our_company: Option<PathBuf>,
    #[command(flatten)]
    pub template: TemplateArgument,
}

#[derive(Args)]
pub struct TemplateArgument {
    /// Your own sections, questions and comparison rows, in Markdown; or board-brief, sales-battlecard, due-diligence or supplier-review
    #[arg(long, value_name = "FILE")]
    pub template: Option<PathBuf>,
}

#[derive(Args)]
pub struct StyleArgument {
    /// A PowerPoint or Word file whose look the slides or the Word file take; may be given for both
    #[arg(long, value_name = "FILE")]
    pub style: Vec<PathBuf>,
}

#[derive(Args)]
pub struct AskArguments {
    pub question: String,
    /// A company that it is about; may be repeated. With no --sources and no --run, it is researched
    #[arg(long, value_name = "NAME")]
    pub company: Vec<String>,
    /// A file or folder of documents to answer from; may be repeated
    #[arg(long, value_name = "PATH")]
    pub sources: Vec<PathBuf>,
    /// A finished run, whose sources it is answered from; may be repeated
    #[arg(long, value_name = "ID", value_parser = run_id)]
    pub run: Vec<RunId>,
    /// An earlier answer that it follows up
    #[arg(long, value_name = "ID", value_parser = run_id)]
    pub after: Option<RunId>,
    /// Where the bundle goes [default: briefs/NAME-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The request's id. The same command with the same id resumes or returns that run
    #[arg(long, value_name = "KEY")]
    pub id: Option<String>,
}

#[derive(Args)]
pub struct CheckArguments {
    /// What to check: PDF, Word, PowerPoint, Markdown, HTML or text
    pub file: PathBuf,
    /// The company that it is about. With no --sources and no --run, its filings and site are fetched
    #[arg(long, value_name = "NAME")]
    pub company: Option<String>,
    /// A file or folder of documents to check it against; may be repeated
    #[arg(long, value_name = "PATH")]
    pub sources: Vec<PathBuf>,
    /// A finished run, whose sources it is checked against
    #[arg(long, value_name = "ID", value_parser = run_id)]
    pub run: Option<RunId>,
    /// Where the bundle goes [default: briefs/NAME-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The request's id. The same command with the same id resumes or returns that run
    #[arg(long, value_name = "KEY")]
    pub id: Option<String>,
}

#[derive(Args)]
pub struct StrategyArguments {
    /// What you need to decide, such as "Can it defend its margins?"
    #[arg(long, value_name = "TEXT")]
    pub question: Option<String>,
    /// The question is no secret: let search and research services see it
    #[arg(long)]
    pub question_is_public: bool,
    #[command(flatten)]
    pub asker: Asker,
    /// How far ahead to look, such as "3 to 5 years"
    #[arg(long, value_name = "TEXT")]
    pub horizon: Option<String>,
    /// Answers to the interview, in TOML or JSON. `briefwire questions` prints one to fill in
    #[arg(long, value_name = "FILE")]
    pub answers: Option<PathBuf>,
    /// Leave out slides.pdf and slides.pptx
    #[arg(long)]
    pub no_slides: bool,
    /// Write the report only as strategy.json
    #[arg(long)]
    pub no_report: bool,
    #[command(flatten)]
    pub subject: Subject,
}

#[derive(Args)]
pub struct Asker {
    /// Who asks: investor, employee, competitor, student, advisor or executive
    #[arg(long, value_name = "R", default_value = "advisor")]
    pub role: UserRole,
}

#[derive(Args)]
pub struct AnswerArguments {
    #[command(flatten)]
    pub run: Run,
    #[command(flatten)]
    pub replies: Replies,
    /// Skip the questions that are then still open
    #[arg(long)]
    pub finish: bool,
}

#[derive(Args)]
pub struct Replies {
    /// An answer, after its question's id. "skip" and "don't know" are answers too
    #[arg(value_name = "QUESTION=TEXT")]
    pub given: Vec<String>,
    /// A file of answers, in TOML or JSON
    #[arg(long, value_name = "FILE")]
    pub answers: Option<PathBuf>,
}

#[derive(Args)]
pub struct Target {
    /// The company's name, ticker or website
    pub company: String,
    /// A file or folder of documents about it; may be repeated
    #[arg(long, value_name = "PATH")]
    pub sources: Vec<PathBuf>,
    /// Its website, which settles which company is meant and is read
    #[arg(long, value_name = "URL")]
    pub website: Option<String>,
    /// Its stock ticker
    #[arg(long, value_name = "T")]
    pub ticker: Option<String>,
    /// Its permalink at Crunchbase
    #[arg(long, value_name = "ID", hide_short_help = true)]
    pub crunchbase_id: Option<String>,
}

/// The company of a run, and where the run goes.
#[derive(Args)]
pub struct Subject {
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub style: StyleArgument,
    /// Where the bundle goes [default: briefs/COMPANY-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The request's id. The same command with the same id resumes or returns that run
    #[arg(long, value_name = "KEY")]
    pub id: Option<String>,
}

#[derive(Args)]
pub struct BenchArguments {
    /// How many runs to time
    #[arg(long, value_name = "N", default_value = "1000")]
    pub runs: NonZeroUsize,
    /// How many of them are open at a time
    #[arg(long, value_name = "N", default_value = "32")]
    pub at_a_time: NonZeroUsize,
    /// Workers, each with a connection of its own
    #[arg(long, value_name = "N", default_value = "1")]
    pub workers: NonZeroUsize,
    /// Tasks that a worker takes at a time, for each step
    #[arg(long, value_name = "N", default_value = "32")]
    pub slots: NonZeroU16,
    /// How long each step waits
    #[arg(long, value_name = "MS", default_value_t = 0)]
    pub step_milliseconds: u64,
    /// Let the broker acknowledge before it flushes
    #[arg(long)]
    pub lazy_flush: bool,
    /// Publish all runs at once as a batch, and time single requests beside it
    #[arg(long)]
    pub batch: bool,
    /// Keep the broker's store here, to measure one that is not empty [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    pub store: Option<PathBuf>,
}
