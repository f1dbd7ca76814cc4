//! What a reader should verify: the points on which the evidence is disputed, second-hand or old.

use briefwire_domain::{Claim, Conflict, Draft, Field, Resolution, Sentence, SourceType};
use briefwire_evidence::subject;
use briefwire_writing::fact_base::{FactBase, month_and_year, period};
use briefwire_writing::wording::{list, uncapitalised};

use crate::writer::notes::is_dated;
use crate::writer::tables::key_trends;

pub fn items(fact_base: &FactBase) -> Vec<Vec<Sentence>> {
    let checks = [contested, second_hand, results, chiefs, prices, since];
    checks.iter().filter_map(|check| Some(vec![Sentence::note(check(fact_base)?)])).collect()
}

fn contested(fact_base: &FactBase) -> Option<String> {
    let point = |conflict: &Conflict| {
        let mut facts = fact_base.ledger.findings.iter().flat_map(|finding| &finding.facts);
        facts
            .find(|it| it.field == conflict.field && conflict.claims.contains(&it.claim))
            .map(subject)
    };
    let open =
        fact_base.ledger.conflicts.iter().filter(|it| it.resolution == Resolution::Contested);
    let points: Vec<_> = open.filter_map(point).collect();
    (!points.is_empty())
        .then(|| format!("Which source is right on {}: both sides are given below.", list(&points)))
}

fn second_hand(fact_base: &FactBase) -> Option<String> {
    use SourceType::*;
    let is_hearsay = |claim: &Claim| {
        let sources = fact_base.sources_of(claim);
        sources.iter().all(|it| matches!(it.source_type, News | Encyclopedia | Community | Reviews))
    };
    let figures = key_trends(fact_base).into_iter().map(|trend| trend.now).filter(|figure| {
        figure.is_third_party() || fact_base.claim(&figure.fact.claim).is_some_and(is_hearsay)
    });
    let mut names: Vec<_> =
        figures.map(|figure| uncapitalised(&fact_base.measure(figure.fact.field))).collect();
    names.dedup();
    (!names.is_empty())
        .then(|| format!("The figures for {}: they come from third parties.", list(&names)))
}

fn results(fact_base: &FactBase) -> Option<String> {
    let top = fact_base.top_line();
    let newest = fact_base.interim(top).or_else(|| fact_base.year(top))?.now;
    let when = period(newest.fact)?.words();
    is_dated(fact_base.claim(&newest.fact.claim)?, fact_base)
        .then(|| format!("Its latest results: the newest found are for {when}."))
}

fn chiefs(fact_base: &FactBase) -> Option<String> {
    let doubtful = |field| {
        let fact = fact_base.current(field)?;
        let claim = fact_base.claim(&fact.claim)?;
        let when = match fact_base.date(claim) {
            Some(date) if is_dated(claim, fact_base) => format!("in {}", month_and_year(date)),
            Some(_) => return None,
            None => "in an undated source".to_owned(),
        };
        Some(format!("{} was last named {when}", subject(fact)))
    };
    let offices: Vec<_> = [Field::Ceo, Field::Cfo].into_iter().filter_map(doubtful).collect();
    (!offices.is_empty()).then(|| format!("Who holds office now: {}.", list(&offices)))
}

fn prices(fact_base: &FactBase) -> Option<String> {
    let when = fact_base.prices().first()?.now.during();
    Some(format!("What its customers pay: the prices here are list prices{when}."))
}

fn since(fact_base: &FactBase) -> Option<String> {
    let claims: Vec<_> = fact_base.ledger.findings.iter().map(|finding| &finding.claim).collect();
    let quoted = claims.iter().flat_map(|claim| fact_base.sources_of(claim));
    Some(match Draft::date_of(quoted, &claims) {
        Some(date) => {
            format!("What has happened since {}, where the evidence ends.", month_and_year(date))
        }
        None => "Whether this is current: no document used bears a date of publication.".to_owned(),
    })
}
