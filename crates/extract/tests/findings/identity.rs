use briefwire_domain::SourceType::{CompanySite, Filing, Internal, News, PressRelease, Transcript};
use briefwire_domain::{Fetched, SourceType};
use briefwire_evidence::{Entry, is_sheet_of_figures, speaks_for_target};

use crate::{COVER, check, describe, entry, library};

#[test]
fn a_filing_gives_the_legal_name_and_year_end_unless_it_is_a_namesakes() {
    let ours = library(&[("a.md", Filing, "", COVER)]);
    assert_eq!(ours.target().aliases, ["Quillon, Inc."]);
    assert_eq!(ours.target().fiscal_year_end_month, Some(1));
    let theirs = library(&[("a.md", Filing, "", &COVER.replace("Quillon", "Quillon Minerals"))]);
    assert_eq!((theirs.target().aliases.len(), theirs.target().fiscal_year_end_month), (0, None));
}

#[test]
fn pages_on_the_companys_domain_become_its_site() {
    let page = |url| {
        format!(
            "<title>Presses</title><link rel=canonical href={url}><p>Quillon makes presses.</p>"
        )
    };
    let (own, other) = (page("https://www.quillon.com/"), page("https://news.example/quillon"));
    let library = library(&[("a.html", News, "", &own), ("b.html", News, "", &other)]);
    let types: Vec<SourceType> = library.entries().iter().map(|e| e.source.source_type).collect();
    assert_eq!(types, [CompanySite, News]);
    assert_eq!(library.target().website_url.as_deref(), Some("https://quillon.com"));
}

#[test]
fn a_profile_gives_its_name_statements_and_prices() {
    let prose = "# Tarn CRM\n\nWe sell to print shops. Our Pro plan costs $85 per user per month. Revenue was $4 million.\n";
    let keys = "name: Tarn CRM\nmarket: print shops\nprice: $85 per user per month\n";
    for file in [("a.md", Internal, "", prose), ("a.yml", Internal, "", keys)] {
        let profile = briefwire_extract::profile(&entry(1, &file));
        let all: Vec<String> = profile.findings.iter().map(describe).collect();
        assert_eq!(profile.name.as_deref(), Some("Tarn CRM"));
        assert!(all[0].ends_with("print shops.") && all[1].ends_with("=85"), "{all:?}");
        assert_eq!(profile.findings.iter().flat_map(|finding| &finding.facts).count(), 1);
    }
}

/// Whether a document of `kind` is the own one of the company that was asked for as `name`.
fn is_own(name: &str, kind: SourceType, text: &str, is_fetched: bool) -> bool {
    let mut given = entry(1, &("a.md", kind, "", text));
    given.source.fetched = is_fetched.then_some(Fetched { at: Default::default(), snippet: false });
    let library = crate::library_on(name, vec![given]);
    let Entry { source, document } = &library.entries()[0];
    speaks_for_target(library.target(), source, &document.text)
}

#[test]
fn a_name_may_be_typed_otherwise() {
    for (typed, registrant, expected) in [
        ("BlueTarn", "Blue Tarn Corporation", true),
        ("Blue Tarn", "THE BLUE-TARN COMPANY", true),
        ("Tarn Resorts", "Tarn Resorts International", true),
        ("Tarn", "Tarn Wholesale Corp", true),
        ("Societe Tarn", "Société Tarn S.A.", true),
        ("4Q", "4Q COMPANY", true),
        ("9-Twelve", "9-Twelve, Inc.", true),
        ("T&Q", "T&Q Corporation", true),
        ("Tarn and Quill", "Tarn & Quill plc", true),
        ("TQM", "Tarn Quill Machines Corporation", true),
        ("Tarn REIT", "Tarn Real Estate Investment Trust, Inc.", true),
        ("Blue Tarn", "Blue Tarn Partners, LP", true),
        ("Tarn", "Tarn Capital Inc.", false),
        ("Tarn", "Tarnish Inc.", false),
        ("Tarn", "Globex Inc.", false),
    ] {
        let cover = COVER.replace("Quillon, Inc.", registrant);
        assert_eq!(is_own(typed, Filing, &cover, false), expected, "{typed} and {registrant}");
    }
}

#[test]
fn a_given_document_is_the_companys_unless_it_names_another_issuer() {
    let letter = format!(
        "Ref 12/2025\n\nDear Sirs,\n\n{}\n\nFor Quillon Limited",
        "We enclose it. ".repeat(30)
    );
    let logo =
        "FORM 10-K\n\nCommission File Number 1-2\n\n(Exact name of registrant)\n\nWe make ink.";
    for (kind, text, given, fetched) in [
        (Transcript, letter.as_str(), true, false),
        (Filing, logo, true, false),
        (Transcript, "Q3 2025 Earnings Call\n\nWe had a good quarter.", true, false),
        (Transcript, "Globex Q3 2025 Earnings Call\n\nOur partner Quillon grew.", false, true),
        (Filing, "# Globex plc Annual Report 2024\n\nGlobex makes ink.", false, false),
        (
            Filing,
            "# Annual Report 2024\n\nGlobex plc competes with Quillon. Globex grew.",
            false,
            true,
        ),
        (
            PressRelease,
            "# Globex picks Quillon\n\nGlobex today announced it.\n\nAbout Globex",
            false,
            false,
        ),
        (
            PressRelease,
            "# Quillon wins trial\n\nAbout Gout\n\nIt hurts.\n\nAbout Quillon",
            true,
            true,
        ),
    ] {
        assert_eq!(is_own("Quillon", kind, text, false), given, "{text}");
        assert!(fetched || !is_own("Quillon", kind, text, true), "{text}");
    }
    assert!(!is_own("Quillon", PressRelease, &"We sold more ink. ".repeat(300), false));
    let report = "# Annual Report 2024\n\nPicture by Lens Ltd.\n\nQuillon grew. Quillon backs Lens.\n\nQuillon thanks you.";
    assert!(is_own("Quillon Asset Management", Filing, report, false));
}

#[test]
fn the_companys_own_documents_are_retyped_and_others_are_not() {
    let statement = "\n\n## Consolidated income statement\n";
    for (text, expected) in [
        (format!("# Quillon Annual Report 2024{statement}"), Filing),
        (format!("# Quillon announces results{statement}"), PressRelease),
        (format!("# Quillon board update: results{statement}"), News),
        (format!("# Quillon reports results\n\nBy Ann Lee{statement}"), News),
        ("# Quillon, Inc.\n\nTo the shareholders:\n\nSales grew.".into(), PressRelease),
        ("# Quillon plc Reports 2025 Earnings\n\nSales grew.".into(), PressRelease),
        ("# Quillon reports higher sales\n\nSales grew.".into(), News),
        ("# Quillon, Inc.\n\nQuillon is a maker of ink.".into(), News),
        ("# Our seed round\n\nWe raised money for Quillon. We are hiring.".into(), News),
        ("# Our new press\n\nWe switched to Quillon. We announced it today.".into(), News),
        ("# Soup\n\nWe boil leeks. We announced dinner.".into(), News),
    ] {
        let library = library(&[("a.md", News, "", &text)]);
        assert_eq!(library.entries()[0].source.source_type, expected, "{text}");
    }
}

#[test]
fn short_names_are_learnt_but_not_a_predecessors() {
    let cover = COVER.replace("Quillon, Inc.", "Quillon Tarn Inks, Inc.");
    let aliases = |body: &str| {
        library(&[("a.md", Filing, "", &format!("{cover}{body}"))]).target().aliases.clone()
    };
    for (body, alias) in [
        ("Quillon Tarn is a maker of ink.", "Quillon Tarn"),
        ("QTI makes ink. QTI sells it. QTI grew.", "QTI"),
        ("Quillon Tarn Inks, Inc. (“Inkco” or the “Company”) grew.", "Inkco"),
    ] {
        assert!(aliases(body).contains(&alias.to_owned()), "{body}");
    }
    assert_eq!(
        aliases("We merged with Old Mill Corp. (“Quillon Tarn”)."),
        ["Quillon Tarn Inks, Inc."]
    );
}

#[test]
fn a_sheet_of_figures_is_the_companys_unless_it_is_anothers() {
    let figures = "Metric,FY2025,FY2024\nRevenue,900,800\n";
    for (csv, expected) in [
        (figures.to_owned(), true),
        (format!("Globex Inc.,,\n{figures}"), false),
        ("Company,Revenue\nGlobex,900\n".to_owned(), false),
    ] {
        let library = library(&[("a.csv", SourceType::Dataset, "", &csv)]);
        let Entry { source, document } = &library.entries()[0];
        assert_eq!(
            is_sheet_of_figures(library.target(), source, &document.text),
            expected,
            "{csv}"
        );
    }
}

#[test]
fn results_under_a_letterhead_keep_their_figures() {
    let release = "Quillon plc\n\nInterim results for the six months ended 30 June 2025\n\n\
        Group revenue up 5% to £42.0m (H1 2024: £40.0m)\n";
    check(&[("a.txt", News, "", release)], &["Revenue=42000000@FY2025-H1"], &["42000000@FY2024"]);
}

#[test]
fn we_is_the_company_only_in_a_post_whose_writers_say_who_they_are() {
    let post = |title: &str, words: &str| {
        format!(
            "# {title}\n\nToday we are announcing good news. We have 45 employees.\n\n{words}\n"
        )
    };
    for words in [
        "At Quillon, we make ink.",
        "We at Quillon make ink.",
        "We founded Quillon to make ink.",
        "– The Quillon team",
        "© 2025 Quillon",
    ] {
        check(&[("a.md", News, "", &post("Good news", words))], &["Employees=45"], &[]);
    }
    for (title, words) in [
        ("Good news", "We led the seed round of Quillon, a maker of ink."),
        ("Good news", "Our app now works with Quillon."),
        ("Good news", "“At Quillon, we make ink,” said Ann Roy."),
        ("Good news", "We founded Quillon in 2015 and sold it in 2020."),
        ("Good news", "We thank the Quillon team"),
        ("Our newest investment – Quillon", "Quillon makes ink."),
    ] {
        check(&[("a.md", News, "", &post(title, words))], &[], &["Employees=", "Its web page"]);
    }
}
