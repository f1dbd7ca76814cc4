//! `briefwire check` on FinDVer: claims about SEC filings, which people have labelled true or false.
//! It runs the real command, so it scores code alone or any model that the command can be given.

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::program::{self, Check};

#[derive(clap::Args)]
pub struct Options {
    /// The claims, as gzipped JSON Lines with `id`, `subset`, `claim`, `supported` and `evidence`
    file: PathBuf,
    /// Only this subset: ie, numeric or knowledge
    #[arg(long)]
    subset: Option<String>,
    /// The third of the claims that the check was not developed on, or the others
    #[arg(long)]
    part: Option<Part>,
    /// Only the first so many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print each wrong verdict
    #[arg(long)]
    misses: bool,
    /// Flags for `briefwire check`, such as --judge-model ollama/NAME
    #[arg(last = true)]
    flags: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    HeldOut,
    Development,
}

#[derive(Deserialize)]
struct Example {
    id: String,
    subset: String,
    claim: String,
    supported: bool,
    evidence: Vec<String>,
}

#[derive(Default)]
struct Tally {
    claims: usize,
    kept: usize,
    /// Kept with a verdict of `supported` on every statement.
    supported: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let file =
        File::open(&options.file).with_context(|| format!("cannot open {:?}", options.file))?;
    let lines = BufReader::new(GzDecoder::new(file)).lines();
    let mut examples =
        lines.map(|line| Ok(serde_json::from_str(&line?)?)).collect::<Result<Vec<Example>>>()?;
    examples.retain(|it| options.subset.as_ref().is_none_or(|subset| *subset == it.subset));
    examples.retain(|it| options.part.is_none_or(|part| part == part_of(it)));
    examples.truncate(options.limit.unwrap_or(usize::MAX));
    let (mut tallies, mut tokens) = (BTreeMap::<_, Tally>::new(), 0);
    for example in &examples {
        let Check { statements, usage } =
            check(example, tempfile::tempdir()?.path(), &options.flags)?;
        let fault = statements.iter().find(|it| !["supported", "unjudged"].contains(&&*it.verdict));
        let tally = tallies.entry((&example.subset, !example.supported)).or_default();
        tally.claims += 1;
        tally.kept += usize::from(fault.is_none());
        tally.supported += usize::from(
            !statements.is_empty() && statements.iter().all(|it| it.verdict == "supported"),
        );
        tokens += usage.tokens();
        if options.misses && fault.is_none() != example.supported {
            println!(
                "{}\t{}\t{}\t{}",
                example.id,
                example.supported,
                example.claim,
                fault.map_or("", |it| &it.reason)
            );
        }
    }
    println!(
        "| Subset | Label | Claims | Kept | Rejected | Called supported |\n|---|---|---|---|---|---|"
    );
    for ((subset, is_false), Tally { claims, kept, supported }) in tallies {
        let share =
            |count: usize| format!("{count} ({:.0}%)", 100.0 * count as f64 / claims as f64);
        println!(
            "| {subset} | {} | {claims} | {} | {} | {} |",
            !is_false,
            share(kept),
            share(claims - kept),
            share(supported)
        );
    }
    println!("\nTokens: {tokens}. Data: FinDVer, by Zhao and others (EMNLP 2024).");
    Ok(())
}

fn part_of(example: &Example) -> Part {
    let first_byte = briefwire_domain::sha256(&example.id)
        .get(..2)
        .and_then(|it| u8::from_str_radix(it, 16).ok());
    if first_byte.is_some_and(|it| it % 3 == 0) { Part::HeldOut } else { Part::Development }
}

fn check(example: &Example, folder: &Path, flags: &[String]) -> Result<Check> {
    let (claim, evidence) = (folder.join("claim.txt"), folder.join("evidence.md"));
    fs::write(&claim, &example.claim)?;
    fs::write(&evidence, example.evidence.join("\n\n"))?;
    let arguments =
        ["check".as_ref(), claim.as_os_str(), "--sources".as_ref(), evidence.as_os_str()];
    program::result(&arguments, flags, folder, "check.json").context(example.id.clone())
}
