//! Finding a document's reviews, and choosing what to count in them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{
    BlockKind, Count, CountTest, Document, Records, ReviewFields, Row, Span, Table,
};
use briefwire_text::prose::span_in;

use crate::review::{self, Review};
use crate::{records, themes};

/// Fewer reviews than this show no pattern.
const MIN_REVIEWS: usize = 10;
/// Each count is a pass over the whole source, at each check.
const MOST_PRODUCTS: usize = 10;
const EXAMPLES: usize = 5;
/// Themes are looked for in about this many reviews, and then counted in all.
const SAMPLE: usize = 4_000;

const PRODUCT: &str = "productname product appname app company companyname vendor";
const LIKES: &str = "pros likes liked positive";
const DISLIKES: &str = "cons dislikes disliked negative";
const TEXT: &str = "review reviewtext reviewbody text body content comment";
const RATING: &str = "overallrating rating stars score reviewrating";

/// The reviews of one document.
pub struct ReviewSet<'t> {
    text: &'t str,
    records: Vec<Records>,
    fields: ReviewFields,
}

pub struct Counted {
    pub count: Count,
    pub examples: Vec<Example>,
}

pub struct Example {
    /// The words by which a review was counted.
    pub quote: Span,
    /// Where it names its product.
    pub product: Option<Span>,
}

impl<'t> ReviewSet<'t> {
    /// None if it has no field for a review's words.
    pub fn of(document: &'t Document) -> Option<Self> {
        let (text, records) = (&document.text, places(document));
        let mut names = BTreeSet::new();
        records::each(text, &records, |record| {
            for (name, _) in record {
                if !names.contains(*name) {
                    names.insert((*name).to_owned());
                }
            }
        });
        let names = Vec::from_iter(names.into_iter().map(|name| (key(&name), name)));
        let named = |is_it: &dyn Fn(&str) -> bool| {
            names.iter().find(|it| is_it(&it.0)).map(|it| it.1.clone())
        };
        let first = |keys: &str| keys.split(' ').find_map(|key| named(&|own| own == key));
        let rating = first(RATING).filter(|name| is_out_of_five(text, &records, name));
        let fields = ReviewFields {
            product: first(PRODUCT),
            likes: first(LIKES),
            dislikes: first(DISLIKES),
            text: first(TEXT).filter(|_| rating.is_some()),
            rating,
            incentive: named(&|key| key.contains("incentiv")),
        };
        let has_words =
            fields.likes.is_some() || fields.dislikes.is_some() || fields.text.is_some();
        has_words.then_some(Self { text, records, fields })
    }

    /// The counts for the most reviewed of the products that are wanted. A review that names none is of `usual`.
    pub fn counts(&self, usual: Option<&'t str>, is_wanted: impl Fn(&str) -> bool) -> Vec<Counted> {
        let mut by_product: BTreeMap<Cow<str>, Vec<Review>> = BTreeMap::new();
        review::each(self.text, &self.records, &self.fields, |review| {
            if let Some(product) = review.product_name().or(usual.map(Cow::from)) {
                by_product.entry(product).or_default().push(review);
            }
        });
        let mut products = Vec::from_iter(by_product.iter().filter(|it| it.1.len() >= MIN_REVIEWS));
        products.sort_by_key(|(_, reviews)| Reverse(reviews.len()));
        let wanted = products.into_iter().filter(|(name, _)| is_wanted(name)).take(MOST_PRODUCTS);
        wanted.flat_map(|(name, all)| self.of_product(name, usual == Some(name), all)).collect()
    }

    /// The themes of each side, the commonest first, and how many reviews rate highly or were paid for.
    fn of_product(
        &self,
        product: &str,
        includes_unnamed: bool,
        reviews: &[Review],
    ) -> Vec<Counted> {
        let count = |test: CountTest| {
            let (mut matches, mut examples) = (0, Vec::<Example>::new());
            for (review, words) in reviews.iter().filter_map(|it| Some((it, it.passes(&test)?))) {
                matches += 1;
                if examples.len() < EXAMPLES
                    && examples.iter().all(|it| it.quote.of(self.text) != words)
                {
                    let product = review.product.map(|name| span_in(self.text, name));
                    examples.push(Example { quote: span_in(self.text, words), product });
                }
            }
            let (records, fields) = (self.records.clone(), self.fields.clone());
            let (product, total) = (product.to_owned(), reviews.len());
            let count = Count { records, fields, product, includes_unnamed, test, matches, total };
            Counted { count, examples }
        };
        let lower = |side: Option<&str>| side.unwrap_or_default().to_lowercase();
        let (likes, dislikes): (Vec<_>, Vec<_>) =
            sample(reviews).map(|it| (lower(it.likes), lower(it.dislikes))).unzip();
        let side =
            |texts, others, test: fn(String) -> CountTest, opposite: fn(String) -> CountTest| {
                let mut found = Vec::new();
                for phrase in themes::choose(texts, others, product) {
                    let (own, other) = (count(test(phrase.clone())), count(opposite(phrase)));
                    let stands =
                        themes::stands(own.count.matches, other.count.matches, reviews.len());
                    found.extend(stands.then_some(own));
                }
                found.sort_by_key(|it| Reverse(it.count.matches));
                found
            };
        let mut all = side(&likes, &dislikes, CountTest::Likes, CountTest::Dislikes);
        all.extend(side(&dislikes, &likes, CountTest::Dislikes, CountTest::Likes));
        all.extend([CountTest::RatedHighly, CountTest::Incentivised].map(count));
        all.retain(|it| it.count.matches > 0);
        all
    }
}

/// Spread by the golden ratio, as even steps could keep time with the file's own order.
fn sample<T>(all: &[T]) -> impl Iterator<Item = &T> {
    let share = SAMPLE as f64 / all.len() as f64;
    let is_taken = move |at: usize| (at as f64 * 0.618_033_988_749_895).fract() < share;
    all.iter().enumerate().filter_map(move |(at, item)| is_taken(at).then_some(item))
}

/// In lower case, without separators or what it has in brackets.
fn key(name: &str) -> String {
    let letters = name.split('(').next().unwrap_or(name).chars();
    letters.filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// On a scale of ten, a four is no praise. A stray value does not make one.
fn is_out_of_five(text: &str, records: &[Records], field: &str) -> bool {
    let (mut all, mut over) = (0, 0);
    records::each(text, records, |record| {
        let ratings = record.iter().filter(|(name, _)| *name == field);
        for rating in ratings.filter_map(|(_, value)| value.parse::<f64>().ok()) {
            (all, over) = (all + 1, over + usize::from(rating > 5.0));
        }
    });
    over * 100 <= all
}

fn places(document: &Document) -> Vec<Records> {
    let mut places = Vec::new();
    for block in &document.blocks {
        let span = block.span;
        match (&block.kind, places.last_mut()) {
            (BlockKind::Table(table), _) if is_aligned(table, &document.text) => {
                places.push(Records::Table { span, header_rows: table.header_rows.max(1) });
            }
            // JSON Lines has a block for each line.
            (BlockKind::Json, Some(Records::Json { span: last }))
                if Span(last.1, span.0).of(&document.text).trim().is_empty() =>
            {
                last.1 = span.1;
            }
            (BlockKind::Json, _) => places.push(Records::Json { span }),
            (BlockKind::Yaml, _) => places.push(Records::Yaml { span }),
            _ => {}
        }
    }
    places
}

/// Whether the text alone shows which header each cell stands under.
fn is_aligned(table: &Table, text: &str) -> bool {
    let slots = |row: &Row| {
        let line = row.span.of(text).split('|').enumerate();
        let filled = line.filter(|(_, cell)| !cell.trim().is_empty()).map(|(slot, _)| slot);
        Vec::from_iter(row.cells.iter().map(|cell| cell.column).zip(filled))
    };
    let mut rows = table.rows.iter().skip(table.header_rows.saturating_sub(1));
    let header = BTreeMap::from_iter(rows.next().map(slots).unwrap_or_default());
    let named = BTreeSet::from_iter(header.values());
    rows.flat_map(slots).all(|(column, slot)| header.get(&column) == named.get(&slot).copied())
}
