use briefwire_schemas::BlockKind;

use crate::files::{docx, zip};
use crate::{check, headers_of};

#[test]
fn word_text_is_read_with_changes_accepted() {
    let body = r#"<w:p><w:pPr><w:pStyle w:val="Titre2"/></w:pPr><w:r><w:t>R&amp;D</w:t></w:r></w:p>
        <w:p><w:r><w:t>We spent $1</w:t></w:r><w:del><w:r><w:delText>9</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>2 million.</w:t></w:r></w:ins><w:r><w:rPr><w:vanish/></w:rPr><w:t>No.</w:t></w:r></w:p>"#;
    let document = check("a.pdf", docx(body), &["R&D", "We spent $12 million."]);
    assert_eq!(document.blocks[0].kind, BlockKind::Heading { level: 2 });
}

#[test]
fn word_tables_keep_their_grid() {
    let cell = |(width, text): &(u32, &str)| {
        format!(
            r#"<w:tc><w:tcPr><w:gridSpan w:val="{width}"/></w:tcPr><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>"#
        )
    };
    let row = |cells: &[(u32, &str)]| {
        format!("<w:tr>{}</w:tr>", cells.iter().map(cell).collect::<String>())
    };
    let header = row(&[(1, "(In millions)"), (2, "2031"), (2, "2030")]);
    let revenue = row(&[(1, "Revenue"), (1, "$"), (1, "120"), (1, "$"), (1, "95")]);
    let file = docx(&format!("<w:tbl>{header}{revenue}</w:tbl>"));
    let document = check("a", file, &["(In millions) | 2031 | 2030\nRevenue | $120 | $95"]);
    assert_eq!(headers_of(&document, "$95"), ["2030"]);
}

#[test]
fn a_sheet_shows_its_values_as_formatted() {
    let text =
        |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let number =
        |at: &str, style: u8, value: f64| format!(r#"<c r="{at}" s="{style}"><v>{value}</v></c>"#);
    let rows = [
        text("A1", "In millions"),
        text("B2", "Fiscal year"),
        number("B3", 0, 2031.0) + &number("C3", 0, 2030.0),
        text("A4", "Net income") + &number("B4", 1, 1204.4) + &number("C4", 1, -35.0),
        text("A5", "Margin") + &number("B5", 2, 0.125) + &number("C5", 2, -0.02),
    ];
    let rows: String =
        (1..).zip(rows).map(|(n, cells)| format!(r#"<row r="{n}">{cells}</row>"#)).collect();
    let sheet = format!(
        r#"<worksheet><sheetData>{rows}</sheetData><mergeCells><mergeCell ref="B2:C2"/></mergeCells></worksheet>"#
    );
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |to: &str, path: &str| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{kind}/{to}" Target="{path}"/></Relationships>"#
        )
    };
    let file = zip(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="Results" sheetId="1" r:id="r1"/></sheets></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", &sheet),
        (
            "xl/styles.xml",
            r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="$#,##0_);[Red]\($#,##0\)"/></numFmts>
            <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="10"/></cellXfs></styleSheet>"#,
        ),
    ]);
    let document = check(
        "a",
        file,
        &[
            "Results",
            "In millions",
            "Fiscal year\n2031 | 2030\nNet income | $1,204 | ($35)\nMargin | 12.50% | -2.00%",
        ],
    );
    assert_eq!(headers_of(&document, "($35)"), ["Fiscal year", "2030"]);
}

#[test]
fn slides_are_read_in_the_order_shown() {
    let slide =
        |text: &str| format!("<p:sld><p:sp><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:sp></p:sld>");
    let file = zip(&[
        (
            "ppt/presentation.xml",
            r#"<p:presentation><p:sldIdLst><p:sldId id="1" r:id="b"/><p:sldId id="2" r:id="a"/></p:sldIdLst></p:presentation>"#,
        ),
        (
            "ppt/_rels/presentation.xml.rels",
            r#"<Relationships><Relationship Id="a" Target="a.xml"/><Relationship Id="b" Target="b.xml"/></Relationships>"#,
        ),
        ("ppt/a.xml", &slide("Outlook")),
        ("ppt/b.xml", &slide("Results")),
    ]);
    assert_eq!(check("a", file, &["Results", "Outlook"]).blocks[1].page, Some(2));
}
