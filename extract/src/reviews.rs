//! Themes and ratings in customers' reviews of the company's products.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use briefwire_schemas::{ContextRole, Detail, Field, SourceType, Span, Theme, Topic};
use regex::Regex;

use crate::draft::{Draft, Value};
use crate::pattern::{compile, pattern, span_of};
use crate::reading::{Corpus, Reading};
use crate::records::{self, Item, Record};

/// Fewer reviews than this show no pattern.
const MIN_REVIEWS: usize = 10;
const MIN_MENTIONS: usize = 3;
/// A theme is in at least one review of this many.
const RAREST: usize = 10;
const THEMES_SHOWN: usize = 5;

/// What a theme is called when praised, when criticised, and the words that show it.
const THEMES: [(&str, &str, &str); 18] = [
    (
        "ease of use",
        "",
        concat!(
            r"easy to (?:use|navigate|set ?up|learn)|ease of use|intuitive",
            r"|user[ -]friendly"
        ),
    ),
    (
        "",
        "complexity",
        concat!(
            r"learning curve|confusing|complicated|clunky|unintuitive|not intuitive",
            r"|(?:hard|difficult) to (?:use|learn|navigate|set ?up)"
        ),
    ),
    ("organisation", "clutter", r"organi[sz]ed|clutter|overwhelm|overload|buried"),
    ("calls and meetings", "", r"\b(?:video|audio|calls|meetings|screen[ -]?shar)"),
    ("integrations", "integrations", r"integrat"),
    (
        "value for money",
        "price and plan limits",
        concat!(
            r"pric(?:e|ing|ey)|expensive|\bcost|affordable|free (?:plan|version",
            r"|tier)|paid (?:plan|version|tier)"
        ),
    ),
    (
        "customer support",
        "customer support",
        r"customer (?:support|service)|support (?:team|staff)|tech(?:nical)? support",
    ),
    ("speed", "", r"\bfast\b|\bspeed\b|responsive"),
    (
        "",
        "slowness",
        concat!(
            r"\bslow|\blag(?:s|gy|ging)?\b|sluggish|resource[ -](?:heavy|intensive)",
            r"|\bmemory\b|\bRAM\b"
        ),
    ),
    ("reliability", "bugs and outages", r"reliab|\bbug|crash|glitch|outage|freez"),
    ("notifications", "notifications", r"notification"),
    ("search", "search", r"\bsearch"),
    ("collaboration", "", r"collaborat"),
    ("the mobile app", "the mobile app", r"mobile"),
    ("automation and AI", "automation and AI", r"automat|\bAI\b"),
    ("customisation", "customisation", r"customi[sz]"),
    ("reporting", "reporting", r"reporting|dashboard|analytics"),
    ("delivery", "delivery and returns", r"shipping|\bdelivery\b|refund"),
];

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
    let claim = pattern!(
        r"(?:(?:\b[Oo]ur (?:[a-z]+ )?acquisition of|\b(?:[Ww]e",
        r"|[Cc]ompany) acquired) (?P<bought>[A-Z][A-Za-z\d]+",
        r"(?: [A-Z][A-Za-z\d]+)*))",
        r"|\b[Oo]ur (?P<ours>[A-Z][A-Za-z\d]+(?: [A-Z][A-Za-z\d]+)*) ",
        r"(?:offering|product|platform|business|subsidiary|brand)"
    );
    let own = corpus.sentences().filter(|(_, sentence)| sentence.own);
    let claims = own.flat_map(|(_, sentence)| claim.captures_iter(sentence.text));
    claims
        .filter_map(|parts| Some(parts.name("bought").or(parts.name("ours"))?.as_str().to_owned()))
        .collect()
}

fn themes(document: &Reading, product: &str, reviews: &[Review], topic: Topic) -> Vec<Draft> {
    static WORDS: std::sync::LazyLock<Vec<Regex>> = std::sync::LazyLock::new(|| {
        THEMES.iter().map(|(.., words)| compile(&format!("(?i){words}"))).collect()
    });
    let praised = topic == Topic::PositiveThemes;
    let mut counted = Vec::new();
    for ((good, bad, _), words) in THEMES.iter().zip(WORDS.iter()) {
        let name = if praised { *good } else { *bad };
        let mention = |review: &Review| {
            let item = if praised { review.praise } else { review.criticism }?;
            let span = mention(item.span.of(document.text), words, praised)
                .map(|sentence| span_of(sentence, document.text))?;
            Some((span, review.product.map(|item| item.span)))
        };
        let mentions: Vec<(Span, Option<Span>)> = reviews.iter().filter_map(mention).collect();
        if !name.is_empty() && mentions.len() >= MIN_MENTIONS.max(reviews.len().div_ceil(RAREST)) {
            counted.push((name, mentions));
        }
    }
    counted.sort_by_key(|(_, mentions)| std::cmp::Reverse(mentions.len()));
    let draft = |(name, mentions): (&str, Vec<(Span, Option<Span>)>)| {
        let verb = if praised { "praise" } else { "criticise" };
        let text =
            format!("Of {} reviews of {product}, {} {verb} {name}.", reviews.len(), mentions.len());
        let quote = |(span, product): &(Span, Option<Span>)| {
            document
                .evidence_with(*span, product.map(|span| (ContextRole::Heading, span)).as_slice())
        };
        let theme = Theme {
            name: name.to_owned(),
            product: product.to_owned(),
            mentions: mentions.len(),
            reviews: reviews.len(),
        };
        Draft::citing(topic, text, mentions.iter().map(quote).collect())
            .detail(Detail::Theme(theme))
    };
    counted.into_iter().take(THEMES_SHOWN).map(draft).collect()
}

/// The first sentence with the theme's words, unless it is praise among the cons.
fn mention<'t>(text: &'t str, words: &Regex, praised: bool) -> Option<&'t str> {
    let no_complaint = pattern!(
        r"(?i)\b(?:nothing|yet to find|no (?:complaints|issues|problems)|",
        r"(?:works?|is|are) (?:well|great|fine|good|excellent))\b"
    );
    words.find(text)?;
    let mut sentences =
        briefwire_text::prose::sentences(text).into_iter().map(|span| span.of(text));
    sentences.find(|sentence| {
        // "While the search is good, …" concedes a point; it does not make it.
        let point =
            pattern!(r"^(?:While|Although|Though) [^,]*,|\bdespite .*").replace_all(sentence, "");
        words.is_match(&point) && (praised || !no_complaint.is_match(sentence))
    })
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
        let text = format!("{} is rated {value}{best} across {count} reviews{place}.", name.value);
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
