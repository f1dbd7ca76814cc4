//! Sites, each with edits that a model has labelled as real or cosmetic. All but `own` were
//! written without sight of the code, and scored once before it was changed for them.

use std::path::PathBuf;

use briefwire_domain::SourceType;
use briefwire_protocol::{Category, Change};
use serde_json::Value;

use crate::{at_company, entry, in_page};

fn read(site: &str, file: &str) -> String {
    std::fs::read_to_string(PathBuf::from_iter([
        env!("CARGO_MANIFEST_DIR"),
        "tests/sites",
        site,
        file,
    ]))
    .unwrap()
}

fn edited(site: &str) -> Vec<(Value, Vec<Change>)> {
    let company = read(site, "company");
    let company = company.trim();
    let outcome = |edit: Value| {
        let page = edit["page"].as_str().unwrap();
        let old = read(site, &format!("pages/{page}"));
        let pairs: Vec<[String; 2]> = serde_json::from_value(edit["replace"].clone()).unwrap();
        let new = pairs.iter().fold(old.clone(), |page, [from, to]| page.replace(from, to));
        assert_ne!(old, new, "{}", edit["name"]);
        let [old, new] = [old, new].map(|it| entry(page, &it, SourceType::CompanySite));
        let changes = at_company(company, old, &new).unwrap_or_default();
        (edit, changes)
    };
    serde_json::from_str::<Vec<Value>>(&read(site, "edits.json"))
        .unwrap()
        .into_iter()
        .map(outcome)
        .collect()
}

/// A change of hiring is never material, and counts all the same.
fn is_raised(change: &Change) -> bool {
    change.material || change.category == Some(Category::Hiring)
}

/// The real edits whose telling words no change has, and the cosmetic ones that gave any change.
/// Then the real ones that were not raised, and the cosmetic ones that gave a material change.
fn faults(site: &str) -> [Vec<String>; 4] {
    let (real, cosmetic): (Vec<_>, Vec<_>) =
        edited(site).into_iter().partition(|it| it.0["real"] == true);
    assert!(real.len() >= 30 && cosmetic.len() >= 30);
    let tells = |edit: &Value, change: &Change| {
        let mut words =
            change.before.iter().chain(&change.after).map(|it| &it.quote).chain([&change.summary]);
        words.any(|it| it.contains(edit["tells"].as_str().unwrap()))
    };
    let shown = |(edit, changes): &(Value, Vec<Change>)| {
        format!("{}: {:?}", edit["name"], Vec::from_iter(changes.iter().map(|it| &it.summary)))
    };
    let missed = |counts: fn(&Change) -> bool| {
        let is_told = |edit, all: &[Change]| all.iter().any(|it| counts(it) && tells(edit, it));
        Vec::from_iter(real.iter().filter(|(edit, all)| !is_told(edit, all)).map(shown))
    };
    let alarms = |counts: fn(&Change) -> bool| {
        Vec::from_iter(cosmetic.iter().filter(|it| it.1.iter().any(counts)).map(shown))
    };
    [missed(|_| true), alarms(|_| true), missed(is_raised), alarms(|it| it.material)]
}

/// Each site, with how many of each of its [`faults`] are known.
#[rustfmt::skip]
const SITES: [(&str, [usize; 4]); 23] = [
    ("own", [0, 0, 0, 0]), ("second", [0, 0, 0, 0]), ("third", [0, 0, 0, 0]), ("fourth", [0, 0, 1, 0]),
    ("fifth", [0, 0, 0, 0]), ("sixth", [0, 0, 0, 0]), ("seventh", [1, 1, 3, 0]), ("eighth", [1, 1, 1, 0]),
    ("ninth", [0, 0, 0, 0]), ("tenth", [0, 1, 0, 1]), ("eleventh", [0, 0, 1, 0]), ("twelfth", [1, 6, 1, 1]),
    ("thirteenth", [0, 7, 1, 0]), ("fourteenth", [0, 2, 0, 0]), ("fifteenth", [0, 5, 1, 2]), ("sixteenth", [0, 8, 1, 0]),
    ("seventeenth", [0, 10, 0, 2]), ("eighteenth", [0, 10, 0, 1]), ("nineteenth", [1, 5, 1, 0]), ("twentieth", [0, 9, 0, 1]),
    ("twenty-first", [0, 10, 0, 2]), ("twenty-second", [0, 10, 1, 2]), ("twenty-third", [0, 5, 0, 1]),
];

#[test]
fn real_edits_are_reported_and_cosmetic_ones_not_but_for_the_known_faults() {
    for (site, known) in SITES {
        let faults = faults(site);
        println!("{site}: {:?}", faults.each_ref().map(Vec::len));
        assert_eq!(faults.each_ref().map(Vec::len), known, "{site}: {faults:#?}");
    }
}

#[test]
fn a_change_is_told_once_in_its_own_terms_and_category() {
    use Category::*;
    let all = edited("own");
    for (name, category, summary) in [
        (
            "a price goes on request",
            Pricing,
            "Price of Fleet: “$149 per user per month” → “Contact sales”",
        ),
        ("a plan is renamed", Pricing, "The plan Team is now called Business"),
        (
            "a limit is cut by nine tenths",
            Pricing,
            "Team plan: “5,000 jobs a month” → “500 jobs a month”",
        ),
        ("a new onboarding fee", Pricing, "Team plan, added: “$1,500 onboarding fee”"),
        ("a cell changes", Pricing, "Storage, for Team: “50 GB” → “20 GB”"),
        ("a headline moves upmarket", Positioning, "Headline: “Scheduling software"),
        (
            "two new features",
            Product,
            "What you get, added: “Automatic quoting · Parts forecasting”",
        ),
        ("a new logo", Customers, "Logo, added: “Marlow Lifts”"),
        ("a customer left the reader", Customers, "left Ostrevane"),
        ("a finance chief is replaced", People, "“Odile Karsh” → “Tamsin Orlow”"),
        ("a role opens", Hiring, "Open roles, added"),
        ("more funding", Finance, "$95 million"),
        ("a promise loses its not", Risk, "We do sell"),
        ("a release, as an old one drops off", Product, "Payroll export"),
    ] {
        let changes = &all.iter().find(|it| it.0["name"] == name).unwrap().1;
        let told =
            Vec::from_iter(changes.iter().map(|it| (it.category.unwrap(), it.summary.as_str())));
        assert!(
            matches!(told[..], [(own, words)] if own == category && words.contains(summary)),
            "{name}: {told:?}"
        );
        assert_eq!(
            (changes[0].material, changes[0].mentions_us),
            (category != Hiring, name.contains("reader")),
            "{name}"
        );
    }
}

#[test]
fn a_notice_or_an_emptied_page_is_not_compared() {
    let pricing = read("own", "pages/pricing.html");
    for body in [
        "<h1>Before you go on</h1><p>We and our 812 partners need your consent. Agree to all, or manage your choices below.</p>",
        "<h1>Down for maintenance</h1><p>We will be right back.</p>",
        "<h1>Pricing</h1><p>Plans for every team.</p><div id=root></div>",
    ] {
        assert_eq!(
            in_page(
                "pricing.html",
                &pricing,
                &format!("<!doctype html><title>Alder</title>{body}")
            ),
            None,
            "{body}"
        );
    }
}

#[test]
fn news_in_the_words_of_a_widget_is_reported() {
    let page = read("own", "pages/about.html");
    let with = |words: &str| page.replacen("</h1>", &format!("</h1><p>{words}</p>"), 1);
    for (old, news) in [
        (page.clone(), "Our new Frankfurt data centre is online."),
        (page.clone(), "We are opening 40 depots near you."),
        (with("A second plant is being built."), "Our Leeds factory is online."),
    ] {
        let changes = in_page("about.html", &old, &with(news)).unwrap();
        assert!(changes.iter().any(|it| it.summary.contains(news)), "{news}: {changes:?}");
    }
}
