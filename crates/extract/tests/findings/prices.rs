use briefwire_domain::SourceType::{CompanySite, Dataset, News};

use crate::{check, check_site};

fn list(vendor: &str, price: u32) -> String {
    format!(
        "saasName: {vendor}\ncurrency: EUR\nplans:\n  PRO_SUITE:\n    price: {price}\n    unit: user/month\n  ENTERPRISE:\n    price: Contact Sales\n    unit: user/month\n"
    )
}

#[test]
fn a_price_list_names_its_product_line_and_an_old_price_is_past() {
    check(
        &[
            ("a.yml", Dataset, "2025-03-01", &list("Quillon - PrintCloud", 30)),
            ("b.yml", Dataset, "2022-03-01", &list("Quillon - PrintCloud", 24)),
            ("c.yml", Dataset, "2025-04-01", &list("Tarn", 77)),
        ],
        &[
            "lists at €30 per user per month",
            "Price/Print Cloud Pro Suite=30@2025-03-01",
            "listed at €24",
            "Enterprise plan is priced on request",
        ],
        &["77"],
    );
}

#[test]
fn a_pricing_page_gives_plans_but_not_its_calculator() {
    let page = "<title>Pricing | Quillon</title><h1>Quillon pricing</h1><h3>Starter</h3><p>For one press.</p><p>$9</p><p>per seat / month, billed annually</p>\
        <h3>Business</h3><p>$19 per press per month</p><h3>Enterprise</h3><p>Contact sales</p><h2>See what you save on other tools</h2><p>Basic CRM $20/user</p><p>Annual savings</p><p>$0</p>";
    let stated = [
        "Starter plan lists at $9 per user per month, billed annually",
        "$19 per press per month",
        "Enterprise plan is priced on request",
    ];
    check_site(page, &stated, &["$20", "$0"]);
}

#[test]
fn an_article_on_rivals_gives_no_price() {
    let article = "# Quillon alternatives\n\n## 1. Tarn\n\n| Plan | Price |\n|---|---|\n| Pro | $14 per month |\n\n## 2. Inkwell\n\n## 3. Pressly\n";
    let stated = ["Competitor=Tarn", "Competitor=Pressly"];
    check(&[("a.md", News, "2025-01-01", article)], &stated, &["$14"]);
}

#[test]
fn a_buyers_guide_gives_rivals_but_a_list_of_stocks_does_not() {
    let guide = "# Best presses of 2025\n\nWe tried five.\n\n## 1. Tarn\n\n## 2. Quillon Press\n\n## 3. Inkwell\n\n## 4. Pressly\n\n## 5. Platen — An add-on for Quillon\n";
    check(&[("a.md", News, "", guide)], &["compares Quillon with Tarn, Inkwell and Pressly"], &[]);
    check(&[("a.md", News, "", &guide.replace("presses", "stocks"))], &[], &["Competitor"]);
}

#[test]
fn a_plan_includes_the_features_that_it_adds() {
    let list = "saasName: Quillon\ncurrency: EUR\nplans:\n  Basic:\n    price: 9\n    \
        features:\n      - Proofs\n  Plus:\n    price: 19\n    features:\n      \
        - Proofs\n      - Ink alerts\n";
    let page = "<title>Pricing | Quillon</title><h1>Quillon pricing</h1><h3>Plus</h3>\
        <p>$19 per month</p><ul><li>Ink alerts</li></ul><h3>Team</h3><ul><li>Audit log</li></ul>";
    for file in [("a.yml", Dataset, "", list), ("a.html", CompanySite, "", page)] {
        let found = crate::expect(&crate::library(&[file]), &[], &[]);
        let includes = found.iter().find_map(|finding| match &finding.detail {
            Some(briefwire_domain::Detail::Plan(plan)) if plan.name == "Plus" => {
                Some(plan.includes.clone())
            }
            _ => None,
        });
        assert_eq!(includes.unwrap(), ["Ink alerts"]);
    }
}

#[test]
fn an_add_on_is_stated_with_its_price_but_is_no_plan() {
    let list = list("Quillon", 30) + "addOns:\n  inkAlerts:\n    price: 4\n    unit: user/month\n";
    let files = [("a.yml", Dataset, "2025-03-01", list.as_str())];
    check(&files, &["Ink Alerts add-on lists at €4 per user per month", "Suite=30"], &["=4"]);
    let found = crate::expect(&crate::library(&files), &[], &[]);
    let add_on = found.iter().find(|finding| finding.claim.text.contains("Ink Alerts")).unwrap();
    assert_eq!(add_on.detail, None);
}

#[test]
fn marked_up_offers_count_only_for_the_companys_own_product() {
    let page = |product: &str| {
        format!(
            r#"<title>Quillon</title><p>Quillon prints.</p><script type="application/ld+json">{{"@type":"Product","name":"{product}",
            "offers":[{{"@type":"Offer","name":"Studio","price":"24.50","priceCurrency":"GBP"}}]}}</script>"#
        )
    };
    check(&[("a.html", CompanySite, "2025-01-05", &page("Quillon"))], &["Price/Studio=24.5@"], &[]);
    check(&[("a.html", CompanySite, "2025-01-05", &page("Tarn Laptop"))], &[], &["Price"]);
}

#[test]
fn the_plans_end_where_extras_and_comparisons_begin() {
    let page = "<title>Pricing | Quillon</title><h1>Quillon pricing</h1><h2>Pro</h2><p>From</p><p>$25</p><p>/ month</p>\
        <h2>Add-ons</h2><h3>Custom Domain</h3><p>$10 per month</p><h2>Compare</h2><h3>Tarn Pro</h3><p>$99 per month</p>";
    check_site(page, &["Pro plan lists from $25 per month"], &["$10", "$99"]);
}

fn check_page(body: &str, stated: &[&str], unstated: &[&str]) {
    let page = format!("# Quillon pricing\n\nQuillon prints books.\n\n{body}\n");
    check(&[("a.md", CompanySite, "2025-01-05", &page)], stated, unstated);
}

#[test]
fn a_page_says_which_dollars_it_means() {
    let plan = "## Pro\n\n$30 per month\n\n";
    for (note, price) in [
        ("Prices are shown in New Zealand dollars and include GST, wherever you live.", "NZD 30"),
        ("Pay by card or by transfer, and cancel when you like. All prices in CAD.", "CAD 30"),
        ("All prices are in USD and exclude GST.", "at $30"),
    ] {
        check_page(&format!("{plan}{note}"), &[price], &[]);
    }
    check_page(&format!("{plan}GST is added at checkout."), &[], &["Price/"]);
    let page = "<title>Pricing | Quillon</title><h1>Quillon pricing</h1><h2>Pro</h2><p>$30 per month</p>\
        <footer><p>Prices are in Singapore dollars.</p><p>© Quillon</p></footer>";
    check_site(page, &["SGD 30"], &[]);
}

#[test]
fn a_changed_price_is_the_new_one_or_none() {
    let table = |head, row| format!("| Plan | {head} |\n|---|---|---|\n| Pro | {row} |");
    let both = "€7 a month | €11 a month";
    for body in [
        table("Previous price | Price", both),
        table("Current price | New price", both),
        table("Before | After", both),
        table("Price until May | Price from June", both),
        "| | Pro |\n|---|---|\n| Price (old) | €7/month |\n| Price (new) | €11/month |".into(),
        "## Old pricing\n\n### Pro\n\n€7/month\n\n## New pricing\n\n### Pro\n\n€11/month".into(),
        "The Pro plan rises from €7 per month to €11 per month.".into(),
    ] {
        check_page(&body, &["Price/Pro=11@"], &["=7@"]);
    }
    for body in [
        table("2024 price | 2025 price", both),
        table("Price | Seats", "€7 → €11 | Any"),
        "The Pro plan is €7 a month and will be €11 a month.".into(),
    ] {
        check_page(&body, &[], &["=7@"]);
    }
}
