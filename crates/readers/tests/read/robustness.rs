//! Any input gives a well-formed document or an error.

use briefwire_domain::Limits;
use proptest::prelude::*;
use proptest::sample::select;

use crate::assert_well_formed;
use crate::files::{docx, drawn, placed, xlsx};

const PIECES: &[&str] = &[
    "<table>",
    "</table>",
    "<tr>",
    "<td>",
    "<th colspan=3>",
    "<td rowspan=2>",
    "<p>",
    "<li>",
    "<br>",
    "<h1>",
    "<sup>",
    "<dl><dt>",
    "<dd>",
    "<ix:nonFraction name=a>",
    "</ix:nonFraction>",
    "$",
    "(",
    ")",
    "%",
    "1,204",
    "3,5",
    "2031",
    "é",
    "e",
    "\u{301}",
    "株",
    "•",
    "—",
    "|",
    ",",
    ";",
    "\"",
    "\t",
    "\n",
    "\n\n",
    "   ",
    " ",
    "{{ a }}",
    "Revenue",
    "and",
    "# ",
    "a: ",
    "-",
];
const WORDS: &[&str] =
    &["$", "%", "1,204", "(35)", "2031", "Year Ended June 30,", "Revenue", "and", "re-", "....."];

const SIGNATURES: &[&[u8]] = &[
    b"",
    b"%PDF-1.4\n",
    b"PK\x03\x04",
    b"\x1f\x8b",
    b"\xff\xfe",
    b"<html>",
    b"{\"a\":",
    b"<SEC-DOCUMENT>\n<DOCUMENT><TEXT>",
];

fn check(name: &str, bytes: &[u8]) {
    if let Ok(document) = briefwire_readers::read(name, bytes, &Limits::DEFAULT) {
        assert_well_formed(&document);
    }
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn jumbled_text(pieces in prop::collection::vec(select(PIECES), 0..80)) {
        for name in ["a.html", "a.md", "a.csv", "a.txt", "a.yml"] {
            check(name, pieces.concat().as_bytes());
        }
    }

    #[test]
    fn any_bytes(start in select(SIGNATURES), rest in prop::collection::vec(any::<u8>(), 0..300)) {
        check("a", &[start, &rest].concat());
    }

    #[test]
    fn damaged_files(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let page = placed(&[(50, 60, "Sales rose.")]);
        for mut file in [drawn(&page), docx("<w:p><w:t>Sales</w:t></w:p>"), xlsx(&[("A1", "Sales")])] {
            for (place, byte) in &changes {
                *place.get_mut(&mut file) = *byte;
            }
            check("a", &file);
        }
    }

    #[test]
    fn scattered_words(words in prop::collection::vec((1..14u32, 1..10u32, select(WORDS)), 0..50)) {
        let texts: Vec<_> = words.into_iter().map(|(x, y, word)| (x * 40, y * 12, word)).collect();
        check("a.pdf", &drawn(&placed(&texts)));
    }
}

#[test]
fn deep_nesting_does_not_exhaust_the_stack() {
    for opening in ["<div>", "<table><tr><td>", "<dl><dt>"] {
        crate::check("a.html", format!("<p>Pumps.</p>{}", opening.repeat(1000)), &["Pumps."]);
    }
}

#[test]
fn deep_data_does_not_exhaust_the_stack() {
    let deep = |opening: &str| opening.repeat(20_000);
    check("a.json", deep("[").as_bytes());
    check("a.yml", format!("a: {}", deep("[")).as_bytes());
    check("a.md", format!("{}Pumps.", "> ".repeat(1000)).as_bytes());
    check("a.docx", &docx(&deep("<w:tbl><w:tr><w:tc>")));
}

#[test]
fn huge_spans_cost_only_their_cells() {
    let row = "<tr><td colspan=4000000000 rowspan=4000000000>Pumps<td colspan=65535>12";
    let document = crate::read("a.html", format!("<table>{}</table>", row.repeat(100)));
    assert!(document.text.len() < 20_000);
}
