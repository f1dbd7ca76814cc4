//! What an amount in a clause on funding is, told by the words next to it.

use briefwire_schemas::{Evidence, Field, SourceType};
use briefwire_text::period::Period;

use super::Clause;
use crate::phrases::{Phrases, Words};
use crate::reading::Corpus;
use crate::records::Labelled;
use crate::stated::{self, Amount, HEDGES, Money};

/// A field, the words before its amount, and the words after it. Either side is enough.
#[rustfmt::skip]
const LABELS: [(Field, Phrases, Phrases); 3] = [
    (Field::Valuation,
     "is valued at|was valued at|been valued at|now valued at|last valued at|are valued at|\
         valuation of|valuation to|valuation is|valuation was|valuation reached",
     "valuation|post-money valuation"),
    (Field::TotalFunding,
     "raised a total of|total funding to|total funding of|total funding is|\
         total funding raised to|total funding to date to|funding to date to|total raised to|\
         total capital raised to|total amount raised to|total investment to|total financing to|\
         funding total to",
     "in total funding"),
    (Field::Arr,
     "our arr is|our arr was|our arr reached|our annual recurring revenue is|\
         our annual recurring revenue was|our annual recurring revenue reached",
     "in arr.|in arr,|in annual recurring revenue.|in annual recurring revenue,|\
         in annual recurring revenue in|in arr in"),
];
const RAISING: Phrases = "raised|raises|closed|secured|announced|announces|announce|announcing|\
    completed|received";
const FILLERS: Phrases = "a|an|its|our|another|additional|the closing of";
const SO_FAR: Phrases = "in total|to date|so far|since";
pub(super) const ROUNDS: Phrases = "series|seed|round|led by|in funding|new funding";
/// Money that is borrowed, raised on a market or managed for others is no funding round.
const OTHER_MONEY: Phrases = "ipo|offering|placing|rights issue|bond|bonds|notes|loan|debt|credit|\
    facility|grant|contract|order|fund";

pub(super) struct Sum {
    pub field: Field,
    pub money: Money,
    /// Such as "over ", or nothing.
    pub hedge: String,
    pub period: Option<Period>,
    /// A row that may be years old, where a page is kept up to date.
    pub in_data_set: bool,
    pub evidence: Evidence,
}

pub(super) fn in_clause(corpus: &Corpus, clause: &Clause) -> Vec<Sum> {
    let sum = |amount: Amount| {
        Some(Sum {
            field: field(corpus, clause, &amount)?,
            hedge: stated::hedge(amount.before),
            money: amount.money,
            period: clause.period,
            in_data_set: false,
            evidence: clause.evidence.clone(),
        })
    };
    stated::amounts(clause.text, stated::local(clause.document))
        .into_iter()
        .filter_map(sum)
        .collect()
}

fn field(corpus: &Corpus, clause: &Clause, amount: &Amount) -> Option<Field> {
    let before = amount.before.short_of(HEDGES);
    let labelled = LABELS
        .iter()
        .find(|(_, leads, tails)| before.closes_with(leads) || amount.after.opens_with(tails));
    if let Some((field, ..)) = labelled {
        return Some(*field);
    }
    if let Some(rest) = before.before("at") {
        let verb = rest.places("valued|values|valuing").last()?;
        let (opening, whom) = rest.around(verb);
        let is_target = corpus.is(whom)
            || whom.is("it|us|the company|the startup|the business")
            || (whom.is_empty() && opening.is_empty());
        return is_target.then_some(Field::Valuation);
    }
    let verb = before.short_of(FILLERS);
    let auxiliary = verb.before(RAISING)?;
    // "Acme Fund" is an investor; "a fund" is what was raised.
    let mut others = clause.text.places(OTHER_MONEY).map(|span| span.of(clause.text));
    if others.any(|word| word == "IPO" || word.starts_with(char::is_lowercase)) {
        return None;
    }
    let after = amount.after.past("in funding|in venture capital");
    let has_raised = verb.closes_with("raised");
    let is_perfect = has_raised && auxiliary.closes_with("has|have|’ve|'ve");
    let is_one_round = clause.text.has("series|seed|round|led by|new");
    // On a profile "has raised" sums up all rounds; in the news it announces one.
    let sums_up = clause.evidence.quote.opens_with(SO_FAR) || clause.document.about;
    if (has_raised && after.opens_with(SO_FAR)) || (is_perfect && sums_up && !is_one_round) {
        return Some(Field::TotalFunding);
    }
    clause.text.has(ROUNDS).then_some(Field::FundingRound)
}

pub(super) fn labelled(value: &Labelled) -> Option<Sum> {
    let field = match value.item.key.as_str() {
        "valuation" | "lastvaluation" | "latestvaluation" => Field::Valuation,
        "totalfunding" | "totalraised" | "funding" | "fundingtotal" | "totalfundingamount" => {
            Field::TotalFunding
        }
        "arr" => Field::Arr,
        _ => return None,
    };
    let text = &value.item.value;
    let money = stated::money(text, &value.item.label, stated::local(value.document));
    // So small a sum has lost its scale.
    let money = money.filter(|money| money.value >= 1e4)?;
    Some(Sum {
        field,
        money,
        hedge: String::new(),
        period: stated::period(text).or(value.date.map(Period::Date)),
        in_data_set: value.document.kind == SourceType::Dataset,
        evidence: value.evidence(),
    })
}
