//! The appendix: sources, confidence, conflicts, gaps and method. Only code writes it.

use briefwire_schemas::{
    Claim, ClaimKind, ConflictKind, Draft, Paragraph, Part, Resolution, Sentence, Source,
};

use crate::assemble::Authorship;
use crate::compose::THREAT_RULE;
use crate::wording::{capitalised, counted, stopped};

/// A run may hold thousands of documents. `brief.json` lists them all.
const MOST_UNCITED: usize = 30;

/// The first `cited_sources` of the draft's sources are those that its text cites.
pub fn write(draft: &Draft, cited: &[&Claim], cited_sources: usize, by: &Authorship) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut add = |heading: &str, content: Vec<Part>| {
        parts.push(Part::Heading { text: heading.to_owned() });
        parts.extend(content);
    };
    add("Sources", sources(draft, cited_sources));
    add("Confidence", confidence(draft, cited));
    add("Conflicts", vec![conflicts(draft)]);
    add("Gaps", vec![gaps(draft)]);
    add("Method", method(by));
    parts
}

fn note(text: impl Into<String>) -> Part {
    Part::paragraph(vec![Sentence::note(text)])
}

fn table<const N: usize>(columns: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Part {
    Part::Table {
        columns: columns.map(str::to_owned).to_vec(),
        rows: rows.map(|row| row.map(Sentence::note).to_vec()).collect(),
    }
}

fn list(ordered: bool, items: impl Iterator<Item = Vec<Sentence>>, if_none: &str) -> Part {
    let items: Vec<_> = items.map(|sentences| Paragraph { sentences }).collect();
    if items.is_empty() { note(if_none) } else { Part::List { ordered, items } }
}

fn sources(draft: &Draft, cited: usize) -> Vec<Part> {
    let shown = draft.sources.iter().take(cited + MOST_UNCITED).enumerate();
    let items = shown.map(|(at, source)| vec![Sentence::note(reference(source, at < cited))]);
    let mut parts = vec![list(true, items, "There were none.")];
    if let Some(rest @ 1..) = draft.sources.len().checked_sub(cited + MOST_UNCITED) {
        let rest = counted(rest, "further source");
        parts.push(note(format!("brief.json lists {rest}, read and not cited.")));
    }
    parts
}

fn reference(source: &Source, is_cited: bool) -> String {
    let kind = if source.our_company { "our own profile" } else { source.source_type.label() };
    let date = source.published.map_or("undated".to_owned(), |d| d.format("%-d %B %Y").to_string());
    let place = source.url.as_deref().unwrap_or(&source.name);
    let use_made = if is_cited { "" } else { "; read, not cited" };
    format!("{} {}, {date}{use_made}: {place}", stopped(&source.title), capitalised(kind))
}

fn confidence(draft: &Draft, cited: &[&Claim]) -> Vec<Part> {
    let agents = draft.agents.iter().map(|agent| {
        let section = agent.area.section();
        let claims = draft.claims.iter().filter(|claim| claim.section == section).count();
        [section.title().to_owned(), claims.to_string(), format!("{:.2}", agent.confidence)]
    });
    let claims = cited.iter().map(|claim| {
        let mut sources: Vec<_> = claim.evidence.iter().filter_map(|e| e.source.number()).collect();
        sources.sort_unstable();
        sources.dedup();
        let sources: Vec<_> = sources.iter().map(usize::to_string).collect();
        let basis: Vec<_> = claim.based_on.iter().map(|id| id.as_str()).collect();
        let rests_on = match claim.kind {
            ClaimKind::Fact => format!("Source {}", sources.join(", ")),
            ClaimKind::Estimate => format!("Estimated from {}", basis.join(", ")),
            ClaimKind::Inference => format!("Inferred from {}", basis.join(", ")),
        };
        [claim.id.to_string(), claim.text.clone(), rests_on, format!("{:.2}", claim.confidence)]
    });
    vec![
        note(
            "Confidence runs from 0 to 1. Code sets it from the kind of evidence, so it ranks \
             claims and is not a probability.",
        ),
        table(["Analyst's section", "Checked claims", "Confidence"], agents),
        table(["Claim", "Statement", "Rests on", "Confidence"], claims),
    ]
}

fn conflicts(draft: &Draft) -> Part {
    let items = draft.conflicts.iter().map(|conflict| {
        let outcome = match (conflict.resolution, conflict.kind) {
            (Resolution::Contested, _) => "Contested — requires validation.",
            (Resolution::Resolved, _) => "Resolved.",
            (Resolution::BothValid, ConflictKind::Temporal) => "Changed over time.",
            (Resolution::BothValid, _) => "Both valid.",
        };
        let positions =
            Sentence { claims: conflict.claims.clone(), ..Sentence::note(&conflict.note) };
        vec![Sentence::note(outcome).strong(), positions]
    });
    list(false, items, "The figures and names that could be compared across sources agree.")
}

fn gaps(draft: &Draft) -> Part {
    let mut gaps: Vec<_> = draft.gaps.iter().collect();
    gaps.sort_by_key(|gap| gap.section);
    let items = gaps.into_iter().map(|gap| {
        let section = match gap.section {
            briefwire_schemas::SectionId::Appendix => "Sources",
            other => other.title(),
        };
        vec![Sentence::note(format!("{section}.")).strong(), Sentence::note(stopped(&gap.reason))]
    });
    list(false, items, "None was recorded.")
}

fn method(by: &Authorship) -> Vec<Part> {
    let writing = match by {
        Authorship::Code => {
            "This brief is evidence-only. Code found the claims by pattern and composed the text \
             from them; its inferences come from fixed rules, which cannot weigh context as an \
             analyst would."
        }
        Authorship::Model { .. } => {
            "A language model wrote the text, seeing only checked claims. Code drew the tables \
             and wrote the notes and this appendix."
        }
    };
    let checking = "Each factual claim quotes a stored source. Code checked the quote, and the \
        claim's figures, dates and names against it, then checked each sentence against the \
        claims that it cites and left out what failed. That shows that a source said it, not that \
        the source is right. \"Calculated\" marks arithmetic on cited figures, and \"inference\" a \
        judgement that rests on cited claims.";
    let mut parts = vec![note(writing), note(checking)];
    parts.extend(by.rates_by_rule().then(|| note(THREAT_RULE)));
    parts
}
