//! Two checks of the statement reader that need no labels. Each filing is read alone.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use briefwire_domain::{Area, Field, Figure, Span, TaggedFact};
use briefwire_evidence::{Entry, Library};
use briefwire_text::period::months_between;
use briefwire_text::quantity::nearest;

use crate::corpus;

#[derive(clap::Args)]
pub struct Options {
    /// One company's filings
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[arg(long)]
    company: String,
    /// Keep the documents here once they are read
    #[arg(long)]
    cache: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut values = BTreeMap::<_, Vec<(String, Figure)>>::new();
    let (mut tagged, mut as_tagged) = (0, 0);
    for file in &options.files {
        let mut tags = Vec::new();
        let strip = |entry: &mut Entry| tags = std::mem::take(&mut entry.document.tagged);
        let library = corpus::library(&options.company, file, options.cache.as_deref(), strip)?;
        let (name, figures) = (file.file_name().unwrap_or_default().display(), figures(&library));
        let newest = |field| {
            let of_field = figures.iter().filter(|it| it.measure == field && it.entity.is_none());
            let newest = of_field.max_by_key(|it| (it.end, it.months));
            newest.map_or("none".to_owned(), |it| {
                format!("{} {} {}", it.period, it.currency, it.value)
            })
        };
        let (revenue, result) = (newest(Field::Revenue), newest(Field::NetIncome));
        println!("{name}: {} figures; revenue {revenue}; net income {result}", figures.len());
        for figure in figures {
            if let Some(agrees) = is_as_tagged(&figure, &tags) {
                (tagged, as_tagged) = (tagged + 1, as_tagged + usize::from(agrees));
                if !agrees {
                    println!(
                        "  not as tagged: {} {} {}",
                        figure.label, figure.period, figure.value
                    );
                }
            }
            let slot = (figure.measure, figure.entity.clone(), figure.period);
            values.entry(slot).or_default().push((name.to_string(), figure));
        }
    }
    values.retain(|_, readings| readings.len() > 1);
    let is_same = |readings: &Vec<(String, Figure)>| {
        readings.iter().all(|it| it.1.value == readings[0].1.value)
    };
    for ((measure, entity, period), readings) in values.iter().filter(|(_, it)| !is_same(it)) {
        let readings = readings.iter().map(|(file, it)| format!("{} in {file}", it.value));
        println!(
            "  differs: {measure:?} {entity:?} {period}: {}",
            Vec::from_iter(readings).join(", ")
        );
    }
    let same = values.values().filter(|it| is_same(it)).count();
    println!("{as_tagged} of {tagged} as tagged; {same} of {} alike in two filings", values.len());
    Ok(())
}

pub fn print_stated() -> Result<()> {
    for line in std::io::stdin().lines() {
        let line = line?;
        let (file, company) = line.split_once('\t').context("a line lacks its tab")?;
        let library = corpus::library(company, file.as_ref(), None, |_| {})?;
        println!("{}", serde_json::to_string(&figures(&library))?);
    }
    Ok(())
}

fn figures(library: &Library) -> Vec<Figure> {
    let (admitted, _) =
        library.checker().admit(briefwire_extract::findings(library, Area::Financial));
    admitted.into_iter().filter_map(|finding| Some(*finding.claim.figure?)).collect()
}

/// Whether its cells' tags give its value, currency and period, and the group's where it is the
/// group's. None if a cell has no tag.
fn is_as_tagged(figure: &Figure, tags: &[TaggedFact]) -> Option<bool> {
    let within = |cell: &Span| tags.iter().find(|tag| tag.span.is_some_and(|it| cell.holds(it)));
    let tags: Vec<&TaggedFact> = figure.cells.iter().map(within).collect::<Option<_>>()?;
    let sum: f64 = tags.iter().filter_map(|tag| tag.number).sum();
    let is_alike = |tag: &&TaggedFact| {
        tag.unit.as_ref() == Some(&figure.currency)
            && figure.end.is_none_or(|end| tag.end == Some(end))
            && tag.start.zip(tag.end).map(|(start, end)| months_between(start, end))
                == figure.months
            && (figure.entity.is_some() || tag.dimensions.is_empty())
    };
    Some((sum - nearest(figure.value)).abs() < 0.5 && tags.iter().all(is_alike))
}
