use briefwire_domain::{BlockKind, SourceType};

use crate::files::{docx, links, text_cell, workbook, xlsx, zip};
use crate::{check, headers_of, read};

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
    let number =
        |at: &str, style: u8, value: f64| format!(r#"<c r="{at}" s="{style}"><v>{value}</v></c>"#);
    let rows = [
        text_cell("A1", "In millions"),
        text_cell("B2", "Fiscal year"),
        number("B3", 0, 2031.0) + &number("C3", 0, 2030.0),
        text_cell("A4", "Net income") + &number("B4", 1, 1204.4) + &number("C4", 1, -35.0),
        text_cell("A5", "Margin") + &number("B5", 2, 0.125) + &number("C5", 2, -0.02),
    ];
    let rows: String =
        (1..).zip(rows).map(|(n, cells)| format!(r#"<row r="{n}">{cells}</row>"#)).collect();
    let sheet = format!(
        r#"<worksheet><sheetData>{rows}</sheetData><mergeCells><mergeCell ref="B2:C2"/></mergeCells></worksheet>"#
    );
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="$#,##0_);[Red]\($#,##0\)"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="10"/></cellXfs></styleSheet>"#;
    let file = workbook(&sheet, styles);
    let blocks = [
        "Results",
        "In millions",
        "Fiscal year\n2031 | 2030\nNet income | $1,204 | ($35)\nMargin | 12.50% | -2.00%",
    ];
    let document = check("a", file, &blocks);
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

#[test]
fn a_slide_has_its_chart_as_a_table_and_its_notes() {
    let text = |text: &str| format!("<a:p><a:r><a:t>{text}</a:t></a:r></a:p>");
    let shape = |kind: &str, words: &str| {
        format!(
            r#"<p:sp><p:nvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr>{}</p:sp>"#,
            text(words)
        )
    };
    let points = |first: &str, second: &str| {
        format!(
            r#"<c:pt idx="0"><c:v>{first}</c:v></c:pt><c:pt idx="1"><c:v>{second}</c:v></c:pt>"#
        )
    };
    let chart = format!(
        "<c:chartSpace><c:title>{}</c:title><c:ser><c:tx><c:v>Revenue</c:v></c:tx><c:cat>{}</c:cat>\
         <c:val><c:formatCode>$#,##0</c:formatCode>{}</c:val></c:ser></c:chartSpace>",
        text("In millions"),
        points("FY2030", "FY2031"),
        points("1100", "1204.4"),
    );
    let file = zip(&[
        (
            "ppt/presentation.xml",
            r#"<p:presentation><p:sldIdLst><p:sldId r:id="slide"/></p:sldIdLst></p:presentation>"#,
        ),
        ("ppt/_rels/presentation.xml.rels", &links(&[("slide", "slides/a.xml")])),
        (
            "ppt/slides/a.xml",
            &format!(r#"<p:sld>{}<c:chart r:id="chart"/></p:sld>"#, shape("title", "Growth")),
        ),
        (
            "ppt/slides/_rels/a.xml.rels",
            &links(&[("chart", "../chart.xml"), ("notesSlide", "/ppt/notes.xml")]),
        ),
        ("ppt/chart.xml", &chart),
        (
            "ppt/notes.xml",
            &format!(
                "<p:notes>{}{}</p:notes>",
                shape("hdr", "Deck"),
                shape("body", "Exports led.")
            ),
        ),
    ]);
    let table = "FY2030 | FY2031\nRevenue | $1,100 | $1,204";
    let document =
        check("a", file, &["Growth", "In millions", table, "Speaker notes", "Exports led."]);
    assert_eq!(headers_of(&document, "$1,204"), ["FY2031"]);
}

#[test]
fn a_workbook_of_results_is_a_release_and_a_private_one_is_not() {
    for (note, expected) in [
        ("(Unaudited)", SourceType::PressRelease),
        ("Unaudited, confidential", SourceType::Dataset),
        ("My own model", SourceType::Dataset),
    ] {
        let cells = [
            ("A1", "Income Statements"),
            ("A2", note),
            ("B3", "2031"),
            ("A4", "Revenue"),
            ("B4", "120"),
        ];
        assert_eq!(read("a", xlsx(&cells)).source_type, expected, "{note}");
    }
}

#[test]
fn a_sparse_sheet_costs_only_its_cells() {
    let cells = [("A1", "Plant"), ("XFD1", "Staff"), ("A1048576", "Bergen"), ("XFD1048576", "120")];
    check("a", xlsx(&cells), &["Results", "Plant | Staff\nBergen | 120"]);
}

#[test]
fn hidden_rows_and_columns_are_left_out() {
    let row = |number: u32, mark: &str, texts: [&str; 4]| {
        let cell = |(column, text): (char, &str)| text_cell(&format!("{column}{number}"), text);
        let cells: String = "ABCD".chars().zip(texts).map(cell).collect();
        format!(r#"<row r="{number}" {mark}>{cells}</row>"#)
    };
    for (column, line) in [(r#"hidden="1""#, r#"hidden="true""#), (r#"width="0""#, r#"ht="0""#)] {
        let rows = [
            row(1, "", ["", "Fiscal year", "", ""]),
            row(2, "", ["", "2031", "2031", "2030"]),
            row(3, line, ["Revenue", "1", "2", "3"]),
            row(4, "", ["Revenue", "999", "120", "110"]),
        ];
        let sheet = format!(
            r#"<worksheet><cols><col min="2" max="2" {column}/></cols><sheetData>{}</sheetData><mergeCells><mergeCell ref="B1:D1"/></mergeCells></worksheet>"#,
            rows.concat()
        );
        let blocks = ["Results", "Fiscal year\n2031 | 2030\nRevenue | 120 | 110"];
        let document = check("a", workbook(&sheet, "<styleSheet/>"), &blocks);
        assert_eq!(headers_of(&document, "110"), ["Fiscal year", "2030"]);
    }
}

#[test]
fn a_formats_currency_shows() {
    for (code, shown) in [
        (r"#,##0\ [$€-407]", "1,204 €"),
        ("[$£-809]#,##0", "£1,204"),
        (r"[$CHF]\ #,##0", "CHF 1,204"),
        ("#,##0 &quot;SEK&quot;", "1,204 SEK"),
        (r"_(&quot;$&quot;* #,##0_);_(&quot;$&quot;* \(#,##0\)", "$1,204"),
    ] {
        let sheet = r#"<worksheet><sheetData><row r="1"><c r="B1"><v>2031</v></c></row><row r="2">
            <c r="A2" t="inlineStr"><is><t>Sales</t></is></c><c r="B2" s="1"><v>1204</v></c></row></sheetData></worksheet>"#;
        let styles = format!(
            r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>"#
        );
        assert_eq!(headers_of(&read("a", workbook(sheet, &styles)), shown), ["2031"]);
    }
}
