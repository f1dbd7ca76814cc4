//! Prices in structured files and tables.

use std::collections::BTreeSet;

use briefwire_schemas::{ContextRole, Row, SourceType, Span, Table};

use super::{Cadence, Offer, pages};
use crate::draft::{capitalise, title_case};
use crate::phrases::Words;
use crate::reading::{Corpus, Reading};
use crate::records;
use crate::stated::{self, Money};
use crate::tree::{self, Node, plain};

/// More than this is a catalogue, and no list of plans.
const MAX_PLANS: usize = 50;
const PRICE_KEYS: [&str; 6] =
    ["price", "monthlyprice", "pricepermonth", "listprice", "pricemonthly", "annualprice"];
const UNIT_KEYS: [&str; 7] =
    ["unit", "per", "billing", "period", "interval", "cadence", "unittext"];
const VENDOR_KEYS: [&str; 8] =
    ["saasname", "vendor", "company", "companyname", "provider", "product", "productname", "name"];

pub(super) fn offers(corpus: &Corpus, document: &Reading) -> Vec<Offer> {
    use SourceType::{Api, Filing, Reviews, Transcript};
    if matches!(document.kind, Filing | Api | Transcript | Reviews) {
        return Vec::new();
    }
    let roots = tree::trees(&document.entry.document);
    // A schema.org product may stand anywhere in a page's markup.
    let products = roots
        .iter()
        .flat_map(Node::descendants)
        .filter(|node| document.own && node.child(&["offers"]).is_some());
    let trees = roots.iter().chain(products).filter_map(|root| in_tree(corpus, document, root));
    let mut offers: Vec<Offer> = trees.flatten().collect();
    if offers.is_empty() {
        let rows = records::records(document);
        offers.extend(rows.iter().filter_map(|row| in_row(corpus, document, row)));
    }
    if offers.is_empty() && document.is_site() {
        offers.extend(
            document.tables().filter_map(|(_, table)| in_columns(document, table)).flatten(),
        );
    }
    offers
}

/// An amount, or none for "Contact sales"; the outer none is for anything else.
fn price(document: &Reading, text: &str, currency: &str) -> Option<Option<Money>> {
    if text.opens_with(pages::ON_REQUEST) {
        return Some(None);
    }
    stated::money(text, currency, stated::local(document)).map(Some)
}

/// `PRO_SUITE` and `proSuite` become "Pro Suite".
fn readable(key: &str) -> String {
    let mut spaced = String::new();
    for letter in key.replace('_', " ").chars() {
        spaced
            .extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(letter);
    }
    let word = |word: &str| match word.to_lowercase().as_str() {
        "for" | "and" | "of" | "with" => word.to_lowercase(),
        "ai" | "api" | "crm" | "sso" | "saml" | "scim" | "seo" | "pdf" => word.to_uppercase(),
        _ => capitalise(&title_case(word)),
    };
    spaced.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

fn in_tree(corpus: &Corpus, document: &Reading, root: &Node) -> Option<Vec<Offer>> {
    let vendor = root.scalar(&VENDOR_KEYS);
    let (firm, line) = vendor.map_or(("", None), |vendor| match vendor.value.split_once(" - ") {
        Some((firm, line)) => (firm, Some(readable(line))),
        None => (vendor.value.as_str(), None),
    });
    if !(corpus.names(firm) || (vendor.is_none() && document.own)) {
        return None;
    }
    let line = line.or_else(|| (!firm.is_empty() && !corpus.is(firm)).then(|| firm.to_owned()));
    let currency = root.scalar(&["currency"]);
    let mut offers = Vec::new();
    for group in root.descendants() {
        let (key, add_on) = (plain(&group.key), plain(&group.key) == "addons");
        // Offers belong to the product that holds them, which a shop's page may not make.
        let is_own_offer = key == "offers" && vendor.is_some() && root.child(&["offers"]).is_some();
        if !is_own_offer && !key.is("addons|plans|tiers|editions|pricing|prices") {
            continue;
        }
        offers.extend(group.children.iter().enumerate().take(MAX_PLANS).filter_map(
            |(index, plan)| {
                let cheaper = group.children.get(..index).unwrap_or_default();
                let amount = inner(plan, &PRICE_KEYS)?;
                let currency = inner(plan, &["currency", "pricecurrency"]).or(currency);
                let unit = inner(plan, &UNIT_KEYS);
                let named = plan.scalar(&["name", "plan", "title"]);
                let end = [Some(amount), unit, named]
                    .into_iter()
                    .flatten()
                    .map(|node| node.span.1)
                    .max()?;
                let context = [
                    vendor.map(|node| (ContextRole::Heading, node.span)),
                    currency.map(|node| (ContextRole::Scale, node.span)),
                ];
                let name = named.map_or_else(|| readable(&plan.key), |name| name.value.clone());
                let price =
                    price(document, &amount.value, currency.map_or("", |node| &node.value))?;
                let unit = unit.map_or("", |unit| &unit.value);
                (!name.is_empty()).then(|| Offer {
                    line: line.clone(),
                    cadence: Cadence::read(&format!("{} {unit}, {}", amount.value, amount.key)),
                    add_on,
                    includes: added_features(plan, cheaper),
                    context: context.into_iter().flatten().collect(),
                    ..Offer::new(&name, price, Span(plan.span.0, end))
                })
            },
        ));
    }
    Some(offers)
}

/// A plan's own value, or that of its schema.org price specification.
fn inner<'n>(plan: &'n Node, keys: &[&str]) -> Option<&'n Node> {
    plan.scalar(keys).or_else(|| plan.child(&["pricespecification"])?.scalar(keys))
}

/// The features that a plan has switched on or lists.
fn features(plan: &Node) -> impl Iterator<Item = &Node> {
    let listed = plan.child(&["features", "includes"]).into_iter().flat_map(|list| &list.children);
    listed.filter(|feature| {
        feature.key.is_empty() || feature.scalar(&["value"]).unwrap_or(feature).value == "true"
    })
}

fn added_features(plan: &Node, cheaper: &[Node]) -> Vec<(String, Span)> {
    let had: BTreeSet<_> =
        cheaper.iter().flat_map(features).map(|had| (&had.key, &had.value)).collect();
    let is_new = |feature: &&Node| !had.contains(&(&feature.key, &feature.value));
    let named = |feature: &Node| match feature.key.as_str() {
        "" => (feature.value.clone(), feature.span),
        key => (readable(key), feature.span),
    };
    features(plan).filter(is_new).map(named).filter(|(name, _)| !name.is_empty()).collect()
}

/// A row for each plan, on the company's own page or with a column that names the vendor.
fn in_row(corpus: &Corpus, document: &Reading, record: &records::Record) -> Option<Offer> {
    let plan = record.get(&["plan", "planname", "tier", "edition"])?;
    let amount =
        record.items.iter().find(|item| item.key.contains("price") || item.key.contains("cost"))?;
    let vendor = record.get(&VENDOR_KEYS[..5]);
    vendor
        .map_or(document.own || document.about, |vendor| corpus.is(&vendor.value))
        .then_some(())?;
    let currency = record.get(&["currency"]).map_or(amount.label.as_str(), |item| &item.value);
    let unit = record.get(&UNIT_KEYS).map_or("", |item| &item.value);
    let line = record.get(&["product", "productline"]).filter(|line| !corpus.is(&line.value));
    Some(Offer {
        line: line.map(|line| line.value.clone()),
        cadence: Cadence::read(&format!("{} {unit}, {}", amount.value, amount.label)),
        ..Offer::new(&plan.value, price(document, &amount.value, currency)?, record.span)
    })
}

/// A column for each plan, with a row of prices.
fn in_columns(document: &Reading, table: &Table) -> Option<Vec<Offer>> {
    let text = document.text;
    let is_prices =
        |row: &&Row| row.span.of(text).past("monthly|annual").opens_with("price|pricing|cost");
    let (head, row) = table.rows.first().zip(table.rows.iter().find(is_prices))?;
    let (label, cells) = row.cells.split_first()?;
    let offers = cells.iter().filter_map(|cell| {
        let name = head.cells.iter().find(|head| head.column == cell.column)?.span.of(text);
        Some(Offer {
            cadence: Cadence::read(&format!("{}, {}", cell.span.of(text), label.span.of(text))),
            context: vec![(ContextRole::Header, head.span)],
            ..Offer::new(
                pages::plan_name(name)?,
                price(document, cell.span.of(text), "")?,
                row.span,
            )
        })
    });
    Some(offers.collect())
}
