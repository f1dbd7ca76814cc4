//! A finding's speaker and detail, which reach the brief without passing through its text.

use std::collections::BTreeSet;

use briefwire_domain::{Claim, Detail, Finding, RejectionReason as Reason, SourceType, Theme};
use briefwire_text::phrases::Words;
use briefwire_text::prose::{self, line_around};

use super::ground::Ground;
use super::statement::{self, Latitude};
use super::{Checker, Verdict, dating, facts, fault, figure, names};

pub(super) fn check(finding: &Finding, ground: &Ground) -> Verdict {
    let claim = &finding.claim;
    for fact in &finding.facts {
        facts::check(fact, claim, ground)?;
    }
    if let Some(speaker) = &claim.speaker {
        let name = speaker.split([',', '(']).next().unwrap_or_default();
        let is_role =
            name.is("management|analyst|operator|customer|summary|machine summary|reviewer");
        let is_shown = is_role || names::missing_word(name, ground).is_none();
        require!(is_shown, Name, "nothing in {ground} shows that {speaker} said it")?;
    }
    let phrase = |words: &String| phrase(words, ground);
    match &finding.detail {
        Some(Detail::Plan(plan)) => {
            words_of(&plan.name, ground)?;
            let is_free = plan.price.to_lowercase().contains("free")
                || figure::in_text(&plan.price).iter().any(|f| f.quantity.value == 0.0);
            if is_free { free_of_charge(ground) } else { figures_of(&plan.price, claim, ground) }?;
            cadence(&plan.cadence, ground)?;
            plan.includes.iter().try_for_each(phrase)
        }
        Some(Detail::Round(round)) => {
            figures_of(&round.amount, claim, ground)?;
            round.valuation.iter().try_for_each(|amount| figures_of(amount, claim, ground))?;
            round.date.iter().try_for_each(|date| dating::periods(date, ground))?;
            round.round.iter().chain(&round.lead_investor).try_for_each(|it| whole_name(it, ground))
        }
        Some(Detail::Officer(officer)) => {
            whole_name(&officer.name, ground)?;
            words_of(&officer.title, ground)?;
            officer.prior_roles.iter().chain(&officer.notable_background).try_for_each(phrase)
        }
        Some(Detail::Theme(theme)) => words_of(&theme.product, ground),
        None => Ok(()),
    }
}

/// Words that are no sentence, so that a capital at their start shows no name.
pub(super) fn phrase(words: &str, ground: &Ground) -> Verdict {
    let (first, rest) = words.split_once(' ').unwrap_or((words, ""));
    statement::check(&format!("as {} {rest}", first.to_lowercase()), ground, Latitude::Judges)
}

fn figures_of(words: &str, claim: &Claim, ground: &Ground) -> Verdict {
    figure::in_text(words)
        .iter()
        .try_for_each(|claimed| statement::find_figure(claimed, &claim.text, ground).map(drop))
}

pub(super) fn words_of(phrase: &str, ground: &Ground) -> Verdict {
    let Some(word) = names::missing_word(phrase, ground) else { return Ok(()) };
    Err(fault!(Name, "\"{word}\" of \"{phrase}\" is not in {ground}"))
}

pub(super) fn whole_name(name: &str, ground: &Ground) -> Verdict {
    require!(names::has_name(name, ground), Name, "\"{name}\" is not in {ground}")
}

pub(super) fn free_of_charge(ground: &Ground) -> Verdict {
    let says_free = pattern!(r"(?i)\bfree\b|no (?:cost|charge)").is_match(&ground.wording);
    let has_zero = ground.figures.iter().any(|figure| figure.quantity.value == 0.0);
    require!(says_free || has_zero, Value, "nothing in {ground} is free")
}

/// A monthly price must not become a yearly one, nor the reverse.
pub(super) fn cadence(claimed: &str, ground: &Ground) -> Verdict {
    let per = |words: &str| {
        let yearly = pattern!(r"(?i)year|annu|/ ?yr\b").is_match(words);
        (pattern!(r"(?i)month|/ ?mo\b").is_match(words), yearly)
    };
    let is_changed = match (per(claimed), per(&ground.wording)) {
        ((true, false), (false, _)) => per(&ground.sentences.join(" ")) == (false, true),
        (ours, theirs) => (ours, theirs) == ((false, true), (true, false)),
    };
    require!(!is_changed, Period, "the price in {ground} is not \"{claimed}\"")
}

/// Counts a theme's quotes, and lets its claim state the counts.
pub(super) fn count_theme(
    checker: &Checker,
    theme: &Theme,
    claim: &Claim,
    ground: &mut Ground,
) -> Verdict {
    let text_of = |id| checker.sources.get(id).map_or("", |stored| stored.text);
    let quoted: BTreeSet<_> = claim
        .evidence
        .iter()
        .map(|e| (&e.source, line_around(text_of(&e.source), e.span, 20_000).0))
        .collect();
    if theme.mentions != quoted.len() || theme.mentions > theme.reviews {
        let detail = format!(
            "the theme counts {} of {} reviews, but quotes {}",
            theme.mentions,
            theme.reviews,
            quoted.len()
        );
        return fault(Reason::Value, detail);
    }
    let reviews = checker.sources.values().filter(|stored| {
        quoted.iter().any(|(id, _)| **id == stored.source.id)
            || stored.source.source_type == SourceType::Reviews
    });
    let most: usize = reviews
        .map(|stored| prose::lines_before(stored.text, stored.text.len(), usize::MAX).count())
        .sum();
    if theme.reviews > most {
        return fault(
            Reason::Value,
            format!(
                "the theme counts {} reviews, but its sources hold at most {most}",
                theme.reviews
            ),
        );
    }
    let share = 100.0 * theme.mentions as f64 / theme.reviews as f64;
    ground
        .figures
        .extend(figure::in_text(&format!("{}; {}; {share:.2}%", theme.mentions, theme.reviews)));
    // The theme's name is the counter's own label, and may open with a capital.
    ground.background.push('\n');
    ground.background.extend(theme.name.split(' ').next());
    Ok(())
}
