//! `briefwire check` on FinDVer: claims about SEC filings, which people have labelled true or false.
//! It runs the real command, so it scores code alone or any model that the command can be given.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use serde::Deserialize;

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

#[derive(Deserialize)]
struct Check {
    statements: Vec<Statement>,
    usage: Usage,
}

#[derive(Deserialize)]
struct Statement {
    verdict: String,
    reason: String,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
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
        tokens += usage.input_tokens + usage.output_tokens;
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
    fs::write(folder.join("claim.txt"), &example.claim)?;
    fs::write(folder.join("evidence.md"), example.evidence.join("\n\n"))?;
    let program = std::env::current_exe()?.with_file_name("briefwire");
    let mut command = Command::new(&program);
    command.arg("check").arg(folder.join("claim.txt"));
    for (flag, name) in [("--sources", "evidence.md"), ("--out", "out"), ("--data-dir", "data")] {
        command.arg(flag).arg(folder.join(name));
    }
    let output = command
        .args(flags)
        .output()
        .with_context(|| format!("cannot run {program:?}; build it first"))?;
    ensure!(output.status.success(), "{}: {}", example.id, String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&fs::read(folder.join("out/check.json"))?)?)
}
