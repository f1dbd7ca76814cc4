//! Packs the document, with what docx-rs cannot write: charts, header rows that repeat, a title,
//! and table styles.

use std::error::Error;
use std::io::{Cursor, Read, Write};

use briefwire_protocol::Report;
use docx_rs::Docx;
use minijinja::{Environment, Value, context};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use crate::chart::Chart;
use crate::{outline, values};

/// Each empty paragraph in this style takes the next chart.
pub const CHART_STYLE: &str = "Chart";

const CHART_TYPE: &str = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml";
const CHART_RELATION: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships/chart";

pub fn pack(docx: Docx, charts: &[&Chart], brief: &Report) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut templates = Environment::new();
    templates.add_template("chart.xml", include_str!("../../templates/docx/chart.xml"))?;
    templates.add_template("core.xml", include_str!("../../templates/core.xml"))?;
    templates.add_template("drawing.xml", include_str!("../../templates/docx/drawing.xml"))?;
    let render = |name: &str, data: Value| templates.get_template(name)?.render(data);

    let mut parts = Vec::new();
    let (mut drawings, mut types, mut relations) = (Vec::new(), String::new(), String::new());
    for (chart, number) in charts.iter().zip(1_usize..) {
        let data = || context! { number, chart => values::from_json(chart.data()) };
        let name = format!("charts/chart{number}.xml");
        drawings.push(render("drawing.xml", data())?);
        types += &format!(r#"<Override PartName="/word/{name}" ContentType="{CHART_TYPE}"/>"#);
        relations += &format!(
            r#"<Relationship Id="rIdChart{number}" Type="{CHART_RELATION}" Target="{name}"/>"#
        );
        parts.push((format!("word/{name}"), render("chart.xml", data())?));
    }
    let properties = context! {
        title => outline::title(brief),
        date => brief.requested_at.format("%Y-%m-%dT%H:%M:%SZ").to_string(),
    };
    let properties = render("core.xml", properties)?;

    let written = parts_of(docx)?.into_iter().map(|(name, xml)| {
        let xml = match name.as_str() {
            "[Content_Types].xml" => xml.replace("</Types>", &format!("{types}</Types>")),
            "docProps/core.xml" => properties.clone(),
            "word/_rels/document.xml.rels" => {
                in_order(&xml.replace("</Relationships>", &format!("{relations}</Relationships>")))
            }
            "word/document.xml" => with_charts(&with_styled_tables(&xml), &drawings),
            "word/styles.xml" => include_str!("../../templates/docx/styles.xml").to_owned(),
            _ => xml,
        };
        (name, xml)
    });

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in written.chain(parts) {
        zip.start_file(name, SimpleFileOptions::default().last_modified_time(DateTime::default()))?;
        // XML allows neither of these, even escaped.
        zip.write_all(xml.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

fn parts_of(docx: Docx) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    let mut packed = Cursor::new(Vec::new());
    docx.build().pack(&mut packed)?;
    let mut archive = ZipArchive::new(packed)?;
    let mut parts = Vec::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index)?;
        let (name, mut xml) =
            (String::from_utf8_lossy(file.name_raw()).into_owned(), String::new());
        if file.read_to_string(&mut xml)? > 0 {
            parts.push((name, without_paragraph_ids(&xml)));
        }
    }
    Ok(parts)
}

/// The library counts paragraphs across documents, so their ids differ from run to run.
fn without_paragraph_ids(xml: &str) -> String {
    let mut pieces = xml.split(r#" w14:paraId=""#);
    let first = pieces.next();
    first.into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once('"')?.1))).collect()
}

/// The library lists links in the order of a hash map.
fn in_order(relations: &str) -> String {
    let mut pieces: Vec<&str> =
        relations.trim_end().trim_end_matches("</Relationships>").split("<Relationship ").collect();
    pieces[1..].sort_unstable();
    pieces.join("<Relationship ") + "</Relationships>"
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
