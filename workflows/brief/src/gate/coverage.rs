//! How much the brief covers: its sections, its kinds of source and its confidence figures.

use std::collections::BTreeSet;

use briefwire_domain::{Area, Claim, ClaimKind, Draft, Part, SectionId, Source, SourceType};
use briefwire_gate::measure::{Fault, Measure, body, cited, is_statement, parts};
use briefwire_writing::appendix;

const DATA_POINTS: usize = 2;
const SOURCE_TYPES: usize = 4;

pub fn completeness(draft: &Draft) -> Measure {
    let required = Area::ALL.map(|area| (area.section(), Some(area)));
    let mut thin = Vec::new();
    for (id, area) in required.into_iter().chain([(SectionId::Implications, None)]) {
        let statements = parts(draft, id).iter().flat_map(Part::sentences);
        let claims = cited(draft, statements.filter(|sentence| is_statement(sentence)));
        let points = claims.iter().filter(|claim| claim.kind == ClaimKind::Fact).count();
        if points < DATA_POINTS {
            thin.push((points, thin_section(draft, id, area, points)));
        }
    }
    thin.sort_by_key(|(points, _)| *points);
    let empty = thin.iter().filter(|(points, _)| *points == 0).count();
    let score = match thin.len() {
        0 => 10,
        1 => 5,
        2 if empty < 2 => 3,
        _ => 1,
    };
    Measure { faults: thin.into_iter().map(|(_, fault)| fault).collect(), ..Measure::of(score) }
}

/// The writer's fault if it left claims unused, else the analyst's.
fn thin_section(draft: &Draft, id: SectionId, area: Option<Area>, points: usize) -> Fault {
    let found: Vec<_> =
        draft.claims.iter().filter(|c| c.section == id && c.kind == ClaimKind::Fact).collect();
    let problem =
        format!("{} cites {points} of the {DATA_POINTS} facts that it needs.", id.title());
    match area {
        Some(area) if found.len() < DATA_POINTS => Fault::search(
            area,
            format!("{problem} Search the sources again, and quote a passage for each finding."),
        ),
        _ => Fault::writer(format!("{problem} Write it from the claims that are there."))
            .about(found.first().map(|claim| &claim.id)),
    }
}

pub fn diversity(draft: &Draft) -> Measure {
    let claims = cited(draft, body(draft).flat_map(|section| section.sentences()));
    let used: BTreeSet<_> = claims.iter().flat_map(|claim| types(draft, claim)).collect();
    let mut measure = Measure::of(match used.len() {
        0 | 1 => 1,
        2 => 5,
        3 => 6,
        _ => 10,
    });
    if used.len() < SOURCE_TYPES {
        let mut seen = used;
        let unused = draft.sources.iter().filter(|s| !s.our_company && seen.insert(s.source_type));
        measure.faults = unused.map(|source| unused_source(draft, source)).collect();
    }
    measure
}

fn types<'a>(draft: &'a Draft, claim: &'a Claim) -> impl Iterator<Item = SourceType> + 'a {
    let sources = claim.evidence.iter().filter_map(|evidence| draft.source(&evidence.source));
    sources.filter(|source| !source.our_company).map(|source| source.source_type)
}

fn unused_source(draft: &Draft, source: &Source) -> Fault {
    let kind = source.source_type;
    let problem = format!("The brief cites no source of the type \"{}\".", kind.label());
    if let Some(claim) = draft.claims.iter().find(|c| types(draft, c).any(|own| own == kind)) {
        let id = &claim.id;
        return Fault::writer(format!("{problem} Claim {id} rests on one.")).about(Some(id));
    }
    let area = match kind {
        SourceType::Filing | SourceType::Api | SourceType::Transcript | SourceType::Dataset => {
            Area::Financial
        }
        SourceType::CompanySite | SourceType::PressRelease => Area::Product,
        SourceType::Encyclopedia
        | SourceType::Internal
        | SourceType::Interview
        | SourceType::Assumption
        | SourceType::Calculation => Area::Market,
        SourceType::Jobs => Area::Team,
        SourceType::News | SourceType::Reviews | SourceType::Community => Area::Sentiment,
    };
    Fault::search(area, format!("{problem} Report what \"{}\" shows, if anything.", source.name))
}

pub fn calibration(draft: &Draft) -> Measure {
    let rows: Vec<_> = parts(draft, SectionId::Appendix)
        .iter()
        .flat_map(|part| match part {
            Part::Table { rows, .. } => rows.as_slice(),
            _ => &[],
        })
        .collect();
    let is_listed = |label: &str, confidence: f64| {
        let figure = format!("{confidence:.2}");
        rows.iter().any(|row| {
            row.iter().any(|cell| cell.text == label) && row.iter().any(|cell| cell.text == figure)
        })
    };

    let mut measure = Measure::of(10);
    let has_agent = |area: Area| {
        let title = appendix::title(draft, area.section());
        draft.agents.iter().any(|agent| agent.area == area && is_listed(title, agent.confidence))
    };
    if !Area::ALL.into_iter().all(has_agent) {
        measure.deduct(4, Fault::writer("Give each analyst's confidence in the appendix."));
    }
    let claims = cited(draft, body(draft).flat_map(|section| section.sentences()));
    let unrated =
        claims.iter().find(|c| c.confidence <= 0.0 || !is_listed(c.id.as_str(), c.confidence));
    if let Some(Claim { id, .. }) = unrated {
        let text =
            format!("Give the confidence of each cited claim, such as {id}, in the appendix.");
        measure.deduct(5, Fault::writer(text).about(Some(id)));
    }
    measure
}
