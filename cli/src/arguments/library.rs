//! The commands for corrections, companies and sharing.

use std::path::PathBuf;

use briefwire_domain::{ClaimId, SectionId};
use briefwire_protocol::{EditAction, RunId, UserName};
use clap::{Args, Subcommand};

use super::{Person, Run, run_id};

#[derive(Subcommand)]
pub enum LibraryCommand {
    /// Reject, replace or confirm a claim of a report, and write its new version
    Correct {
        #[command(flatten)]
        edited: Edited,
        /// As the report lists it, such as f3
        claim: ClaimId,
        /// reject, replace or confirm
        #[arg(value_parser = correction)]
        action: EditAction,
        /// The new wording for `replace`, or else the reason
        text: Option<String>,
    },
    /// Add your own words to a report, and write its new version
    Remark {
        #[command(flatten)]
        edited: Edited,
        text: String,
        /// Such as financial or implications [default: the first]
        #[arg(long, value_name = "ID", value_parser = section)]
        section: Option<SectionId>,
    },
    /// Put your name on a report's newest version, which clears its call for review
    SignOff(Edited),
    /// Leave a comment on a result for your colleagues
    Comment {
        #[command(flatten)]
        run: Run,
        text: String,
        #[arg(long, value_name = "ID")]
        claim: Option<ClaimId>,
        #[command(flatten)]
        person: Person,
    },
    /// List a report's versions and comments: who changed what, and when
    Versions(Run),
    /// Show what is known of each company, and from when; or change the documents of one
    Companies {
        name: Option<String>,
        /// A file or folder that every later brief on it reads
        #[arg(long, value_name = "PATH", requires = "name")]
        add: Vec<PathBuf>,
        #[arg(long, value_name = "DOCUMENT", requires = "name")]
        remove: Vec<String>,
    },
    /// Show the saved profile of your own firm, or save the text of a file as that
    Profile {
        /// An empty one removes it
        file: Option<PathBuf>,
    },
    /// Show the saved house style, or save a PowerPoint file, a Word file or one of each as that
    Style {
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Go back to Briefwire's own
        #[arg(long, conflicts_with = "files")]
        remove: bool,
    },
    /// Find the sentences that have all of some words, in reports and their sources
    Search {
        #[arg(required = true)]
        words: Vec<String>,
        /// How many reports to show
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
    /// Print a landscape's battlecard with the team's own rows, or write one of those
    Battlecard {
        #[command(flatten)]
        run: Run,
        company: String,
        /// Such as "Objections"
        #[arg(requires = "text")]
        row: Option<String>,
        /// It is added to what the row says
        text: Option<String>,
        /// Put the text in place of what the row says
        #[arg(long)]
        replace: bool,
        #[command(flatten)]
        person: Person,
    },
    /// Run the same request again, on today's sources and corrections
    Refresh {
        #[command(flatten)]
        run: Run,
        /// Where the bundle goes [default: briefs/COMPANY-ID]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// The new run's id
        #[arg(long, value_name = "KEY")]
        id: Option<String>,
    },
    /// Send a report and its slides by email
    Email {
        #[command(flatten)]
        run: Run,
        #[arg(value_name = "ADDRESS", required = true)]
        to: Vec<String>,
        /// Your own words, above the report's opening
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
        #[command(flatten)]
        person: Person,
    },
    /// List the console's users with their limits and use, or set those
    Users(UserArguments),
    /// Let a user or team of the console read a run or a company. With no arguments, list the shares
    Share {
        #[command(flatten)]
        share: ShareArguments,
        /// Let them correct it, and decide on it
        #[arg(long)]
        edit: bool,
    },
    /// Take a share back
    Unshare(ShareArguments),
    /// List the teams, or change who is in one
    Team {
        name: Option<UserName>,
        #[arg(long, value_name = "USER", requires = "name", value_delimiter = ',')]
        add: Vec<String>,
        #[arg(long, value_name = "USER", requires = "name", value_delimiter = ',')]
        remove: Vec<String>,
    },
}

#[derive(Args)]
pub struct Edited {
    #[command(flatten)]
    pub run: Run,
    /// Where the new version's bundle goes [default: briefs/COMPANY-ID]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub person: Person,
}

#[derive(Args)]
pub struct ShareArguments {
    #[arg(value_name = "ID", value_parser = run_id, conflicts_with = "company")]
    pub run: Option<RunId>,
    /// Every run on it that a command has started, now and later
    #[arg(long, value_name = "NAME")]
    pub company: Option<String>,
    /// The watchlist of the command line, with its checks and changes
    #[arg(long, conflicts_with_all = ["run", "company"])]
    pub watchlist: bool,
    #[arg(long, value_name = "USER", conflicts_with = "team")]
    pub with: Option<String>,
    #[arg(long, value_name = "TEAM")]
    pub team: Option<UserName>,
}

#[derive(Args)]
pub struct UserArguments {
    /// A name or an email address. With none, the limits hold for all who have none of their own
    pub user: Option<String>,
    /// The address with which they sign in by OpenID Connect
    #[arg(long, value_name = "ADDRESS", requires = "user")]
    pub email: Option<String>,
    /// For models, in US dollars; or `none`
    #[arg(long, value_name = "USD", value_parser = dollars)]
    pub monthly_budget: Option<Limit<f64>>,
    /// Such as 500MB or 20GB; or `none`
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub storage_quota: Option<Limit<u64>>,
}

/// None takes a limit away.
#[derive(Clone, Copy)]
pub struct Limit<T>(pub Option<T>);

fn amount(text: &str) -> Result<Limit<f64>, ()> {
    match text.trim().eq_ignore_ascii_case("none") {
        true => Ok(Limit(None)),
        false => briefwire_client::what_if::read_figure(text)
            .ok()
            .filter(|it| *it >= 0.0)
            .map(|it| Limit(Some(it)))
            .ok_or(()),
    }
}

fn dollars(text: &str) -> Result<Limit<f64>, &'static str> {
    amount(text).or(Err("write an amount such as 50, or `none`"))
}

/// A bare number is refused, as its unit would be a guess.
fn size(text: &str) -> Result<Limit<u64>, &'static str> {
    let upper = text.trim().to_uppercase();
    let units = [
        ("KB", 1e3),
        ("MB", 1e6),
        ("GB", 1e9),
        ("TB", 1e12),
        ("MIB", 1_048_576.0),
        ("GIB", 1_073_741_824.0),
    ];
    let given = units.into_iter().find_map(|(unit, bytes)| {
        Some(Limit(Some((amount(upper.strip_suffix(unit)?).ok()?.0? * bytes) as u64)))
    });
    given
        .or((upper == "NONE").then_some(Limit(None)))
        .ok_or("write a number and its unit, such as 500MB or 20GB, or `none`")
}

fn correction(word: &str) -> Result<EditAction, &'static str> {
    match word.to_lowercase().as_str() {
        "reject" | "strike" => Ok(EditAction::Reject),
        "replace" => Ok(EditAction::Replace),
        "confirm" => Ok(EditAction::Confirm),
        _ => Err("use reject, replace or confirm"),
    }
}

fn section(word: &str) -> Result<SectionId, &'static str> {
    serde_json::from_value(word.to_lowercase().into()).or(Err(
        "use the `id` of a section in the report's JSON, such as financial or implications",
    ))
}
