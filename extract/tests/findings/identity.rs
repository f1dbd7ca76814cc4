use briefwire_schemas::SourceType::{self, CompanySite, Filing, Internal, News};

use crate::{COVER, describe, entry, library};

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
