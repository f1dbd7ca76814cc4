//! Sentences that give a growth rate or a margin, each with its calculation.

use briefwire_domain::{Field, Sentence, SentenceKind};

use crate::fact_base::FactBase;
use crate::figures::{Figure, Trend, percent};
use crate::measures::kind_of_profit;

/// A smaller change, in percent, would print as none.
pub const LEAST_CHANGE: f64 = 0.05;

impl FactBase<'_> {
    /// Such as "Revenue rose 10% on the year to $41.5 billion in fiscal 2026."
    pub fn movement(&self, subject: &str, trend: Trend) -> Sentence {
        let (amount, during) = (trend.now.amount(), trend.now.during());
        let change = trend.change().filter(|change| change.abs() >= LEAST_CHANGE);
        let (Some(change), Some(rate), Some(formula)) = (change, trend.rate(), trend.formula())
        else {
            let text = format!("{subject} came to {amount}{during}.");
            return Sentence::new(SentenceKind::Fact, text, vec![trend.now.claim()]);
        };
        let verb = if change < 0.0 { "fell" } else { "rose" };
        let span = if trend.now.fact.field == Field::Price { "" } else { " on the year" };
        let text = format!("{subject} {verb} {rate}{span} to {amount}{during}.");
        self.calculated(text, trend.claims(), formula)
    }

    /// Other words for a [`Self::movement`], which cite its calculation.
    pub fn retold(&self, subject: &str, trend: Trend, text: String) -> Sentence {
        Sentence { text, kind: SentenceKind::Calculated, ..self.movement(subject, trend) }
    }

    /// The margin, and a sentence such as "Its net margin was 16% in fiscal 2025."
    pub fn stated_margin(&self, profit: Figure) -> Option<(f64, Sentence)> {
        let (margin, revenue) = self.margin(profit)?;
        let (kind, share) = (kind_of_profit(profit.fact.field), percent(margin));
        let text = if margin < 0.0 {
            format!("The {kind} loss was {share} of revenue{}.", profit.during())
        } else {
            format!("Its {kind} margin was {share}{}.", profit.during())
        };
        let formula = format!("{} / {} * 100", profit.value.abs(), revenue.value);
        Some((margin, self.calculated(text, vec![profit.claim(), revenue.claim()], formula)))
    }
}
