//! The products that the company's reports, pages and profiles list by name.

use std::collections::BTreeSet;

use briefwire_schemas::{BlockKind, Evidence, Field, SourceType, Topic};

use crate::draft::{Draft, Value, list, tidy};
use crate::outline::{Passage, Subject};
use crate::phrases::{self, Phrases};
use crate::quotes::{self, is_clean, quoted, source};
use crate::reading::{Corpus, Reading};
use crate::{firms, records};

const NAMES_SHOWN: usize = 8;
const FEATURES_SHOWN: usize = 3;

/// What a site sets beside its name, or as a heading, that is no product.
#[rustfmt::skip]
const NOT_PRODUCTS: Phrases = &[
    "hq", "blog", "careers", "jobs", "inc", "corp", "corporation", "labs", "news", "newsroom", "events",
    "help", "support", "community", "academy", "partner", "partners", "ventures", "foundation", "team",
    "pricing", "plans", "stories", "customers", "values", "culture", "home", "us", "uk", "login",
    "account", "admins", "store", "research", "logo", "overview", "faq", "resources", "products",
    "solutions", "services", "alternatives", "reviews", "app", "tour", "press", "privacy", "terms", "way",
    "story", "history", "leadership", "ecosystem", "consultants", "other", "about", "group", "ltd", "plc",
];

type Product = (String, Evidence);

pub(crate) fn drafts(corpus: &Corpus, outlines: &[Vec<Passage>]) -> Vec<Draft> {
    let labelled = records::labelled(corpus);
    let mut seen = BTreeSet::new();
    let mut drafts = Vec::new();
    for outline in outlines {
        let Some(document) = outline.first().map(|passage| passage.document) else { continue };
        let mut products = listed(corpus, outline);
        products.extend(branded(corpus, document));
        for value in labelled.iter().filter(|value| {
            value.is(&["brands", "products"]) && value.document.text == document.text
        }) {
            let names = value.item.value.split([',', ';', '·']).map(tidy);
            // "Cloud computing" is a trade; a product has a name.
            let (names, trades): (Vec<_>, Vec<_>) = names.partition(|name| is_name(name));
            let names = names
                .iter()
                .filter(|name| names.len() > trades.len() && !phrases::has(name, &["list"]));
            products.extend(names.map(|name| (name.clone(), value.evidence())));
        }
        products.retain(|(name, _)| seen.insert(name.to_lowercase()));
        let (names, mut evidence): (Vec<_>, Vec<_>) =
            products.into_iter().take(NAMES_SHOWN).unzip();
        evidence.dedup();
        let text = format!("{} lists among its products {}.", source(document), list(&names));
        let text = if document.own {
            text
        } else {
            text.replacen("its", &format!("{}’s", corpus.name()), 1)
        };
        let facts = names.iter().map(|name| Value::text(Field::Product, name));
        let draft = Draft::citing(Topic::ProductOverview, text, evidence).facts(facts);
        drafts.extend((names.len() > 1 && drafts.len() < 3).then(|| draft.dated(document.date)));
    }
    drafts.extend(outlines.iter().flat_map(|outline| features(outline)).take(FEATURES_SHOWN));
    drafts
}

/// "Our brands include …", and the bullets of a report's section on products.
fn listed(corpus: &Corpus, outline: &[Passage]) -> Vec<Product> {
    const LEADS: Phrases = &[
        "products include",
        "brands include",
        "brands are",
        "brands such as",
        "product lines include",
    ];
    let mut found = Vec::new();
    for (index, passage) in
        outline.iter().enumerate().filter(|(_, p)| p.document.own || p.document.about)
    {
        let document = passage.document;
        for sentence in passage
            .sentences
            .iter()
            .filter(|s| s.text.contains("product") || s.text.contains("brands"))
        {
            let Some((owner, rest)) = phrases::split(sentence.text, LEADS) else { continue };
            let possessor = phrases::split(owner, &["’s", "'s"]).map(|(name, _)| name);
            let is_ours = (sentence.own && phrases::starts(owner, &["our"]) && owner.len() < 20)
                || possessor.is_some_and(|name| corpus.is_subject(document, sentence, name));
            if is_ours
                && !phrases::has(owner, &["competitors", "competing", "customers", "partners"])
            {
                found.extend(
                    firms::leading(rest)
                        .into_iter()
                        .map(|name| (name, document.evidence(sentence.span))),
                );
            }
        }
        let opens_list = passage.chapter == Some(Subject::Business)
            && passage.place == 0
            && phrases::has(passage.title(), &["products", "merchandise", "offerings", "brands"])
            && passage.text().ends_with(':');
        if document.own && opens_list {
            let heads =
                quotes::items(outline.get(index..).unwrap_or_default()).into_iter().flatten();
            let named = heads.map(|head| (tidy(head.of(document.text)), document.evidence(head)));
            found.extend(named.filter(|(name, _)| is_name(name) && name != "Other"));
        }
    }
    found
}

/// A few words in title case.
fn is_name(text: &str) -> bool {
    let is_titled = |word: &str| {
        word.starts_with(|c: char| c.is_uppercase() || c.is_numeric())
            || matches!(word, "and" | "&")
    };
    text.split(' ').count() <= 5
        && text.split(' ').all(is_titled)
        && text.ends_with(char::is_alphanumeric)
}

/// Lines of its own pages that are the company's name and a word or two: "Acme Mail".
fn branded(corpus: &Corpus, page: &Reading) -> Vec<Product> {
    let blocks = page.entry.document.blocks.iter().filter(|_| page.is_site());
    let product = |block: &briefwire_schemas::Block| {
        let line = block.span.of(page.text);
        let line = line.strip_suffix(" New").unwrap_or(line);
        let (brand, rest) = line.split_at_checked(corpus.name().len())?;
        let rest = rest
            .strip_prefix(' ')
            .filter(|rest| rest.starts_with(char::is_uppercase) && rest.split(' ').count() <= 2)?;
        (brand.eq_ignore_ascii_case(corpus.name())
            && is_name(rest)
            && !phrases::has(rest, NOT_PRODUCTS)
            && !corpus.is(line))
        .then(|| (line.to_owned(), page.evidence(block.span)))
    };
    blocks.filter_map(product).collect()
}

/// The cards of a home or product page: a name as a heading, over one sentence on it.
fn features<'c>(outline: &'c [Passage]) -> impl Iterator<Item = Draft> + 'c {
    outline.iter().filter_map(|passage| {
        let (page, title) = (passage.document, passage.title());
        let url = page.entry.source.url.as_deref()?;
        let is_shop_window =
            is_home(url) || phrases::has(url, &["product", "products", "features", "services"]);
        let sentence = passage.sentences.first().filter(|sentence| {
            page.is_site()
                && page.kind != SourceType::Jobs
                && is_shop_window
                && passage.opens_section
                && quotes::stands_alone(sentence.text, 30)
        })?;
        let is_card = matches!(passage.heading?.kind, BlockKind::Heading { .. })
            && is_name(title)
            && !phrases::has(title, NOT_PRODUCTS);
        let text = format!("{} says of {}: {}", source(page), quoted(title), quoted(sentence.text));
        is_card.then(|| {
            Draft::new(Topic::KeyFeatures, text, page.evidence(sentence.span)).dated(page.date)
        })
    })
}

/// The site's root, or that of one of its languages.
fn is_home(url: &str) -> bool {
    url::Url::parse(url).is_ok_and(|url| {
        url.path().trim_matches('/').split('-').all(|part| matches!(part.len(), 0 | 2))
    })
}

/// The headline of the company's home page.
pub(crate) fn tagline(corpus: &Corpus) -> Option<Draft> {
    let mut pages = corpus.documents.iter().filter(|page| page.is_site());
    let page = pages.find(|page| page.entry.source.url.as_deref().is_some_and(is_home))?;
    let heading = page
        .entry
        .document
        .blocks
        .iter()
        .find(|block| block.kind == BlockKind::Heading { level: 1 })?;
    let words = heading.span.of(page.text);
    let stop = if words.ends_with(['.', '!', '?']) { "" } else { "." };
    let text =
        format!("{} leads with {}{stop}", source(page).replacen("web", "home", 1), quoted(words));
    ((3..=16).contains(&words.split(' ').count()) && is_clean(words)).then(|| {
        Draft::new(Topic::MessagingThemes, text, page.evidence(heading.span)).dated(page.date)
    })
}
