//! What a reader should verify: the points on which the evidence is disputed, second-hand or old.

use briefwire_domain::{Claim, Conflict, Draft, Field, Resolution, Sentence, SourceType};
use briefwire_evidence::subject;

use crate::material::{Material, month_and_year, period};
use crate::notes::is_dated;
use crate::tables::key_trends;
use crate::wording::{list, uncapitalised};

pub fn items(material: &Material) -> Vec<Vec<Sentence>> {
    let checks = [contested, second_hand, results, chiefs, prices, since];
    checks.iter().filter_map(|check| Some(vec![Sentence::note(check(material)?)])).collect()
}

fn contested(material: &Material) -> Option<String> {
    let point = |conflict: &Conflict| {
        let mut facts = material.ledger.findings.iter().flat_map(|finding| &finding.facts);
        facts
            .find(|it| it.field == conflict.field && conflict.claims.contains(&it.claim))
            .map(subject)
    };
    let open = material.ledger.conflicts.iter().filter(|it| it.resolution == Resolution::Contested);
    let points: Vec<_> = open.filter_map(point).collect();
    (!points.is_empty())
        .then(|| format!("Which source is right on {}: both sides are given below.", list(&points)))
}

fn second_hand(material: &Material) -> Option<String> {
    use SourceType::*;
    let is_hearsay = |claim: &Claim| {
        let sources = material.sources_of(claim);
        sources.iter().all(|it| matches!(it.source_type, News | Encyclopedia | Community | Reviews))
    };
    let figures = key_trends(material).into_iter().map(|trend| trend.now).filter(|figure| {
        figure.is_third_party() || material.claim(&figure.fact.claim).is_some_and(is_hearsay)
    });
    let mut names: Vec<_> =
        figures.map(|figure| uncapitalised(&material.measure(figure.fact.field))).collect();
    names.dedup();
    (!names.is_empty())
        .then(|| format!("The figures for {}: they come from third parties.", list(&names)))
}

fn results(material: &Material) -> Option<String> {
    let top = material.top_line();
    let newest = material.interim(top).or_else(|| material.year(top))?.now;
    let when = period(newest.fact)?.words();
    is_dated(material.claim(&newest.fact.claim)?, material)
        .then(|| format!("Its latest results: the newest found are for {when}."))
}

fn chiefs(material: &Material) -> Option<String> {
    let doubtful = |field| {
        let fact = material.current(field)?;
        let claim = material.claim(&fact.claim)?;
        let when = match material.date(claim) {
            Some(date) if is_dated(claim, material) => format!("in {}", month_and_year(date)),
            Some(_) => return None,
            None => "in an undated source".to_owned(),
        };
        Some(format!("{} was last named {when}", subject(fact)))
    };
    let offices: Vec<_> = [Field::Ceo, Field::Cfo].into_iter().filter_map(doubtful).collect();
    (!offices.is_empty()).then(|| format!("Who holds office now: {}.", list(&offices)))
}

fn prices(material: &Material) -> Option<String> {
    let when = material.prices().first()?.now.during();
    Some(format!("What its customers pay: the prices here are list prices{when}."))
}

fn since(material: &Material) -> Option<String> {
    let claims: Vec<_> = material.ledger.findings.iter().map(|finding| &finding.claim).collect();
    let quoted = claims.iter().flat_map(|claim| material.sources_of(claim));
    Some(match Draft::date_of(quoted, &claims) {
        Some(date) => {
            format!("What has happened since {}, where the evidence ends.", month_and_year(date))
        }
        None => "Whether this is current: no document used bears a date of publication.".to_owned(),
    })
}
