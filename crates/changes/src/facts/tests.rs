use briefwire_domain::{
    Claim, ClaimId, Evidence, Fact, FactValue, SourceType, Span, Topic, sha256,
};

use super::*;

/// A source's name, year and text, with the facts that were taken from it.
type Page<'a> = (&'a str, i32, &'a str, &'a [(Field, &'a str, &'a str, &'a str)]);

fn snapshot(pages: &[Page]) -> (Draft, BTreeMap<SourceId, String>) {
    let (mut draft, mut texts) = (Draft::default(), BTreeMap::new());
    for ((name, year, text, facts), number) in pages.iter().zip(1..) {
        let source = SourceId::new(number);
        texts.insert(source.clone(), text.to_string());
        for (field, qualifier, value, quote) in *facts {
            assert!(text.contains(quote));
            let id = ClaimId::new('c', draft.claims.len());
            let evidence = Evidence {
                source: source.clone(),
                quote: quote.to_string(),
                span: Span(0, 0),
                page: None,
                context: Vec::new(),
            };
            let topic = if *field == Field::Statement { Topic::RedFlags } else { Topic::Revenue };
            draft.claims.push(Claim::fact(id.clone(), topic, *value, vec![evidence]));
            let value = value.parse().map_or(FactValue::Text(value.to_string()), FactValue::Number);
            draft.facts.push(Fact {
                qualifier: Some(qualifier.to_string()).filter(|it| !it.is_empty()),
                unit: Some("USD".into()),
                current: true,
                ..Fact::new(*field, value, id)
            });
        }
        draft.sources.push(Source {
            id: source,
            name: name.to_string(),
            url: None,
            title: String::new(),
            source_type: SourceType::CompanySite,
            published: chrono::NaiveDate::from_ymd_opt(*year, 1, 1),
            sha256: sha256(text),
            original_sha256: String::new(),
            our_company: false,
            currency: None,
            fetched: None,
            percent_read: None,
        });
    }
    (draft, texts)
}

fn compare(old: &[Page], new: &[Page], carried: &[Stated]) -> Comparison {
    let (old, new) = (snapshot(old), snapshot(new));
    let old = Snapshot { draft: &old.0, texts: &old.1 };
    let new = Snapshot { draft: &new.0, texts: &new.1 };
    between(&old, &new, carried)
}

#[track_caller]
fn check(old: &[Page], new: &[Page], changes: &[&str], unconfirmed: usize) {
    let found = compare(old, new, &[]);
    assert_eq!(Vec::from_iter(found.changes.iter().map(|it| it.summary.as_str())), changes);
    assert_eq!(found.unconfirmed.len(), unconfirmed);
}

const PRICES: Page = (
    "prices",
    2024,
    "Solo $10. Team $20.",
    &[(Field::Price, "Solo", "10", "Solo $10"), (Field::Price, "Team", "20", "Team $20")],
);
const RAISED: Page = (
    "prices",
    2025,
    "Team $25. Max $90.",
    &[(Field::Price, "Team plan", "25", "Team $25"), (Field::Price, "Max", "90", "Max $90")],
);
const OLD_REVIEW: Page =
    ("review", 2020, "Team costs $15.", &[(Field::Price, "Team", "15", "$15")]);

#[test]
fn a_price_moves_and_plans_come_and_go() {
    let changes = [
        "Price of Team plan: $20 → $25",
        "New. Price of Max: $90",
        "Price of Solo: $10 is no longer listed",
    ];
    check(&[PRICES], &[RAISED], &changes, 0);
}

#[test]
fn a_plan_that_a_later_list_lacks_is_removed_though_the_old_list_is_still_read() {
    let later: Page = ("new-prices", 2025, "Team $20.", &PRICES.3[1..]);
    let still_read: Page = ("prices", 2024, PRICES.2, &[]);
    check(&[PRICES], &[still_read, later], &["Price of Solo: $10 is no longer listed"], 0);
}

#[test]
fn rewording_and_rounding_are_no_change() {
    let old = [
        (Field::Cfo, "", "Ana B. Ruiz", "Ana B. Ruiz"),
        (Field::Revenue, "", "37895000000", "37,895"),
        (Field::Statement, "", "It cut 120 jobs in its sales team.", "cut 120 jobs"),
    ];
    let new = [
        (Field::Cfo, "", "Ana Ruiz", "Ana Ruiz"),
        (Field::Revenue, "", "38000000000", "$38 billion"),
        (Field::Statement, "", "In the sales team, 120 jobs were cut.", "120 jobs went"),
    ];
    check(
        &[("a", 2024, "Ana B. Ruiz 37,895 cut 120 jobs", &old)],
        &[("a", 2025, "Ana Ruiz $38 billion 120 jobs went", &new)],
        &[],
        0,
    );
}

#[test]
fn what_only_one_run_took_from_the_same_words_is_no_change() {
    let fewer: Page = ("prices", 2025, "Welcome! Solo $10. Team $20.", &PRICES.3[..1]);
    check(&[PRICES], &[fewer], &[], 0);
    check(&[fewer], &[PRICES], &[], 0);
}

#[test]
fn a_source_that_failed_is_no_removal_and_an_older_one_is_no_change() {
    check(&[PRICES], &[], &[], 2);
    check(&[PRICES], &[OLD_REVIEW], &[], 2);
}

#[test]
fn what_was_unconfirmed_is_compared_when_its_source_is_back() {
    let carried = compare(&[PRICES], &[OLD_REVIEW], &[]).unconfirmed;
    assert!(compare(&[OLD_REVIEW], &[PRICES], &carried).changes.is_empty());
    assert_eq!(
        compare(&[OLD_REVIEW], &[RAISED], &carried).changes[0].summary,
        "Price of Team plan: $20 → $25"
    );
}

#[test]
fn a_small_move_of_a_figure_is_not_material() {
    let material = |value| {
        let (old, new) =
            ([(Field::Employees, "", "1000", "1000")], [(Field::Employees, "", value, value)]);
        compare(&[("a", 2024, "1000", &old)], &[("a", 2025, value, &new)], &[]).changes[0].material
    };
    assert_eq!([material("1050"), material("880")], [false, true]);
}
