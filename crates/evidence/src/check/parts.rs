//! A finding's speaker and detail, which reach the brief without passing through its text.

use std::collections::BTreeSet;

use briefwire_domain::{Claim, Detail, Finding, SourceType, Theme};
use briefwire_text::phrases::Words;
use briefwire_text::prose::{self, line_around};

use super::facts::{self, cadence, free_of_charge, phrase, whole_name, words_of};
use super::{Cited, Verdict, dating, figure, names, statement};

pub(super) fn check(finding: &Finding, cited: &Cited) -> Verdict {
    let claim = &finding.claim;
    for fact in &finding.facts {
        facts::check(fact, claim, cited)?;
    }
    if let Some(speaker) = &claim.speaker {
        let name = speaker.split([',', '(']).next().unwrap_or_default();
        let is_role =
            name.is("management|analyst|operator|customer|summary|machine summary|reviewer");
        let is_shown = is_role || names::missing_word(name, cited).is_none();
        require!(is_shown, Name, "nothing in {cited} shows that {speaker} said it")?;
    }
    let phrase = |words: &String| phrase(words, cited);
    match &finding.detail {
        Some(Detail::Plan(plan)) => {
            words_of(&plan.name, cited)?;
            let is_free = plan.price.to_lowercase().contains("free")
                || figure::in_text(&plan.price).iter().any(|f| f.quantity.value == 0.0);
            if is_free { free_of_charge(cited) } else { figures_of(&plan.price, claim, cited) }?;
            cadence(&plan.cadence, cited)?;
            plan.includes.iter().try_for_each(phrase)
        }
        Some(Detail::Round(round)) => {
            figures_of(&round.amount, claim, cited)?;
            round.valuation.iter().try_for_each(|amount| figures_of(amount, claim, cited))?;
            round.date.iter().try_for_each(|date| dating::periods(date, cited))?;
            round.round.iter().chain(&round.lead_investor).try_for_each(|it| whole_name(it, cited))
        }
        Some(Detail::Officer(officer)) => {
            whole_name(&officer.name, cited)?;
            words_of(&officer.title, cited)?;
            officer.prior_roles.iter().chain(&officer.notable_background).try_for_each(phrase)
        }
        Some(Detail::Theme(theme)) => words_of(&theme.product, cited),
        None => Ok(()),
    }
}

fn figures_of(words: &str, claim: &Claim, cited: &Cited) -> Verdict {
    figure::in_text(words)
        .iter()
        .try_for_each(|claimed| statement::find_figure(claimed, &claim.text, cited).map(drop))
}

/// Counts a theme's quotes, and lets its claim state the counts.
pub(super) fn count_theme(theme: &Theme, claim: &Claim, cited: &mut Cited) -> Verdict {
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
    // The theme's name is the counter's own label, and may open with a capital.
    cited.background.push('\n');
    cited.background.extend(theme.name.split(' ').next());
    Ok(())
}
