//! Measures the evidence-only engine and the claim check on real documents. It makes its claims with
//! its own patterns, and never with the parsers under test.

#[macro_use]
extern crate briefwire_text;

mod case;
mod cells;
mod claims;
mod corpus;
mod corrupt;
mod dice;
mod figures;
mod financebench;
mod findings;
mod findver;
mod fuzz;
mod paraphrases;
mod program;
mod prose;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Check true claims from a corpus, and their corruptions
    Claims(claims::Options),
    /// Show what the evidence-only engine finds in one company's folder
    Findings(findings::Options),
    /// Check the figures of filings against their own tags, and against each other
    Figures(figures::Options),
    /// For each line of input, which has a file, a tab and a company, print the figures as JSON
    Stated,
    /// Score `briefwire check`, with code alone or with a model as judge, on FinDVer's labelled claims
    Findver(findver::Options),
    /// Score `briefwire ask`, with any model, on FinanceBench's questions
    Financebench(financebench::Options),
    /// Give the parsers mutated input, under a cap on time and memory
    Fuzz(fuzz::Options),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Claims(options) => claims::run(&options),
        Command::Findings(options) => findings::run(&options),
        Command::Figures(options) => figures::run(&options),
        Command::Stated => figures::print_stated(),
        Command::Financebench(options) => financebench::run(&options),
        Command::Findver(options) => findver::run(&options),
        Command::Fuzz(options) => fuzz::run(&options),
    }
}
