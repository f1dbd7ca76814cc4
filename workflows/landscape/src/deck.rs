//! The slides of a landscape: the findings, the actions, a ranking for each measure, and the features.

use briefwire_domain::comparison::{Cell, Metric};
use briefwire_domain::{Draft, Part, SectionId, Sentence};
use briefwire_slides::figures::scale_for;
use briefwire_slides::spec::SlideType;
use briefwire_slides::{Deck, Exhibit, Group, Item, Kind, Plot, Table};
use briefwire_writing::wording::{counted, list};

use crate::types::Member;

const MOST_BARS: usize = 12;
const MOST_ROWS: usize = 6;
const SHORT_TITLE: usize = 90;
/// Each with what the first of its ranking has.
const RANKINGS: [(Metric, &str); 6] = [
    (Metric::Scale, "is the largest"),
    (Metric::Growth, "has the best growth"),
    (Metric::Margin, "has the best net margin"),
    (Metric::Pricing, "has the lowest entry price"),
    (Metric::Funding, "has raised the most"),
    (Metric::Headcount, "employs the most people"),
];

pub fn write(deck: &mut Deck, members: &[Member]) {
    let draft = &deck.report.draft;
    deck.cover(None);
    listed(deck, draft, SectionId::KeyFindings, ["Finding", "The evidence"]);
    if !draft.evidence_only {
        listed(deck, draft, SectionId::ActionItems, ["What to do", "Why"]);
    }
    for (metric, leads) in RANKINGS {
        if let Some((exhibit, limits)) = ranking(draft, metric, leads) {
            deck.exhibit(exhibit, Group::new("Read with care", limits));
        }
    }
    // Quotes that may not answer their questions are for the report alone.
    for section in draft.sections.iter().filter(|it| it.id.is_asked_for() && !draft.evidence_only) {
        matrices(deck, &section.title, &section.parts);
    }
    let gaps = members
        .iter()
        .filter_map(|it| Some((it, it.coverage.values().flat_map(|it| &it.gaps).next()?)));
    deck.doubts(gaps.map(|(member, gap)| {
        (member.name.as_str(), Item::plain(&briefwire_protocol::without_hints(gap)))
    }));
}

/// The first item's lead is the title, with the second's if both are short.
fn listed(deck: &mut Deck, draft: &Draft, id: SectionId, columns: [&str; 2]) {
    let parts = draft.section(id).into_iter().flat_map(|it| &it.parts);
    let items = parts
        .filter_map(|it| if let Part::List { items, .. } = it { Some(items) } else { None })
        .flatten();
    let cited = Vec::from_iter(
        items
            .map(|it| &it.sentences)
            .filter(|it| it.iter().any(Sentence::is_statement))
            .take(MOST_ROWS),
    );
    let leads = cited.iter().take(2).filter_map(|it| it.iter().find(|it| it.is_statement()));
    let mut leads = Vec::from_iter(leads);
    if leads.iter().map(|it| it.text.len()).sum::<usize>() > SHORT_TITLE {
        leads.truncate(1);
    }
    let rows = cited
        .iter()
        .filter_map(|it| it.split_first())
        .map(|(lead, rest)| [Item::said([lead]), Item::said(rest)]);
    let kind = if id == SectionId::KeyFindings {
        SlideType::ExecutiveSummary
    } else {
        SlideType::Recommendations
    };
    deck.table(kind, &Item::said(leads), Table::new(columns, rows));
}

fn uncapitalised(cell: &str) -> String {
    let is_a_word = cell.chars().nth(1).is_some_and(char::is_lowercase);
    let (first, rest) = cell.split_at_checked(usize::from(is_a_word)).unwrap_or(("", cell));
    first.to_lowercase() + rest.trim_end_matches([' ', '†', '‡'])
}

fn ranking(draft: &Draft, metric: Metric, leads: &str) -> Option<(Exhibit, Vec<Item>)> {
    let comparable = |cell: &&Cell| cell.is_comparable();
    let cells = draft
        .comparison
        .iter()
        .map(|row| (&row.company, row.cells.get(&metric).filter(comparable)));
    let (ranked, unranked): (Vec<_>, Vec<_>) = cells.partition(|it| it.1.is_some());
    let mut ranked = Vec::from_iter(
        ranked.into_iter().filter_map(|(name, cell)| Some((cell?.value?, name, cell?))),
    );
    let sign = if metric == Metric::Pricing { 1.0 } else { -1.0 };
    ranked.sort_by(|a, b| (a.0 * sign).total_cmp(&(b.0 * sign)));
    let [(best, first, cell), (next, second, _), ..] = ranked[..] else { return None };
    let among = if unranked.is_empty() { "" } else { " of those that can be compared" };
    let words = match best == next {
        true => format!("{first} and {second} are level on {}", metric.label().to_lowercase()),
        false => format!("{first} {leads}{among}: {}", uncapitalised(&cell.sentence.text)),
    };
    let periods = std::collections::BTreeSet::from_iter(ranked.iter().map(|it| &it.2.period));
    let limits = [
        (periods.len() > 1).then(|| "These are not all for the same period.".to_owned()),
        (metric == Metric::Pricing).then(|| {
            "Each is the cheapest paid plan, and they do not include the same things.".to_owned()
        }),
        (!unranked.is_empty()).then(|| {
            format!(
                "There is no like figure for {}.",
                list(&Vec::from_iter(unranked.iter().map(|it| it.0))).trim_end_matches('.')
            )
        }),
        (ranked.len() > MOST_BARS)
            .then(|| format!("Only the first {MOST_BARS} of {} are shown.", ranked.len())),
    ];
    ranked.truncate(MOST_BARS);
    let is_percent = matches!(metric, Metric::Growth | Metric::Margin);
    let (scale, word, decimals) = match metric {
        Metric::Scale | Metric::Funding => scale_for(best),
        Metric::Pricing => {
            (1.0, "", if ranked.iter().all(|it| it.0.fract() == 0.0) { 0 } else { 2 })
        }
        _ => (1.0, "", usize::from(is_percent)),
    };
    let unit = cell
        .unit
        .as_deref()
        .filter(|_| !is_percent && metric != Metric::Headcount)
        .map(|it| it.replace('/', " per ") + word);
    let claims = Vec::from_iter(ranked.iter().flat_map(|it| it.2.sentence.claims.clone()));
    let measure = briefwire_writing::wording::capitalised(&cell.measure)
        + if unit.is_some() { "," } else { "" };
    let group = |(value, name, cell): &(f64, &String, &Cell)| {
        (
            format!("{name}, {}", cell.period.as_deref().unwrap_or("undated")),
            vec![Some(value / scale)],
        )
    };
    let plot = Plot {
        kind: Kind::Ranking,
        caption: Item { lead: measure, ..Item::fact(&unit.unwrap_or_default(), claims.clone()) },
        series: vec![metric.label().to_owned()],
        groups: ranked.iter().map(group).collect(),
        decimals,
        is_percent,
        marked: Some(0),
    };
    Some((
        Exhibit { title: Item::fact(&words, claims), plot },
        limits.iter().flatten().map(|it| Item::plain(it)).collect(),
    ))
}

/// The tables of a template's section, each with a column for each company.
fn matrices(deck: &mut Deck, title: &str, parts: &[Part]) {
    for (columns, rows) in parts.iter().filter_map(|it| {
        if let Part::Table { columns, rows } = it { Some((columns, rows)) } else { None }
    }) {
        let found = |at: usize| {
            rows.iter().filter(|row| row.get(at).is_some_and(Sentence::is_statement)).count()
        };
        let Some(most) = (1..columns.len()).map(found).max().filter(|it| *it > 0) else { continue };
        let fullest = Vec::from_iter(
            (1..columns.len()).filter(|at| found(*at) == most).map(|at| &columns[at]),
        );
        let (title, points) = (title.trim_end_matches('?'), counted(rows.len(), "point"));
        let words = match fullest.len() + 1 == columns.len() {
            true => format!("{title}: the sources settle {most} of {points} for each company"),
            false => format!("{title}: most is known of {}, on {most} of {points}", list(&fullest)),
        };
        let row = |cells: &Vec<Sentence>| cells.iter().map(|it| Item::said([it])).collect();
        deck.table(
            SlideType::KeyFindings,
            &Item::plain(&words),
            Table { columns: columns.clone(), rows: rows.iter().map(row).collect() },
        );
    }
}
