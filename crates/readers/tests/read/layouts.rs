//! Statements as reports of different countries set them, and things set side by side.

use crate::files::{drawn, pdf, placed, stream};
use crate::{check, headers_of};

/// A page from its picture in text: a character is 6 points wide, and two spaces part phrases.
fn page(picture: &str) -> String {
    let mut texts = Vec::new();
    for (row, line) in (0..).zip(picture.lines()) {
        let mut column = 0;
        for piece in line.split("  ") {
            let indent = (piece.len() - piece.trim_start().len()) as u32;
            texts.push((6 * (column + indent), 40 + 12 * row, piece.trim()));
            column += piece.len() as u32 + 2;
        }
    }
    placed(&texts)
}

#[track_caller]
fn check_page(picture: &str, blocks: &[&str]) -> briefwire_domain::Document {
    check("a", drawn(&page(picture)), blocks)
}

#[test]
fn notes_wrapped_headers_and_spaced_figures_keep_their_columns() {
    let document = check_page(
        "
                                  Year to     Year to
        SEK m           Note
                                  2031        2030
        Net sales       2, 3      1 204 500   1 100 250
        Profit before
        Group items               -35 100     12 000",
        &["SEK m | Note | Year to 2031 | Year to 2030\nNet sales | 2, 3 | 1 204 500 | 1 100 250\n\
           Profit before Group items |  | -35 100 | 12 000"],
    );
    assert_eq!(headers_of(&document, "-35 100"), ["Year to 2031"]);
}

#[test]
fn a_row_of_units_is_a_header() {
    let picture = "
                      2031     2030
                      $000     $000
        Revenue       1,204    1,100
        Costs         (900)    (850)";
    check_page(picture, &["2031 $000 | 2030 $000\nRevenue | 1,204 | 1,100\nCosts | (900) | (850)"]);
}

#[test]
fn row_numbers_and_indents_leave_the_labels_in_one_column() {
    let table = "2031 | 2030\nRevenue | 120 | 110\nExpenses | 100 | 95\nProfit | 20 | 15";
    for [first, second, third] in [
        ["1   Revenue         ", "2   Expenses        ", "3   Profit          "],
        ["I   Revenue         ", "II  Expenses        ", "III  Profit         "],
        ["Revenue             ", "         Expenses   ", "Profit              "],
    ] {
        let picture =
            format!("{:20}2031  2030\n{first}120   110\n{second}100   95\n{third}20    15", "");
        let document = check_page(&picture, &[table]);
        let mut rows = crate::tables(&document).flat_map(|table| &table.rows).skip(1);
        assert!(rows.all(|row| row.cells[0].column == 0));
    }
}

#[test]
fn a_wide_gap_does_not_end_a_statement() {
    let picture = "
                  2031   2030
        Cash      120    110
        Stock     220    240




        Debt      340    350";
    check_page(picture, &["2031 | 2030\nCash | 120 | 110\nStock | 220 | 240\nDebt | 340 | 350"]);
}

#[test]
fn tables_side_by_side_are_two_tables() {
    check_page(
        "
        Assets     2031   2030      Liabilities   2031   2030
        Cash       120    110       Loans         200    210
        Stock      220    240       Payables      140    140
        Total      340    350       Total         340    350",
        &[
            "Assets | 2031 | 2030\nCash | 120 | 110\nStock | 220 | 240\nTotal | 340 | 350",
            "Liabilities | 2031 | 2030\nLoans | 200 | 210\nPayables | 140 | 140\nTotal | 340 | 350",
        ],
    );
}

#[test]
fn prose_beside_a_table_stays_out_of_it_and_a_wide_table_below_stays_whole() {
    check_page(
        "
        Sales of pumps rose in all of      Region     2031   2030
        the three regions, and most        North      120    110
        of all in the north, where we      South      220    240
        opened two more depots.            West       340    350

                                                      2031   2030
        Pumps                                         410    420
        Valves                                        270    280",
        &[
            "Sales of pumps rose in all of the three regions, and most of all in the north, where we opened two more depots.",
            "Region | 2031 | 2030\nNorth | 120 | 110\nSouth | 220 | 240\nWest | 340 | 350",
            "2031 | 2030\nPumps | 410 | 420\nValves | 270 | 280",
        ],
    );
}

#[test]
fn a_column_of_words_does_not_part_one_table() {
    let picture = "
        Plant      Staff    Country     Lines
        Bergen     120      Norway      4
        Lund       220      Sweden      6
        Odense     340      Denmark     9";
    let table = "Plant | Staff | Country | Lines\nBergen | 120 | Norway | 4\nLund | 220 | Sweden | 6\nOdense | 340 | Denmark | 9";
    check_page(picture, &[table]);
}

#[test]
fn a_turned_page_reads_as_an_upright_one() {
    let upright = page("            2031   2030\n  Cash      120    110\n  Debt      340    350");
    for turn in ["0 1 -1 0 800 100", "0 -1 1 0 -400 700", "-1 0 0 -1 600 900"] {
        let file = drawn(&format!("{turn} cm {upright}"));
        check("a", file, &["2031 | 2030\nCash | 120 | 110\nDebt | 340 | 350"]);
    }
}

#[test]
fn group_and_company_each_cover_their_years_however_they_are_aligned() {
    for top in [
        "                          Group               Company",
        "                                    Group             Company",
        "                               Group              Company",
    ] {
        let rest = "
        £m         Note   2031      2030      2031      2030
        Cash       4      1,101     1,102     1,103     1,104
        Debt       5      2,101     2,102     2,103     2,104";
        let document = crate::read("a", drawn(&page(&format!("{top}{rest}"))));
        let headers =
            ["1,101", "1,102", "1,103", "1,104"].map(|it| headers_of(&document, it).join(" "));
        assert_eq!(headers, ["Group 2031", "Group 2030", "Company 2031", "Company 2030"], "{top}");
        assert_eq!(headers_of(&document, "4"), ["Note"]);
    }
}

#[test]
fn a_label_may_end_under_its_figures_and_new_years_start_a_new_table() {
    check_page(
        "
                                  2031    2030
        Profit attributable to    120     110
        Larkspur AS
        Minorities                20      10
                                  2029    2028
        Minorities                8       6",
        &[
            "2031 | 2030\nProfit attributable to Larkspur AS | 120 | 110\nMinorities | 20 | 10",
            "2029 | 2028\nMinorities | 8 | 6",
        ],
    );
}

#[test]
fn a_turned_table_on_an_upright_page_is_read_after_it() {
    let prose = page(&"  Sales of pumps rose in all three regions.\n".repeat(20));
    let table = page(&"  Cash and deposits      120    110\n".repeat(20));
    let file = drawn(&format!("{prose} 0 1 -1 0 800 100 cm {table}"));
    assert!(crate::read("a", file).text.ends_with("Cash and deposits | 120 | 110"));
}

#[test]
fn a_spread_is_read_as_two_pages_unless_a_table_crosses_its_fold() {
    let check_spread = |right: &str, blocks: &[&str]| {
        let left = page("  Income\n            2031\n  Sales     120\n  Costs     100");
        let file = drawn(&format!("{left} 1 0 0 1 640 0 cm {}", page(right)));
        let wide = String::from_utf8_lossy(&file).replace("[0 0 612 792]", "[0 0 1224 792]");
        assert!(check("a", wide, blocks).blocks.iter().all(|block| block.page == Some(1)));
    };
    check_spread(
        "  Position\n            2031\n  Cash      20\n  Debt      10",
        &["Income", "2031\nSales | 120\nCosts | 100", "Position", "2031\nCash | 20\nDebt | 10"],
    );
    check_spread(
        "\n  2030\n  110\n  95",
        &["Income", "2031 | 2030\nSales | 120 | 110\nCosts | 100 | 95"],
    );
}

#[test]
fn numbers_in_smaller_type_beside_a_heading_are_no_footnote_marks() {
    let commands =
        "BT /F1 14 Tf 50 700 Td (Outlook) Tj /F1 9 Tf 62 4 Td (Year ended 31 March) Tj ET";
    assert!(crate::read("a", drawn(commands)).text.ends_with("Year ended 31 March"));
}

#[test]
fn speakers_in_the_margin_make_no_table() {
    check_page(
        "
  Ada Voss:        Good morning, and welcome to our call, on which
                   we will speak of our results for the whole year
  Tom Reed:        Thank you.
  Ada Voss:        Go on.",
        &[
            "Ada Voss: Good morning, and welcome to our call, on which we will speak of our results for the whole year",
            "Tom Reed: Thank you.",
            "Ada Voss: Go on.",
        ],
    );
}

#[test]
fn years_at_the_top_of_every_page_are_no_running_header() {
    let pages = ["Cash", "Debt", "Fees"].map(|label| {
        stream(&page(&format!(
            "          2031   2030\n  {label}    120    110\n\n\n\n\n\n          7"
        )))
    });
    let blocks = ["Cash", "Debt", "Fees"].map(|label| format!("2031 | 2030\n{label} | 120 | 110"));
    check("a", pdf(&pages, ""), &blocks.each_ref().map(String::as_str));
}
