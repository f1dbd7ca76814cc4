//! `landscape.xlsx`. Figures are numbers, and no text is ever read as a formula.

use briefwire_domain::comparison::{Metric, Row};
use briefwire_domain::{ClaimId, Draft, word};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, XlsxError};

use super::source_numbers;
use crate::types::{Landscape, Member};

/// Excel refuses a cell of over 32,767 characters, and shows far fewer.
const MAX_CELL_CHARS: usize = 8_000;
const LINE_POINTS: f64 = 15.0;
const MOST_LINES: usize = 12;

enum Entry {
    Text(String),
    Number(f64),
}

fn text(text: impl ToString) -> Entry {
    Entry::Text(text.to_string())
}

fn optional(value: Option<impl ToString>) -> Entry {
    Entry::Text(value.map(|it| it.to_string()).unwrap_or_default())
}

pub fn render(Landscape { report, study }: &Landscape) -> Result<Vec<u8>, XlsxError> {
    let (draft, mut book) = (&report.draft, Workbook::new());
    let created = ExcelDateTime::from_timestamp(report.requested_at.timestamp())?;
    let properties = DocProperties::new()
        .set_title(briefwire_render::outline::title(report))
        .set_author("Briefwire")
        .set_creation_datetime(&created);
    book.set_properties(&properties);

    let columns = Vec::from_iter([("Company", 22)].into_iter().chain(
        Metric::ALL.iter().map(|it| (it.label(), if *it > Metric::Funding { 48 } else { 24 })),
    ));
    let rows = draft.comparison.iter().map(|row| side_by_side(row, draft));
    sheet(&mut book, "Comparison", &columns, rows)?;
    let columns = [
        ("Company", 22),
        ("Metric", 16),
        ("Value", 20),
        ("Unit", 16),
        ("Measure", 30),
        ("Period", 20),
        ("As of", 12),
        ("Unlike the others in", 22),
        ("Sources", 14),
    ];
    let rows = draft.comparison.iter().flat_map(|row| figures(row, draft));
    sheet(&mut book, "Figures", &columns, rows)?;
    let columns = [
        ("Company", 22),
        ("Topic", 12),
        ("Coverage", 14),
        ("Claims", 9),
        ("Confidence", 12),
        ("Gaps", 100),
    ];
    sheet(&mut book, "Coverage", &columns, study.companies.iter().flat_map(coverage))?;
    let conflicts = draft.conflicts.iter().map(|it| {
        let (note, sources) = (it.note.clone(), cite(&it.claims, draft));
        Vec::from([word(&it.field), word(&it.kind), word(&it.resolution), note, sources].map(text))
    });
    let columns =
        [("Field", 16), ("Kind", 12), ("Resolution", 12), ("Both sides", 100), ("Sources", 14)];
    sheet(&mut book, "Conflicts", &columns, conflicts)?;
    let columns = [
        ("Company", 22),
        ("Id", 9),
        ("Topic", 22),
        ("Kind", 10),
        ("Claim", 70),
        ("Confidence", 12),
        ("Quote", 70),
        ("Sources", 14),
    ];
    let rows = study.companies.iter().flat_map(|member| claims(member, draft));
    sheet(&mut book, "Claims", &columns, rows)?;
    let sources = draft.sources.iter().map(|it| {
        let number = optional(it.id.number().map(|number| format!("[{number}]")));
        let (kind, place) = (it.source_type.label(), it.url.as_ref().unwrap_or(&it.name));
        vec![number, text(&it.title), text(kind), optional(it.published), text(place)]
    });
    let columns =
        [("Source", 9), ("Title", 60), ("Type", 20), ("Published", 12), ("Address or file", 70)];
    sheet(&mut book, "Sources", &columns, sources)?;
    book.save_to_buffer()
}

fn sheet(
    book: &mut Workbook,
    name: &str,
    columns: &[(&str, u8)],
    rows: impl Iterator<Item = Vec<Entry>>,
) -> Result<(), XlsxError> {
    let sheet = book.add_worksheet().set_name(name)?;
    let plain = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    let head = plain.clone().set_bold().set_font_color(0xFFFFFF).set_background_color(0x17406D);
    for ((title, width), column) in columns.iter().zip(0..) {
        sheet
            .write_string_with_format(0, column, *title, &head)?
            .set_column_width(column, *width)?;
    }
    for (entries, row) in rows.zip(1..) {
        // Not every program fits a row to its text.
        let lines = entries.iter().zip(columns).map(|(entry, (_, width))| match entry {
            Entry::Text(text) => text
                .lines()
                .map(|line| (line.chars().count() * 11 / 10).div_ceil(usize::from(*width)))
                .sum(),
            Entry::Number(_) => 1,
        });
        sheet.set_row_height(
            row,
            LINE_POINTS * lines.max().unwrap_or(1).clamp(1, MOST_LINES) as f64,
        )?;
        for (entry, column) in entries.into_iter().zip(0..) {
            match entry {
                Entry::Text(text) => sheet.write_string_with_format(
                    row,
                    column,
                    String::from_iter(text.chars().take(MAX_CELL_CHARS)),
                    &plain,
                )?,
                Entry::Number(number) => {
                    let digits = if number.fract() == 0.0 { "#,##0" } else { "#,##0.00" };
                    let format = plain.clone().set_num_format(digits);
                    sheet.write_number_with_format(row, column, number, &format)?
                }
            };
        }
    }
    sheet.set_freeze_panes(1, 1)?.set_landscape().set_print_fit_to_pages(1, 0);
    Ok(())
}

fn cite(ids: &[ClaimId], draft: &Draft) -> String {
    source_numbers(ids, draft).iter().map(|number| format!("[{number}]")).collect()
}

fn side_by_side(row: &Row, draft: &Draft) -> Vec<Entry> {
    let cell = |metric| {
        optional(row.cells.get(metric).map(|cell| {
            let unlike = Vec::from_iter(cell.flags.iter().map(word)).join(", ");
            let words = cell.flags.iter().fold(cell.sentence.text.clone(), |text, flag| {
                text.replace(&format!(" {}", flag.mark()), "")
            });
            let date = cell
                .value
                .is_none()
                .then(|| format!(" ({})", cell.period.as_deref().unwrap_or("undated")));
            let unlike =
                if unlike.is_empty() { unlike } else { format!("\nUnlike the others: {unlike}") };
            format!(
                "{words}{} {}{unlike}",
                date.unwrap_or_default(),
                cite(&cell.sentence.claims, draft)
            )
        }))
    };
    [text(&row.company)].into_iter().chain(Metric::ALL.iter().map(cell)).collect()
}

fn figures(row: &Row, draft: &Draft) -> Vec<Vec<Entry>> {
    let entries = row.cells.iter().filter_map(|(metric, cell)| {
        Some(vec![
            text(&row.company),
            text(metric.label()),
            Entry::Number(cell.value?),
            optional(cell.unit.as_ref()),
            text(&cell.measure),
            optional(cell.period.as_ref()),
            optional(cell.as_of),
            text(Vec::from_iter(cell.flags.iter().map(word)).join(", ")),
            text(cite(&cell.sentence.claims, draft)),
        ])
    });
    entries.collect()
}

fn coverage(member: &Member) -> impl Iterator<Item = Vec<Entry>> {
    member.coverage.iter().map(|(area, it)| {
        let gaps = member.own.error.clone().unwrap_or_else(|| it.gaps.join(" "));
        vec![
            text(&member.name),
            text(word(area)),
            text(it.depth.label()),
            Entry::Number(it.claims as f64),
            Entry::Number(it.confidence),
            text(gaps),
        ]
    })
}

fn claims(member: &Member, draft: &Draft) -> Vec<Vec<Entry>> {
    let own = member.own.part_of(draft);
    let entries = own.claims.iter().map(|claim| {
        vec![
            text(&member.name),
            text(&claim.id),
            text(word(&claim.topic)),
            text(word(&claim.kind)),
            text(&claim.text),
            Entry::Number(claim.confidence),
            optional(claim.evidence.first().map(|it| &it.quote).or(claim.method.as_ref())),
            text(cite(std::slice::from_ref(&claim.id), &own)),
        ]
    });
    entries.collect()
}
