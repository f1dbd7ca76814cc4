//! Small documents about a fictional company, read, identified, mined and checked as in a run.

mod companies;
mod company_facts;
mod figures;
mod funding;
mod identity;
mod people;
mod prices;
mod prose;
mod statements;
mod words;

use std::collections::BTreeSet;

use briefwire_domain::{Area, Finding, Limits, Source, SourceId, SourceType, Target};
use briefwire_evidence::{Entry, Library};

/// A file's name, type, date of publication (or nothing) and content.
type File<'a> = (&'a str, SourceType, &'a str, &'a str);

const COVER: &str = "FORM 10-K\n\nFor the fiscal year ended January 31, 2025\n\nQuillon, Inc.\n\n\
    (Exact name of registrant as specified in its charter)\n\n\
    12 Mill Road Boise, Idaho 83702\n\n(Address of principal executive offices)\n\n";

fn entry(number: usize, &(name, source_type, published, content): &File) -> Entry {
    let document = briefwire_readers::read(name, content.as_bytes(), &Limits::DEFAULT)
        .expect("the test's file is readable");
    let title = document.title.clone().unwrap_or_default();
    let Entry { source, document } = Entry::new(name, document);
    let (id, published) = (SourceId::new(number), published.parse().ok());
    Entry { source: Source { id, title, source_type, published, ..source }, document }
}

fn library(files: &[File]) -> Library {
    library_on("Quillon", files.iter().zip(1..).map(|(file, n)| entry(n, file)).collect())
}

fn library_on(name: &str, mut entries: Vec<Entry>) -> Library {
    let target = Target { name: name.to_owned(), ..Target::default() };
    Library::new(briefwire_extract::identify(target, &mut entries, &BTreeSet::new()), entries)
}

fn findings(library: &Library) -> Vec<Finding> {
    Area::ALL.into_iter().flat_map(|area| briefwire_extract::findings(library, area)).collect()
}

/// A claim's text, then each fact as `Field/qualifier=value@period`.
fn describe(finding: &Finding) -> String {
    let facts = finding.facts.iter().map(|fact| {
        let value = fact.value.number().map(|number| number.to_string());
        format!(
            " {:?}{}={}{}",
            fact.field,
            fact.qualifier.as_ref().map(|name| format!("/{name}")).unwrap_or_default(),
            value.as_deref().or(fact.value.text()).unwrap_or_default(),
            fact.period.as_ref().map(|period| format!("@{period}")).unwrap_or_default(),
        )
    });
    finding.claim.text.clone() + &facts.collect::<String>()
}

/// `stated` all appear in the findings, and none of `unstated`.
#[track_caller]
fn expect(library: &Library, stated: &[&str], unstated: &[&str]) -> Vec<Finding> {
    let found = findings(library);
    let all = found.iter().map(describe).collect::<Vec<_>>().join("\n");
    let missing: Vec<_> = stated.iter().filter(|words| !all.contains(**words)).collect();
    let wrong: Vec<_> = unstated.iter().filter(|words| all.contains(**words)).collect();
    assert!(
        missing.is_empty() && wrong.is_empty(),
        "missing {missing:?}, wrong {wrong:?} in\n{all}"
    );
    found
}

/// As [`expect`], and every finding passes the claim check.
#[track_caller]
fn check(files: &[File], stated: &[&str], unstated: &[&str]) {
    let library = library(files);
    let found = expect(&library, stated, unstated);
    assert_eq!(library.checker().admit(found).1, []);
}

#[track_caller]
fn check_filing(body: &str, stated: &[&str], unstated: &[&str]) {
    let report = format!("{COVER}{body}");
    check(&[("report.md", SourceType::Filing, "2025-03-10", &report)], stated, unstated);
}

/// An undated page of the company's site, in HTML.
#[track_caller]
fn check_site(page: &str, stated: &[&str], unstated: &[&str]) {
    check(&[("a.html", SourceType::CompanySite, "", page)], stated, unstated);
}
