//! Themes and ratings in customers' reviews of the company's products.

use briefwire_domain::{ContextRole, CountTest, Field, SourceType, Topic};
use briefwire_evidence::is_own_product;
use briefwire_reviews::{Counted, Example, ReviewSet};
use briefwire_text::period::Period;
use briefwire_text::phrases::Words;

use crate::draft::{Draft, Value};
use crate::quotes::{quotation, stands_alone};
use crate::reading::{Corpus, Reading};
use crate::{records, stated};

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for document in corpus.documents.iter().filter(|document| document.kind != SourceType::Api) {
        drafts.extend(counts(corpus, document).into_iter().flatten().map(|it| claim(document, it)));
        drafts.extend(rating(corpus, document).or_else(|| rating_in_words(corpus, document)));
    }
    drafts
}

fn counts(corpus: &Corpus, document: &Reading) -> Option<Vec<Counted>> {
    let reviews =
        records::may_have(document).then(|| ReviewSet::of(&document.entry.document))??;
    let caption = document.opening(200).lines().next().filter(|line| !line.contains(" | "));
    let titles = [caption.unwrap_or_default(), &document.entry.source.title];
    let is_ours = document.about || titles.iter().any(|title| corpus.names(title));
    Some(reviews.counts(is_ours.then(|| corpus.name()), |product| {
        let own_texts = corpus.own().map(|own| own.text);
        corpus.names(product) || is_own_product(corpus.target, product, own_texts)
    }))
}

fn claim(document: &Reading, Counted { count, examples }: Counted) -> Draft {
    let topic = match count.test {
        CountTest::Likes(_) => Topic::PositiveThemes,
        CountTest::Dislikes(_) => Topic::NegativeThemes,
        CountTest::RatedHighly | CountTest::Incentivised => Topic::OverallSentiment,
    };
    let quote = |Example { quote, product }| document.evidence_under(quote, product);
    Draft::citing(topic, count.statement(), examples.into_iter().map(quote).collect()).count(count)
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
