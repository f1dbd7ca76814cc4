//! Measures the claim check on real documents. It makes its claims with its own patterns, and
//! never with the parsers under test.

/// A pattern that is compiled once, with ASCII word boundaries for speed.
macro_rules! pattern {
    ($($text:tt)+) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            let source = format!($($text)+).replace(r"\b", r"(?-u:\b)");
            regex::Regex::new(&source).expect("patterns are constant")
        });
        &*PATTERN
    }};
}

mod case;
mod cells;
mod claims;
mod corpus;
mod corrupt;
mod dice;
mod paraphrases;
mod prose;
mod wice;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Check true claims from a corpus, and their corruptions
    Claims(claims::Options),
    /// Check the human-labelled claims of WiCE, from a gzipped JSON Lines file
    Wice { file: PathBuf },
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Claims(options) => claims::run(&options),
        Command::Wice { file } => wice::run(&file),
    }
}
