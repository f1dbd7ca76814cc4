//! A change in one line, and whether it is material.

use briefwire_domain::{FactValue, Field, spoken};
use briefwire_protocol::{Category, Change, Matter, Movement, Stated};
use briefwire_text::period::Period;
use briefwire_text::quantity::{format_count, format_money};
use briefwire_text::wording::capitalised;

/// A figure that moves by less is no news, unless it is a new period's result.
const MATERIAL_SHARE: f64 = 0.1;

/// One side at least is given. `is_news` is false for what may only have been found late.
pub fn change(
    company: &str,
    before: Option<Stated>,
    after: Option<Stated>,
    is_news: bool,
) -> Change {
    let (movement, text) = match (&before, &after) {
        (Some(old), Some(new)) => (
            Movement::Changed,
            format!("{}: {} → {}{}", subject(new), value(old), value(new), cadence(new)),
        ),
        (Some(old), None) => (
            Movement::Removed,
            format!("{}: {}{} is no longer listed", subject(old), value(old), cadence(old)),
        ),
        (None, new) => {
            let lead = if is_news { "New" } else { "Newly found" };
            let text = new
                .as_ref()
                .map(|new| format!("{lead}. {}: {}{}", subject(new), value(new), cadence(new)));
            (Movement::Added, text.unwrap_or_default())
        }
    };
    let field = after.as_ref().or(before.as_ref()).map_or(Field::Statement, |it| it.field);
    let moves_much = before.as_ref().zip(after.as_ref()).is_some_and(|(old, new)| {
        let is_result = matches!(field, Field::Revenue | Field::NetIncome | Field::Arr)
            && old.period != new.period;
        let numbers = old.value.number().zip(new.value.number());
        is_result || numbers.is_some_and(|(a, b)| (b - a).abs() >= MATERIAL_SHARE * a.abs())
    });
    let (matter, material) = match field {
        Field::Price if movement == Movement::Changed => (Matter::Price, true),
        Field::Price => (Matter::Plan, true),
        Field::Ceo | Field::Cfo => (Matter::Officer, true),
        Field::Executive => (Matter::Officer, false),
        Field::FundingRound | Field::TotalFunding | Field::Valuation => (Matter::Funding, true),
        Field::Investor => (Matter::Funding, false),
        Field::Statement => (Matter::RedFlag, true),
        Field::Revenue
        | Field::NetIncome
        | Field::Arr
        | Field::Employees
        | Field::Customers
        | Field::Users => (Matter::Figure, moves_much),
        _ => (Matter::Figure, false),
    };
    let category = match (matter, field) {
        (Matter::Price | Matter::Plan, _) => Category::Pricing,
        (Matter::Officer, _) => Category::People,
        (Matter::RedFlag, _) => Category::Risk,
        (_, Field::Employees) => Category::Hiring,
        (_, Field::Customers | Field::Users) => Category::Customers,
        _ => Category::Finance,
    };
    Change {
        material: material && is_news,
        ..Change::new(company, (matter, category), text, before, after)
    }
}

fn subject(stated: &Stated) -> String {
    let name = match (stated.field, &stated.qualifier) {
        (Field::Price, Some(plan)) => return format!("Price of {plan}"),
        (Field::Executive, Some(title)) => return title.clone(),
        (Field::Ceo, _) => return "Chief executive".to_owned(),
        (Field::Cfo, _) => return "Finance chief".to_owned(),
        (Field::Statement, _) => "red flag".to_owned(),
        (Field::Arr, _) => "annual recurring revenue".to_owned(),
        (field, _) => spoken(&field),
    };
    let qualifier = stated.qualifier.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
    capitalised(&name) + &qualifier
}

fn value(stated: &Stated) -> String {
    let currency = stated.unit.as_deref().and_then(|unit| unit.split('/').next());
    let currency = currency.filter(|code| code.len() == 3 && !code.contains(char::is_lowercase));
    let amount = match (&stated.value, currency) {
        (FactValue::Text(text), _) => return text.clone(),
        (FactValue::Number(number), Some(currency)) => format_money(*number, currency),
        (FactValue::Number(number), None) => format_count(*number),
    };
    let period = stated.period.as_deref().filter(|_| stated.field != Field::Price);
    match period.and_then(|it| it.parse::<Period>().ok()) {
        Some(period) => format!("{amount} ({})", period.words().trim_start_matches("the ")),
        None => amount,
    }
}

fn cadence(stated: &Stated) -> String {
    stated
        .unit
        .iter()
        .flat_map(|unit| unit.split('/').skip(1))
        .map(|per| format!(" per {per}"))
        .collect()
}
