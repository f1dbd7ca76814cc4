//! Prices on the company's own pages: a plan's name over its price, or a sentence that gives both.

use briefwire_domain::{Block, BlockKind, Span};
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::span_in;

use super::{Cadence, OLD, Offer};
use crate::draft::tidy;
use crate::reading::{Reading, Sentence};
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
const CODES: Phrases = "usd|aud|cad|nzd|sgd";
const NOT_PRICES: Phrases = "save|savings|off|credit|credits|financing|additional|extra";
/// All that may stand between a plan's name and its price in a sentence.
const PRICING: Phrases = ":|,|-|–|—|which|is|still|now|priced|at|costs|starts|from|available|for|\
    just|only|remains|stays";
const CHANGES: Phrases = "goes|going|go|rises|rising|rise|increases|increasing|increase|moves|\
    moving|drops|dropping|falls|changes|changing";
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
        let offer = card(document, index, is_price_page);
        offers.extend(offer.map(|it| Offer { includes: listed_after(document, index), ..it }));
    }
    // A card's first price is the one that it leads with.
    offers.dedup_by_key(|offer| offer.evidence.span.0);
    let mut earlier = "";
    for sentence in &document.sentences {
        offers.extend(in_sentence(document, earlier, sentence));
        earlier = sentence.text;
    }
    offers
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

/// The plan whose price is block `index`.
fn card(document: &Reading, index: usize, is_price_page: bool) -> Option<Offer> {
    let (blocks, text) = (&document.entry.document.blocks, document.text);
    let block = blocks.get(index)?;
    let line = Some(block.span.of(text)).filter(|line| line.len() < 90)?;
    let above = blocks.get(index.checked_sub(1)?)?.span;
    if is_price_page && line.opens_with(ON_REQUEST) && line.len() < 30 {
        let evidence = document.evidence(Span(above.0, block.span.1));
        return Some(Offer::new(plan_name(above.of(text))?, None, Cadence::default(), evidence));
    }
    // Two amounts on a line are an old and a new price, or two ways to pay.
    let [amount] = <[_; 1]>::try_from(stated::amounts(line, document.currency())).ok()?;
    let below = blocks.get(index + 1).filter(|next| {
        let words = next.span.of(text).past(CODES);
        words.opens_with("/|per|billed")
            && words.len() < 60
            && stated::amounts(words, None).is_empty()
    });
    let cadence =
        Cadence::read(&format!("{} {}", amount.after, below.map_or("", |next| next.span.of(text))));
    let lead = amount.before.trim_end_matches(':');
    let is_from = lead.is(FROM) || above.of(text).is(FROM);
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
    let evidence = document.evidence(Span(title.span.0, below.unwrap_or(block).span.1));
    Some(Offer { is_from, ..Offer::new(name, Some(amount.money), cadence, evidence) })
}

/// "The Team plan costs $50 a month", "… rises from $40 to $50 a month", or "… the Team plan.
/// Priced at $50 a month, this plan …".
fn in_sentence(document: &Reading, earlier: &str, sentence: &Sentence) -> Vec<Offer> {
    let offer = |amount: stated::Amount| {
        let terms = amount.terms.until(", this|and|;");
        let cadence = Cadence::read(terms.head(50));
        let change = amount.before.before("to").and_then(|before| before.cut(CHANGES));
        let lead =
            change.map_or(amount.before, |(lead, _)| lead.short_of("will")).short_of(PRICING);
        let name = match lead {
            "" if amount.after.has("this plan") => {
                named_plan(earlier.around(earlier.places("plan").last()?).0)
            }
            _ if lead.closes_with("plan|tier") => named_plan(lead.before("plan|tier")?),
            _ => plan_name(lead).filter(|_| lead.len() < amount.before.len()),
        }?;
        let is_rate = terms.past(CODES).opens_with("/|per|a|monthly") && !cadence.per.is_empty();
        let is_replaced = amount.terms.closes_with("to|→|will be|will cost|becomes");
        let start = span_in(document.text, name).0.min(sentence.span.0);
        let evidence = document.evidence(Span(start, sentence.span.1));
        let offer = Offer::new(name, Some(amount.money), cadence, evidence);
        (is_rate && !is_replaced && !terms.has(NOT_PRICES))
            .then(|| Offer { is_from: amount.before.closes_with(FROM), ..offer })
    };
    let is_current = sentence.own
        && !sentence.text.has(OLD)
        && !sentence.text.has("used to|their|competitor|competitors");
    let text = if is_current { sentence.text } else { "" };
    stated::amounts(text, document.currency()).into_iter().filter_map(offer).collect()
}

/// The name at the end of "… the new Team", unless it is another firm's: "Bolt’s Team".
fn named_plan(words: &str) -> Option<&str> {
    let article = words.places("the|our|a|new").last();
    let name = article.map_or(words, |article| words.around(article).1);
    is_title(name).then_some(name)
}

fn is_heading(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Heading { .. })
}
