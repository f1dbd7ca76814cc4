use crate::files::{pdf, placed, stream};
use crate::{check, headers_of};

fn page(texts: &[(u32, u32, &str)]) -> String {
    stream(&placed(texts))
}

#[test]
fn a_statement_keeps_its_scale_line_and_period_headers() {
    let statement = page(&[
        (50, 60, "(In millions)"),
        (265, 80, "Three Months Ended"),
        (430, 80, "Six Months Ended"),
        (260, 92, "2031"),
        (340, 92, "2030"),
        (420, 92, "2031"),
        (500, 92, "2030"),
        (50, 104, "Revenue"),
        (240, 104, "$"),
        (260, 104, "1,204"),
        (340, 104, "1,100"),
        (420, 104, "2,390"),
        (500, 104, "2,150"),
        (50, 116, "Loss on the sale of"),
        (55, 128, "discontinued lines"),
        (265, 128, "(35)"),
        (345, 128, "(12)"),
        (425, 128, "(41)"),
        (505, 128, "(20)"),
    ]);
    let blocks = [
        "(In millions)",
        "Three Months Ended | Six Months Ended\n2031 | 2030 | 2031 | 2030\n\
         Revenue | $1,204 | 1,100 | 2,390 | 2,150\n\
         Loss on the sale of discontinued lines | (35) | (12) | (41) | (20)",
    ];
    let document = check("a", pdf(&[statement], ""), &blocks);
    assert_eq!(headers_of(&document, "1,100"), ["Three Months Ended", "2030"]);
    assert_eq!(headers_of(&document, "(41)"), ["Six Months Ended", "2031"]);
}

#[test]
fn a_sentence_is_rejoined_over_lines_and_pages() {
    let first = page(&[
        (50, 60, "Larkspur makes pumps for dairies and sells them in"),
        (50, 72, "Norway, where it also services the machines that its"),
        (300, 760, "1"),
    ]);
    let second = page(&[(50, 60, "rivals have installed."), (50, 90, "It has two plants.")]);
    let blocks = [
        "Larkspur makes pumps for dairies and sells them in Norway, where it also services the machines that its rivals have installed.",
        "It has two plants.",
    ];
    let document = check("a", pdf(&[first, second], ""), &blocks);
    assert_eq!(
        document.blocks.iter().map(|block| block.page).collect::<Vec<_>>(),
        [Some(1), Some(2)]
    );
}

#[test]
fn a_table_that_runs_over_a_page_repeats_its_header() {
    let row = |y, [label, now, before]: [&'static str; 3]| {
        [(50, y, label), (300, y, now), (400, y, before)]
    };
    let first = page(&[row(60, ["", "2031", "2030"]), row(72, ["Cash", "120", "110"])].concat());
    let second = page(&row(60, ["Debt", "340", "350"]));
    let blocks = ["2031 | 2030\nCash | 120 | 110", "2031 | 2030\nDebt | 340 | 350"];
    assert_eq!(headers_of(&check("a", pdf(&[first, second], ""), &blocks), "350"), ["2030"]);
}

#[test]
fn columns_are_read_one_after_the_other() {
    let left = [
        "The first column starts here",
        "and runs down the left side",
        "of the page for four lines",
        "until it comes to an end.",
    ];
    let right = [
        "The second column is next",
        "and it runs down the right",
        "side of the very same page",
        "until it has finished as well.",
    ];
    let lines =
        |x, texts: [&'static str; 4]| (0..).zip(texts).map(move |(n, text)| (x, 60 + 12 * n, text));
    let texts: Vec<_> = lines(50, left).chain(lines(320, right)).collect();
    check("a", pdf(&[page(&texts)], ""), &[&left.join(" "), &right.join(" ")]);
}

#[test]
fn letter_spaced_words_and_figures_come_out_whole() {
    let spaced = stream("BT /F1 10 Tf 2.5 Tc 50 700 Td (Revenue was $46,120 million.) Tj ET");
    check("a", pdf(&[spaced], ""), &["Revenue was $46,120 million."]);
}

#[test]
fn a_blank_cover_and_a_damaged_page_cost_only_themselves() {
    let damaged =
        "<< /Length 12 /Filter /FlateDecode >>\nstream\n~not deflate\nendstream".to_owned();
    let pages =
        [stream(""), page(&[(50, 60, "Sales rose.")]), damaged, page(&[(50, 60, "Costs fell.")])];
    let document = check("a", pdf(&pages, ""), &["Sales rose.", "Costs fell."]);
    assert_eq!(document.blocks[1].page, Some(4));
    assert_eq!(document.warnings, ["Damaged pages were left out: 3."]);
}

#[test]
fn a_cut_off_file_says_so() {
    let mut file = pdf(&[page(&[(50, 60, "Sales rose.")])], "");
    file.truncate(file.len() - 8);
    assert!(check("a", file, &["Sales rose."]).warnings[0].contains("cut off"));
}
