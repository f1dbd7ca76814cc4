//! A model that writes as a good analyst does, with arithmetic, tables and judgements.

use briefwire_domain::SectionId::*;
use briefwire_domain::Topic;
use serde_json::{Value, json};

use super::with_model::{first_draft, say, section, verdict};
use super::*;
use crate::writer::write::DraftResult;

fn case() -> Case {
    let mut case = Case::quillon();
    let claims = [
        (
            "p5",
            Topic::PricingTiers,
            PRICES,
            "The Autopilot add-on costs $20 per user per month and needs the Depot plan.",
        ),
        (
            "p6",
            Topic::PricingTiers,
            PRICES,
            "Quillon listed Depot at $70 per user per month in March 2025.",
        ),
        (
            "p7",
            Topic::PricingTiers,
            OLD_PRICES,
            "Quillon listed Depot at $52.50 per user per month in March 2022.",
        ),
        (
            "f4",
            Topic::FinancialHealthSignals,
            FILING,
            "Backlog was $900 million in fiscal 2024, up 14%, including 5 points from Harrowgate.",
        ),
        ("f5", Topic::Acquisitions, FILING, "Quillon bought Harrowgate in November 2024."),
    ];
    for (id, topic, source, text) in claims {
        case.claim(id, topic, source, text);
    }
    case.with_profile("We sell route planning to couriers.", 32)
}

fn sum(claims: &str, text: &str, formulas: &[&str], assumptions: &[&str]) -> Value {
    let mut sentence = say(claims, "calculated", text);
    sentence["calculation"] = json!({"formulas": formulas, "assumptions": assumptions});
    sentence
}

fn prices(columns: [&str; 4], label: &str) -> Value {
    let row = |label, [old, new]: [&str; 2], cells: [&str; 3], formula| {
        let change = sum(&format!("{old} {new}"), cells[2], &[formula], &[]);
        json!({"label": label, "cells": [say(old, "fact", cells[0]), say(new, "fact", cells[1]), change]})
    };
    json!({"columns": columns, "rows": [
        row("Fleet", ["p4", "p3"], ["$32", "$40", "+25%"], "(40 / 32 - 1) * 100"),
        row(label, ["p7", "p6"], ["$52.50", "$70", "+33%"], "(70 / 52.5 - 1) * 100"),
    ]})
}

const COLUMNS: [&str; 4] = ["List price, per user per month", "March 2022", "March 2025", "Change"];

/// The outcome with this as the product section's one paragraph.
async fn with_product(sentences: &[Value], table: Value, first_page: Option<Value>) -> DraftResult {
    let plain = say("f1", "inference", "Quillon is a high threat.");
    let answer = |name: &str, user: &str| match name {
        "BriefSection" if user.contains(Product.title()) => {
            Ok(json!({"paragraphs": [{"sentences": sentences, "table": table}]}))
        }
        "BriefSection" => section(std::slice::from_ref(&plain)),
        "BriefVerdict" => first_page.clone().map_or_else(|| verdict(&plain), Ok),
        _ => Ok(json!({"repairs": []})),
    };
    first_draft(case(), answer).await.0
}

#[tokio::test]
async fn an_analysts_prose_gets_through_whole_and_its_formulas_are_shown() {
    let product = [
        say("p2 p6", "inference", "Quillon is cheap to start with and costly to stay with."),
        sum(
            "p5 p6 o2",
            "A seat with Autopilot lists at $90 a month, against our $32.",
            &["70 + 20"],
            &[],
        ),
        sum(
            "p3 p5 p6 o2",
            "For an illustrative 100-seat fleet, Autopilot takes the yearly bill from $48,000 to $108,000; we would charge $38,400.",
            &["40 * 100 * 12", "(70 + 20) * 100 * 12", "32 * 100 * 12"],
            &["100 seats"],
        ),
    ];
    let organic = sum("f4", "Up 14%; 9% without Harrowgate", &["14 - 5"], &[]);
    let first_page = json!({
        "changed_lately": [say("f5", "fact", "Quillon bought Harrowgate in November 2024.")],
        "implications": [{
            "headline": say("p5", "inference", "Sell at the upgrade."),
            "reasoning": [say("p5", "fact", "Autopilot needs the Depot plan.")],
            "action": say("p3 p5", "inference", "Sales should approach Fleet customers before they renew."),
        }],
        "would_change_our_view": [say("p3 p5", "inference", "Autopilot included in the $40 plan.")],
        "we_do_not_know": [say("p6", "inference", "We do not know what discounts it gives on Depot.")],
        "summary": [
            say("f1 m1 o1", "inference", "Quillon is a high threat in our largest accounts, and moderate elsewhere."),
            sum("f1 f2", "It grew revenue 25% to $1.25 billion in fiscal 2024.", &["(1250000000 / 1000000000 - 1) * 100"], &[]),
            say("f4 f5", "inference", "Buying Harrowgate flatters its backlog."),
            say("o2 p6", "inference", "We ask the board to hold our price and fund a switching offer."),
        ],
        "confidence": "low",
        "key_figures": {"columns": ["Measure", "Fiscal 2024", "Context"], "rows": [
            {"label": "Revenue", "cells": [say("f1", "fact", "$1.25 billion"), say("f2", "fact", "$1 billion in fiscal 2023")]},
            {"label": "Backlog", "cells": [say("f4", "fact", "$900 million"), organic]},
        ]},
    });
    let outcome = with_product(&product, prices(COLUMNS, "Depot"), Some(first_page)).await;
    assert_eq!((outcome.rejected, outcome.caveat), (vec![], None));

    let draft = outcome.draft;
    let expected = [
        (ExecutiveSummary, "9% without Harrowgate (calculated)"),
        (ExecutiveSummary, "Confidence in the verdict is low."),
        (Implications, "**What changed lately.** Quillon bought"),
        (Implications, "**What we do not know.** We do not know what discounts"),
        (Product, "we would charge $38,400 (calculated)"),
        (Product, "+33%"),
        (Appendix, "(70 + 20) × 100 × 12; 32 × 100 × 12, assuming 100 seats"),
    ];
    for (id, words) in expected {
        assert_has(text(&draft, id), &[words]);
    }
    assert!(!text(&draft, Product).contains("Earlier price"), "its table replaces code's");
    assert_stands_alone(&draft, &case().texts);
}

#[tokio::test]
async fn wrong_arithmetic_and_inventions_in_tables_or_assumptions_stay_out() {
    let lead = say("p2", "inference", "Quillon is cheap to start with.");
    let bill =
        |text, formula, assumption| vec![lead.clone(), sum("p3", text, &[formula], &[assumption])];
    let alone = || vec![lead.clone()];
    let [list, old, new, change] = COLUMNS;
    let cases = [
        (
            bill("For a 100-seat fleet, the bill is $84,000.", "40 * 100 * 12", "100 seats"),
            Value::Null,
            "84,000",
        ),
        (bill("A seat costs $924 a year.", "77 * 12", ""), Value::Null, "924"),
        (
            bill("A seat costs $480 a year.", "40 * 12", "it is near collapse"),
            Value::Null,
            "collapse",
        ),
        (alone(), prices(COLUMNS, "Vexlorn"), "Vexlorn"),
        (alone(), prices([list, old, new, "Vexlorn"], "Depot"), "Vexlorn"),
        (alone(), prices([list, new, old, change], "Depot"), "| $52.50"),
    ];
    for (sentences, table, invention) in cases {
        let draft = with_product(&sentences, table, None).await.draft;
        let printed = text(&draft, Product);
        assert!(printed.contains("cheap to start"), "{printed}");
        assert!(!json!(draft).to_string().contains(invention), "{invention}");
    }
}
