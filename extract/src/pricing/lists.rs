//! Prices in structured files and tables.

use briefwire_schemas::{ContextRole, SourceType, Span};
use briefwire_text::{currency, quantity};

use super::{Cadence, Offer, pages};
use crate::draft::{capitalise, title_case};
use crate::phrases;
use crate::reading::{Corpus, Reading};
use crate::records;
use crate::stated::{self, Money};
use crate::tree::{self, Node, plain};

const PRICE_KEYS: [&str; 6] =
    ["price", "monthlyprice", "pricepermonth", "listprice", "pricemonthly", "annualprice"];
const VENDOR_KEYS: [&str; 8] =
    ["saasname", "vendor", "company", "companyname", "provider", "product", "productname", "name"];

pub(super) fn offers(corpus: &Corpus, document: &Reading) -> Vec<Offer> {
    if matches!(
        document.kind,
        SourceType::Filing | SourceType::Api | SourceType::Transcript | SourceType::Reviews
    ) {
        return Vec::new();
    }
    let mut offers = Vec::new();
    for root in tree::trees(&document.entry.document) {
        offers.extend(in_tree(corpus, document, &root).into_iter().flatten());
        offers.extend(
            root.descendants().into_iter().flat_map(|node| in_markup(corpus, document, node)),
        );
    }
    if offers.is_empty() {
        offers.extend(
            records::records(document).iter().filter_map(|record| in_row(corpus, document, record)),
        );
    }
    if offers.is_empty() && document.is_site() {
        offers.extend(in_columns(document));
    }
    offers
}

/// An amount, or none for "Contact sales"; the outer none is for anything else.
fn price(document: &Reading, text: &str, currency: &str) -> Option<Option<Money>> {
    if phrases::starts(text, pages::ON_REQUEST) {
        return Some(None);
    }
    let local = stated::local(document);
    let named =
        currency::find(currency).next().and_then(|at| currency::code(at.of(currency), local));
    let bare = || {
        let number =
            quantity::find(text).into_iter().find(|number| number.span == Span(0, text.len()))?;
        Some(Money { value: number.value, currency: named?.to_owned() })
    };
    stated::amounts(text, named.or(local))
        .into_iter()
        .next()
        .map(|amount| amount.money)
        .or_else(bare)
        .map(Some)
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
        let add_on = plain(&group.key) == "addons";
        if !add_on
            && !matches!(
                plain(&group.key).as_str(),
                "plans" | "tiers" | "editions" | "pricing" | "prices"
            )
        {
            continue;
        }
        offers.extend(group.children.iter().enumerate().filter_map(|(index, plan)| {
            let cheaper = group.children.get(..index).unwrap_or_default();
            let amount = plan.scalar(&PRICE_KEYS)?;
            let currency = plan.scalar(&["currency"]).or(currency);
            let unit = plan.scalar(&["unit", "per", "billing", "period", "interval", "cadence"]);
            let named = plan.scalar(&["name", "plan", "title"]);
            let end =
                [Some(amount), unit, named].into_iter().flatten().map(|node| node.span.1).max()?;
            let context = [
                vendor.map(|node| (ContextRole::Heading, node.span)),
                currency.map(|node| (ContextRole::Scale, node.span)),
            ];
            let name = named.map_or_else(|| readable(&plan.key), |name| name.value.clone());
            let price = price(document, &amount.value, currency.map_or("", |node| &node.value))?;
            let unit = unit.map_or("", |unit| &unit.value);
            (!name.is_empty()).then(|| Offer {
                line: line.clone(),
                cadence: Cadence::read(&format!("{} {unit}, {}", amount.value, amount.key)),
                add_on,
                includes: added_features(plan, cheaper),
                context: context.into_iter().flatten().collect(),
                ..Offer::new(&name, price, Span(plan.span.0, end))
            })
        }));
    }
    Some(offers)
}

/// The named schema.org offers of a product that bears the company's name. A shop's page also
/// marks up the goods of others.
fn in_markup(corpus: &Corpus, document: &Reading, product: &Node) -> Vec<Offer> {
    let is_own =
        document.own && product.scalar(&["name"]).is_some_and(|name| corpus.is(&name.value));
    let offers = product.child(&["offers"]).filter(|_| is_own).map(Node::descendants);
    let offer = |node: &Node| {
        let terms = node
            .child(&["pricespecification"])
            .filter(|terms| terms.scalar(&["price"]).is_some())
            .unwrap_or(node);
        let currency = terms.scalar(&["pricecurrency"])?;
        let price = price(document, &terms.scalar(&["price"])?.value, &currency.value)?;
        let units = node.descendants().into_iter().filter(|unit| unit.key == "unitText");
        let units: Vec<&str> = units.map(|unit| unit.value.as_str()).collect();
        Some(Offer {
            cadence: Cadence::read(&units.join(" ")),
            context: vec![(ContextRole::Scale, currency.span)],
            ..Offer::new(&node.scalar(&["name"])?.value, price, node.span)
        })
    };
    offers.into_iter().flatten().filter_map(offer).collect()
}

/// The features that a plan has switched on or lists.
fn features(plan: &Node) -> impl Iterator<Item = &Node> {
    let listed = plan.child(&["features", "includes"]).into_iter().flat_map(|list| &list.children);
    listed.filter(|feature| {
        feature.key.is_empty() || feature.scalar(&["value"]).unwrap_or(feature).value == "true"
    })
}

fn added_features(plan: &Node, cheaper: &[Node]) -> Vec<(String, Span)> {
    let is_new = |feature: &&Node| {
        !cheaper
            .iter()
            .flat_map(features)
            .any(|had| (&had.key, &had.value) == (&feature.key, &feature.value))
    };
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
    let unit = record.get(&["unit", "per", "billing", "period"]).map_or("", |item| &item.value);
    let line = record.get(&["product", "productline"]).filter(|line| !corpus.is(&line.value));
    Some(Offer {
        line: line.map(|line| line.value.clone()),
        cadence: Cadence::read(&format!("{} {unit}, {}", amount.value, amount.label)),
        ..Offer::new(&plan.value, price(document, &amount.value, currency)?, record.span)
    })
}

/// A column for each plan, with a row of prices.
fn in_columns(document: &Reading) -> Vec<Offer> {
    let text = document.text;
    let mut offers = Vec::new();
    for (_, table) in document.tables() {
        let is_prices = |row: &&briefwire_schemas::Row| {
            let label = phrases::trim_start(row.span.of(text), &["monthly", "annual"]);
            phrases::starts(label, &["price", "pricing", "cost"])
        };
        let Some((head, row)) = table.rows.first().zip(table.rows.iter().find(is_prices)) else {
            continue;
        };
        let label = row.cells.first().map_or("", |cell| cell.span.of(text));
        offers.extend(row.cells.iter().skip(1).filter_map(|cell| {
            let name = head.cells.iter().find(|head| head.column == cell.column)?.span.of(text);
            let price = price(document, cell.span.of(text), "")?;
            Some(Offer {
                cadence: Cadence::read(&format!("{}, {label}", cell.span.of(text))),
                context: vec![(ContextRole::Header, head.span)],
                ..Offer::new(pages::plan_name(name)?, price, row.span)
            })
        }));
    }
    offers
}
