//! Prices in structured files and tables.

use std::collections::BTreeSet;

use briefwire_domain::{ContextRole, Row, SourceType, Span, Table};
use briefwire_text::phrases::Words;

use super::{Cadence, NEW, OLD, Offer, pages};
use crate::draft::capitalised;
use crate::reading::{Corpus, Reading};
use crate::records::{self, Item, Record};
use crate::stated::{self, Money};
use crate::tree::{self, Node, plain};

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
    let nodes = roots.iter().flat_map(Node::descendants);
    let products = nodes.filter(|node| document.own && node.child(&["offers"]).is_some());
    let mut offers: Vec<Offer> =
        roots.iter().chain(products).flat_map(|root| in_tree(corpus, document, root)).collect();
    if offers.is_empty() {
        let rows = records::records(document);
        offers.extend(rows.filter_map(|row| in_row(corpus, document, &row)));
    }
    if offers.is_empty() && document.is_site() {
        let tables = document.tables().filter_map(|table| in_columns(document, table));
        offers.extend(tables.flatten());
    }
    offers
}

/// An amount, or none for "Contact sales"; the outer none is for anything else, such as "$8 → $10".
fn price(document: &Reading, text: &str, currency: &str) -> Option<Option<Money>> {
    if text.opens_with(pages::ON_REQUEST) {
        return Some(None);
    }
    let is_one = stated::amounts(text.until("or"), None).len() < 2;
    stated::money(text, currency, document.currency()).filter(|_| is_one).map(Some)
}

/// `PRO_SUITE` and `proSuite` become "Pro Suite".
fn readable(key: &str) -> String {
    let word = |word: String| match word.as_str() {
        "for" | "and" | "of" | "with" => word,
        "ai" | "api" | "crm" | "sso" | "seo" | "pdf" => word.to_uppercase(),
        _ => capitalised(&word),
    };
    briefwire_text::prose::words(key).map(word).collect::<Vec<_>>().join(" ")
}

fn in_tree(corpus: &Corpus, document: &Reading, root: &Node) -> Vec<Offer> {
    let vendor = root.scalar(&VENDOR_KEYS);
    let named = vendor.map_or("", |vendor| &vendor.value);
    let firm = named.split(" - ").next().unwrap_or_default();
    if !(corpus.names(firm) || (vendor.is_none() && document.own)) {
        return Vec::new();
    }
    let line = named.split_once(" - ").map(|(_, line)| readable(line));
    let line = line.or_else(|| (!firm.is_empty() && !corpus.is(firm)).then(|| firm.to_owned()));
    let offer = |group: &Node, plan: &Node| {
        // A plan's own value, or that of its schema.org price specification.
        let inner = |keys: &[&str]| {
            plan.scalar(keys).or_else(|| plan.child(&["pricespecification"])?.scalar(keys))
        };
        let (amount, unit) = (inner(&PRICE_KEYS)?, inner(&UNIT_KEYS));
        let currency = inner(&["currency", "pricecurrency"]).or(root.scalar(&["currency"]));
        let named = plan.scalar(&["name", "plan", "title"]);
        let end = [Some(amount), unit, named].iter().flatten().map(|node| node.span.1).max()?;
        let context = [(ContextRole::Heading, vendor), (ContextRole::Scale, currency)];
        let context =
            Vec::from_iter(context.iter().filter_map(|(role, it)| Some((*role, (*it)?.span))));
        let evidence = document.evidence_with(Span(plan.span.0, end), &context);
        let name = named.map_or_else(|| readable(&plan.key), |name| name.value.clone());
        let price = price(document, &amount.value, currency.map_or("", |node| &node.value))?;
        let unit = unit.map_or("", |unit| &unit.value);
        let cadence = Cadence::read(&format!("{} {unit}, {}", amount.value, amount.key));
        let (line, add_on) = (line.clone(), plain(&group.key) == "addons");
        let (offer, includes) =
            (Offer::new(&name, price, cadence, evidence), added_features(group, plan));
        (!name.is_empty()).then_some(Offer { line, add_on, includes, ..offer })
    };
    // Offers belong to the product that holds them, which a shop's page may not make.
    let own_offers = root.child(&["offers"]).filter(|_| vendor.is_some());
    let mut groups = root.descendants();
    groups.retain(|group| plain(&group.key).is("addons|plans|tiers|editions|pricing|prices"));
    let groups = groups.into_iter().chain(own_offers);
    groups.flat_map(|group| group.children.iter().filter_map(|plan| offer(group, plan))).collect()
}

/// What a plan lists or has switched on, and the plan before it does not.
fn added_features(group: &Node, plan: &Node) -> Vec<(String, Span)> {
    let feature = |it: &Node| match it.key.as_str() {
        "" => (!it.value.is_empty()).then(|| (it.value.clone(), it.span)),
        key => {
            (it.scalar(&["value"]).unwrap_or(it).value == "true").then(|| (readable(key), it.span))
        }
    };
    let features = |plan: &Node| {
        let listed = plan.child(&["features", "includes"]).into_iter().flat_map(|it| &it.children);
        Vec::from_iter(listed.filter_map(feature))
    };
    let place = group.children.partition_point(|other| other.span.0 < plan.span.0);
    let cheaper = place.checked_sub(1).and_then(|at| group.children.get(at));
    let had = BTreeSet::from_iter(cheaper.into_iter().flat_map(features).map(|(name, _)| name));
    features(plan).into_iter().filter(|(name, _)| !had.contains(name)).collect()
}

/// A row for each plan, on the company's own page or with a column that names the vendor.
fn in_row(corpus: &Corpus, document: &Reading, record: &Record) -> Option<Offer> {
    let plan = record.get(&["plan", "planname", "tier", "edition"])?;
    let vendor = record.get(&VENDOR_KEYS[..5]);
    vendor.map_or(document.about, |vendor| corpus.is(&vendor.value)).then_some(())?;
    let amount = price_column(record)?;
    let currency = record.get(&["currency"]).map_or(amount.label.as_str(), |item| &item.value);
    let unit = record.get(&UNIT_KEYS).map_or("", |item| &item.value);
    let line = record.get(&["product", "productline"]).filter(|line| !corpus.is(&line.value));
    let cadence = Cadence::read(&format!("{} {unit}, {}", amount.value, amount.label));
    let price = price(document, &amount.value, currency)?;
    let offer = Offer::new(&plan.value, price, cadence, document.evidence(record.span));
    Some(Offer { line: line.map(|line| line.value.clone()), ..offer })
}

/// The new price, where there is an old one too. Of several with dates, none is chosen.
fn price_column(record: &Record) -> Option<&Item> {
    let label = |item: &Item| item.label.replace('_', " ");
    let is_price = |item: &&Item| {
        let is_named = item.key.contains("price") || item.key.contains("cost") || item.key.is(NEW);
        is_named && !label(item).has(OLD) && !label(item).has("change|increase|difference|extra")
    };
    let prices: Vec<&Item> = record.items.iter().filter(is_price).collect();
    let is_dated = |item: &&Item| {
        item.label.has("from|effective") || !briefwire_text::period::find(&item.label).is_empty()
    };
    let first = prices.first().filter(|_| prices.len() == 1 || !prices.iter().any(is_dated));
    prices.iter().find(|item| label(item).has(NEW)).or(first).copied()
}

/// A column for each plan, with a row of prices.
fn in_columns(document: &Reading, table: &Table) -> Option<Vec<Offer>> {
    let text = document.text;
    let label = |row: &Row| row.span.of(text).split('|').next().unwrap_or_default();
    let mut rows = table.rows.iter().filter(|row| {
        label(row).past("monthly|annual|new").opens_with("price|pricing|cost")
            && !label(row).has(OLD)
    });
    let row = rows.clone().find(|row| label(row).has(NEW)).or(rows.next())?;
    let head = table.rows.first()?;
    let offers = row.cells.iter().skip(1).filter_map(|cell| {
        let name = head.cells.iter().find(|head| head.column == cell.column)?.span.of(text);
        let cadence = Cadence::read(&format!("{}, {}", cell.span.of(text), label(row)));
        let evidence = document.evidence_with(row.span, &[(ContextRole::Header, head.span)]);
        let price = price(document, cell.span.of(text), "")?;
        Some(Offer::new(pages::plan_name(name)?, price, cadence, evidence))
    });
    Some(offers.collect())
}
