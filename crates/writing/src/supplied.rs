//! A value from a person, as an internal source and a checked claim that quotes it.

use briefwire_domain::{
    Claim, ClaimId, Evidence, Fact, FactValue, Field, Finding, SectionId, SourceType, Span, Target,
    Topic,
};
use briefwire_evidence::{Checker, Entry, subject};
use briefwire_protocol::LoggedDecision;
use briefwire_text::quantity::{self, Unit};

use crate::wording::stopped;

pub struct Supplied {
    pub entry: Entry,
    pub finding: Finding,
}

/// `point` is the contested field and one of its sides. Without it, the value is a statement that
/// stands in for the financial analyst. The error is why the check refused it.
pub fn finding(
    ruling: &LoggedDecision,
    id: &ClaimId,
    point: Option<(Field, &Finding)>,
    target: &Target,
) -> Result<Supplied, String> {
    let words = ruling.decision.value.as_deref().unwrap_or_default().split_whitespace();
    let (value, name) = (words.collect::<Vec<_>>().join(" "), &target.name);
    let rival = point.and_then(|(field, side)| side.facts.iter().find(|fact| fact.field == field));
    let statement = stopped(&match rival {
        Some(rival) => format!("For {name}, {} is {value}", subject(rival)),
        None => value.clone(),
    });
    let (section, topic) = match point {
        Some((_, side)) => (side.claim.section, side.claim.topic),
        None if value.to_lowercase().contains("revenue") => (SectionId::Financial, Topic::Revenue),
        None => (SectionId::Financial, Topic::FinancialHealthSignals),
    };
    let (entry, span) = source(ruling, &statement, name);
    let evidence = Evidence {
        source: entry.source.id.clone(),
        quote: statement.clone(),
        span,
        page: None,
        context: Vec::new(),
    };
    let as_of = point.and_then(|(_, side)| side.claim.as_of);
    let claim =
        Claim { section, as_of, ..Claim::fact(id.clone(), topic, statement, vec![evidence]) };
    let checker = Checker::new(target, [(&entry.source, entry.document.text.as_str())]);
    // A value that cannot be read as a figure may still stand as a statement.
    let with = |facts| Finding { claim: claim.clone(), facts, detail: None };
    let fact = rival.and_then(|rival| fact(rival, &value, id));
    let (admitted, rejected) = checker.admit(vec![with(Vec::from_iter(fact)), with(Vec::new())]);
    match admitted.into_iter().next() {
        Some(finding) => Ok(Supplied { entry, finding }),
        None => Err(rejected.into_iter().next_back().map(|it| it.detail).unwrap_or_default()),
    }
}

fn fact(rival: &Fact, value: &str, id: &ClaimId) -> Option<Fact> {
    let mut fact = Fact { claim: id.clone(), current: false, basis: None, ..rival.clone() };
    fact.value = match (&rival.value, &quantity::find(value)[..]) {
        (FactValue::Text(_), _) => FactValue::Text(value.trim_end_matches('.').to_owned()),
        (FactValue::Number(_), [figure]) => {
            if let (Unit::Currency(code), Some(unit)) = (&figure.unit, &mut fact.unit) {
                let per = unit.find('/').unwrap_or(unit.len());
                unit.replace_range(..per, code);
            }
            FactValue::Number(figure.value)
        }
        (FactValue::Number(_), _) => FactValue::Number(value.parse().ok()?),
    };
    Some(fact)
}

/// Gives the statement's place in it too.
fn source(ruling: &LoggedDecision, statement: &str, company: &str) -> (Entry, Span) {
    let title = format!("On {company}, supplied by {}", ruling.who());
    let name = format!("decision of {}", ruling.at.format("%-d %B %Y"));
    let entry =
        Entry::written(&name, &title, SourceType::Internal, &[(None, statement.to_owned())]);
    let end = entry.document.text.len();
    (entry, Span(end - statement.len(), end))
}
