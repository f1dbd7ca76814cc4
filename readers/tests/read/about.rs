use briefwire_schemas::SourceType::{self, *};

use crate::read;

#[track_caller]
fn check(file: &str, source_type: SourceType, title: &str, published: Option<&str>) {
    let document = read("upload", file);
    let day = document.published.map(|day| day.to_string());
    assert_eq!(
        (document.source_type, document.title.as_deref(), day.as_deref()),
        (source_type, Some(title), published)
    );
}

#[test]
fn a_filing_is_dated_by_its_signature_alone() {
    let cover = "UNITED STATES\n\nSECURITIES AND EXCHANGE COMMISSION\n\nFORM 10-K\n\n\
        For the fiscal year ended June 30, 2031\n\nLarkspur Inc.\n\n(Exact name of registrant)\n\n\
        Shares outstanding on July 20, 2031: 400.\n\n";
    let signed = format!(
        "{cover}The registrant has duly caused this report to be signed.\n\nDate: August 4, 2031"
    );
    let title = "Larkspur Inc.: Annual report (Form 10-K), fiscal year ended June 30, 2031";
    check(cover, Filing, title, None);
    check(&signed, Filing, title, Some("2031-08-04"));
}

#[test]
fn content_shows_the_kind_title_and_date() {
    let cases = [
        (
            "Larkspur Reports Results\n\nOSLO, March 2, 2031 -- Larkspur today announced results for the year ended January 31, 2031.",
            PressRelease,
            "Larkspur Reports Results",
            Some("2031-03-02"),
        ),
        (
            "Larkspur Q3 Earnings Call May 4, 2031 8:00 AM ET\nOperator\nWelcome.",
            Transcript,
            "Larkspur Q3 Earnings Call May 4, 2031",
            Some("2031-05-04"),
        ),
        (
            "# Larkspur call transcript\n\nScraped: 2031-05-09\n\nWelcome.",
            Transcript,
            "Larkspur call transcript",
            None,
        ),
        (
            "Larkspur AS is a maker of pumps.\n\n== See also ==\n\n== References ==",
            Encyclopedia,
            "Larkspur AS (encyclopedia article)",
            None,
        ),
        ("product,rating,review\nPump,5,Quiet\nValve,2,Leaks", Reviews, "Customer reviews", None),
        ("company,value\nLarkspur,5\nFenwick,2", Dataset, "Data: company, value", None),
        (
            r#"{"cik": 12, "entityName": "Larkspur", "facts": {}}"#,
            Api,
            "Larkspur: SEC company facts (XBRL)",
            None,
        ),
        ("<html><title>Careers at Larkspur</title><p>Join us.", Jobs, "Careers at Larkspur", None),
        (
            "<html><link rel=canonical href='https://forum.example.com/t/1'><h1>Leaks</h1>",
            Community,
            "Leaks",
            None,
        ),
        (
            "<html><meta property='article:published_time' content='2031-02-03T10:00Z'><h1>Pumps</h1>",
            News,
            "Pumps",
            Some("2031-02-03"),
        ),
        (
            "Larkspur probed\n\nOn May 4, 2031 it sent its Form 10-K to the Securities and Exchange Commission.",
            News,
            "Larkspur probed",
            None,
        ),
        ("# Blog\n\nPosted on May 4, 2031\n\nPosted on May 1, 2031", News, "Blog", None),
    ];
    for (file, source_type, title, published) in cases {
        check(file, source_type, title, published);
    }
}

#[test]
fn only_a_web_address_is_taken_as_the_documents_own() {
    for (address, expected) in [
        ("https://example.com/pumps", Some("https://example.com/pumps")),
        ("/pumps", None),
        ("javascript:void(0)", None),
    ] {
        let page = format!("<html><link rel=canonical href='{address}'><p>Pumps.");
        assert_eq!(read("page", page).url.as_deref(), expected);
    }
}

#[test]
fn thin_signs_of_type_and_date_are_enough() {
    use briefwire_schemas::SourceType::{Encyclopedia, Filing, PressRelease};
    for (text, kind, date) in [
        (
            "BERGEN — Dec. 11, 2031 — Larkspur today reported its results.",
            PressRelease,
            Some("2031-12-11"),
        ),
        (
            "SECURITIES AND EXCHANGE COMMISSION\n\nFORM 8-K\n\nDate of Report: May 4, 2031",
            Filing,
            Some("2031-05-04"),
        ),
        (
            "Larkspur is a maker of pumps.\n\n== History ==\n\nIt grew.\n\n== References ==",
            Encyclopedia,
            None,
        ),
    ] {
        let document = crate::read("a.txt", text);
        let published = document.published.map(|day| day.to_string());
        assert_eq!((document.source_type, published.as_deref()), (kind, date), "{text}");
    }
}
