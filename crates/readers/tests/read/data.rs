use briefwire_domain::{BlockKind, Format};

use crate::files::gzip;
use crate::{check, headers_of};

#[test]
fn every_dialect_of_csv_reads_like_the_clean_file() {
    let clean = "Name,Sales,Margin\nCafé Größe,\"1,204.5\",12.5%\nSøren’s,80.25,3.0%\n";
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let dialects = [
        clean.into(),
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        utf16(&format!("\u{feff}{clean}")),
        utf16(clean),
        encoding_rs::WINDOWS_1252.encode(clean).0.into_owned(),
        gzip(clean.as_bytes()),
        "Name;Sales;Margin\nCafé Größe;1.204,5;12,5%\nSøren’s;80,25;3,0%\n".into(),
        "Name\tSales\tMargin\nCafé Größe\t1,204.5\t12.5%\nSøren’s\t80.25\t3.0%\n".into(),
    ];
    let table = "Name | Sales | Margin\nCafé Größe | 1,204.5 | 12.5%\nSøren’s | 80.25 | 3.0%";
    for file in dialects {
        for name in ["sales.csv", "upload"] {
            assert_eq!(headers_of(&check(name, &file, &[table]), "80.25"), ["Sales"]);
        }
    }
}

#[test]
fn a_title_is_not_the_header_and_a_row_is_one_line() {
    let file = "Survey of buyers\n\nName,Note,Score\nAda,\"Quiet | fast\nand cheap\",5\nTom,,4\n";
    let table = "Name | Note | Score\nAda | Quiet / fast and cheap | 5\nTom |  | 4";
    let document = check("a.csv", file, &["Survey of buyers", table]);
    assert_eq!(headers_of(&document, "4"), ["Score"]);
}

#[test]
fn json_and_yaml_stay_as_written() {
    let json = "{\n  \"price\": 1.50,\n\n  \"name\": \"Caf\\u00e9\"\n}";
    assert_eq!(check("a.txt", json, &[json]).blocks[0].kind, BlockKind::Json);
    let yaml = "# Prices\nplans:\n  team:\n    price: 1.50\n    seats: .inf";
    let document = check("upload", yaml, &[yaml]);
    assert_eq!((document.format, document.warnings.len()), (Format::Yaml, 0));
}

#[test]
fn a_cut_off_json_line_costs_only_itself() {
    let document = check("a", "{\"a\": 1}\n{\"a\": 2}\n{\"a\":", &["{\"a\": 1}", "{\"a\": 2}"]);
    assert_eq!(document.warnings, ["Lines left out as invalid JSON: 1, from line 3."]);
}

#[test]
fn json_that_wraps_prose_becomes_paragraphs() {
    let speech = "We sold \"more\" pumps this year. ".repeat(80);
    let body = format!("{speech}\n\nThank you.");
    let file = serde_json::json!({"year": 2031, "text": body, "remarks": body}).to_string();
    check("a.json", file, &["year: 2031", speech.trim(), "Thank you."]);
}

#[test]
fn a_sheets_scale_is_repeated_for_tables_of_the_same_periods() {
    let file = "(In millions),,\n,2031,2030\nSales,120,110\n\n,2031,2030\nProfit,12,11\n\nPlant,Staff,Lines\nBergen,80,4\n";
    let blocks = [
        "(In millions)",
        "2031 | 2030\nSales | 120 | 110",
        "(In millions)",
        "2031 | 2030\nProfit | 12 | 11",
        "Plant | Staff | Lines\nBergen | 80 | 4",
    ];
    check("a.csv", file, &blocks);
}

#[test]
fn exported_numbers_get_their_usual_spelling() {
    let file = "Item,Amount\n,USD\nSales,1.2045E+03\nLoss,35.5-\nTax,１２\nLease,2019-\n";
    let table = "Item | Amount\nUSD\nSales | 1204.5\nLoss | -35.5\nTax | 12\nLease | 2019-";
    let document = crate::read("a.csv", file);
    assert_eq!(document.text, table);
    assert_eq!(headers_of(&document, "-35.5"), ["Amount", "USD"]);
}

#[test]
fn a_statement_in_csv_keeps_its_header_however_it_is_laid_out() {
    let table = "item | fy2031 | fy2030\nRevenue | 1204 | 1100\nNet income | 35 | 12";
    let titled: &[&str] = &["Larkspur, Inc.", "USD in thousands", table];
    for (file, blocks) in [
        ("item,fy2031,fy2030\nRevenue,1204,1100\nNet income,35,12", &[table][..]),
        ("fy2030,fy2031,item\n1100,1204,Revenue\n12,35,Net income", &[table]),
        ("item|fy2031|fy2030\n\nRevenue|1204|1100\n||\nNet income|35|12\n||\n", &[table]),
        (",item,fy2031,fy2030\n,Revenue,1204,1100\n,Net income,35,12", &[table]),
        (
            "Larkspur, Inc.\nUSD in thousands\n\nitem;fy2031;fy2030\nRevenue;1204;1100\nNet income;35;12",
            titled,
        ),
        (
            "\"Larkspur, Inc.\",,\nUSD in thousands,,\nfy2030,fy2031,item\n1100,1204,Revenue\n12,35,Net income",
            titled,
        ),
    ] {
        assert_eq!(headers_of(&check("a.csv", file, blocks), "35"), ["fy2031"], "{file}");
    }
}
