//! `brief.docx`: the brief for editing, in named styles.

mod package;

use briefwire_domain::SectionId;
use briefwire_domain::markdown::{Marked, one_line};
use briefwire_protocol::Report;
use docx_rs::{
    AbstractNumbering, AlignmentType, Docx, Footer, Header, Hyperlink, HyperlinkData,
    HyperlinkType, IndentLevel, Level, LevelJc, LevelText, NumberFormat, Numbering, NumberingId,
    PageMargin, PageNum, Paragraph, Run, SpecialIndentType, Start, TableCell, TableLayoutType,
    TableRow, VAlignType, WidthType,
};

pub use self::package::CORE_PROPERTIES;
use crate::blocks::{self, Block, Chapter, Table};
use crate::chart::Chart;
use crate::outline::{self, Reference};

/// Lengths are in twentieths of a point. The page is A4.
const PAGE: (u32, u32) = (11906, 16838);
const MARGIN: i32 = 1304;
const TEXT_WIDTH: usize = PAGE.0 as usize - 2 * MARGIN as usize;
const HEAD_CHARS: usize = 60;

pub fn render(
    brief: &Report,
    letterhead: Option<&briefwire_office::Letterhead>,
) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let layout = blocks::layout(brief, crate::outline::ClaimLedger::LeftOut);
    // The library takes the first numbering for itself.
    let mut writer = Writer { docx: page(brief), lists: 1, charts: Vec::new() };
    for caveat in &brief.caveats {
        let lead = Run::new().style("Strong").add_text("Caveat. ");
        writer.add(styled("Caveat").add_run(lead).add_run(run(&one_line(caveat))));
    }
    writer.add(line("Kicker", brief.description.heading));
    let title = run(&one_line(&brief.company));
    let is_long = brief.company.chars().count() > HEAD_CHARS;
    writer.add(styled("Title").add_run(if is_long { title.size(30) } else { title }));
    brief.question.iter().for_each(|question| writer.add(line("Subtitle", &one_line(question))));
    writer.add(line("Subtitle", &outline::head(brief).join(" · ")));
    layout.body.iter().for_each(|chapter| writer.chapter(chapter));

    writer.add(line("Heading1", &layout.appendix.title));
    writer.add(line("Heading2", outline::SOURCES));
    layout.references.iter().for_each(|source| writer.add(reference(source)));
    writer.blocks(&layout.appendix);
    layout.closing.iter().for_each(|chapter| writer.chapter(chapter));
    package::pack(writer.docx, &writer.charts, brief, letterhead)
}

fn page(brief: &Report) -> Docx {
    let company = one_line(&brief.company);
    let mut name: String = company.chars().take(HEAD_CHARS).collect();
    if name != company {
        name.push('…');
    }
    let head =
        line("Header", &name).add_run(Run::new().add_tab().add_text(brief.description.heading));
    let foot = line("Footer", "Made with Briefwire")
        .add_run(Run::new().add_tab().add_text("Page "))
        .add_page_num(PageNum::new());
    let (top, left, bottom, right) = (MARGIN, MARGIN, MARGIN, MARGIN);
    Docx::new()
        .page_size(PAGE.0, PAGE.1)
        .page_margin(PageMargin { top, left, bottom, right, header: 680, footer: 680, gutter: 0 })
        .header(Header::new().add_paragraph(head))
        .first_header(Header::new().add_paragraph(styled("Header")))
        .footer(Footer::new().add_paragraph(foot.clone()))
        .first_footer(Footer::new().add_paragraph(foot))
}

struct Writer<'a> {
    docx: Docx,
    lists: usize,
    charts: Vec<&'a Chart<'a>>,
}

impl<'a> Writer<'a> {
    fn edit(&mut self, change: impl FnOnce(Docx) -> Docx) {
        self.docx = change(std::mem::take(&mut self.docx));
    }

    fn add(&mut self, paragraph: Paragraph) {
        self.edit(|docx| docx.add_paragraph(paragraph));
    }

    fn chapter(&mut self, chapter: &'a Chapter<'a>) {
        self.add(line("Heading1", &chapter.title));
        self.blocks(chapter);
    }

    fn blocks(&mut self, chapter: &'a Chapter<'a>) {
        let small = chapter.id == SectionId::Appendix;
        let mut after_table = false;
        for (position, block) in chapter.blocks.iter().enumerate() {
            // Tables that touch become one, and a table has no space of its own below it.
            if after_table {
                self.add(styled("TableGap"));
            }
            after_table = matches!(block, Block::Table(_));
            match block {
                Block::Heading(text) => self.add(line("Heading2", text)),
                Block::Paragraph(pieces) => {
                    let style = match chapter.id {
                        SectionId::ExecutiveSummary if position == 0 => "Summary",
                        SectionId::Appendix => "AppendixText",
                        _ => "BodyText",
                    };
                    self.add(prose(styled(style), pieces));
                }
                Block::List { ordered, items } => {
                    let list = self.numbering(*ordered);
                    for item in items {
                        let entry = styled(if small { "AppendixText" } else { "ListParagraph" })
                            .numbering(NumberingId::new(list), IndentLevel::new(0));
                        self.add(prose(entry, item));
                    }
                }
                Block::Table(data) => self.edit(|docx| docx.add_table(table(data, small))),
                Block::Chart(chart) => {
                    let title = Run::new().style("Strong").add_text(format!("{}.", chart.title));
                    let caption = styled("Caption").add_run(title).add_run(run(" "));
                    self.add(prose(caption, &chart.caption));
                    self.add(styled(package::CHART_STYLE));
                    self.charts.push(chart);
                }
            }
        }
    }

    /// Each list has its own, so that it counts from one.
    fn numbering(&mut self, ordered: bool) -> usize {
        self.lists += 1;
        let id = self.lists;
        let (format, text) = if ordered { ("decimal", "%1.") } else { ("bullet", "•") };
        let (format, text) = (NumberFormat::new(format), LevelText::new(text));
        let level = Level::new(0, Start::new(1), format, text, LevelJc::new("left"))
            .indent(Some(340), Some(SpecialIndentType::Hanging(340)), None, None)
            .color("17406D")
            .bold();
        self.edit(|docx| {
            docx.add_abstract_numbering(AbstractNumbering::new(id).add_level(level))
                .add_numbering(Numbering::new(id, id))
        });
        id
    }
}

fn styled(style: &str) -> Paragraph {
    Paragraph::new().style(style)
}

fn run(text: &str) -> Run {
    Run::new().add_text(text)
}

fn line(style: &str, text: &str) -> Paragraph {
    styled(style).add_run(run(text))
}

fn prose(mut paragraph: Paragraph, pieces: &[Marked]) -> Paragraph {
    for (position, Marked { text, strong, marks, stop }) in pieces.iter().enumerate() {
        let words = run(&format!("{}{text}", if position > 0 { " " } else { "" }));
        paragraph = paragraph.add_run(if *strong { words.style("Strong") } else { words });
        if let Some(label) = marks.label {
            paragraph = paragraph.add_run(run(&format!(" ({label})")).style("Label"));
        }
        for (position, number) in marks.sources.iter().enumerate() {
            let mark = format!("{}[{number}]", if position == 0 { "\u{a0}" } else { "" });
            let link = Hyperlink::new(bookmark(*number), HyperlinkType::Anchor);
            paragraph = paragraph.add_hyperlink(link.add_run(run(&mark).style("Citation")));
        }
        if !stop.is_empty() {
            paragraph = paragraph.add_run(run(stop));
        }
    }
    paragraph
}

fn bookmark(source: usize) -> String {
    format!("source_{source}")
}

fn table(data: &Table, small: bool) -> docx_rs::Table {
    let widths: Vec<_> =
        data.shares.iter().map(|share| (share * TEXT_WIDTH as f64) as usize).collect();
    let is_short = data.rows.len() < 10;
    let row = |cells: &[Marked], position: usize| {
        let style = match (position, small) {
            (0, false) => "TableHeading",
            (0, true) => "AppendixTableHeading",
            (_, false) => "TableText",
            (_, true) => "AppendixTableText",
        };
        let columns = cells.chunks(1).zip(&widths).zip(&data.figures);
        let cells = columns.map(|((cell, &width), &is_figure)| {
            let text = prose(styled(style), cell)
                .align(if is_figure { AlignmentType::Right } else { AlignmentType::Left })
                .keep_next(position == 0 || is_short && position < data.rows.len());
            TableCell::new()
                .width(width, WidthType::Dxa)
                .vertical_align(if position == 0 { VAlignType::Bottom } else { VAlignType::Top })
                .add_paragraph(text)
        });
        TableRow::new(cells.collect()).cant_split()
    };
    let rows = std::iter::once(&data.header).chain(&data.rows).zip(0..);
    docx_rs::Table::without_borders(rows.map(|(cells, position)| row(cells, position)).collect())
        .style("BriefTable")
        .layout(TableLayoutType::Fixed)
        // All of it, in fiftieths of a percent, as a house style may have other margins.
        .width(5_000, WidthType::Pct)
        .set_grid(widths)
}

fn reference(source: &Reference) -> Paragraph {
    let number = source.number;
    let entry = styled("Source")
        .add_bookmark_start(number, bookmark(number))
        .add_run(run(&format!("[{number}]")).add_tab())
        .add_bookmark_end(number);
    let entry = match &source.link {
        Some(url) => {
            let mut link = Hyperlink::new(url.as_str(), HyperlinkType::External);
            // The library counts links across documents, so its ids differ from run to run.
            if let HyperlinkData::External { rid, .. } = &mut link.link {
                *rid = format!("rIdSource{number}");
            }
            entry.add_hyperlink(link.add_run(run(&source.title).style("Hyperlink")))
        }
        None => entry.add_run(run(&source.title)),
    };
    entry.add_run(run(&format!(" · {}", source.detail())).style("Detail"))
}
