//! Any input gives a well-formed document or an error.

use briefwire_schemas::Limits;
use proptest::prelude::*;
use proptest::sample::select;

use crate::assert_well_formed;
use crate::files::{pdf, placed, stream};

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

fn check(name: &str, bytes: &[u8]) {
    if let Ok(document) = briefwire_readers::read(name, bytes, &Limits::DEFAULT) {
        assert_well_formed(&document);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn jumbled_text(pieces in prop::collection::vec(select(PIECES), 0..80)) {
        for name in ["a.html", "a.md", "a.csv", "a.txt", "a.yml"] {
            check(name, pieces.concat().as_bytes());
        }
    }

    #[test]
    fn scattered_words(words in prop::collection::vec((1..14u32, 1..10u32, select(WORDS)), 0..50)) {
        let texts: Vec<_> = words.into_iter().map(|(x, y, word)| (x * 40, y * 12, word)).collect();
        check("a.pdf", &pdf(&[stream(&placed(&texts))], ""));
    }
}

#[test]
fn deep_nesting_does_not_exhaust_the_stack() {
    for opening in ["<div>", "<table><tr><td>", "<dl><dt>"] {
        crate::check("a.html", format!("<p>Pumps.</p>{}", opening.repeat(1000)), &["Pumps."]);
    }
}
