//! The companies side by side on features, and on a template's questions.

use std::collections::BTreeSet;

use briefwire_domain::{Detail, Part, SectionId, Sentence, SentenceKind};
use briefwire_protocol::Template;
use briefwire_questions::questions_in;
use briefwire_text::prose::stems;
use briefwire_text::wording::capitalised;
use briefwire_writing::section::SectionBuilder;
use briefwire_writing::wording::blank;

use super::rival::Rival;

/// More would not fit across a page.
const COMPANIES_IN_A_TABLE: usize = 4;
const MOST_FEATURES: usize = 15;
const LONGEST_FEATURE_WORDS: usize = 6;
const DASH: &str =
    "A dash is something that was not found in the documents. The company may still have it.";

/// A label, and a cell for each company.
type Row = (String, Vec<Option<Sentence>>);

/// Each with its title.
pub fn sections(
    template: Option<&Template>,
    rivals: &[Rival],
) -> Vec<(SectionId, String, Vec<Part>)> {
    let asked =
        Vec::from_iter(template.iter().flat_map(|it| &it.rows).enumerate().map(|(at, row)| {
            let cell = |rival: &Rival| match rival.parts(SectionId::Features).first()? {
                Part::Table { rows, .. } => {
                    rows.get(at)?.get(1).filter(|it| it.is_statement()).cloned()
                }
                _ => None,
            };
            (row.text.clone(), rivals.iter().map(cell).collect())
        }));
    let features = if asked.is_empty() { from_plans(rivals) } else { asked };
    let mut all = vec![(
        SectionId::Features,
        SectionId::Features.title().to_owned(),
        tables("Feature", &features, rivals),
    )];
    for (id, section) in SectionId::OWN.into_iter().zip(template.iter().flat_map(|it| &it.sections))
    {
        let rows = section.questions.iter().enumerate().map(|(at, question)| {
            let cell = |rival: &Rival| questions_in(rival.parts(id)).nth(at)?.1.into_iter().next();
            (question.text.clone(), rivals.iter().map(cell).collect())
        });
        all.push((id, section.title.clone(), tables("Question", &Vec::from_iter(rows), rivals)));
    }
    all.retain(|it| !it.2.is_empty());
    all
}

fn tables(heading: &str, rows: &[Row], rivals: &[Rival]) -> Vec<Part> {
    let mut out = SectionBuilder::new(SectionId::Features);
    let width = rivals.len().div_ceil(rivals.len().div_ceil(COMPANIES_IN_A_TABLE).max(1)).max(1);
    for (group, first) in rivals.chunks(width).zip((0..).step_by(width)) {
        let row = |(label, cells): &Row| {
            let cells =
                cells.iter().skip(first).take(width).map(|it| {
                    it.clone().map_or_else(blank, |it| Sentence { cited_apart: true, ..it })
                });
            [Sentence::note(label).strong()].into_iter().chain(cells).collect()
        };
        out.grid(
            [heading].into_iter().chain(group.iter().map(Rival::name)),
            rows.iter().map(row).collect(),
        );
    }
    out.paragraph((!rows.is_empty()).then(|| Sentence::note(DASH)));
    out.parts()
}

/// With no rows given, they are what the companies' plans list: those that most have first. A cell
/// names the first plan that lists it.
fn from_plans(rivals: &[Rival]) -> Vec<Row> {
    let listed = Vec::from_iter(rivals.iter().map(|rival| {
        let is_current =
            |it: &&briefwire_domain::Finding| !briefwire_writing::fact_base::is_superseded(it);
        let plans =
            rival.ledger.findings.iter().filter(is_current).filter_map(|it| match &it.detail {
                Some(Detail::Plan(plan)) => Some((plan, &it.claim.id)),
                _ => None,
            });
        Vec::from_iter(plans.flat_map(|(plan, claim)| {
            plan.includes.iter().map(move |feature| (feature, &plan.name, claim))
        }))
    }));
    if listed.iter().filter(|it| !it.is_empty()).count() < 2 {
        return Vec::new();
    }
    let (mut seen, key) = (BTreeSet::new(), |feature: &str| BTreeSet::from_iter(stems(feature)));
    // One with a number is a limit, which the next company's would not match.
    let is_a_name = |it: &str| {
        it.split(' ').count() <= LONGEST_FEATURE_WORDS
            && !it.contains(|c: char| c.is_ascii_digit())
            && !it.to_lowercase().starts_with("everything")
    };
    let names = briefwire_domain::in_turns(listed.iter().cloned())
        .into_iter()
        .map(|it| it.0)
        .filter(|it| is_a_name(it) && !key(it).is_empty() && seen.insert(key(it)));
    let mut rows = Vec::from_iter(names.map(|name| {
        let cells = listed.iter().map(|own| {
            let (_, plan, claim) = own.iter().find(|it| key(it.0) == key(name))?;
            Some(Sentence::new(
                SentenceKind::Fact,
                format!("Listed in {plan}"),
                vec![(*claim).clone()],
            ))
        });
        (capitalised(name), Vec::from_iter(cells))
    }));
    rows.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.iter().flatten().count()));
    rows.truncate(MOST_FEATURES);
    rows
}
