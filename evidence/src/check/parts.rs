//! A finding's speaker and detail, which reach the brief without passing through its text.

use std::collections::BTreeSet;

use briefwire_schemas::{Claim, Detail, Finding, RejectionReason as Reason, SourceType, Theme};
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
        let is_role = pattern!(
            r"(?i)^(?:management|analyst|operator|customer|summary|machine summary|reviewer)$"
        )
        .is_match(name);
        if !is_role && names::missing_word(name, ground).is_some() {
            return fault(
                Reason::Name,
                format!("nothing in {} shows that {speaker} said it", ground.name),
            );
        }
    }
    let phrase = |words: &str| statement::check(&format!("as {words}"), ground, Latitude::Judges);
    match &finding.detail {
        Some(Detail::Plan(plan)) => {
            words_of(&plan.name, ground)?;
            let is_free = plan.price.to_lowercase().contains("free")
                || figure::in_text(&plan.price).iter().any(|f| f.quantity.value == 0.0);
            if is_free { free_of_charge(ground) } else { figures_of(&plan.price, claim, ground) }?;
            cadence(&plan.cadence, ground)?;
            plan.includes.iter().try_for_each(|feature| phrase(&lower_first(feature)))
        }
        Some(Detail::Round(round)) => {
            [&round.amount]
                .into_iter()
                .chain(&round.valuation)
                .try_for_each(|amount| figures_of(amount, claim, ground))?;
            round.date.iter().try_for_each(|date| dating::periods(date, ground))?;
            round
                .round
                .iter()
                .chain(&round.lead_investor)
                .try_for_each(|name| whole_name(name, ground))
        }
        Some(Detail::Officer(officer)) => {
            whole_name(&officer.name, ground)?;
            words_of(&officer.title, ground)?;
            officer
                .prior_roles
                .iter()
                .chain(&officer.notable_background)
                .try_for_each(|words| phrase(&lower_first(words)))
        }
        Some(Detail::Theme(theme)) => words_of(&theme.product, ground),
        None => Ok(()),
    }
}

pub(super) fn lower_first(phrase: &str) -> String {
    let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
    format!("{} {rest}", first.to_lowercase())
}

fn figures_of(words: &str, claim: &Claim, ground: &Ground) -> Verdict {
    figure::in_text(words)
        .iter()
        .try_for_each(|claimed| statement::find_figure(claimed, &claim.text, ground).map(drop))
}

pub(super) fn words_of(phrase: &str, ground: &Ground) -> Verdict {
    match names::missing_word(phrase, ground) {
        Some(word) => {
            fault(Reason::Name, format!("\"{word}\" of \"{phrase}\" is not in {}", ground.name))
        }
        None => Ok(()),
    }
}

pub(super) fn whole_name(name: &str, ground: &Ground) -> Verdict {
    if names::has_name(name, ground) {
        return Ok(());
    }
    fault(Reason::Name, format!("\"{name}\" is not in {}", ground.name))
}

pub(super) fn free_of_charge(ground: &Ground) -> Verdict {
    let says_free = pattern!(r"(?i)\bfree\b|no (?:cost|charge)").is_match(&ground.wording);
    if says_free || ground.figures.iter().any(|figure| figure.quantity.value == 0.0) {
        return Ok(());
    }
    fault(Reason::Value, format!("nothing in {} is free", ground.name))
}

/// A monthly price must not become a yearly one, nor the reverse.
pub(super) fn cadence(claimed: &str, ground: &Ground) -> Verdict {
    let monthly = pattern!(r"(?i)month|/ ?mo\b");
    let yearly = pattern!(r"(?i)year|annu|/ ?yr\b");
    let only = |this: &regex::Regex, other: &regex::Regex, words: &str| {
        this.is_match(words) && !other.is_match(words)
    };
    if only(monthly, yearly, claimed)
        && only(yearly, monthly, &ground.sentences.join(" "))
        && !monthly.is_match(&ground.wording)
        || only(yearly, monthly, claimed) && only(monthly, yearly, &ground.wording)
    {
        return fault(Reason::Period, format!("the price in {} is not \"{claimed}\"", ground.name));
    }
    Ok(())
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
