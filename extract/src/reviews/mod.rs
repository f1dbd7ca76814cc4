//! Themes and ratings in customers' reviews of the company's products.

mod themes;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use briefwire_schemas::{ContextRole, Detail, Field, SourceType, Theme, Topic};

use crate::draft::{Draft, Value};
use crate::firms;
use crate::pattern::span_of;
use crate::phrases::{self, Phrases};
use crate::reading::{Corpus, Reading};
use crate::records::{self, Item, Record};

/// Fewer reviews than this show no pattern.
const MIN_REVIEWS: usize = 10;

struct Review<'r> {
    product: Option<&'r Item>,
    praise: Option<&'r Item>,
    criticism: Option<&'r Item>,
    incentive: Option<&'r Item>,
    /// The rating, where it is four or more.
    high_rating: Option<&'r Item>,
    stars: Option<f64>,
}

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut drafts = Vec::new();
    let owned = OnceCell::new();
    for document in corpus
        .documents
        .iter()
        .filter(|document| !matches!(document.kind, SourceType::Filing | SourceType::Api))
    {
        let records = records::records(document);
        let caption = document.opening(200).lines().next().filter(|line| !line.contains(" | "));
        let is_captioned = caption.is_some_and(|line| corpus.names(line));
        let mut by_product: BTreeMap<&str, Vec<Review>> = BTreeMap::new();
        for review in records.iter().filter_map(review) {
            let unnamed =
                (document.about || corpus.names(&document.entry.source.title) || is_captioned)
                    .then(|| corpus.name());
            if let Some(product) = review.product.map(|item| item.value.as_str()).or(unnamed) {
                by_product.entry(product).or_default().push(review);
            }
        }
        for (product, reviews) in by_product.iter().filter(|(product, reviews)| {
            reviews.len() >= MIN_REVIEWS && is_owned(corpus, product, &owned)
        }) {
            drafts.extend(themes(document, product, reviews, Topic::PositiveThemes));
            drafts.extend(themes(document, product, reviews, Topic::NegativeThemes));
            if reviews.iter().all(|review| review.stars.is_some_and(|stars| stars <= 5.0)) {
                drafts.extend(tally(document, product, reviews, "rate it highly", |review| {
                    review.high_rating
                }));
            }
            drafts.extend(tally(
                document,
                product,
                reviews,
                "are marked as incentivised",
                |review| review.incentive,
            ));
        }
        drafts.extend(rating(corpus, document));
    }
    drafts
}

/// Pros and cons, or else one text whose stars say which it is.
fn review(record: &Record) -> Option<Review<'_>> {
    let rating = record.get(&["overallrating", "rating", "stars", "score", "reviewrating"]);
    let stars = rating.and_then(|item| item.value.parse::<f64>().ok());
    let body = record
        .get(&["review", "reviewtext", "reviewbody", "text", "body", "content", "comment"])
        .filter(|_| stars.is_some());
    let praise = record.get(&["pros", "likes", "liked", "positive"]);
    let criticism = record.get(&["cons", "dislikes", "disliked", "negative"]);
    praise.or(criticism).or(body)?;
    Some(Review {
        product: record.get(&[
            "productname",
            "product",
            "appname",
            "app",
            "company",
            "companyname",
            "vendor",
        ]),
        praise: praise.or(body.filter(|_| stars.is_some_and(|stars| (4.0..=5.0).contains(&stars)))),
        criticism: criticism.or(body.filter(|_| stars.is_some_and(|stars| stars <= 2.0))),
        stars,
        high_rating: rating.filter(|_| stars.is_some_and(|stars| stars >= 4.0)),
        incentive: record.items.iter().find(|item| {
            item.key.contains("incentiv")
                && matches!(item.value.to_lowercase().as_str(), "true" | "yes" | "1")
        }),
    })
}

/// The product bears the company's name, was asked for, or is one that the company calls its own.
fn is_owned(corpus: &Corpus, product: &str, owned: &OnceCell<BTreeSet<String>>) -> bool {
    if corpus.names(product)
        || corpus
            .target
            .product_name
            .as_deref()
            .is_some_and(|asked| asked.eq_ignore_ascii_case(product))
    {
        return true;
    }
    owned.get_or_init(|| claimed_products(corpus)).contains(product)
}

/// The names that the company calls its own or says that it bought.
fn claimed_products(corpus: &Corpus) -> BTreeSet<String> {
    const BUYING: Phrases = &["our acquisition of", "we acquired", "company acquired"];
    const OFFERINGS: Phrases =
        &["offering", "product", "platform", "business", "subsidiary", "brand"];
    let mut names = BTreeSet::new();
    for (_, sentence) in corpus.sentences().filter(|(_, sentence)| sentence.own) {
        let after = |cue| phrases::around(sentence.text, cue).1;
        let bought = phrases::find(sentence.text, BUYING).map(after);
        let ours = phrases::find(sentence.text, &["our"])
            .map(after)
            .filter(|rest| rest.starts_with(char::is_uppercase));
        names.extend(
            bought.flat_map(|rest| firms::leading(phrases::until(rest, &["closed", "was"]))),
        );
        names.extend(ours.filter_map(|rest| Some(phrases::split(rest, OFFERINGS)?.0.to_owned())));
    }
    names
}

fn themes(document: &Reading, product: &str, reviews: &[Review], topic: Topic) -> Vec<Draft> {
    let side = |liked: bool| -> Vec<&str> {
        let items =
            reviews.iter().map(|review| if liked { review.praise } else { review.criticism });
        items.map(|item| item.map_or("", |item| item.span.of(document.text))).collect()
    };
    let liked = topic == Topic::PositiveThemes;
    let draft = |theme: themes::Theme| {
        let (name, mentions) = (theme.name, theme.mentions.len());
        let verb = if liked { "like" } else { "dislike" };
        let text = format!(
            "Of {} reviews of {product}, {mentions} mention “{name}” in what they {verb}.",
            reviews.len()
        );
        let quote = |(review, sentence): (usize, &str)| {
            let product = reviews.get(review).and_then(|review| review.product);
            let context = product.map(|item| (ContextRole::Heading, item.span));
            document.evidence_with(span_of(sentence, document.text), context.as_slice())
        };
        let detail = Theme { name, product: product.to_owned(), mentions, reviews: reviews.len() };
        Draft::citing(topic, text, theme.mentions.into_iter().map(quote).collect())
            .detail(Detail::Theme(detail))
    };
    themes::count(&side(liked), &side(!liked), product).into_iter().map(draft).collect()
}

/// How many reviews have a `mark`, of which the claim `says` something.
fn tally<'r>(
    document: &Reading,
    product: &str,
    reviews: &[Review<'r>],
    says: &str,
    mark: impl Fn(&Review<'r>) -> Option<&'r Item>,
) -> Option<Draft> {
    let marked: Vec<_> =
        reviews.iter().filter_map(|review| Some((mark(review)?, review.product))).collect();
    let quote = |(mark, product): &(&Item, Option<&Item>)| {
        document.evidence_with(
            mark.span,
            product.map(|item| (ContextRole::Heading, item.span)).as_slice(),
        )
    };
    let text = format!("Of {} reviews of {product}, {} {says}.", reviews.len(), marked.len());
    let theme = Theme {
        name: says.to_owned(),
        product: product.to_owned(),
        mentions: marked.len(),
        reviews: reviews.len(),
    };
    (!marked.is_empty()).then(|| {
        Draft::citing(Topic::OverallSentiment, text, marked.iter().map(quote).collect())
            .detail(Detail::Theme(theme))
    })
}

/// A schema.org rating of the company or of a product that bears its name.
fn rating(corpus: &Corpus, document: &Reading) -> Option<Draft> {
    document.text.contains("ratingValue").then_some(())?;
    let roots = crate::tree::trees(&document.entry.document);
    roots.iter().flat_map(|root| root.descendants()).find_map(|node| {
        let name = node
            .scalar(&["name"])
            .filter(|name| name.value.len() < 40 && corpus.names(&name.value))?;
        let rating = node.child(&["aggregaterating"])?;
        let value: f64 = rating.scalar(&["ratingvalue"])?.value.parse().ok()?;
        let count = &rating.scalar(&["reviewcount", "ratingcount"])?.value;
        let best = rating
            .scalar(&["bestrating"])
            .map(|best| format!(" out of {}", best.value))
            .unwrap_or_default();
        let place = if document.own { " on its own site" } else { "" };
        let when = crate::stated::when(document.date.map(briefwire_text::period::Period::Date));
        let text =
            format!("{} is rated {value}{best} across {count} reviews{place}{when}.", name.value);
        let draft = Draft::new(
            Topic::NpsSignals,
            text,
            document.evidence_with(rating.span, &[(ContextRole::Heading, name.span)]),
        );
        Some(
            draft
                .fact(Value::number(Field::Rating, value).qualifier(&name.value))
                .dated(document.date),
        )
    })
}
