//! The figures of a finding's facts and detail, which reach the brief without passing through its text.

use std::collections::BTreeSet;

use briefwire_domain::{Claim, Detail, Finding, SourceType, Theme};
use briefwire_text::prose::{self, line_around};

use super::statement::{self, TextKind};
use super::{Cited, Passed, facts, figure};

pub(super) fn check(finding: &Finding, cited: &Cited) -> Passed {
    let claim = &finding.claim;
    for fact in &finding.facts {
        facts::check(fact, claim, cited)?;
    }
    let texts: Vec<&String> = match &finding.detail {
        Some(Detail::Plan(plan)) => {
            // "$0" may stand for the word "free".
            let is_free = figure::in_text(&plan.price).iter().any(|it| it.quantity.value == 0.0);
            plan.includes.iter().chain((!is_free).then_some(&plan.price)).collect()
        }
        Some(Detail::Round(round)) => {
            [&round.amount].into_iter().chain(&round.valuation).chain(&round.date).collect()
        }
        Some(Detail::Officer(officer)) => {
            officer.prior_roles.iter().chain(&officer.notable_background).collect()
        }
        Some(Detail::Theme(_)) | None => Vec::new(),
    };
    texts.into_iter().try_for_each(|text| statement::check(text, cited, TextKind::Judges))
}

/// Counts a theme's quotes, and lets its claim state the counts.
pub(super) fn count_theme(theme: &Theme, claim: &Claim, cited: &mut Cited) -> Passed {
    let (checker, &Theme { mentions, reviews, .. }) = (cited.checker, theme);
    let text_of = |id| checker.sources.get(id).map_or("", |stored| stored.text);
    let quoted: BTreeSet<_> = claim
        .evidence
        .iter()
        .map(|e| (&e.source, line_around(text_of(&e.source), e.span, 20_000).0))
        .collect();
    let quotes = quoted.len();
    require!(
        mentions == quotes && mentions <= reviews,
        Value,
        "the theme counts {mentions} of {reviews} reviews, but quotes {quotes}"
    )?;
    let sources = checker.sources.values().filter(|stored| {
        quoted.iter().any(|(id, _)| **id == stored.source.id)
            || stored.source.source_type == SourceType::Reviews
    });
    let most: usize = sources
        .map(|stored| prose::lines_before(stored.text, stored.text.len(), usize::MAX).count())
        .sum();
    require!(
        reviews <= most,
        Value,
        "the theme counts {reviews} reviews, but its sources hold at most {most}"
    )?;
    let share = 100.0 * mentions as f64 / reviews as f64;
    cited.figures.extend(figure::in_text(&format!("{mentions}; {reviews}; {share:.2}%")));
    Ok(())
}
