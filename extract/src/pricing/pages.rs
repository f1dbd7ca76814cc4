//! Prices on the company's own pages: a plan's name, then its price.

use briefwire_schemas::{BlockKind, Span};

use super::{Cadence, Offer, lists};
use crate::pattern::pattern;
use crate::reading::Reading;

pub(super) const PLAN_WORD: &str = concat!(
    r"\b(?:Free|Starter|Basic|Essentials?|Lite|Personal|Individual|Hobby",
    r"|Standard|Plus|Pro|Professional|Teams?|Growth|Scale|Business|Premium",
    r"|Advanced|Enterprise|Organization|Ultimate|Unlimited|Max|Core)\b"
);
/// How many blocks may stand between a plan's name and its price.
const NAME_DISTANCE: usize = 4;

pub(super) fn is_plan_name(text: &str) -> bool {
    text.len() < 36
        && pattern!(PLAN_WORD).is_match(text)
        && pattern!(r"^[A-Z][A-Za-z\d+]*(?: [A-Z\d][A-Za-z\d+]*){0,2}(?: plan)?$").is_match(text)
        && !pattern!(r"^(?:Try|Get|Start|Buy|Choose|Explore|See|Go) |Trial|Size").is_match(text)
}

pub(super) fn offers(document: &Reading) -> Vec<Offer> {
    let text = document.text;
    let blocks = &document.entry.document.blocks;
    let is_price_page = pattern!(r"(?i)pricing|plans")
        .is_match(&format!("{} {:?}", document.entry.source.title, document.entry.source.url));
    let price_line = pattern!(
        r"^(?i:(?:starting |starts )?(?:at|from):? )?(?P<price><MONEY>)",
        r"(?P<rest>[^$€£]{0,70})$"
    );
    let one_line = pattern!(
        r"^(?:The )?(?P<name>[A-Z][A-Za-z\d+ ]{1,30}?)(?: plan)?(?::| [–—-]",
        r"| costs| is) (?P<price><MONEY>)(?P<rest>[^$€£.]{0,60})"
    );
    let mut offers = Vec::new();
    let mut used = None;
    for (index, block) in blocks.iter().enumerate() {
        let line = block.span.of(text);
        let offer = || {
            if is_price_page
                && pattern!(r"(?i)^(?:contact (?:sales|us)(?: for pricing)?|custom(?: pricing)?)$")
                    .is_match(line)
            {
                let above = blocks.get(index.checked_sub(1)?)?;
                let name = Some(above.span.of(text)).filter(|name| is_plan_name(name))?.to_owned();
                let (cadence, span) = (Cadence::default(), Span(above.span.0, block.span.1));
                return Some(Offer {
                    name,
                    line: None,
                    price: None,
                    cadence,
                    add_on: false,
                    includes: listed_after(document, index),
                    span,
                    context: Vec::new(),
                });
            }
            let parts = price_line.captures(line).or_else(|| one_line.captures(line))?;
            let rest = parts.name("rest")?.as_str();
            let below = blocks.get(index + 1).filter(|next| {
                pattern!(r"(?i)^(?:USD)? ?(?:/|per |billed )[^$€£]{0,60}$")
                    .is_match(next.span.of(text))
            });
            let cadence =
                Cadence::read(&format!("{rest} {}", below.map_or("", |next| next.span.of(text))));
            let (amount, currency) = lists::price(parts.name("price")?.as_str(), None)??;
            if (cadence.per.is_empty() && amount != 0.0)
                || pattern!(r"(?i)\b(?:sav(?:e|ings)|off|credits?|financing)\b").is_match(rest)
            {
                return None;
            }
            let (name, start) = match parts.name("name") {
                Some(name) => {
                    (Some(name.as_str()).filter(|name| is_plan_name(name))?, block.span.0)
                }
                None => {
                    let above =
                        blocks.get(index.saturating_sub(NAME_DISTANCE)..index)?.iter().rev();
                    // A heading that asks a question has left the plans behind.
                    let mut above = above.take_while(|block| {
                        !(matches!(block.kind, BlockKind::Heading { .. })
                            && block.span.of(text).ends_with('?'))
                    });
                    let name = above.find(|block| {
                        let words = block.span.of(text);
                        let is_heading = matches!(block.kind, BlockKind::Heading { .. })
                            && pattern!(r"^[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+)?$").is_match(words);
                        is_plan_name(words)
                            || (is_price_page && is_heading && !words.contains("Pricing"))
                    })?;
                    (name.span.of(text).trim_end_matches(" plan"), name.span.0)
                }
            };
            let span = Span(start, below.unwrap_or(block).span.1);
            Some(Offer {
                name: name.to_owned(),
                line: None,
                price: Some((amount, currency)),
                cadence,
                add_on: false,
                includes: listed_after(document, index),
                span,
                context: Vec::new(),
            })
        };
        if let Some(offer) = offer().filter(|offer| used != Some(offer.span.0)) {
            used = Some(offer.span.0);
            offers.push(offer);
        }
    }
    offers
}

/// The list that follows the price in block `index`, before any other plan begins.
fn listed_after(document: &Reading, index: usize) -> Vec<(String, Span)> {
    let after = document.entry.document.blocks.iter().skip(index + 1);
    let card = after.take_while(|block| {
        !matches!(block.kind, BlockKind::Heading { .. })
            && !is_plan_name(block.span.of(document.text))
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
