//! The products that the company's reports, pages and profiles list by name.

use std::collections::BTreeSet;

use briefwire_domain::{BlockKind, Field, Topic};
use briefwire_text::phrases::{Phrases, Words};

use crate::draft::{Draft, Named, list_names, tidy};
use crate::outline::{Passage, Subject};
use crate::quotes::{self, is_clean, source};
use crate::reading::{Corpus, Reading};
use crate::{firms, records};

const NAMES_SHOWN: usize = 8;

/// What a site sets beside its name that is no product.
const NOT_PRODUCTS: Phrases = "hq|blog|careers|jobs|inc|corp|corporation|labs|news|newsroom|\
    events|help|support|community|academy|partner|partners|ventures|foundation|team|pricing|plans|\
    stories|customers|values|culture|home|us|uk|login|account|admins|store|research|logo|overview|\
    faq|resources|products|solutions|services|alternatives|reviews|app|tour|press|privacy|terms|\
    way|story|history|leadership|ecosystem|consultants|other|about|group|ltd|plc";

const LEADS: Phrases = "products include|brands include|brands are|brands such as|\
    product lines include";

pub(crate) fn drafts(corpus: &Corpus, outlines: &[Vec<Passage>]) -> Vec<Draft> {
    let mut labelled = records::labelled(corpus);
    labelled.retain(|value| value.is("brands|products"));
    let (mut seen, mut drafts) = (BTreeSet::new(), Vec::new());
    for outline in outlines {
        let Some(document) = outline.first().map(|passage| passage.document) else { continue };
        let mut products = branded(corpus, document);
        let lists = (0..outline.len()).filter_map(|at| listed(corpus, &outline[at..]));
        products.extend(lists.flatten());
        for value in labelled.iter().filter(|value| std::ptr::eq(value.document, document)) {
            let names = value.item.value.split([',', ';', '·']).map(tidy);
            // "Cloud computing" is a trade; a product has a name.
            let (names, trades): (Vec<_>, Vec<_>) = names.partition(|name| is_name(name));
            let names = names.iter().filter(|name| names.len() > trades.len() && !name.has("list"));
            products.extend(names.map(|name| (name.clone(), value.evidence())));
        }
        products.retain(|(name, _)| seen.insert(name.to_lowercase()));
        products.truncate(NAMES_SHOWN);
        let (source, names) = (source(document), list_names(&products));
        let text = format!("{source} lists among {}’s products {names}.", corpus.name());
        let draft = Draft::naming(Topic::ProductOverview, text, Field::Product, &products);
        drafts.extend((products.len() > 1 && drafts.len() < 3).then(|| draft.dated(document.date)));
    }
    drafts
}

/// The names in the first of `passages`, as in "Our brands include …", or in the bullets under it.
fn listed(corpus: &Corpus, passages: &[Passage]) -> Option<Vec<Named>> {
    let passage = passages.first().filter(|passage| passage.document.own)?;
    let document = passage.document;
    let opens = passage.chapter == Some(Subject::Business) && passage.place == 0;
    let is_headed = passage.title().has("products|merchandise|offerings|brands");
    if opens && is_headed && passage.text().ends_with(':') {
        let heads = quotes::items(passages).into_iter();
        let named = heads.map(|head| (tidy(head.of(document.text)), document.evidence(head)));
        return Some(named.filter(|(name, _)| is_name(name) && name != "Other").collect());
    }
    passage.sentences.iter().filter(|sentence| sentence.own).find_map(|sentence| {
        let owner = sentence.text.head(60).cut(LEADS)?.0;
        let is_ours =
            owner.opens_with("our") || corpus.is_subject(document, sentence, owner.until("’s|'s"));
        let names = firms::leading(sentence.text.cut(LEADS)?.1).into_iter();
        let named = names.map(|name| (name, document.evidence(sentence.span)));
        (is_ours && !owner.has("competitors|competing|customers|partners")).then(|| named.collect())
    })
}

/// A few words in title case.
fn is_name(text: &str) -> bool {
    text.word_count() <= 5 && text.is_titled() && text.ends_with(char::is_alphanumeric)
}

/// Lines of its own pages that are the company's name and a word or two: "Acme Mail".
fn branded(corpus: &Corpus, page: &Reading) -> Vec<Named> {
    let product = |block: &briefwire_domain::Block| {
        let line = block.span.of(page.text).short_of("new");
        let (brand, rest) = line.split_at_checked(corpus.name().len())?;
        let rest = rest.strip_prefix(' ').filter(|_| brand.eq_ignore_ascii_case(corpus.name()))?;
        let is_product = rest.word_count() <= 2 && is_name(rest) && !rest.has(NOT_PRODUCTS);
        (is_product && !corpus.is(line)).then(|| (line.to_owned(), page.evidence(block.span)))
    };
    page.entry.document.blocks.iter().filter(|_| page.is_site()).filter_map(product).collect()
}

/// The site's root, or that of one of its languages.
fn is_home(url: &str) -> bool {
    let is_language = |path: &str| path.split(['/', '-']).all(|part| matches!(part.len(), 0 | 2));
    url::Url::parse(url).is_ok_and(|url| is_language(url.path()))
}

/// The headline of the company's home page.
pub(crate) fn tagline(corpus: &Corpus) -> Option<Draft> {
    let mut pages = corpus.documents.iter().filter(|page| page.is_site());
    let page = pages.find(|page| page.entry.source.url.as_deref().is_some_and(is_home))?;
    let mut blocks = page.entry.document.blocks.iter();
    let span = blocks.find(|block| block.kind == BlockKind::Heading { level: 1 })?.span;
    let is_slogan =
        (3..=16).contains(&span.of(page.text).word_count()) && is_clean(span.of(page.text));
    is_slogan.then(|| quotes::listing(Topic::MessagingThemes, page, "leads with", None, &[span]))
}
