//! Prices on the company's own pages: a plan's name over its price, or a sentence that gives both.

use briefwire_schemas::{Block, BlockKind, Span};

use super::{Cadence, Offer};
use crate::pattern::span_of;
use crate::phrases::{self, Phrases};
use crate::reading::Reading;
use crate::stated;

#[rustfmt::skip]
pub(super) const PLAN_WORDS: Phrases = &[
    "free", "starter", "basic", "essential", "essentials", "lite", "personal", "individual", "hobby",
    "standard", "plus", "pro", "professional", "team", "teams", "growth", "scale", "business", "premium",
    "advanced", "enterprise", "organization", "ultimate", "unlimited", "max", "core",
];
pub(super) const ON_REQUEST: Phrases =
    &["contact", "custom", "on request", "talk to", "let's talk", "let’s talk", "get a quote"];
const NOT_PLANS: Phrases = &[
    "try", "get", "start", "buy", "choose", "explore", "see", "go", "trial", "size", "pricing",
    "popular", "value",
];
const FROM: Phrases = &["starting at", "starts at", "starting from", "starts from", "from"];
const NOT_PRICES: Phrases =
    &["save", "savings", "off", "credit", "credits", "financing", "additional", "extra"];
/// All that may stand between a plan's name and its price in a sentence.
#[rustfmt::skip]
const PRICING: Phrases = &[
    ":", ",", "-", "–", "—", "which", "is", "still", "now", "priced", "at", "costs", "starts", "from",
    "available", "for", "just", "only", "remains", "stays",
];
/// How many blocks may stand between a plan's name and its price.
const NAME_DISTANCE: usize = 4;

fn is_title(text: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_uppercase() || c.is_numeric())
            && word.chars().all(|c| c.is_alphanumeric() || c == '+')
    };
    text.split(' ').count() <= 3
        && text.starts_with(char::is_uppercase)
        && text.split(' ').all(is_word)
        && !phrases::has(text, NOT_PLANS)
}

/// The plan that a line names, if it is no more than a name.
pub(super) fn plan_name(text: &str) -> Option<&str> {
    Some(phrases::trim_end(text, &["plan"]))
        .filter(|name| is_title(name) && phrases::has(name, PLAN_WORDS))
}

pub(super) fn offers(document: &Reading) -> Vec<Offer> {
    let source = &document.entry.source;
    let is_price_page = [Some(&source.title), source.url.as_ref()]
        .into_iter()
        .flatten()
        .any(|words| phrases::has(words, &["pricing", "plans", "prices"]));
    let blocks = &document.entry.document.blocks;
    let mut offers: Vec<Offer> =
        (0..blocks.len()).filter_map(|index| card(document, index, is_price_page)).collect();
    // A card's first price is the one that it leads with.
    offers.dedup_by_key(|offer| offer.span.0);
    offers.extend(in_sentences(document));
    offers
}

/// The plan whose price is block `index`.
fn card(document: &Reading, index: usize, is_price_page: bool) -> Option<Offer> {
    let (blocks, text) = (&document.entry.document.blocks, document.text);
    let block = blocks.get(index)?;
    let line = Some(block.span.of(text)).filter(|line| line.len() < 90)?;
    let includes = || listed_after(document, index);
    if is_price_page && phrases::starts(line, ON_REQUEST) && line.len() < 30 {
        let above = blocks.get(index.checked_sub(1)?)?;
        let offer =
            Offer::new(plan_name(above.span.of(text))?, None, Span(above.span.0, block.span.1));
        return Some(Offer { includes: includes(), ..offer });
    }
    // Two amounts on a line are an old and a new price, or two ways to pay.
    let [amount] = <[_; 1]>::try_from(stated::amounts(line, stated::local(document))).ok()?;
    let below = blocks.get(index + 1).filter(|next| {
        let words = phrases::trim_start(next.span.of(text), &["usd"]);
        phrases::starts(words, &["/", "per", "billed"])
            && words.len() < 60
            && stated::amounts(words, None).is_empty()
    });
    let cadence =
        Cadence::read(&format!("{} {}", amount.after, below.map_or("", |next| next.span.of(text))));
    let lead = amount.before.trim_end_matches(':');
    let is_from = phrases::is(lead, FROM);
    if !(lead.is_empty() || is_from)
        || (cadence.per.is_empty() && amount.money.value != 0.0)
        || phrases::has(amount.after, NOT_PRICES)
    {
        return None;
    }
    let is_heading = |block: &Block| matches!(block.kind, BlockKind::Heading { .. });
    let mut above = blocks.get(index.saturating_sub(NAME_DISTANCE)..index)?.iter().rev();
    // A heading that names no plan has left the plans behind.
    let title = above.find(|block| {
        is_heading(block) && !phrases::has(block.span.of(text), &["for", "popular"])
            || plan_name(block.span.of(text)).is_some()
    })?;
    let words = title.span.of(text);
    let name = plan_name(words).or(Some(words).filter(|words| is_price_page && is_title(words)))?;
    let offer =
        Offer::new(name, Some(amount.money), Span(title.span.0, below.unwrap_or(block).span.1));
    Some(Offer { cadence, is_from, includes: includes(), ..offer })
}

/// "The Team plan costs $50 a month", or "… the Team plan. Priced at $50 a month, this plan …".
fn in_sentences(document: &Reading) -> Vec<Offer> {
    let mut offers = Vec::new();
    let mut previous = "";
    for sentence in document.sentences.iter().filter(|sentence| sentence.own) {
        let earlier = std::mem::replace(&mut previous, sentence.text);
        if !sentence.text.contains(|c: char| c.is_ascii_digit())
            || phrases::has(
                sentence.text,
                &["was", "were", "used to", "previously", "their", "competitor", "competitors"],
            )
        {
            continue;
        }
        let amounts = stated::amounts(sentence.text, stated::local(document));
        offers.extend(amounts.into_iter().filter_map(|amount| {
            let terms = phrases::until(amount.after, &[", this", "and", ";", "$", "€", "£"]);
            let cadence = Cadence::read(briefwire_text::prose::after(terms, 0, 50));
            let lead = phrases::trim_end(amount.before, PRICING);
            let name = match lead {
                "" if phrases::has(amount.after, &["this plan"]) => named_plan(
                    phrases::around(earlier, phrases::find(earlier, &["plan"]).last()?).0,
                ),
                _ => phrases::before(lead, &["plan", "tier"])
                    .and_then(named_plan)
                    .or(plan_name(lead).filter(|_| lead.len() < amount.before.len())),
            }?;
            let is_rate = phrases::starts(
                phrases::trim_start(terms, &["usd"]),
                &["/", "per", "a", "monthly"],
            ) && !cadence.per.is_empty();
            let span = Span(span_of(name, document.text).0.min(sentence.span.0), sentence.span.1);
            let offer = Offer::new(name, Some(amount.money), span);
            (is_rate && !phrases::has(terms, NOT_PRICES)).then(|| Offer {
                cadence,
                is_from: phrases::ends(amount.before, FROM),
                ..offer
            })
        }));
    }
    offers
}

/// The name at the end of "… the new Team", unless it is another firm's: "Bolt’s Team".
fn named_plan(words: &str) -> Option<&str> {
    let article = phrases::find(words, &["the", "our", "a", "new"]).last();
    let name = article.map_or(words, |article| phrases::around(words, article).1);
    is_title(name).then_some(name)
}

/// The list that follows the price in block `index`, before any other plan begins.
fn listed_after(document: &Reading, index: usize) -> Vec<(String, Span)> {
    let after = document.entry.document.blocks.iter().skip(index + 1);
    let card = after.take_while(|block| {
        !matches!(block.kind, BlockKind::Heading { .. })
            && plan_name(block.span.of(document.text)).is_none()
    });
    card.enumerate()
        .skip_while(|(distance, block)| {
            *distance < NAME_DISTANCE && block.kind != BlockKind::ListItem
        })
        .take_while(|(_, block)| block.kind == BlockKind::ListItem)
        .map(|(_, block)| (crate::draft::tidy(block.span.of(document.text)), block.span))
        .filter(|(feature, _)| feature.len() < 70)
        .collect()
}
