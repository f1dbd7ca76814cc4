//! The products that the company's pages and profiles list by name.

use std::collections::BTreeSet;

use briefwire_schemas::{BlockKind, Evidence, Field, Topic};

use crate::draft::{Draft, Value, list, tidy};
use crate::pattern::pattern;
use crate::quotes::addresses_a_model;
use crate::reading::{Corpus, Part};
use crate::records;

const NAMES_SHOWN: usize = 8;

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let draft = |lead: &str, names: Vec<String>, evidence: Vec<Evidence>| {
        let text = format!("{}’s {lead} {}.", corpus.name(), list(&names));
        let facts = names.iter().map(|name| Value::text(Field::Product, name));
        (names.len() > 1)
            .then(|| Draft::citing(Topic::ProductOverview, text, evidence).facts(facts))
    };
    let (names, evidence) = branded(corpus).into_iter().take(NAMES_SHOWN).unzip();
    let labelled = records::labelled(corpus);
    let listed = ["brands", "products"]
        .iter()
        .find_map(|key| labelled.iter().find(|value| value.is(&[key])))
        .and_then(|value| {
            let names = value.item.value.split([',', ';', '·']).map(tidy).filter(|name| {
                (2..36).contains(&name.len()) && !name.to_lowercase().contains("list")
            });
            draft("products include", names.take(NAMES_SHOWN).collect(), vec![value.evidence()])
        });
    draft("website features", names, evidence)
        .into_iter()
        .chain(listed)
        .chain(lines(corpus))
        .chain(coming_soon(corpus))
        .collect()
}

/// An annual report's first sentence, less its defined terms: `Acme, Inc. (“we”) makes anvils.`
pub(crate) fn definition(corpus: &Corpus) -> Option<Draft> {
    let report = corpus
        .documents
        .iter()
        .find(|document| document.is_annual_report && !document.superseded)?;
    let opening = pattern!(
        r"^(?P<subject>[^()]{2,60}) \([^()]*[“\x22][^()]*\),? ",
        r"(?P<rest>(?:is an?|[a-z]+s) [^()“\x22]{30,260})\.$"
    );
    let mut business = report
        .sentences
        .iter()
        .filter(|sentence| sentence.part == Part::Business && sentence.position < 10);
    business.find_map(|sentence| {
        let parts = opening.captures(sentence.text)?;
        let rest = parts.name("rest").filter(|rest| {
            !pattern!(r"^(?:was|has)\b|incorporated|corporation").is_match(rest.as_str())
        })?;
        let text = format!("{} says that it “{}”.", corpus.name(), tidy(rest.as_str()));
        let draft = Draft::new(Topic::ProductOverview, text, report.evidence(sentence.span));
        corpus.names(parts.name("subject")?.as_str()).then(|| draft.dated(report.date))
    })
}

/// An annual report's list of what it sells: "Presses - offset and digital machines".
fn lines(corpus: &Corpus) -> Option<Draft> {
    let report = corpus
        .documents
        .iter()
        .find(|document| document.is_annual_report && !document.superseded)?;
    let (mut names, mut evidence) = (Vec::new(), Vec::new());
    for sentence in report.sentences.iter().filter(|sentence| sentence.part == Part::Business) {
        let item = pattern!(r"^([A-Z][a-z]+(?: (?:and|&|[A-Z][a-z]+)){0,4}) [–—-] [a-z]")
            .captures(sentence.text);
        let is_listed = pattern!(r"(?i)merchandise|products|offerings").is_match(sentence.heading);
        if let Some(name) = item
            .and_then(|item| item.get(1))
            .filter(|name| is_listed && name.as_str() != "Other" && names.len() < NAMES_SHOWN)
        {
            names.push(name.as_str());
            evidence.push(report.evidence(sentence.span));
        }
    }
    let text = format!("{}’s product lines include {}.", corpus.name(), list(&names));
    let facts = names.iter().map(|name| Value::text(Field::Product, name));
    (names.len() > 2).then(|| {
        Draft::citing(Topic::ProductOverview, text, evidence).facts(facts).dated(report.date)
    })
}

/// The headline of the company's home page.
pub(crate) fn taglines(corpus: &Corpus) -> Vec<Draft> {
    let is_home =
        |url: &str| pattern!(r"^https?://[^/]+(?:/[a-z]{2}(?:-[a-zA-Z]{2})?)?/?$").is_match(url);
    let home = corpus
        .documents
        .iter()
        .find(|page| page.is_site() && page.entry.source.url.as_deref().is_some_and(is_home));
    let tagline = home.and_then(|page| {
        let heading = page
            .entry
            .document
            .blocks
            .iter()
            .find(|block| block.kind == BlockKind::Heading { level: 1 })?;
        let words = tidy(heading.span.of(page.text));
        let fits = (3..=16).contains(&words.split(' ').count())
            && !words.contains(['{', '“'])
            && !addresses_a_model(&words);
        let stop = if words.ends_with(['.', '!', '?']) { "" } else { "." };
        let text = format!("{}’s home page leads with “{words}”{stop}", corpus.name());
        fits.then(|| {
            Draft::new(Topic::MessagingThemes, text, page.evidence(heading.span)).dated(page.date)
        })
    });
    tagline.into_iter().collect()
}

/// A name on the company's pages with a "Coming soon" badge under it.
fn coming_soon(corpus: &Corpus) -> Vec<Draft> {
    let badge = pattern!(r"(?m)^([A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+){1,2})\s+Coming [Ss]oon$");
    let mut drafts = Vec::new();
    for page in corpus.documents.iter().filter(|document| document.is_site()) {
        drafts.extend(badge.captures_iter(page.text).take(2).filter_map(|parts| {
            let text = format!(
                "{}’s website marks {} as coming soon.",
                corpus.name(),
                parts.get(1)?.as_str()
            );
            let span = crate::pattern::span_of(parts.get_match().as_str(), page.text);
            Some(Draft::new(Topic::RoadmapSignals, text, page.evidence(span)).dated(page.date))
        }));
    }
    drafts
}

/// Lines of its own pages that are the company's name and a word or two: "Acme Mail".
fn branded(corpus: &Corpus) -> Vec<(String, Evidence)> {
    let not_a_product = pattern!(
        r"(?i)\b(?:hq|blog|careers?|jobs|inc|corp\w*|labs|news\w*|events?|help",
        r"|support|community|academy|partners?|ventures|foundation|team|",
        r"pricing|plans|stories|customers|values|culture|home|us|uk|login",
        r"|account|admins?|store|research|logo|overview|faqs?|resources|",
        r"products|solutions|services|alternatives|reviews?|app|tour|press",
        r"|privacy|terms|way|story|history|leadership|ecosystem|consultants)\b"
    );
    let mut seen = BTreeSet::new();
    let mut found = Vec::new();
    for page in corpus.documents.iter().filter(|document| document.is_site()) {
        for block in &page.entry.document.blocks {
            let line = block.span.of(page.text);
            let line = line.strip_suffix(" New").unwrap_or(line);
            let brand = line
                .get(..corpus.name().len())
                .filter(|brand| brand.eq_ignore_ascii_case(corpus.name()));
            let Some(rest) = brand.and_then(|brand| line.strip_prefix(brand)) else { continue };
            if pattern!(r"^ [A-Z][A-Za-z]+(?: [A-Z\d][A-Za-z\d]+)?$").is_match(rest)
                && !not_a_product.is_match(rest)
                && seen.insert(line)
            {
                found.push((line.to_owned(), page.evidence(block.span)));
            }
        }
    }
    found
}
