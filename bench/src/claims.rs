//! Builds the set of claims, checks it and prints the counts.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use briefwire_evidence::Checker;

use crate::case::{Case, Corruption};
use crate::dice::Dice;
use crate::{cells, corpus, corrupt, paraphrases, prose};

#[derive(clap::Args)]
pub struct Options {
    /// A folder with a sub-folder and a sources.json for each company
    #[arg(long)]
    corpus: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The most sentences, and the most cells, to take from one company
    #[arg(long, default_value_t = 130)]
    each: usize,
    /// Keep read documents here. Empty it after a change to the readers
    #[arg(long)]
    cache: Option<PathBuf>,
    /// Take the held-out paraphrases from this file, and not from the built-in one
    #[arg(long, value_name = "FILE")]
    held_out: Option<PathBuf>,
    /// Print each wrong verdict
    #[arg(long)]
    misses: bool,
}

const SETS: [&str; 4] = ["sentences", "cells", "paraphrases", "held-out"];

/// Right verdicts and all verdicts, by corruption (none for true claims) and set.
type Tally = BTreeMap<Option<Corruption>, [(usize, usize); SETS.len()]>;

pub fn run(options: &Options) -> Result<()> {
    let held_out = match &options.held_out {
        Some(file) => fs::read_to_string(file).with_context(|| format!("cannot read {file:?}"))?,
        None => paraphrases::HELD_OUT.to_owned(),
    };
    let companies = corpus::load(&options.corpus, options.cache.as_deref())?;
    let dice = &mut Dice(options.seed);
    let mut tally = Tally::new();
    for company in &companies {
        let (library, checker) = (&company.library, company.library.checker());
        let cells = cells::cases(library, dice);
        let sets = [
            dice.sample(prose::cases(library), options.each),
            dice.sample(cells, options.each),
            paraphrases::cases(paraphrases::TUNING, company)?,
            paraphrases::cases(&held_out, company)?,
        ];
        for (set, cases) in sets.into_iter().enumerate() {
            for mut case in cases {
                corrupt::complete(&mut case, dice);
                judge(&case, set, &checker, &mut tally, options.misses);
            }
        }
    }
    print(&tally);
    Ok(())
}

fn judge(case: &Case, set: usize, checker: &Checker, tally: &mut Tally, show: bool) {
    let mut finding = case.finding("");
    let corrupted = case
        .corruptions
        .iter()
        .filter(|(kind, _)| *kind != Corruption::Meaning)
        .map(|(kind, text)| (Some(*kind), text));
    for (kind, text) in [(None, &case.text)].into_iter().chain(corrupted) {
        finding.claim.text.clone_from(text);
        let verdict = checker.finding(&finding, &[]);
        let is_right = verdict.is_ok() == kind.is_none();
        let (right, all) = &mut tally.entry(kind).or_default()[set];
        *right += usize::from(is_right);
        *all += 1;
        if show && !is_right {
            let why = verdict.err().map(|rejection| rejection.detail).unwrap_or_default();
            println!("{}\t{}\t{text}\t{}\t{why}", name(kind), SETS[set], case.quoted());
        }
    }
}

fn name(kind: Option<Corruption>) -> String {
    kind.map_or("True, kept".to_owned(), |kind| format!("{kind:?}, rejected"))
}

fn print(tally: &Tally) {
    let sum = |a: (usize, usize), b: (usize, usize)| (a.0 + b.0, a.1 + b.1);
    let row = |name: &str, counts: [(usize, usize); SETS.len()]| {
        let cells =
            counts.into_iter().chain([counts.into_iter().fold((0, 0), sum)]).map(|(right, all)| {
                match all {
                    0 => "-".to_owned(),
                    _ => format!("{right}/{all} ({:.1}%)", 100.0 * right as f64 / all as f64),
                }
            });
        println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
    };
    println!("| Claims | {} | all |\n|---|---|---|---|---|---|", SETS.join(" | "));
    tally.iter().for_each(|(kind, counts)| row(&name(*kind), *counts));
    let corrupted = || tally.iter().filter(|(kind, _)| kind.is_some());
    let totals =
        std::array::from_fn(|set| corrupted().map(|(_, counts)| counts[set]).fold((0, 0), sum));
    row("All corrupted, rejected", totals);
}
