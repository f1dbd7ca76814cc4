use std::io::{Cursor, Read};

use super::*;

fn text_of_pdf(pdf: &[u8]) -> String {
    briefwire_readers::read("brief.pdf", pdf, &briefwire_domain::Limits::DEFAULT).unwrap().text
}

#[test]
fn markup_stays_text_in_the_pdf_and_the_docx() {
    let text = "#import \"a\" *b* <script> $c$ Café";
    let render = |file| bytes(&brief(text), &SourceTexts::new(), file);

    let pdf = render("brief.pdf");
    assert!(pdf == render("brief.pdf"), "the PDF differs between renderings");
    let page = text_of_pdf(&pdf);
    assert!(page.trim_start().starts_with("Caveat.") && page.contains(text), "{page}");

    let docx = render("brief.docx");
    assert!(docx == render("brief.docx"), "the DOCX differs between renderings");
    let (mut archive, mut xml) = (zip::ZipArchive::new(Cursor::new(docx)).unwrap(), String::new());
    archive.by_name("word/document.xml").unwrap().read_to_string(&mut xml).unwrap();
    for wanted in ["*b* &lt;script&gt; $c$ Café", "\"Heading1\"", "<w:numPr>", "<w:tblHeader/>"] {
        assert!(xml.contains(wanted), "{wanted}");
    }
}

#[test]
fn a_character_without_a_glyph_is_kept_and_reported() {
    let pdf = pdf::render(&brief("Acme \u{1faff}")).unwrap();
    assert!(pdf.note.unwrap().contains("install Noto Color Emoji"));
    let page = text_of_pdf(&pdf.bytes);
    assert!(page.contains('\u{1faff}'), "{page}");
}

#[test]
fn a_format_that_fails_costs_only_its_own_file() {
    let (mut bundle, brief) = (Bundle::default(), brief("Acme"));
    bundle.add("a.pdf", || Err("no ink".into()));
    bundle.add("b.docx", || panic!());
    bundle.add("brief.md", || Rendering::of(Ok::<_, String>(file(&brief, "brief.md"))));
    let bundle = bundle.sealed_in("brief.json", serde_json::json!(brief));
    assert_eq!(bundle.missing, ["a.pdf", "b.docx"]);
    assert!(bundle.notes[0].starts_with("a.pdf is left out: no ink"));
    let sealed: Report = serde_json::from_slice(&bundle.files[0].1).unwrap();
    assert_eq!(sealed.seal.files, [("brief.md".into(), sha256(&bundle.files[1].1))].into());
}

#[test]
fn a_quote_is_marked_within_its_source() {
    let check = |text: &str, quote: &str, selector: &str, expected: &[&str]| {
        let mut brief = brief(quote);
        let evidence = &mut brief.draft.claims[0].evidence[0];
        let start = text.find(quote).unwrap_or(1);
        evidence.span = Span(start, start + quote.len());
        evidence.context[0].role = ContextRole::Header;
        evidence.context[0].quote = "2025 | 2024".into();
        let html = bytes(&brief, &[(SourceId::new(1), text.into())].into(), "brief.html");
        let page = Html::parse_document(&String::from_utf8(html).unwrap());
        let found = select(&page, &format!("#quotes-1 blockquote {selector}"));
        assert_eq!(found.iter().map(|e| e.inner_html()).collect::<Vec<_>>(), expected);
    };
    check("<b> It grew. Then", "It grew.", "p", &["&lt;b&gt; <mark>It grew.</mark> Then"]);
    check("株式会社 other words", "It grew.", "p", &["<mark>It grew.</mark>"]);
    let table = "2025 | 2024\nSales | 9 | 8\nCosts | 5 | 4";
    check(table, "Costs | 5 | 4", "th", &["", "2025", "2024"]);
    check(table, "Costs | 5 | 4", "td:first-child", &["Sales", "<mark>Costs</mark>"]);
    check("2025 | 2024\nCosts | 4", "Costs | 4", "th", &["2025 | 2024"]);
}
