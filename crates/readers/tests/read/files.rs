//! Builders of small binary files.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any write")
}

pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in entries {
        archive.start_file(*path, SimpleFileOptions::default()).expect("the path is new");
        archive.write_all(content.as_bytes()).expect("memory takes any write");
    }
    archive.finish().expect("memory takes any write").into_inner()
}

pub fn docx(body: &str) -> Vec<u8> {
    let styles =
        r#"<w:styles><w:style w:styleId="Titre2"><w:name w:val="heading 2"/></w:style></w:styles>"#;
    let document = format!("<w:document><w:body>{body}</w:body></w:document>");
    zip(&[("word/document.xml", &document), ("word/styles.xml", styles)])
}

pub fn text_cell(at: &str, text: &str) -> String {
    format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

/// A workbook of one sheet, from the address and text of each cell.
pub fn xlsx(cells: &[(&str, &str)]) -> Vec<u8> {
    let row = |(at, text): &(&str, &str)| format!("<row>{}</row>", text_cell(at, text));
    let rows: String = cells.iter().map(row).collect();
    workbook(&format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"), "<styleSheet/>")
}

pub fn workbook(sheet: &str, styles: &str) -> Vec<u8> {
    zip(&[
        ("_rels/.rels", &links(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="Results" sheetId="1" r:id="worksheet"/></sheets></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", &links(&[("worksheet", "worksheets/sheet1.xml")])),
        ("xl/worksheets/sheet1.xml", sheet),
        ("xl/styles.xml", styles),
    ])
}

/// Relationships from their kinds and targets. The id of each is its kind.
pub fn links(targets: &[(&str, &str)]) -> String {
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |(kind, path): &(&str, &str)| {
        format!(r#"<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{path}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", targets.iter().map(link).collect::<String>())
}

/// Drawing commands for 10-point text, each at a distance from the page's left and top.
pub fn placed(texts: &[(u32, u32, &str)]) -> String {
    let draw = |(x, y, text): &(u32, u32, &str)| {
        format!("BT /F1 10 Tf {x} {} Td ({text}) Tj ET\n", 792 - y)
    };
    texts.iter().map(draw).collect()
}

pub fn stream(commands: &str) -> String {
    format!("<< /Length {} >>\nstream\n{commands}\nendstream", commands.len())
}

/// A PDF of one page, from its drawing commands.
pub fn drawn(commands: &str) -> Vec<u8> {
    pdf(&[stream(commands)], "")
}

const BOLD_FONT: &str = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>";

/// A PDF with one content object for each page. Its fonts are plain (F1), one that names no glyphs
/// (F2) and bold (F3), and it has a picture (Im1).
pub fn pdf(contents: &[String], trailer: &str) -> Vec<u8> {
    let kids: String = (0..contents.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", contents.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
    ];
    let picture = 5 + 2 * contents.len();
    let unmapped_font = format!(
        "<< /Type /Font /Subtype /Type0 /BaseFont /A /Encoding /Identity-H /ToUnicode {} 0 R /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /A /DW 500 /W [3 [250] 15 [250] 17 [250] 76 [250] 79 [250] 80 [800] 349 [250] 367 [250] 373 [800] 853 [250] 856 [250]] /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>] >>",
        4 + 2 * contents.len()
    );
    for content in contents {
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R /F2 {unmapped_font} /F3 {BOLD_FONT} >> /XObject << /Im1 {picture} 0 R >> >> /Contents {} 0 R >>",
            objects.len() + 2
        ));
        objects.push(content.clone());
    }
    objects.push(stream("1 beginbfchar\n<0001> <0041>\nendbfchar"));
    objects.push(
        "<< /Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8 /Length 1 >>\nstream\na\nendstream".to_owned(),
    );
    let size = objects.len() + 1;
    let mut file = "%PDF-1.4\n".to_owned();
    let mut index = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let start = file.len();
    format!("{file}{index}trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{start}\n%%EOF\n").into_bytes()
}
