use briefwire_domain::Format;

use crate::{check, headers_of};

#[test]
fn markdown_loses_its_markup() {
    let file = "# Plans\n\nSee **our** [prices](https://example.com),\nnow ~~$30~~ $24.\n\n- One\n\n\
        | Plan | Price |\n|---|---|\n| Team | $24 |\n";
    let blocks = ["Plans", "See our prices, now $24.", "One", "Plan | Price\nTeam | $24"];
    assert_eq!(headers_of(&check("upload", file, &blocks), "$24"), ["Price"]);
}

#[test]
fn wrapped_lines_are_rejoined_and_others_are_not() {
    let cases: &[(&str, &[&str])] = &[
        (
            "Larkspur makes pumps for dairies and sells\nthem through dealers in Sweden, Finland and\nNorway.\n- Pumps\n- Valves",
            &[
                "Larkspur makes pumps for dairies and sells them through dealers in Sweden, Finland and Norway.",
                "Pumps",
                "Valves",
            ],
        ),
        (
            "Ada Voss\nThank you, all.\nTom Reed\nYes, thanks.",
            &["Ada Voss", "Thank you, all.", "Tom Reed", "Yes, thanks."],
        ),
        (
            "Name: Larkspur\nCEO: Ada Voss\nStaff: 90",
            &["Name: Larkspur", "CEO: Ada Voss", "Staff: 90"],
        ),
        ("株式会社 Café 🚀", &["株式会社 Café 🚀"]),
        (
            "Larkspurâ\u{80}\u{99}s cafÃ© sells pumps to dairies in Norway.",
            &["Larkspur’s café sells pumps to dairies in Norway."],
        ),
    ];
    for (file, blocks) in cases {
        assert_eq!(check("upload", file, blocks).format, Format::Text);
    }
}

#[test]
fn fixed_width_figures_are_a_table() {
    let file =
        "             2031     2030\nRevenue   $  1,204   $  950\nCosts          800      700\n";
    let document =
        check("a.txt", file, &["2031 | 2030\nRevenue | $1,204 | $950\nCosts | 800 | 700"]);
    assert_eq!(headers_of(&document, "700"), ["2030"]);
}

#[test]
fn commas_in_aligned_figures_do_not_make_a_csv() {
    let file = "Sales      1,204    1,100\nWages      2,800    2,700\nRent       3,050    3,010\n";
    let table = "Sales | 1,204 | 1,100\nWages | 2,800 | 2,700\nRent | 3,050 | 3,010";
    assert_eq!(check("a.txt", file, &[table]).format, Format::Text);
}
