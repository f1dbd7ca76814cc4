//! What the evidence-only engine finds in one folder, with no broker and no rendering.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use briefwire_domain::{Area, Conflict, Finding, word};
use briefwire_evidence::{Entry, Library, reconcile, speaks_for_target};
use serde_json::json;

use crate::corpus;

#[derive(clap::Args)]
pub struct Options {
    /// A file, or a folder with or without a sources.json
    sources: PathBuf,
    #[arg(long)]
    company: String,
    /// Only these of product, market, financial, team and sentiment
    #[arg(long)]
    area: Vec<String>,
    /// Keep the documents here once they are read
    #[arg(long)]
    cache: Option<PathBuf>,
    /// Write the claims, facts, conflicts and sources here, as a bundle has them
    #[arg(long)]
    out: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let library =
        corpus::library(&options.company, &options.sources, options.cache.as_deref(), |_| {})?;
    println!("{}", json!(library.target()));
    let sources: Vec<_> = library.entries().iter().map(|entry| entry.source.clone()).collect();
    for entry @ Entry { source, .. } in library.entries() {
        let (kind, date, currency) =
            (word(&source.source_type), source.published, &source.currency);
        let own = speaks_for_target(library.target(), source, &entry.document.text);
        println!("{} {} {kind} {date:?} {currency:?} own={own}", source.id, source.name);
    }
    let mut findings = Vec::new();
    let is_wanted = |area: &Area| options.area.is_empty() || options.area.contains(&word(area));
    for area in Area::ALL.into_iter().filter(is_wanted) {
        let (admitted, rejected) =
            library.checker().admit(briefwire_extract::findings(&library, area));
        rejected.iter().for_each(|it| println!("REJECTED {} ({})", it.text, it.detail));
        findings.extend(admitted);
    }
    let (findings, conflicts) = reconcile(findings, &sources);
    findings.iter().for_each(print);
    conflicts.iter().for_each(|conflict| println!("CONFLICT {}", conflict.note));
    options.out.as_ref().map_or(Ok(()), |out| write(out, &library, &findings, &conflicts))
}

fn print(Finding { claim, facts, .. }: &Finding) {
    let place = claim.evidence.first().map(|quote| (quote.source.to_string(), quote.page));
    let (source, page) = place.unwrap_or_default();
    let page = page.map(|page| format!(" p{page}")).unwrap_or_default();
    print!("{} {} [{source}{page}] {}", claim.id, word(&claim.topic), claim.text);
    for fact in facts {
        let parts = [fact.qualifier.clone(), fact.full_unit(), fact.period.clone()];
        let parts = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let mark = if fact.current { "*" } else { "" };
        print!(" {{{}{mark} {} {parts}}}", word(&fact.field), json!(fact.value));
    }
    println!();
}

fn write(
    out: &Path,
    library: &Library,
    findings: &[Finding],
    conflicts: &[Conflict],
) -> Result<()> {
    fs::create_dir_all(out.join("sources"))?;
    for entry in library.entries() {
        fs::write(out.join(format!("sources/{}.txt", entry.source.id)), &entry.document.text)?;
    }
    let claims: Vec<_> = findings.iter().map(|finding| &finding.claim).collect();
    let facts: Vec<_> = findings.iter().flat_map(|finding| &finding.facts).collect();
    let brief = json!({"claims": claims, "facts": facts, "conflicts": conflicts});
    Ok(fs::write(out.join("brief.json"), brief.to_string())?)
}
