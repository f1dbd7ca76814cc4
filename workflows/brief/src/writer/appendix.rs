//! A brief's appendix.

use std::collections::BTreeSet;

use briefwire_domain::{Claim, ClaimKind, Draft, Part, Sentence, Source};
use briefwire_writing::appendix::{conflicts, gaps, note, sources, title};
use briefwire_writing::fact_base::month_and_year;
use briefwire_writing::wording::counted;

/// The first `cited_sources` of the draft's sources are those that its text cites.
pub fn write(
    draft: &Draft,
    cited: &[&Claim],
    cited_sources: usize,
    is_by_model: bool,
) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut add = |heading: &str, content: Vec<Part>| {
        parts.push(Part::Heading { text: heading.to_owned() });
        parts.extend(content);
    };
    add("Sources", sources(draft, cited_sources, crate::types::DESCRIPTION.name));
    add("Confidence", confidence(draft, cited));
    if let Some(table) = calculations(cited) {
        add("Calculations", vec![table]);
    }
    add("Conflicts", vec![conflicts(draft)]);
    add("Gaps", vec![gaps(draft)]);
    add("Method", method(is_by_model));
    parts
}

fn table<const N: usize>(columns: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Part {
    Part::Table {
        columns: columns.map(str::to_owned).to_vec(),
        rows: rows.map(|row| row.map(Sentence::note).to_vec()).collect(),
    }
}

fn confidence(draft: &Draft, cited: &[&Claim]) -> Vec<Part> {
    let agents = draft.agents.iter().map(|agent| {
        let section = agent.area.section();
        let claims = || draft.claims.iter().filter(|claim| claim.section == section);
        let quoted: BTreeSet<_> = claims().flat_map(|c| &c.evidence).map(|e| &e.source).collect();
        let sources: Vec<_> = quoted.into_iter().filter_map(|id| draft.source(id)).collect();
        let title = title(draft, section).to_owned();
        [
            title,
            claims().count().to_string(),
            coverage(&sources),
            format!("{:.2}", agent.confidence),
        ]
    });
    let claims = cited.iter().filter(|claim| claim.method.is_none()).map(|claim| {
        let sources: BTreeSet<_> =
            claim.evidence.iter().filter_map(|e| e.source.number()).collect();
        let sources: Vec<_> = sources.iter().map(usize::to_string).collect();
        let basis: Vec<_> = claim.based_on.iter().map(|id| id.as_str()).collect();
        let rests_on = match claim.kind {
            ClaimKind::Fact => format!("Source {}", sources.join(", ")),
            ClaimKind::Estimate => format!("Estimated from {}", basis.join(", ")),
            ClaimKind::Inference => format!("Inferred from {}", basis.join(", ")),
        } + if claim.verdict.is_some() { "; judged" } else { "" };
        [claim.id.to_string(), claim.text.clone(), rests_on, format!("{:.2}", claim.confidence)]
    });
    let key = "Confidence runs from 0 to 1. Code sets it from the kind of evidence, so it ranks \
               claims and is not a probability.";
    vec![
        note(key),
        table(["Analyst's section", "Checked claims", "Coverage", "Confidence"], agents),
        table(["Claim", "Statement", "Rests on", "Confidence"], claims),
    ]
}

/// Such as "3 sources (regulatory filing, press article), to March 2025".
fn coverage(sources: &[&Source]) -> String {
    if sources.is_empty() {
        return "No source".to_owned();
    }
    let types: BTreeSet<_> = sources.iter().map(|source| source.source_type).collect();
    let types: Vec<_> = types.into_iter().map(|kind| kind.label()).collect();
    let newest = sources.iter().filter_map(|source| source.published).max();
    let until = newest.map_or("undated".to_owned(), |date| format!("to {}", month_and_year(date)));
    format!("{} ({}), {until}", counted(sources.len(), "source"), types.join(", "))
}

fn calculations(cited: &[&Claim]) -> Option<Part> {
    let row = |claim: &&Claim| {
        let inputs: Vec<_> = claim.based_on.iter().map(|id| id.as_str()).collect();
        let formula = format!("{}, from {}", claim.method.as_ref()?, inputs.join(", "));
        let confidence = format!("{:.2}", claim.confidence);
        Some([claim.id.to_string(), claim.text.clone(), formula, confidence])
    };
    let rows: Vec<_> = cited.iter().filter_map(row).collect();
    (!rows.is_empty())
        .then(|| table(["Claim", "Statement", "Formula", "Confidence"], rows.into_iter()))
}

fn method(is_by_model: bool) -> Vec<Part> {
    let writing = match is_by_model {
        false => {
            "This brief is evidence-only. Code read the figures from statements and tags, and chose \
             the quotations by their place and wording. It cannot weigh them as an analyst would, \
             so it rates no threat and gives no advice."
        }
        true => {
            "A language model read the sources, and wrote the text from checked claims. In a fresh call, a model then \
             judged each claim and sentence against its source text. Code evaluated the \
             formulas, drew the other tables, and wrote the notes and this appendix."
        }
    };
    let checking = "Each factual claim quotes a stored source. Code checked the quote, and the \
        figures of each claim and sentence against it. What failed was left \
         out. That shows that a source said it, not that \
        the source is right. \"Calculated\" marks arithmetic on cited figures, and ◊ a \
        judgement that rests on cited claims.";
    vec![note(writing), note(checking)]
}
