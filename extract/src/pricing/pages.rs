//! Prices on the company's own pages: a plan's name over its price, or a sentence that gives both.

use briefwire_schemas::{Block, BlockKind, Span};

use super::{Cadence, Offer};
use crate::draft::tidy;
use crate::pattern::span_of;
use crate::phrases::{Phrases, Words};
use crate::reading::Reading;
use crate::stated;

pub(super) const PLAN_WORDS: Phrases = "free|starter|basic|essential|essentials|lite|personal|\
    individual|hobby|standard|plus|pro|professional|team|teams|growth|scale|business|premium|\
    advanced|enterprise|organization|ultimate|unlimited|max|core";
pub(super) const ON_REQUEST: Phrases = "contact|custom|on request|talk to|let's talk|let’s talk|\
    get a quote";
const NOT_PLANS: Phrases = "try|get|start|buy|choose|explore|see|go|trial|size|pricing|popular|\
    value";
/// The prices under such a heading are of extras, or of other firms.
const AFTER_PLANS: Phrases = "add-ons|addons|compare|comparison|vs|calculator|faq|questions";
const FROM: Phrases = "starting at|starts at|starting from|starts from|from";
const NOT_PRICES: Phrases = "save|savings|off|credit|credits|financing|additional|extra";
/// All that may stand between a plan's name and its price in a sentence.
const PRICING: Phrases = ":|,|-|–|—|which|is|still|now|priced|at|costs|starts|from|available|for|\
    just|only|remains|stays";
/// How many blocks may stand between a plan's name and its price.
const NAME_DISTANCE: usize = 4;

fn is_title(text: &str) -> bool {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || matches!(c, ' ' | '+'));
    is_plain && text.word_count() <= 3 && text.is_titled() && !text.has(NOT_PLANS)
}

/// The plan that a line names, if it is no more than a name.
pub(super) fn plan_name(text: &str) -> Option<&str> {
    Some(text.short_of("plan")).filter(|name| is_title(name) && name.has(PLAN_WORDS))
}

pub(super) fn offers(document: &Reading) -> Vec<Offer> {
    let source = &document.entry.source;
    let address = source.url.as_deref().unwrap_or_default();
    let is_price_page = [&source.title, address].iter().any(|it| it.has("pricing|plans|prices"));
    let blocks = &document.entry.document.blocks;
    let mut offers: Vec<Offer> = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        if is_heading(block) && !offers.is_empty() && block.span.of(document.text).has(AFTER_PLANS)
        {
            break;
        }
        offers.extend(card(document, index, is_price_page));
    }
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
    if is_price_page && line.opens_with(ON_REQUEST) && line.len() < 30 {
        let above = blocks.get(index.checked_sub(1)?)?;
        let offer =
            Offer::new(plan_name(above.span.of(text))?, None, Span(above.span.0, block.span.1));
        return Some(Offer { includes: includes(), ..offer });
    }
    // Two amounts on a line are an old and a new price, or two ways to pay.
    let [amount] = <[_; 1]>::try_from(stated::amounts(line, stated::local(document))).ok()?;
    let below = blocks.get(index + 1).filter(|next| {
        let words = next.span.of(text).past("usd");
        words.opens_with("/|per|billed")
            && words.len() < 60
            && stated::amounts(words, None).is_empty()
    });
    let cadence =
        Cadence::read(&format!("{} {}", amount.after, below.map_or("", |next| next.span.of(text))));
    let lead = amount.before.trim_end_matches(':');
    let above = blocks.get(index.wrapping_sub(1)).map_or("", |above| above.span.of(text));
    let is_from = lead.is(FROM) || above.is(FROM);
    if !(lead.is_empty() || lead.is(FROM))
        || (cadence.per.is_empty() && amount.money.value != 0.0)
        || amount.after.has(NOT_PRICES)
    {
        return None;
    }

    let mut above = blocks.get(index.saturating_sub(NAME_DISTANCE)..index)?.iter().rev();
    // A heading that names no plan has left the plans behind.
    let title = above.find(|block| {
        (is_heading(block) && !block.span.of(text).has("for|popular"))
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
            || sentence.text.has("was|were|used to|previously|their|competitor|competitors")
        {
            continue;
        }
        let amounts = stated::amounts(sentence.text, stated::local(document));
        offers.extend(amounts.into_iter().filter_map(|amount| {
            let terms = amount.after.until(", this|and|;|$|€|£");
            let cadence = Cadence::read(terms.head(50));
            let lead = amount.before.short_of(PRICING);
            let name = match lead {
                "" if amount.after.has("this plan") => {
                    named_plan(earlier.around(earlier.places("plan").last()?).0)
                }
                _ => lead
                    .before("plan|tier")
                    .and_then(named_plan)
                    .or(plan_name(lead).filter(|_| lead.len() < amount.before.len())),
            }?;
            let is_rate =
                terms.past("usd").opens_with("/|per|a|monthly") && !cadence.per.is_empty();
            let span = Span(span_of(name, document.text).0.min(sentence.span.0), sentence.span.1);
            let offer = Offer::new(name, Some(amount.money), span);
            (is_rate && !terms.has(NOT_PRICES)).then(|| Offer {
                cadence,
                is_from: amount.before.closes_with(FROM),
                ..offer
            })
        }));
    }
    offers
}

/// The name at the end of "… the new Team", unless it is another firm's: "Bolt’s Team".
fn named_plan(words: &str) -> Option<&str> {
    let article = words.places("the|our|a|new").last();
    let name = article.map_or(words, |article| words.around(article).1);
    is_title(name).then_some(name)
}

/// The list that follows the price in block `index`, before any other plan begins.
fn listed_after(document: &Reading, index: usize) -> Vec<(String, Span)> {
    let text = |block: &Block| block.span.of(document.text);
    let is_item = |block: &&Block| block.kind == BlockKind::ListItem;
    let after = document.entry.document.blocks.iter().skip(index + 1).take(30);
    let card = after.take_while(|block| !is_heading(block) && plan_name(text(block)).is_none());
    let items = card.skip_while(|block| !is_item(block)).take_while(is_item);
    items.filter(|item| text(item).len() < 70).map(|item| (tidy(text(item)), item.span)).collect()
}

fn is_heading(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Heading { .. })
}
