//! Files as browsers, registries and copying leave them.

use briefwire_domain::{Format, SourceType};

use crate::files::docx;
use crate::{check, read};

#[test]
fn accents_cjk_and_emoji_come_out_whole_and_composed() {
    let (typed, composed) =
        ("Cafe\u{301} 株式会社 \u{1112}\u{1161}\u{11ab} 👩‍🎨", "Café 株式会社 한 👩‍🎨");
    check("a.txt", typed, &[composed]);
    check("a.md", typed, &[composed]);
    check("a.json", format!("[\"{typed}\"]"), &[&format!("[\"{composed}\"]")]);
    check("a.html", "<p>Caf<b>e</b>&#x301; 株式会社 한 👩‍🎨</p>", &[composed]);
    check("a", docx(&format!("<w:p><w:r><w:t>{typed}</w:t></w:r></w:p>")), &[composed]);
}

#[test]
fn copied_text_reads_like_the_clean_file() {
    for (name, clean, copied) in [
        ("a.csv", "Plant,Staff\nBergen,80\n", "```csv\nPlant,Staff\nBergen,80\n```\n"),
        ("a.json", "{\"staff\": 80}", "// exported\n{\"staff\": 80}"),
        ("a.yml", "plant: Bergen\nstaff: 80", "plant:\u{a0}Bergen\nstaff:\u{a0}80"),
        ("a.md", "# Plants", "#\u{a0}Plants"),
        ("a.txt", "Sales rose.", "\x1b[32mSales rose.\x1b[0m"),
    ] {
        assert_eq!(read(name, copied), read(name, clean), "{name}");
    }
}

#[test]
fn a_single_file_web_page_is_read_with_its_address() {
    let file = "From: <Saved by a browser>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\
        \ttype=\"text/html\";\r\n\tboundary=\"--cut\"\r\n\r\n\r\n----cut\r\nContent-Type: text/html\r\n\
        Content-Transfer-Encoding: quoted-printable\r\nContent-Location: https://larkspur.example/\r\n\r\n\
        <p class=3D\"a\">The caf=C3=A9 sold 1,2=\r\n04 pumps.</p>\r\n----cut\r\nContent-Type: text/css\r\n\r\np {}\r\n----cut--";
    let document = check("a.mhtml", file, &["The café sold 1,204 pumps."]);
    assert_eq!(document.url.as_deref(), Some("https://larkspur.example/"));
}

#[test]
fn a_submission_gives_its_form_and_release_but_no_other_attachment() {
    let attached =
        |(kind, body)| format!("<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>\n");
    let documents = [
        ("8-K", "<XBRL>\n<html><p>We reported results.</p></html>\n</XBRL>"),
        ("EX-10.1", "<p>The lease is renewed.</p>"),
        ("EX-99.1", "<PAGE>\nSales rose."),
        ("EX-99.2", "<PDF>\nbegin 644 deck.pdf"),
    ];
    let file = format!(
        "<SEC-DOCUMENT>1.txt\nFILED AS OF DATE:\t20310304\n{}",
        documents.map(attached).concat()
    );
    let document = check("a.txt", file, &["We reported results.", "Sales rose."]);
    assert_eq!((document.format, document.source_type), (Format::Html, SourceType::Filing));
    assert_eq!(document.published.map(|day| day.to_string()).as_deref(), Some("2031-03-04"));
}

#[test]
fn a_hidden_tip_is_read_only_if_it_is_a_date() {
    let page = r#"<div class="hidden">As of May 2031</div><div class="hidden">As of 2031 we lead</div><p>We employ 80.</p>"#;
    check("a.html", page, &["As of May 2031", "We employ 80."]);
}
