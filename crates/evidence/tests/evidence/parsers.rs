//! Properties of the quantity and period parsers, on a fixed seed.

use briefwire_text::period::{self, Period};
use briefwire_text::prose;
use briefwire_text::quantity::{self, Unit, format_count, format_money};
use chrono::NaiveDate;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn periods() -> impl Strategy<Value = Period> {
    (1900..2100, 1..=12u32, 1..=28u32, 1..=4u8).prop_flat_map(|(year, month, day, part)| {
        prop::sample::select(vec![
            Period::FiscalYear(year),
            Period::Quarter(year, part),
            Period::Half(year, part.div_ceil(2)),
            Period::Date(NaiveDate::from_ymd_opt(year, month, day).unwrap_or_default()),
            Period::Month(year, month),
            Period::Year(year),
        ])
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_period_reads_back_from_its_code_and_its_words(period in periods()) {
        prop_assert_eq!(period.to_string().parse(), Ok(period));
        let sentence = format!("Sales rose in {}, it said.", period.words());
        let found: Vec<Period> = period::find(&sentence).into_iter().map(|(p, _)| p).collect();
        prop_assert_eq!(found, [period]);
        prop_assert!(quantity::find(&sentence).is_empty());
    }

    #[test]
    fn money_and_counts_read_back(
        digits in -9.9..9.9f64,
        power in 0..14,
        code in "USD|EUR|GBP|JPY|CHF",
    ) {
        let value = (digits * 10f64.powi(power) * 100.0).round() / 100.0;
        let money = (format_money(value, &code), Unit::Currency(code));
        for (written, unit) in [money, (format_count(value), Unit::Plain)] {
            let found = quantity::find(&written);
            let is_same = |q: &quantity::Quantity| q.is_rounding_of(value) && q.unit == unit;
            prop_assert!(found.len() == 1 && found.iter().all(is_same), "{written}: {found:?}");
        }
    }

    #[test]
    fn every_way_to_group_digits_gives_one_value(
        groups in (1..1000u32, 0..1000u32, 0..1000u32, 0..10u32),
        (mark, point) in prop::sample::select(vec![(",", "."), (".", ","), (" ", ","), ("\u{a0}", ","), ("'", ".")]),
    ) {
        let (a, b, c, tenths) = groups;
        let found = quantity::find(&format!("Sales | {a}{mark}{b:03}{mark}{c:03}{point}{tenths}"));
        let values: Vec<String> = found.iter().map(|q| format!("{:.1}", q.value)).collect();
        prop_assert_eq!(values, [format!("{a}{b:03}{c:03}.{tenths}")]);
    }

    #[test]
    fn spans_fit_any_text(
        text in r"([0-9$€(),.%:|' \n/-]|[0-9]{3,25}|é|日|—|\u{a0}|FY|Q2|May|2024|million|İ|\PC){0,40}",
    ) {
        let quantities = quantity::find(&text);
        prop_assert!(quantities.iter().all(|quantity| quantity.value.is_finite()));
        let periods = period::find(&text).into_iter().map(|(_, span)| span);
        for span in quantities.iter().map(|q| q.span).chain(periods).chain(prose::sentences(&text)) {
            prop_assert!(!span.of(&text).is_empty());
        }
    }
}
