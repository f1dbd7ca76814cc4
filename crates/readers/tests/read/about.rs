use briefwire_domain::SourceType::*;
use briefwire_domain::{Document, SourceType};

use crate::read;

#[track_caller]
fn check_kind(name: &str, text: &str, kind: SourceType, date: Option<&str>) -> Document {
    let document = read(name, text);
    let published = document.published.map(|day| day.to_string());
    assert_eq!((document.source_type, published.as_deref()), (kind, date), "{text}");
    document
}

#[track_caller]
fn check(text: &str, kind: SourceType, title: &str, date: Option<&str>) {
    assert_eq!(check_kind("upload", text, kind, date).title.as_deref(), Some(title));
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
        check_kind("a.txt", text, kind, date);
    }
}

#[test]
fn a_companys_own_report_release_or_call_is_known_as_that() {
    let statement = "## Consolidated income statement\n\n| €m | 2031 | 2030 |\n|-|-|-|\n| Revenue | 120 | 110 |";
    let letter = |subject: &str| {
        format!(
            "May 4, 2031\n\nThe Fjord Stock Exchange\n\nDear Sirs,\n\nSub: {subject} for the year ended March 31, 2031"
        )
    };
    let approval = "The financial statements were authorised for issue on 2 September 2031.";
    for (text, kind, date) in [
        (format!("# Larkspur Annual Report 2031\n\nMarch 4, 2032\n\n{statement}"), Filing, Some("2032-03-04")),
        (format!("# Larkspur Annual Report\n\n30 June 2031\n\n{statement}"), Filing, None),
        (format!("# Pumping on\n\n## Independent auditor’s report\n\n{statement}\n\n{approval}"), Filing, Some("2031-09-02")),
        (format!("# Interim report 1 January – 14 June 2031\n\n{statement}"), Filing, None),
        (letter("Financial Results"), Filing, Some("2031-05-04")),
        (letter("Transcript of the earnings call"), Transcript, Some("2031-05-04")),
        ("# Larkspur opens a plant\n\nPress release, Oslo, 4 May 2031".into(), PressRelease, Some("2031-05-04")),
        ("ASX Announcement\n\n4 May 2031\n\nA new plant".into(), PressRelease, Some("2031-05-04")),
        (format!("# Larkspur reports 2031 results\n\n{statement}"), PressRelease, None),
        ("# Results for 2031\n\nOslo, 4 March 2032 – Sales rose in every region.\n\nInvestor relations: Ada Voss".into(), PressRelease, Some("2032-03-04")),
        ("# Five lessons from Larkspur's annual report 2031\n\nIt grew.".into(), News, None),
        (format!("# Larkspur reports 2031 results\n\nBy Tom Reed\n\n{statement}"), News, None),
        (format!("# Larkspur Annual Report 2031\n\nConfidential: draft\n\n{statement}"), Internal, None),
        (format!("# Results for the board\n\n{statement}"), News, None),
    ] {
        check_kind("a.md", &text, kind, date);
    }
}

#[test]
fn another_language_is_named_unless_a_good_part_is_english() {
    let german = "Die Gesellschaft hat im vergangenen Geschäftsjahr mehr Pumpen verkauft als je zuvor, und der Vorstand erwartet für das kommende Jahr ein weiteres Wachstum.\n\n";
    let english = "The company sold more pumps in the past financial year than ever before, and the board expects that it will go on growing in the coming year.\n\n";
    let warning = "It seems to be in German, and only English is read for facts.";
    for (text, warnings) in [
        (german.to_owned(), &[warning][..]),
        (german.repeat(60) + english, &[warning]),
        (german.repeat(30) + &english.repeat(30), &[]),
        ([german, english].concat().repeat(24), &[]),
        ("Name,Staff\nBergen,80\nOdense,40".to_owned(), &[]),
    ] {
        assert_eq!(read("a", &text).warnings, warnings, "{text}");
    }
}

#[test]
fn a_date_with_slashes_is_read_in_the_order_that_its_document_shows() {
    for (more, published) in [
        ("The offer closes on 25/04/2031.", Some("2031-04-03")),
        ("The offer closes on 04/25/2031.", Some("2031-03-04")),
        ("The board met on 3 April 2031.", Some("2031-04-03")),
        ("The offer runs from 04/25/2031 to 26/04/2031.", None),
        ("The offer closes on 05/06/2031.", None),
    ] {
        let release = format!(
            "Larkspur Reports Results\n\nPERTH, 03/04/2031 -- Larkspur today announced its results.\n\n{more}\n\nPress release"
        );
        check(&release, PressRelease, "Larkspur Reports Results", published);
    }
}
