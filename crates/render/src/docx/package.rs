//! Packs the document, with what docx-rs cannot write: charts, header rows that repeat, a title,
//! and table styles.

use std::error::Error;
use std::io::Cursor;

use briefwire_office::{Letterhead, Package, Theme};
use briefwire_protocol::Report;
use docx_rs::Docx;
use minijinja::{Environment, Value, context};

use crate::chart::Chart;
use crate::{outline, values};

/// The template of an Office file's title and date.
pub const CORE_PROPERTIES: &str = include_str!("../../templates/core.xml");

/// Each empty paragraph in this style takes the next chart.
pub const CHART_STYLE: &str = "Chart";

const DOCUMENT: &str = "word/document.xml";

pub fn pack(
    docx: Docx,
    charts: &[&Chart],
    brief: &Report,
    letterhead: Option<&Letterhead>,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut templates = Environment::new();
    templates.add_template("chart.xml", include_str!("../../templates/docx/chart.xml"))?;
    templates.add_template("core.xml", CORE_PROPERTIES)?;
    templates.add_template("drawing.xml", include_str!("../../templates/docx/drawing.xml"))?;
    let render = |name: &str, data: Value| templates.get_template(name)?.render(data);

    let (mut packed, mut drawings) = (Cursor::new(Vec::new()), Vec::new());
    docx.build().pack(&mut packed)?;
    let mut package = Package::read(packed.get_ref(), u64::MAX)?;
    let Theme { accent, body_font: font, .. } =
        letterhead.and_then(|it| it.theme.clone()).unwrap_or_default();
    for (chart, number) in charts.iter().zip(1_usize..) {
        let path = format!("word/charts/chart{number}.xml");
        let link = package.link(DOCUMENT, "chart", &path);
        let data = context! { number, link, accent => &accent, font => &font, chart => values::from_json(chart.data()) };
        drawings.push(render("drawing.xml", data.clone())?);
        package.add(&path, "drawingml.chart+xml", render("chart.xml", data)?);
    }
    let properties = context! {
        title => outline::title(brief),
        date => brief.requested_at.format("%Y-%m-%dT%H:%M:%SZ").to_string(),
    };
    let properties = render("core.xml", properties)?;
    package.edit("docProps/core.xml", |_| properties);
    package.edit(DOCUMENT, |xml| with_charts(&with_styled_tables(xml), &drawings));
    package.edit("word/styles.xml", |_| include_str!("../../templates/docx/styles.xml").to_owned());
    for path in package.paths() {
        // XML allows neither of these, even escaped.
        package.edit(&path, |xml| {
            without_paragraph_ids(xml).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
        });
    }
    letterhead.map_or(Ok(()), |it| it.apply(&mut package))?;
    package.write()
}

/// The library counts paragraphs across documents, so their ids differ from run to run.
fn without_paragraph_ids(xml: &str) -> String {
    let mut pieces = xml.split(r#" w14:paraId=""#);
    let first = pieces.next();
    first.into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once('"')?.1))).collect()
}

/// Tables take their rules from their style, and repeat their header. The brief's own text is
/// escaped by now, so it cannot pass for any of these tags.
fn with_styled_tables(document: &str) -> String {
    let tables = document.split("<w:tbl>").map(|table| {
        let borders = (table.split_once("<w:tblBorders"))
            .and_then(|(before, rest)| Some((before, rest.split_once("</w:tblBorders>")?.1)));
        let table = borders.map_or(table.to_owned(), |(before, after)| [before, after].concat());
        table.replacen("</w:trPr>", "<w:tblHeader/></w:trPr>", 1)
    });
    tables.collect::<Vec<_>>().join("<w:tbl>")
}

fn with_charts(document: &str, drawings: &[String]) -> String {
    let style = format!(r#"<w:pStyle w:val="{CHART_STYLE}""#);
    let drawings = std::iter::once("").chain(drawings.iter().map(String::as_str));
    let pieces = (document.split(&style).zip(drawings))
        .map(|(piece, drawing)| piece.replacen("</w:p>", &format!("{drawing}</w:p>"), 1));
    pieces.collect::<Vec<_>>().join(&style)
}
