//! Quantities, periods, sentences and names.

use briefwire_domain::SourceType;
use briefwire_evidence::{names_target, speaks_for_target};
use briefwire_text::period::{self, Period, fiscal_quarter, fiscal_year};
use briefwire_text::prose;
use briefwire_text::quantity::{self, Unit, format_count, format_money, table_scale};

use crate::support;

#[test]
fn quantities() {
    for (text, expected) in [
        ("$41.5 billion, €4.1m and £300K", "41500000000 USD; 4100000 EUR; 300000 GBP"),
        ("CHF 1,200, C$5 and 20 euros", "1200 CHF; 5 CAD; 20 EUR"),
        ("1.234,5 and 1.234.567", "1234.5; 1234567"),
        ("CHF 1'234.50, 1’234 or 1\u{202f}234", "1234.5 CHF; 1234; 1234"),
        ("It has 1 234 staff and earned 2 345,6 million euros", "1234; 2345600000 EUR"),
        ("Sales | 92 998 | (1 204)", "92998; -1204"),
        ("Stores 412 371", "412; 371"),
        ("1.234,50 €", "1234.5 EUR"),
        ("Net loss | $(3,258) | (12)% | -4", "-3258 USD; -12 %; -4"),
        ("Europe (12%) and Asia ($3 million)", "12 %; 3000000 USD"),
        ("$10-11 billion, or 10 to 11 percent", "10000000000 USD; 11000000000 USD; 10 %; 11 %"),
        ("rose 10% to $41.5B", "10 %; 41500000000 USD"),
        ("from $900 to $1.2 billion", "900 USD; 1200000000 USD"),
        ("twenty-five stores, two million users and no one else", "25; 2000000"),
        ("The H100, GPT-4, 5G and Form 10-K of Vantage 365", ""),
        ("Over 500 people on January 31, 2025 at 5:00", "500"),
        ("2000 employees in 2019", "2000"),
        (r#"{"end":"2026-01-25","val":-215938000000,"x":1}"#, "-215938000000; 1"),
    ] {
        let show = |quantity: quantity::Quantity| match quantity.unit {
            Unit::Currency(code) => format!("{} {code}", quantity.value),
            Unit::Percent => format!("{} %", quantity.value),
            _ => quantity.value.to_string(),
        };
        let found: Vec<String> = quantity::find(text).into_iter().map(show).collect();
        assert_eq!(found.join("; "), expected, "{text}");
    }
}

#[test]
fn scales_and_formats() {
    assert_eq!(table_scale("(In thousands, except shares in millions)"), Some(1e3));
    assert_eq!(table_scale("Valuation ($B)"), Some(1e9));
    assert_eq!(table_scale("used in millions of homes"), None);
    assert_eq!(format_money(8_245e6, "USD"), "$8.25 billion");
    assert_eq!(format_money(41_525e6, "USD"), "$41.5 billion");
    assert_eq!(format_money(-3_258e3, "EUR"), "-€3.26 million");
    assert_eq!(format_money(12.5, "USD/user/month"), "$12.50");
    assert_eq!(format_count(76_450.0), "76,450");
    assert!(quantity::find("$41.5 billion")[0].is_rounding_of(41_525e6));
    assert!(!quantity::find("$41.6 billion")[0].is_rounding_of(41_525e6));
}

#[test]
fn periods() {
    for (expected, spellings) in [
        ("FY2024", "FY24|FY 2024|fiscal year 2024|Fiscal '24|FY2023/24|2024 fiscal year"),
        ("FY2024-Q2", "Q2 FY24|2Q24|Q2'24|FY24Q2|FY2024-Q2|second quarter of fiscal 2024|Q2 2024"),
        ("FY2024-H1", "H1 2024|first half of fiscal 2024"),
        ("2025-01-31", "January 31, 2025|31 Jan 2025|1/31/25|31.01.2025|2025-01-31T10:00:00Z"),
        ("2025-02", "February 2025|2025-02"),
        ("2025-03-03", "03/03/2025"),
        ("1993", "1993|03/04/1993|3/4/93"),
    ] {
        for spelling in spellings.split('|') {
            let period: Period = spelling.parse().unwrap();
            assert_eq!(period.to_string(), expected, "{spelling}");
            assert_eq!(period::find(&period.words())[0].0, period);
        }
    }
    assert!("soon".parse::<Period>().is_err());
}

#[test]
fn years_of_52_or_53_weeks() {
    let date = |text: &str| text.parse().unwrap();
    assert_eq!(fiscal_year(date("2026-01-25")), 2026);
    assert_eq!(fiscal_year(date("2026-01-03")), 2025);
    assert_eq!(fiscal_quarter(date("2025-07-27"), 1), (2026, 2));
    assert_eq!(fiscal_quarter(date("2024-02-03"), 1), (2024, 4));
    assert_eq!(fiscal_quarter(date("2023-09-30"), 6), (2024, 1));
}

#[test]
fn sentences_and_quotes() {
    let prose =
        "Dr. A. Lee runs Acme Inc. in the U.S. today. It earned $4.2 million.\nIt’s  “fine”";
    let sentences: Vec<&str> = prose::sentences(prose).iter().map(|span| span.of(prose)).collect();
    assert_eq!(sentences[1..], ["It earned $4.2 million.", "It’s  “fine”"]);
    assert_eq!(prose::locate("It's \"fine\"", prose).unwrap().of(prose), "It’s  “fine”");
    assert_eq!(prose::locate("earned $4.2 billion", prose), None);
    assert_eq!(prose::locate("earned $4", prose), None);
}

#[test]
fn aliases_are_the_target_and_namesakes_are_not() {
    let target = support::target();
    for text in ["ACME's plan", "Acme Labs, Inc.", "(NYSE: ACM)", "see acme.example"] {
        assert!(names_target(&target, text), "{text}");
    }
    for text in
        ["Acme Capital", "the acme of design", "Acmeville", "an ACM paper", "Acme Tools Ltd"]
    {
        assert!(!names_target(&target, text), "{text}");
    }
    let filing = support::source(1, SourceType::Filing, "");
    let cover = |name| format!("{name}\n\n(Exact name of registrant)\n\nWe compete with Acme.");
    assert!(speaks_for_target(&target, &filing, &cover("ACME LABS, INC.")));
    assert!(!speaks_for_target(&target, &filing, &cover("GLOBEX CORP")));
}

#[test]
fn a_scale_may_be_in_any_currency() {
    for note in ["In millions of CHF", "(DKK million)", "€ million", "in SEK millions"] {
        assert_eq!(table_scale(note), Some(1e6), "{note}");
    }
    assert_eq!(table_scale("RMB'000"), Some(1e3));
}

#[test]
fn a_registrant_whose_name_holds_the_targets_is_another_company() {
    let filing = support::source(1, SourceType::Filing, "");
    let is_own = |name: &str| {
        let cover = format!("{name}\n(Exact name of registrant as specified in its charter)");
        speaks_for_target(&support::target(), &filing, &cover)
    };
    assert_eq!(
        ["Acme, Inc.", "Panacme, Inc.", "Acme Minerals Corp"].map(is_own),
        [true, false, false]
    );
}
