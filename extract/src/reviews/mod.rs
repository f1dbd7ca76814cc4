//! Themes and ratings in customers' reviews of the company's products.

mod themes;

use std::collections::BTreeMap;

use briefwire_evidence::is_own_product;
use briefwire_schemas::{ContextRole, Detail, Field, SourceType, Span, Theme, Topic};
use briefwire_text::period::Period;
use briefwire_text::phrases::Words;
use briefwire_text::prose::span_in;

use crate::draft::{Draft, Value};
use crate::quotes::{quotation, stands_alone};
use crate::reading::{Corpus, Reading};
use crate::records::{self, Item, Record};
use crate::stated;

/// Fewer reviews than this show no pattern.
const MIN_REVIEWS: usize = 10;
const PRODUCT_KEYS: [&str; 7] =
    ["productname", "product", "appname", "app", "company", "companyname", "vendor"];
const TEXT_KEYS: [&str; 7] =
    ["review", "reviewtext", "reviewbody", "text", "body", "content", "comment"];

struct Review<'r> {
    product: Option<&'r Item>,
    /// What the reviewer likes, then dislikes.
    sides: [Option<&'r Item>; 2],
    incentive: Option<&'r Item>,
    rating: Option<(&'r Item, f64)>,
}

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for document in corpus.documents.iter().filter(|document| document.kind != SourceType::Api) {
        let records = records::records(document);
        let caption = document.opening(200).lines().next().filter(|line| !line.contains(" | "));
        let titles = [caption.unwrap_or_default(), &document.entry.source.title];
        let is_ours = document.about || titles.iter().any(|title| corpus.names(title));
        let mut by_product: BTreeMap<&str, Vec<Review>> = BTreeMap::new();
        for review in records.iter().filter_map(review) {
            let named = review.product.map(|item| item.value.as_str());
            if let Some(product) = named.or(is_ours.then(|| corpus.name())) {
                by_product.entry(product).or_default().push(review);
            }
        }
        for (product, reviews) in by_product.iter().filter(|(_, all)| all.len() >= MIN_REVIEWS) {
            let own_texts = corpus.documents.iter().filter(|own| own.own).map(|own| own.text);
            if corpus.names(product) || is_own_product(corpus.target, product, own_texts) {
                drafts.extend(counts(document, product, reviews));
            }
        }
        drafts.extend(rating(corpus, document).or_else(|| rating_in_words(corpus, document)));
    }
    drafts
}

/// Pros and cons, or else one text whose stars say which it is.
fn review(record: &Record) -> Option<Review<'_>> {
    let rating = record.get(&["overallrating", "rating", "stars", "score", "reviewrating"]);
    let rating = rating.and_then(|item| Some((item, item.value.parse::<f64>().ok()?)));
    let body = |least, most| {
        record.get(&TEXT_KEYS).filter(|_| rating.is_some_and(|(_, n)| (least..=most).contains(&n)))
    };
    let likes = record.get(&["pros", "likes", "liked", "positive"]);
    let dislikes = record.get(&["cons", "dislikes", "disliked", "negative"]);
    likes.or(dislikes).or(body(0.0, 5.0))?;
    let is_incentive = |item: &&Item| item.key.contains("incentiv") && item.value.is("true|yes|1");
    Some(Review {
        product: record.get(&PRODUCT_KEYS),
        sides: [likes.or(body(4.0, 5.0)), dislikes.or(body(0.0, 2.0))],
        incentive: record.items.iter().find(is_incentive),
        rating,
    })
}

/// The themes of each side, and how many reviews rate highly or were paid for.
fn counts(document: &Reading, product: &str, reviews: &[Review]) -> Vec<Draft> {
    let count = |topic, name: &str, says: &str, places: Vec<(usize, Span)>| {
        let (mentions, all) = (places.len(), reviews.len());
        let quote = |(review, span): (usize, Span)| {
            let product = reviews.get(review).and_then(|review| review.product);
            document
                .evidence_with(span, product.map(|it| (ContextRole::Heading, it.span)).as_slice())
        };
        let (name, product) = (name.to_owned(), product.to_owned());
        let text = format!("Of {all} reviews of {product}, {mentions} {says}.");
        let draft = Draft::citing(topic, text, places.into_iter().map(quote).collect());
        (mentions > 0)
            .then(|| draft.detail(Detail::Theme(Theme { name, product, mentions, reviews: all })))
    };
    let [likes, dislikes]: [Vec<&str>; 2] = [0, 1].map(|side| {
        let items = reviews.iter().map(|review| review.sides[side]);
        items.map(|item| item.map_or("", |item| item.span.of(document.text))).collect()
    });
    let mut drafts = Vec::new();
    for (topic, verb, texts, opposite) in [
        (Topic::PositiveThemes, "like", &likes, &dislikes),
        (Topic::NegativeThemes, "dislike", &dislikes, &likes),
    ] {
        for (name, mentions) in themes::count(texts, opposite, product) {
            let places =
                mentions.into_iter().map(|(at, words)| (at, span_in(document.text, words)));
            let says = format!("mention “{name}” in what they {verb}");
            drafts.extend(count(topic, &name, &says, places.collect()));
        }
    }
    let is_out_of_five = reviews.iter().all(|review| review.rating.is_some_and(|(_, n)| n <= 5.0));
    let high =
        reviews.iter().map(|it| Some(it.rating.filter(|(_, n)| is_out_of_five && *n >= 4.0)?.0));
    let paid = reviews.iter().map(|review| review.incentive);
    let marks: [(_, Vec<_>); 2] =
        [("rate it highly", high.collect()), ("are marked as incentivised", paid.collect())];
    for (says, marks) in marks {
        let places = marks.into_iter().enumerate().filter_map(|(at, mark)| Some((at, mark?.span)));
        drafts.extend(count(Topic::OverallSentiment, says, says, places.collect()));
    }
    drafts
}

/// A schema.org rating of the company or of a product that bears its name.
fn rating(corpus: &Corpus, document: &Reading) -> Option<Draft> {
    document.text.contains("ratingValue").then_some(())?;
    let roots = crate::tree::trees(&document.entry.document);
    roots.iter().flat_map(|root| root.descendants()).find_map(|node| {
        let name =
            node.scalar(&["name"]).filter(|it| it.value.len() < 40 && corpus.names(&it.value))?;
        let (rating, product) = (node.child(&["aggregaterating"])?, &name.value);
        let value: f64 = rating.scalar(&["ratingvalue"])?.value.parse().ok()?;
        let count = &rating.scalar(&["reviewcount", "ratingcount"])?.value;
        let best = rating.scalar(&["bestrating"]).map(|best| format!(" out of {}", best.value));
        let (best, when) =
            (best.unwrap_or_default(), stated::when(document.date.map(Period::Date)));
        let place = if document.own { " on its own site" } else { "" };
        let text = format!("{product} is rated {value}{best} across {count} reviews{place}{when}.");
        let evidence = document.evidence_with(rating.span, &[(ContextRole::Heading, name.span)]);
        let fact = Value::number(Field::Rating, value).qualifier(product);
        Some(Draft::new(Topic::NpsSignals, text, evidence).fact(fact).dated(document.date))
    })
}

/// A review site's own sentence on how the company is rated.
fn rating_in_words(corpus: &Corpus, document: &Reading) -> Option<Draft> {
    let mut sentences = document.sentences.iter().filter(|_| document.kind == SourceType::Reviews);
    let rating = sentences.find(|it| {
        let rated = it.text.cut("is rated|has a rating of|has an average rating of");
        rated.is_some_and(|(subject, _)| corpus.is(subject)) && stands_alone(it.text, 40)
    })?;
    Some(quotation(Topic::NpsSignals, document, &[rating]))
}
