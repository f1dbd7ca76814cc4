//! What an amount in a clause on funding is, told by the words next to it.

use briefwire_domain::Field;
use briefwire_text::phrases::{Phrases, Words};

use super::Clause;
use crate::reading::Corpus;
use crate::stated::{Amount, HEDGES};

/// A field, the words before its amount, and the words after it. Either side is enough.
#[rustfmt::skip]
const LABELS: [(Field, Phrases, Phrases); 3] = [
    (Field::Valuation,
     "is valued|was valued|been valued|now valued|last valued|are valued|valuation",
     "valuation|post-money valuation"),
    (Field::TotalFunding,
     "raised a total|its total|our total|total funding|funding raised|total raised|\
         capital raised|amount raised|total investment|total financing|funding total|funding to date",
     "in total funding|total funding|raised in total|raised to date|raised so far"),
    (Field::Arr,
     "our arr|our annual recurring revenue",
     "in arr.|in arr,|in arr in|in annual recurring revenue.|in annual recurring revenue,|\
         in annual recurring revenue in"),
];
/// What may stand between those words and the amount.
const LINKS: Phrases = "of|to|at|is|was|now|stands|reached|by the company|by the startup|so far";
const RAISING: Phrases = "raised|raises|closed|secured|announced|announces|announce|announcing|\
    completed|received";
const FILLERS: Phrases = "a|an|its|our|another|additional|the closing of";
const SO_FAR: Phrases = "in total|to date|so far|since";
const ONE_ROUND: Phrases = "series|seed|round|led by";
/// Money that is borrowed, raised on a market or managed for others is no funding round.
const OTHER_MONEY: Phrases = "ipo|offering|placing|rights issue|bond|bonds|notes|loan|debt|credit|\
    facility|grant|contract|order|fund";

pub(super) fn field(corpus: &Corpus, clause: &Clause, amount: &Amount) -> Option<Field> {
    let before = amount.before.short_of(HEDGES);
    let lead = before.before(LINKS).unwrap_or_default().short_of(LINKS);
    let labelled = LABELS.iter().find(|(_, leads, tails)| {
        let leads_up = [lead, lead.short_of("to date")].iter().any(|lead| lead.closes_with(leads));
        leads_up || amount.after.opens_with(tails)
    });
    // "A total of $9 million in its Series A" adds up one round.
    let is_part = amount.after.after("in").is_some_and(|it| it.head(25).until(",").has(ONE_ROUND));
    match labelled {
        Some((Field::TotalFunding, ..)) if is_part => return None,
        Some((field, ..)) => return Some(*field),
        None => {}
    }
    if let Some(rest) = before.before("at") {
        let (opening, whom) = rest.around(rest.places("valued|values|valuing").last()?);
        let is_target = corpus.is(whom)
            || whom.is("it|us|the company|the startup|the firm|the business")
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
    let is_perfect = has_raised && auxiliary.closes_with("has|have|’ve|'ve|has now");
    let is_one_round = clause.text.has(ONE_ROUND);
    // On a profile "has raised" sums up all rounds; in the news it announces one.
    let sums_up = (clause.evidence.quote.opens_with(SO_FAR) || clause.document.about)
        && !(is_one_round || clause.text.has("new"));
    if (has_raised && after.opens_with(SO_FAR)) || (is_perfect && sums_up) {
        return Some(Field::TotalFunding);
    }
    (is_one_round || clause.text.has("in funding|new funding")).then_some(Field::FundingRound)
}

/// The field that a profile's or a data set's label gives.
pub(super) fn labelled(key: &str) -> Option<Field> {
    match key {
        "valuation" | "lastvaluation" | "latestvaluation" => Some(Field::Valuation),
        "totalfunding" | "totalraised" | "funding" | "fundingtotal" | "totalfundingamount" => {
            Some(Field::TotalFunding)
        }
        "arr" => Some(Field::Arr),
        _ => None,
    }
}
