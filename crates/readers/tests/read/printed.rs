//! PDFs as various programs lay them out.

use crate::files::{drawn, pdf, placed, stream};
use crate::{check, headers_of, read};

fn pages(pages: &[&[(u32, u32, &str)]]) -> Vec<u8> {
    pdf(&pages.iter().map(|texts| stream(&placed(texts))).collect::<Vec<_>>(), "")
}

fn row<'a>(y: u32, label: &'a str, cells: &[&'a str]) -> Vec<(u32, u32, &'a str)> {
    let cells = (0..).zip(cells).map(|(index, text)| (200 + 70 * index, y, *text));
    std::iter::once((50, y, label)).chain(cells).collect()
}

#[test]
fn group_headers_cover_groups_of_unequal_size() {
    for lower in [["2031", "2030", "2029", "2031", "2030"], ["East", "West", "Asia", "New", "Used"]]
    {
        let upper = vec![(266, 60, "Pumps"), (440, 60, "Valves")];
        let figures = row(84, "Sales", &["1101", "1102", "1103", "1104", "1105"]);
        let document = read("a", pages(&[&[upper, row(72, "", &lower), figures].concat()]));
        let groups = ["1101", "1103", "1104", "1105"].map(|value| headers_of(&document, value)[0]);
        assert_eq!(groups, ["Pumps", "Pumps", "Valves", "Valves"]);
    }
}

#[test]
fn figures_that_nearly_touch_are_still_cells() {
    let tight = vec![(50, 72, "Sales"), (200, 72, "$ 168,420"), (248, 72, "$ 133,910")];
    let header = vec![(210, 60, "2031"), (258, 60, "2030")];
    check("a", pages(&[&[header, tight].concat()]), &["2031 | 2030\nSales | $168,420 | $133,910"]);
}

#[test]
fn a_continued_table_repeats_its_scale_line() {
    let first = [
        row(40, "(In millions)", &[]),
        row(60, "", &["2031", "2030"]),
        row(72, "Cash", &["120", "110"]),
    ];
    let file = pages(&[&first.concat(), &row(60, "Debt", &["340", "350"])]);
    let (start, rest) = ("2031 | 2030\nCash | 120 | 110", "2031 | 2030\nDebt | 340 | 350");
    check("a", file, &["(In millions)", start, "(In millions)", rest]);
}

#[test]
fn the_fields_of_a_cover_are_read_one_after_another() {
    let cover = [
        (200, 40, "SECURITIES AND EXCHANGE COMMISSION"),
        (80, 80, "12 Quay Road"),
        (400, 80, "04101"),
        (80, 92, "Portland, Maine"),
        (400, 92, "(Zip Code)"),
        (80, 104, "(Address of offices)"),
        (50, 140, "Indicate by check mark whether the registrant is a shell company."),
    ];
    check("a", pages(&[&cover]), &[0, 1, 3, 5, 2, 4, 6].map(|index| cover[index].2));
}

#[test]
fn a_browsers_margins_give_the_title_and_address_and_leave_the_text() {
    let page = [
        (20, 20, "3/4/31, 7:46 AM"),
        (300, 20, "About Larkspur"),
        (50, 80, "We make pumps."),
        (20, 770, "https://larkspur.example/about"),
        (570, 770, "1/1"),
    ];
    let document = check("a", pages(&[&page]), &["We make pumps."]);
    assert_eq!(document.title.as_deref(), Some("About Larkspur"));
    assert_eq!(document.url.as_deref(), Some("https://larkspur.example/about"));
}

#[test]
fn only_text_that_shows_is_read() {
    let (shown, more) =
        (placed(&[(50, 60, "Sales rose.")]), placed(&[(50, 200, "The plant is for sale.")]));
    for (commands, is_read) in [
        (format!("q 3 Tr {more} Q"), false),
        (format!("q 1 g {more} Q"), false),
        (placed(&[(3000, 200, "The plant is for sale.")]), false),
        (format!("q 0 0 0.5 rg 40 580 200 30 re f 1 g {more} Q"), true),
        // The text of a scan, as OCR adds it.
        (format!("q 612 0 0 792 0 0 cm /Im1 Do Q q 3 Tr {more} Q"), true),
    ] {
        let text = read("a", drawn(&format!("{commands}\n{shown}"))).text;
        let rest = if is_read { "\n\nThe plant is for sale." } else { "" };
        assert_eq!(text, format!("Sales rose.{rest}"), "{commands}");
    }
}

#[test]
fn figures_between_the_lines_of_a_label_belong_to_all_of_it() {
    let rows = [
        row(60, "", &["2031", "2030"]),
        row(72, "Pumps", &[]),
        row(77, "", &["120", "110"]),
        row(83, "Division", &[]),
        row(95, "Total", &["340", "350"]),
    ];
    let file = pages(&[&rows.concat()]);
    check("a", file, &["2031 | 2030\nPumps Division | 120 | 110\nTotal | 340 | 350"]);
}
