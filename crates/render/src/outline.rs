//! What every format shows, and in which order.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::markdown::{JUDGEMENT_KEY, one_line, support};
use briefwire_domain::{Part, Section, SectionId, Sentence, SentenceKind, Source};
use briefwire_protocol::{About, Evaluation, ModelId, Report, Scorer, Verdict};
use briefwire_writing::appendix::describe;
use briefwire_writing::wording::{capitalised, day};
use url::Url;

use crate::chart;

/// Such as "Acme: board briefing".
pub fn title(brief: &Report) -> String {
    format!("{}: {}", one_line(&brief.company), brief.description.heading.to_lowercase())
}

/// The line under the title.
pub fn head(brief: &Report) -> Vec<String> {
    let reader = brief.draft.prepared_for.as_ref().map(|name| format!("For {}", one_line(name)));
    let evidence = match brief.draft.evidence_to {
        Some(date) => format!("Evidence to {}", day(date)),
        None if brief.description.about == About::Question => day(brief.requested_at.date_naive()),
        None => "Evidence undated".to_owned(),
    };
    let engine = if brief.engine == ModelId::EvidenceOnly.to_string() {
        "Evidence-only, no language model".to_owned()
    } else {
        format!("Written with {}", one_line(&brief.engine))
    };
    let identity = brief.draft.target.identity.as_ref().map(|known| one_line(&known.to_string()));
    let mut sentences = brief.draft.sections.iter().flat_map(Section::sentences);
    let key =
        sentences.any(|it| it.kind == SentenceKind::Inference).then(|| JUDGEMENT_KEY.to_owned());
    let signed = brief
        .corrections
        .sign_off()
        .map(|it| format!(", signed off by {} on {}", it.by, day(it.at.date_naive())));
    let version = brief
        .corrections
        .version
        .map(|number| format!("Version {number}{}", signed.unwrap_or_default()));
    identity.into_iter().chain(version).chain(reader).chain([evidence, engine]).chain(key).collect()
}

/// What follows the appendix.
pub fn closing(brief: &Report) -> Option<&Section> {
    brief.draft.section(SectionId::ActionItems)
}

/// All before the appendix. A board reads what it means for them before the detail.
pub fn body(brief: &Report) -> Vec<&Section> {
    let mut sections: Vec<_> = brief.draft.sections.iter().collect();
    sections.retain(|section| !matches!(section.id, SectionId::Appendix | SectionId::ActionItems));
    sections.sort_by_key(|section| section.id.place());
    sections
}

pub const SOURCES: &str = "Sources";

/// Shown as the heading [`SOURCES`], the references, then the parts.
pub struct Appendix {
    pub references: Vec<Reference>,
    pub parts: Vec<Part>,
}

/// The appendix's tables of single claims. They are for checking, and not for a page that is forwarded.
#[derive(Clone, Copy, PartialEq)]
pub enum ClaimLedger {
    Shown,
    LeftOut,
}

/// The writer's appendix, closed by the gate's scores. Parts cannot hold links, so references take
/// the place of its list of sources. That list still decides how many uncited ones are shown.
pub fn appendix(brief: &Report, ledger: ClaimLedger) -> Appendix {
    let mut references = references(brief);
    let mut written = brief.draft.section(SectionId::Appendix).map_or(&[][..], |s| &s.parts);
    if let [Part::Heading { text }, rest @ ..] = written
        && text == SOURCES
    {
        written = rest;
        if let [Part::List { items, .. }, rest @ ..] = rest {
            let last_cited = references.iter().rposition(|source| source.cited);
            references.truncate(items.len().max(last_cited.map_or(0, |last| last + 1)));
            written = rest;
        }
    }
    let shown = |part: &Part| match part {
        Part::Table { columns, .. }
            if ledger == ClaimLedger::LeftOut
                && columns.first().is_some_and(|it| it == "Claim") =>
        {
            let what = if columns.iter().any(|it| it == "Formula") { "formula" } else { "claim" };
            let pointer = format!("Each {what} is listed in {}.", brief.description.file("html"));
            Part::paragraph(vec![Sentence::note(pointer)])
        }
        part => part.clone(),
    };
    Appendix {
        references,
        parts: written
            .iter()
            .map(shown)
            .chain(brief.quality.iter().flat_map(|it| scores(brief, it)))
            .collect(),
    }
}

fn scores(brief: &Report, quality: &Evaluation) -> [Part; 3] {
    let outcome = match quality.verdict {
        Verdict::Pass => "passed",
        Verdict::Revise | Verdict::Fail => "did not pass",
    };
    // With one decimal, a 7.45 that failed would read as the pass mark.
    let score = (quality.score * 100.0).round() / 100.0;
    let noun = if brief.workflow.is_brief() { "briefing" } else { brief.description.noun };
    let summary = format!(
        "This {noun} {outcome} its automated review ({}), with a weighted score of {} out of \
         10. The review judges the {noun}, not the company or the truth of the sources.",
        quality.verdict, score
    );
    let total: u32 = quality.dimension_scores.keys().map(|it| it.weight()).sum();
    let rows = quality.dimension_scores.iter().map(|(dimension, score)| {
        let scorer = match quality.scored_by.get(dimension) {
            Some(Scorer::CodeAndModel) => "Code and model",
            Some(Scorer::Code) | None => "Code",
        };
        let weight = format!("{:.0}%", f64::from(dimension.weight() * 100) / f64::from(total));
        let cells = [capitalised(dimension.label()), score.to_string(), weight, scorer.to_owned()];
        cells.map(Sentence::note).into()
    });
    [
        Part::Heading { text: "Quality review".into() },
        Part::paragraph(vec![Sentence::note(summary)]),
        Part::Table {
            columns: ["Dimension", "Score", "Weight", "Scored by"].map(String::from).into(),
            rows: rows.collect(),
        },
    ]
}

/// A source as a reader is shown it.
#[derive(Clone)]
pub struct Reference {
    pub number: usize,
    pub title: String,
    /// Such as "Press release, 3 March 2025".
    pub description: String,
    /// The name of the file, where the title is not already that.
    pub name: Option<String>,
    pub link: Option<Url>,
    pub text_path: String,
    pub cited: bool,
}

impl Reference {
    /// What follows the title on paper.
    pub fn detail(&self) -> String {
        let pieces = [Some(self.description.as_str()), self.name.as_deref()];
        pieces.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

pub fn references(brief: &Report) -> Vec<Reference> {
    let charts = brief.draft.sections.iter().flat_map(|s| chart::all(s.id, &brief.draft));
    let quotes: Vec<_> = (brief.draft.sections.iter().flat_map(Section::sentences))
        .flat_map(|sentence| support(&sentence.claims, &brief.draft.claims))
        .chain(charts.flat_map(|chart| chart.caption).flat_map(|piece| piece.marks.claims))
        .flat_map(|claim| &claim.evidence)
        .collect();
    let mut cited = BTreeMap::<_, BTreeSet<u32>>::new();
    quotes.iter().for_each(|it| cited.entry(&it.source).or_default().extend(it.page));
    let reference = |(source, position): (&Source, usize)| {
        let (title, name) = (one_line(&source.title), one_line(&source.name));
        let title = if title.is_empty() { name.clone() } else { title };
        Reference {
            number: source.id.number().unwrap_or(position),
            description: describe(source, cited.contains_key(&source.id))
                + &cited.get(&source.id).map(pages).unwrap_or_default(),
            name: (name != title).then_some(name),
            title,
            link: source.url.as_deref().and_then(web_address),
            text_path: text_path(source),
            cited: cited.contains_key(&source.id),
        }
    };
    brief.draft.sources.iter().zip(1..).map(reference).collect()
}

/// Such as ", pages 4, 56". Nothing for a source without pages.
fn pages(numbers: &BTreeSet<u32>) -> String {
    match Vec::from_iter(numbers.iter().map(u32::to_string)).as_slice() {
        [] => String::new(),
        [one] => format!(", page {one}"),
        several => format!(", pages {}", several.join(", ")),
    }
}

pub fn text_path(source: &Source) -> String {
    format!("sources/{}.txt", source.id)
}

/// Any other scheme could run code or open a local file.
fn web_address(address: &str) -> Option<Url> {
    Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}
