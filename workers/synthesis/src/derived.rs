//! Sentences that give a growth rate or a margin, each with its calculation.

use briefwire_schemas::{Sentence, SentenceKind};

use crate::figures::{Figure, Trend, percent};
use crate::material::Material;

impl Material<'_> {
    /// Such as "Revenue rose 10% on the year to $41.5 billion in fiscal 2026."
    pub fn movement(&self, subject: &str, trend: Trend) -> Sentence {
        let (amount, during) = (trend.now.amount(), trend.now.during());
        let change = trend.change().filter(|change| change.abs() >= 0.05);
        let (Some(change), Some(rate), Some(formula)) = (change, trend.rate(), trend.formula())
        else {
            let text = format!("{subject} was {amount}{during}.");
            return Sentence::new(SentenceKind::Fact, text, vec![trend.now.claim()]);
        };
        let verb = if change < 0.0 { "fell" } else { "rose" };
        let span = if trend.now.span().is_some() { " on the year" } else { "" };
        let text = format!("{subject} {verb} {rate}{span} to {amount}{during}.");
        self.calculated(text, trend.claims(), formula)
    }

    /// Other words for a [`Self::movement`], which cite its calculation.
    pub fn retold(&self, subject: &str, trend: Trend, text: String) -> Sentence {
        Sentence { text, kind: SentenceKind::Calculated, ..self.movement(subject, trend) }
    }

    /// Such as "Its net margin was 16% in fiscal 2025."
    pub fn net_margin(&self, net: Figure) -> Option<Sentence> {
        let (margin, revenue) = self.margin(net).filter(|(margin, _)| *margin > 0.0)?;
        let text = format!("Its net margin was {}{}.", percent(margin), net.during());
        let formula = format!("{} / {} * 100", net.value, revenue.value);
        Some(self.calculated(text, vec![net.claim(), revenue.claim()], formula))
    }
}
