//! The one currency that a document reports in.

use std::collections::BTreeMap;

use briefwire_domain::SourceType::{Dataset, Internal};
use briefwire_domain::Span;
use briefwire_evidence::Entry;
use briefwire_text::currency;
use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::{after, before, line_around};
use briefwire_text::quantity::{scale_note, scale_of};

/// What a price list says is in its currency.
const PRICES: Phrases = "prices|pricing|plans|fees|subscriptions";
/// What stands before a currency where a document says that it reports in it.
const DECLARATIONS: Phrases = "presented in|expressed in|stated in|reported in|amounts in|\
    figures in|are in|reporting currency is|presentation currency is|reporting currency is the|\
    presentation currency is the|are to|prepared in";

/// For currencies that share a sign: their country's exchanges and laws, and its places.
#[rustfmt::skip]
const COUNTRIES: [(&str, &[&str], &[&str]); 9] = [
    ("AUD", &["ASX", "Corporations Act 2001", "AASB", "ABN "], &["Australia", "Sydney", "Melbourne", "Brisbane", "Perth", "Adelaide", "New South Wales", "Queensland"]),
    ("CAD", &["TSX", "SEDAR", "Toronto Stock Exchange", "Canada Business Corporations Act"], &["Canada", "Toronto", "Montreal", "Montréal", "Vancouver", "Calgary", "Ottawa", "Ontario", "Quebec", "Québec", "British Columbia", "Alberta", "Manitoba", "Saskatchewan", "Nova Scotia"]),
    ("NZD", &["NZX", "NZ IFRS"], &["New Zealand", "Auckland", "Christchurch", "Wellington"]),
    ("SGD", &["SGX", "SFRS"], &["Singapore"]),
    ("HKD", &["HKEX", "HKFRS", "Stock Exchange of Hong Kong"], &["Hong Kong"]),
    ("TWD", &["TWSE", "Taiwan Stock Exchange"], &["Taiwan", "Taipei"]),
    ("CNY", &["Shanghai Stock Exchange", "Shenzhen Stock Exchange"], &["China", "Beijing", "Shanghai", "Shenzhen"]),
    ("PKR", &["Pakistan Stock Exchange"], &["Pakistan", "Karachi", "Lahore"]),
    ("LKR", &["Colombo Stock Exchange"], &["Sri Lanka", "Colombo"]),
];
const AMERICAN: [&str; 6] = ["NYSE", "NASDAQ", "Nasdaq", "FORM 10-", "Form 10-", "FORM 8-K"];
/// Without their first letter, which may be a capital.
const HOMES: [&str; 6] =
    ["eadquarter", "ead office", "egistered office", "ased in", "omiciled in", "ncorporated in"];
/// How far into a release its dateline stands.
const DATELINE_BYTES: usize = 400;

/// Sets each source's currency. `own` marks the company's documents, which share one another's
/// where they show only a sign such as `$`.
pub(super) fn settle(entries: &mut [Entry], own: &[bool]) {
    let is_report = |Entry { source, .. }: &Entry| {
        source.source_type.has_issuer() || matches!(source.source_type, Dataset | Internal)
    };
    let mut signs = Vec::new();
    for (entry, own) in entries.iter_mut().zip(own) {
        let is_worth_reading = *own || is_report(entry) && entry.source.our_company;
        let (declared, sign) = if is_worth_reading { read(entry) } else { (None, None) };
        entry.source.currency = declared.map(str::to_owned);
        signs.push(sign.filter(|_| declared.is_none()));
    }
    let mut theirs = Vec::from_iter(entries.iter().zip(own).filter(|it| *it.1).map(|it| it.0));
    theirs.sort_by_key(|entry| std::cmp::Reverse(entry.source.published));
    let declared =
        theirs.iter().filter(|it| is_report(it)).find_map(|it| it.source.currency.clone());
    let mut texts = theirs.iter().map(|entry| &entry.document.text);
    let is_american = texts.clone().any(|text| AMERICAN.iter().any(|mark| text.contains(mark)));
    let home = if is_american { None } else { texts.find_map(|text| country(text)) };
    for (entry, sign) in entries.iter_mut().zip(signs) {
        // A price list in dollars is often in American ones, wherever its company is.
        let local = declared.as_deref().or(home).filter(|_| is_report(entry));
        if let Some(sign) = sign {
            entry.source.currency = currency::code(&sign, local).map(str::to_owned);
        }
    }
}

/// The currency that a document names beyond doubt, and the sign that it uses most.
fn read(entry: &Entry) -> (Option<&'static str>, Option<String>) {
    let text = &entry.document.text;
    let tags = entry.document.tagged.iter().filter_map(|fact| fact.unit.as_deref());
    if let Some((unit, _)) = most(tags.filter(|unit| currency::is_code(unit))) {
        return (currency::code(unit, None), None);
    }
    let mentions = Vec::from_iter(currency::find(text));
    let named = mentions.iter().filter(|span| currency::is_unambiguous(span.of(text)));
    let declared = named
        .filter(|it| is_declared(text, **it))
        .filter_map(|it| currency::code(it.of(text), None));
    let by_amounts = mentions.iter().filter(|span| {
        !span.of(text).ends_with(char::is_alphabetic)
            || after(text, span.1, 3).past("(").starts_with(|c: char| c.is_ascii_digit())
            || before(text, span.0, 3).trim_end().ends_with(|c: char| c.is_ascii_digit())
    });
    let amounts = by_amounts.clone().count();
    let sign =
        most(by_amounts.map(|span| span.of(text))).filter(|(_, count)| count * 3 >= amounts * 2);
    let sign = sign.map(|(sign, _)| sign);
    // One note on a foreign subsidiary's figures does not change what a thousand signs mean.
    let declared = most(declared).filter(|(code, count)| {
        *count > 2 || sign.is_none_or(|sign| currency::candidates(sign).any(|it| it == *code))
    });
    let signed =
        sign.filter(|it| currency::is_unambiguous(it)).and_then(|it| currency::code(it, None));
    (declared.map(|(code, _)| code).or(signed), sign.map(str::to_owned))
}

/// Whether the currency at `span` is in a note on scale, or said to be the one reported in.
fn is_declared(text: &str, span: Span) -> bool {
    let lead = before(text, span.0, 40).trim_end().to_lowercase();
    let line = line_around(text, span, 160).of(text).to_lowercase();
    let asides = ["convenience", "translat", "denominated", "notional", "subsidiar"];
    let is_aside = asides.iter().any(|word| line.contains(word));
    let is_on_all = line.has("amounts|figures|statements|references|currency|results|values");
    let is_stated = lead.closes_with(DECLARATIONS) && (is_on_all || line.len() < 60);
    let sentence =
        before(text, span.0, 80).rsplit(['.', '\n', '(', '*']).next().unwrap_or_default();
    let is_on_prices =
        sentence.past("all|our|the").opens_with(PRICES) && sentence.closes_with("in|are");
    let scale =
        lead.strip_suffix(" of").and_then(|lead| lead.rsplit([' ', '(']).next()).and_then(scale_of);
    let is_amount =
        lead.ends_with(|c: char| c.is_ascii_digit()) && !lead.ends_with("000") && line.len() > 120;
    let is_note = scale.is_some() && line.len() < 200
        || !is_amount && scale_note(after(text, span.0, 16)).is_some_and(|note| note.span.0 == 0);
    (is_stated || is_note || is_on_prices) && (!is_aside || lead.contains("currency is"))
}

/// The currency of the country that a document shows its company to be in.
fn country(text: &str) -> Option<&'static str> {
    let sentence = |at| after(text, at, 90).split(['\n', ';']).next();
    let homes = HOMES.iter().filter_map(|phrase| sentence(text.find(phrase)?));
    let dateline =
        after(text, 0, DATELINE_BYTES).lines().filter_map(|line| line.split([',', '(']).next());
    let (homes, dateline) = (Vec::from_iter(homes), Vec::from_iter(dateline));
    let is_home = |place: &&str| {
        homes.iter().any(|home| home.contains(*place))
            || dateline.iter().any(|city| city.trim().eq_ignore_ascii_case(place))
    };
    let opening = after(text, 0, 8_000);
    let marked = |marks: &[&str]| {
        marks.iter().any(|mark| opening.contains(mark) || text.matches(mark).count() > 2)
    };
    let mut countries = COUNTRIES.iter();
    let by_place = countries.clone().find(|(.., places)| places.iter().any(is_home));
    by_place.or_else(|| countries.find(|(_, marks, _)| marked(marks))).map(|(code, ..)| *code)
}

/// The commonest item, and how often it comes.
fn most<T: Ord>(items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count)
}
