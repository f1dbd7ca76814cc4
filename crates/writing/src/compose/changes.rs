//! What changed lately: deals, events and moves in the figures by their amount, then people and prices.

use briefwire_domain::{Claim, ClaimId, ConflictKind, Field, Finding, Sentence, Topic};
use briefwire_text::prose::has_word;
use briefwire_text::quantity::{self, Unit};
use chrono::{Datelike, Months};

use super::{Composer, restate};
use crate::fact_base::FactBase;
use crate::figures::{Trend, steepest};
use crate::measures;

const DEALS: [Topic; 3] = [Topic::Acquisitions, Topic::RecentEvents, Topic::FundingRounds];
const MOST: usize = 7;
const MOST_DEALS: usize = 4;
const MOST_MOVES: usize = 3;
/// A profit, a segment or a balance that moves by less, in percent, is no news.
const MARKED: f64 = 5.0;
const OLDEST_MONTHS: i64 = 24;
const NEARLY_ALL: f64 = 0.85;
/// Lines of a split that are no business.
const REMAINDERS: &str = "other others corporate eliminations unallocated rest";
/// These tell a launch from a plan, which has changed nothing yet.
const LAUNCHED: &str = "launched introduced released unveiled opened";

type Item = Vec<Sentence>;

pub fn largest(composer: &mut Composer) -> Vec<Item> {
    let mut sized = deals(composer);
    sized.extend(moves(composer));
    sized.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut items: Vec<_> = sized.into_iter().map(|(_, item)| item).collect();
    let mut unmeasured = successions(composer);
    unmeasured.extend(dated(composer, &[Topic::RecentKeyHires], 1));
    unmeasured.truncate(2);
    items.extend(unmeasured.into_iter().chain(price(composer)));
    let room = MOST.saturating_sub(items.len());
    let mut events = recent(composer.fact_base, &DEALS);
    events.retain(|finding| amount(finding, composer.fact_base).is_none());
    items.extend(
        composer.say_first(events, room.clamp(1, 2)).into_iter().map(|stated| vec![stated]),
    );
    let room = MOST.saturating_sub(items.len());
    let mut launches = recent(composer.fact_base, &[Topic::RoadmapSignals]);
    launches.retain(|finding| has_word(&finding.claim.text, LAUNCHED));
    items.extend(composer.say_first(launches, room.min(1)).into_iter().map(|stated| vec![stated]));
    items
}

/// The changes that are told in words.
pub fn news(composer: &mut Composer) -> Vec<Sentence> {
    let mut items: Vec<_> = deals(composer).into_iter().map(|(_, item)| item).collect();
    items.extend(dated(composer, &DEALS, 1));
    let outlook = [Topic::Guidance, Topic::RoadmapSignals, Topic::RecentKeyHires];
    items.extend(dated(composer, &outlook, 2));
    items.concat()
}

/// Those of the last 18 months, and of the latest reported year, whose figures they explain.
/// What has no date cannot be called recent.
pub fn recent<'a>(fact_base: &FactBase<'a>, topics: &[Topic]) -> Vec<&'a Finding> {
    let year = fact_base.year(fact_base.top_line()).and_then(|year| fact_base.date_of(year.now));
    let start = year
        .filter(|end| fact_base.months_old(*end) <= OLDEST_MONTHS)
        .and_then(|end| end.checked_sub_months(Months::new(12)));
    let is_of_that_year = |finding: &&Finding| {
        start.is_some_and(|start| {
            finding.claim.as_of > Some(start)
                && fact_base.year_of(&finding.claim) >= Some(start.year())
        })
    };
    let mut findings: Vec<_> = topics.iter().flat_map(|topic| fact_base.recent(*topic)).collect();
    findings.retain(|finding| fact_base.year_of(&finding.claim).is_some());
    for finding in
        topics.iter().flat_map(|topic| fact_base.standing(*topic)).filter(is_of_that_year)
    {
        if !findings.contains(&finding) {
            findings.push(finding);
        }
    }
    findings
}

fn dated(composer: &mut Composer, topics: &[Topic], most: usize) -> Vec<Item> {
    let sentences = composer.say_first(recent(composer.fact_base, topics), most);
    sentences.into_iter().map(|sentence| vec![sentence]).collect()
}

/// Nothing is converted, so a deal in another currency than the accounts' stands before the rest.
fn deals(composer: &mut Composer) -> Vec<(f64, Item)> {
    let fact_base = composer.fact_base;
    let home = fact_base.latest(fact_base.top_line()).and_then(|top| top.now.currency());
    let mut sized: Vec<_> = (recent(fact_base, &DEALS).into_iter())
        .filter_map(|finding| Some((amount(finding, fact_base)?, &finding.claim)))
        .collect();
    sized.sort_by(|((a, _), _), ((b, _), _)| b.total_cmp(a));
    let (mut items, mut amounts) = (Vec::new(), Vec::new());
    for ((value, currency), claim) in sized {
        // Two sentences with one amount tell one deal.
        if amounts.contains(&value) {
            composer.used.insert(claim.id.clone());
        } else if items.len() < MOST_DEALS && composer.is_new(claim) {
            let is_foreign = home.is_some_and(|home| home != currency);
            items.push((if is_foreign { f64::MAX } else { value }, vec![composer.say(claim)]));
            amounts.push(value);
        }
    }
    items
}

/// A round's own amount, as its sentence may give a valuation too; else the largest that is named.
fn amount(Finding { claim, facts, .. }: &Finding, fact_base: &FactBase) -> Option<(f64, String)> {
    let round = facts.iter().find(|fact| fact.field == Field::FundingRound);
    let raised = round.and_then(|it| Some((it.value.number()?, it.currency()?.to_owned())));
    let local = fact_base.sources_of(claim).into_iter().find_map(|it| it.currency.as_deref());
    let named = quantity::find_in(&claim.text, local).into_iter().filter_map(|it| match it.unit {
        Unit::Currency(code) => Some((it.value.abs(), code)),
        _ => None,
    });
    raised.or_else(|| named.max_by(|a, b| a.0.total_cmp(&b.0)))
}

/// The summary gives the top line's year, so here it is only its newer part of a year.
fn moves(composer: &mut Composer) -> Vec<(f64, Item)> {
    let fact_base = composer.fact_base;
    let top = fact_base.top_line();
    let interim = fact_base.year(top).and(fact_base.interim(top));
    let profit = fact_base.interim(Field::NetIncome).filter(|it| it.before.is_some());
    let key = measures::of(fact_base.target.sector).key.iter();
    let balances =
        key.filter(|field| matches!(field, Field::Debt | Field::Loans | Field::Deposits));
    let mut lines = fact_base.businesses();
    // A line that is nearly the whole company moves as the company does.
    let total: f64 = lines.iter().map(|line| line.now.value).sum();
    lines.retain(|line| line.now.value < total * NEARLY_ALL);
    lines.retain(|line| !has_word(line.now.qualifier(), REMAINDERS) && is_marked(line));
    lines.sort_by(by_difference);

    let mut others: Vec<_> = balances.filter_map(|field| fact_base.latest(*field)).collect();
    others.extend(lines.into_iter().take(2));
    others.sort_by(by_difference);
    let profit = profit.or_else(|| fact_base.year(Field::NetIncome));
    let profit =
        profit.filter(|it| it.change().is_none() || !composer.used.contains(&it.now.fact.claim));
    let others = profit.into_iter().chain(others);
    let trends = interim.filter(|it| it.change().is_some()).into_iter();
    let mut trends: Vec<_> = trends.chain(others.filter(is_marked)).collect();
    // The newest comparisons that there are, though a web page may be much newer.
    let age =
        |trend: &Trend| fact_base.date_of(trend.now).map_or(0, |date| fact_base.months_old(date));
    let newest = fact_base.year(top).iter().chain(&trends).map(age).min().unwrap_or(0);
    trends.retain(|trend| age(trend) <= (newest + 12).min(OLDEST_MONTHS));
    let trends = trends.into_iter().take(MOST_MOVES);
    trends.filter_map(|trend| Some((trend.difference()?, told(trend, composer)?))).collect()
}

fn by_difference(a: &Trend, b: &Trend) -> std::cmp::Ordering {
    b.difference().unwrap_or(0.0).total_cmp(&a.difference().unwrap_or(0.0))
}

fn is_marked(trend: &Trend) -> bool {
    let base = trend.before.map(|before| before.value.abs());
    trend.difference().zip(base).is_some_and(|(by, base)| by > 0.0 && by * 100.0 >= base * MARKED)
}

/// Where a loss leaves no percentage, both figures are given.
fn told(trend: Trend, composer: &mut Composer) -> Option<Item> {
    let fact_base = composer.fact_base;
    let subject = fact_base.subject(trend.now);
    let item = match trend.change() {
        Some(_) => vec![fact_base.movement(&subject, trend)],
        None => both_sides([&trend.now.fact.claim, &trend.before?.fact.claim], fact_base)?,
    };
    Some(item.into_iter().map(|sentence| composer.cover(sentence)).collect())
}

fn both_sides(ids: [&ClaimId; 2], fact_base: &FactBase) -> Option<Item> {
    let mut item: Item =
        ids.iter().map(|id| fact_base.claim(id).map(restate)).collect::<Option<_>>()?;
    item.dedup();
    Some(item)
}

/// A chief whom an older document names, and not the newest.
fn successions(composer: &mut Composer) -> Vec<Item> {
    let fact_base = composer.fact_base;
    let is_recent = |claim: &Claim| fact_base.date(claim).is_some() && !fact_base.is_old(claim);
    let changed = fact_base.ledger.conflicts.iter().filter(|conflict| {
        conflict.kind == ConflictKind::Temporal && matches!(conflict.field, Field::Ceo | Field::Cfo)
    });
    let items = changed.filter_map(|conflict| {
        let [now, then] = conflict.claims.as_slice() else { return None };
        is_recent(fact_base.claim(then)?).then(|| both_sides([then, now], fact_base))?
    });
    items.collect()
}

fn price(composer: &mut Composer) -> Option<Item> {
    let fact_base = composer.fact_base;
    let plans = fact_base.prices();
    let moved = [1.0, -1.0].into_iter().filter_map(|sign| steepest(&plans, sign));
    let (plan, change) = moved.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
    let (now, before) = (plan.now, plan.before?);
    let subject = format!("The list price of {}", now.qualifier());
    let text = format!(
        "{subject} went from {}{} to {}{}{}, {} {}.",
        before.amount(),
        before.during(),
        now.amount(),
        now.cadence(),
        now.during(),
        if change < 0.0 { "down" } else { "up" },
        plan.rate()?
    );
    let is_recent = !fact_base.is_old(fact_base.claim(&now.fact.claim)?);
    is_recent.then(|| vec![fact_base.retold(&subject, plan, text)])
}
