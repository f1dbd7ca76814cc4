//! The check on WiCE: claims from Wikipedia, labelled by people against the page that each cites.
//! The data is by Ryo Kamoi, Tanya Goyal, Juan Diego Rodriguez and Greg Durrett (EMNLP 2023).

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use briefwire_domain::{
    Claim, ClaimId, Evidence, Finding, RejectedClaim, SourceType, Span, Target, Topic,
};
use briefwire_evidence::{Checker, Entry};
use briefwire_text::prose;
use flate2::read::GzDecoder;
use serde::Deserialize;

#[derive(Deserialize)]
struct Example {
    label: String,
    claim: String,
    /// The cited page, in sentences.
    evidence: Vec<String>,
    supporting_sentences: Vec<Vec<usize>>,
    meta: Meta,
}

#[derive(Deserialize)]
struct Meta {
    claim_title: String,
}

pub fn run(file: &Path) -> Result<()> {
    let file = File::open(file).with_context(|| format!("cannot open {file:?}"))?;
    let mut tally: BTreeMap<String, BTreeMap<&str, usize>> = BTreeMap::new();
    for line in BufReader::new(GzDecoder::new(file)).lines() {
        let example: Example = serde_json::from_str(&line?)?;
        let outcome = check(&example).map_or_else(|fault| fault.reason.as_str(), |()| "kept");
        *tally.entry(example.label).or_default().entry(outcome).or_default() += 1;
    }
    println!("| Human label | Claims | Kept | Rejected for |\n|---|---|---|---|");
    for (label, mut outcomes) in tally {
        let all: usize = outcomes.values().sum();
        let kept = outcomes.remove("kept").unwrap_or(0);
        let reasons: Vec<_> = outcomes.iter().map(|(reason, n)| format!("{reason} {n}")).collect();
        let share = 100.0 * kept as f64 / all as f64;
        println!("| {label} | {all} | {kept} ({share:.1}%) | {} |", reasons.join(", "));
    }
    println!("\nData: WiCE, by Kamoi, Goyal, Rodriguez and Durrett (2023); annotations ODC-BY.");
    Ok(())
}

/// The article's subject is the target, and the page counts as being about it.
fn check(example: &Example) -> Result<(), RejectedClaim> {
    let title = &example.meta.claim_title;
    let name = title.split(" (").next().unwrap_or(title).to_owned();
    let source = Entry::written("", &name, SourceType::News, &[]).source;
    let page = example.evidence.join("\n");
    let quote = |index: usize| {
        let quote = example.evidence.get(index).filter(|quote| !quote.trim().is_empty())?.clone();
        let start = example.evidence.iter().take(index).map(|line| line.len() + 1).sum();
        let span = Span(start, start + quote.len());
        Some(Evidence { source: source.id.clone(), quote, span, page: None, context: Vec::new() })
    };
    let evidence = quoted(example).into_iter().filter_map(quote).collect();
    let claim = Claim::fact(ClaimId::new('f', 1), Topic::Revenue, &example.claim, evidence);
    Checker::new(&Target { name, ..Target::default() }, [(&source, page.as_str())])
        .finding(&Finding { claim, facts: Vec::new(), detail: None }, &[])
}

/// The annotators' first choice of sentences. Where they found none, the three that share most
/// words with the claim, as a careless analyst might quote.
fn quoted(example: &Example) -> Vec<usize> {
    if let Some(chosen) = example.supporting_sentences.iter().find(|set| !set.is_empty()) {
        return chosen.clone();
    }
    let wanted = prose::stems(&example.claim);
    let mut ranked: Vec<_> = example.evidence.iter().map(|s| prose::stems(s)).enumerate().collect();
    ranked.sort_by_cached_key(|(_, stems)| wanted.iter().filter(|w| !stems.contains(w)).count());
    ranked.into_iter().take(3).map(|(index, _)| index).collect()
}
