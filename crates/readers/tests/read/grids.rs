//! A table reads the same in every format.

use proptest::prelude::*;
use proptest::sample::select;

use crate::files::docx;
use crate::{read, tables};

const LABELS: &[&str] =
    &["Revenue", "Net income (loss)", "R&D", "Pumps, valves", "The \"Fjord\" line", "Café 株"];

fn figure() -> impl Strategy<Value = String> {
    prop_oneof![
        "\\$?[1-9][0-9]{0,2}(,[0-9]{3}){0,2}",
        "\\([1-9][0-9]{0,2}\\)",
        "-?[0-9]{1,2}\\.[0-9]%?",
        Just("—".to_owned()),
        Just(String::new()),
    ]
}

/// A header of years over labelled rows, each with a figure at least in its first column.
fn grid() -> impl Strategy<Value = Vec<Vec<String>>> {
    (2..6usize).prop_flat_map(|years| {
        let row = (select(LABELS), 1..999u32, prop::collection::vec(figure(), years - 1)).prop_map(
            |(label, first, rest)| [vec![label.to_owned(), first.to_string()], rest].concat(),
        );
        prop::collection::vec(row, 1..8).prop_map(move |mut rows| {
            let header = (0..years).map(|back| format!("FY{}", 2031 - back));
            rows.insert(0, std::iter::once("Item".to_owned()).chain(header).collect());
            rows
        })
    })
}

fn written(
    grid: &[Vec<String>],
    cell: fn(&str) -> String,
    row: fn(Vec<String>) -> String,
) -> String {
    grid.iter().map(|cells| row(cells.iter().map(|text| cell(text)).collect())).collect()
}

fn files(grid: &[Vec<String>]) -> [(&'static str, Vec<u8>); 4] {
    let html = written(
        grid,
        |text| format!("<td>{}</td>", text.replace('&', "&amp;")),
        |cells| format!("<tr>{}</tr>", cells.concat()),
    );
    let word = written(
        grid,
        |text| {
            format!("<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>", text.replace('&', "&amp;"))
        },
        |cells| format!("<w:tr>{}</w:tr>", cells.concat()),
    );
    let rule = format!("\n{}|\n", "|---".repeat(grid[0].len()));
    let markdown = written(grid, str::to_owned, |cells| format!("| {} |\n", cells.join(" | ")));
    let csv = written(
        grid,
        |text| format!("\"{}\"", text.replace('"', "\"\"")),
        |cells| cells.join(",") + "\n",
    );
    [
        ("a.html", format!("<table>{html}</table>").into()),
        ("a.md", markdown.replacen('\n', &rule, 1).into()),
        ("a.csv", csv.into()),
        ("a.docx", docx(&format!("<w:tbl>{word}</w:tbl>"))),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn a_grid_comes_back_the_same(grid in grid()) {
        for (name, file) in files(&grid) {
            let document = read(name, file);
            let found: Vec<_> = tables(&document).collect();
            prop_assert_eq!((found.len(), found[0].header_rows), (1, 1), "{}", name);
            let mut cells = vec![vec![""; grid[0].len()]; found[0].rows.len()];
            for (slots, row) in cells.iter_mut().zip(&found[0].rows) {
                for cell in &row.cells {
                    slots[cell.column as usize] = cell.span.of(&document.text);
                }
            }
            prop_assert_eq!(&cells, &grid, "{}", name);
        }
    }
}
