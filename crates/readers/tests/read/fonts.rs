//! PDFs whose fonts do not say what their glyphs are.

use briefwire_domain::{BlockKind, Limits};

use crate::check;
use crate::files::{drawn, pdf, placed, stream};

fn glyphs(numbers: impl IntoIterator<Item = u32>) -> String {
    let codes: String = numbers.into_iter().map(|number| format!("{number:04X}")).collect();
    stream(&format!("BT /F2 10 Tf 50 700 Td <{codes}> Tj ET"))
}

#[test]
fn glyphs_in_a_known_order_are_read() {
    let text = "Sales: 1,204 million.";
    let calibri = [
        94, 258, 367, 286, 400, 855, 3, 1005, 853, 1006, 1004, 1008, 3, 373, 349, 367, 367, 349,
        381, 374, 856,
    ];
    for page in [glyphs(text.bytes().map(|byte| u32::from(byte) - 29)), glyphs(calibri)] {
        assert!(check("a", pdf(&[page], ""), &[text]).warnings.is_empty());
    }
}

#[test]
fn glyphs_in_any_other_order_are_a_gap() {
    let (plain, unknown) = (stream(&placed(&[(50, 60, "Sales rose.")])), glyphs(30..90));
    let file = pdf(&[plain, unknown.clone(), unknown.clone()], "");
    assert_eq!(
        check("a", file, &["Sales rose."]).warnings,
        ["Text in a font that cannot be decoded was left out, on these pages: 2–3."]
    );
    let error = briefwire_readers::read("a", &pdf(&[unknown], ""), &Limits::DEFAULT).unwrap_err();
    assert!(error.to_string().contains("fonts do not say"), "{error}");
}

#[test]
fn a_ligature_is_spelled_out_from_its_note_or_its_word() {
    for (start, glyph, end, text) in [
        ("A dra", "/Span << /ActualText (ft) >> BDC <13B2> Tj EMC", "ed plan.", "A drafted plan."),
        ("Net pro", "<13B2> Tj", "t rose.", "Net profit rose."),
    ] {
        let page = format!(
            "BT /F1 10 Tf 50 700 Td ({start}) Tj /F2 10 Tf {glyph} /F1 10 Tf ({end}) Tj ET"
        );
        check("a", drawn(&page), &[text]);
    }
}

#[test]
fn size_and_weight_make_headings() {
    let page = "BT /F1 20 Tf 50 740 Td (Our business) Tj /F3 10 Tf 0 -30 Td (Competition) Tj \
        /F1 10 Tf 0 -20 Td (We compete with other makers of pumps.) Tj ET";
    let kinds = crate::read("a", drawn(page)).blocks.into_iter().map(|it| it.kind);
    let heading = |level| BlockKind::Heading { level };
    assert_eq!(kinds.collect::<Vec<_>>(), [heading(1), heading(3), BlockKind::Paragraph]);
}

#[test]
fn ocr_over_outlined_letters_is_read_and_outlines_alone_are_a_gap() {
    let outlines = format!("50 700 m {}f\n", "51 701 l 52 705 l ".repeat(6)).repeat(400);
    let ocr = format!("{outlines} 3 Tr {}", placed(&[(50, 90, "Sales rose.")]));
    let document = check("a", pdf(&[stream(&ocr), stream(&outlines)], ""), &["Sales rose."]);
    assert!(document.warnings[0].ends_with("2."), "{:?}", document.warnings);
}
