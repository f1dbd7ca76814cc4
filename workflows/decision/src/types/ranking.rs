//! How well each framework suits a question. A model rates the question, and code does the rest.

use std::collections::BTreeMap;

use briefwire_domain::{records, scales};
use briefwire_protocol::ModelId;

use super::Framework;

scales! {
    /// What a question is rated on, from 0 to 100.
    Trait { Complexity, DataAvailability, TimeSensitivity, QuantitativeNeed, StakeholderInvolvement, StrategicReach }
    Criterion { SemanticRelevance, ComplexityMatch, DataAvailability, TimeSensitivity, QuantitativeNeed, StakeholderInvolvement, StrategicOperational }
}

records! {
    pub struct Ranking {
        pub question: BTreeMap<Trait, TraitRating>,
        pub relevance: Relevance,
        /// The best first.
        pub frameworks: Vec<Ranked>,
    }

    pub struct TraitRating {
        /// One sentence.
        pub reason: String,
        /// From 0 to 100.
        pub level: u8,
    }

    /// How semantic relevance was measured.
    #[serde(tag = "method", rename_all = "snake_case")]
    pub enum Relevance {
        Embeddings { model: ModelId },
        Lexical { because: String },
    }

    pub struct Ranked {
        pub id: String,
        pub title: String,
        /// The weighted sum of `criteria`, rounded down.
        pub score: u32,
        /// Each from 0 to 100.
        pub criteria: BTreeMap<Criterion, u8>,
    }
}

impl Criterion {
    /// In percent.
    pub fn weight(self) -> u32 {
        match self {
            Self::SemanticRelevance | Self::StrategicOperational => 10,
            Self::ComplexityMatch => 20,
            _ => 15,
        }
    }

    /// For a narrow column.
    pub fn label(self) -> &'static str {
        match self {
            Self::SemanticRelevance => "Topic",
            Self::ComplexityMatch => "Complexity",
            Self::DataAvailability => "Data",
            Self::TimeSensitivity => "Time",
            Self::QuantitativeNeed => "Numbers",
            Self::StakeholderInvolvement => "People",
            Self::StrategicOperational => "Reach",
        }
    }
}

impl Trait {
    pub fn criterion(self) -> Criterion {
        match self {
            Self::Complexity => Criterion::ComplexityMatch,
            Self::DataAvailability => Criterion::DataAvailability,
            Self::TimeSensitivity => Criterion::TimeSensitivity,
            Self::QuantitativeNeed => Criterion::QuantitativeNeed,
            Self::StakeholderInvolvement => Criterion::StakeholderInvolvement,
            Self::StrategicReach => Criterion::StrategicOperational,
        }
    }
}

impl Ranking {
    /// `frameworks` come with their similarity to the question. Equals keep their order.
    pub fn new<'a>(
        question: BTreeMap<Trait, TraitRating>,
        relevance: Relevance,
        frameworks: impl Iterator<Item = (&'a Framework, f64)>,
    ) -> Self {
        let score = |(framework, similarity): (&Framework, f64)| {
            let fits = question.iter().map(|(name, rating)| {
                let [least, most] = framework.suits.get(name).copied().unwrap_or([0, 100]);
                let level = rating.level.min(100);
                // Half the scale away from what suits it, a framework is of no use.
                let distance = least.saturating_sub(level).max(level.saturating_sub(most));
                (name.criterion(), 100u8.saturating_sub(distance.saturating_mul(2)))
            });
            let topic =
                (Criterion::SemanticRelevance, (similarity.clamp(0.0, 1.0) * 100.0).round() as u8);
            let criteria: BTreeMap<_, _> = fits.chain([topic]).collect();
            let sum: u32 = criteria.iter().map(|(it, score)| it.weight() * u32::from(*score)).sum();
            let Framework { id, title, .. } = framework.clone();
            (sum, Ranked { id, title, score: sum / 100, criteria })
        };
        let mut scored: Vec<_> = frameworks.map(score).collect();
        scored.sort_by_key(|(sum, _)| std::cmp::Reverse(*sum));
        Self { frameworks: scored.into_iter().map(|(_, it)| it).collect(), question, relevance }
    }

    pub fn ids(&self) -> Vec<&str> {
        self.frameworks.iter().map(|it| it.id.as_str()).collect()
    }

    /// A table in a fixed-width font, and how relevance was measured.
    pub fn lines(&self) -> Vec<String> {
        let width = self.frameworks.iter().map(|it| it.id.len()).max().unwrap_or_default();
        let cells = |cell: &dyn Fn(Criterion) -> String| {
            String::from_iter(
                Criterion::ALL.iter().map(|it| format!(" {:>1$}", cell(*it), it.label().len())),
            )
        };
        let mut lines = vec![
            format!("    {:width$} Score{}", "", cells(&|it| it.label().to_owned())),
            format!("    {:width$}      {}", "", cells(&|it| format!("{}%", it.weight()))),
        ];
        for (Ranked { id, score, criteria, .. }, place) in self.frameworks.iter().zip(1..) {
            let scores = cells(&|it| criteria.get(&it).copied().unwrap_or_default().to_string());
            let mark = if place <= super::SLOTS { '*' } else { ' ' };
            lines.push(format!("{mark}{place:>2} {id:width$} {score:>5}{scores}"));
        }
        lines.push(self.relevance.to_string());
        lines
    }
}

impl std::fmt::Display for Relevance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Embeddings { model } => {
                write!(f, "Topic is semantic relevance, by the embeddings of {model}.")
            }
            Self::Lexical { because } => {
                write!(f, "Topic is lexical: it counts shared words, as {because}.")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::Shape;

    #[test]
    fn the_score_is_the_weighted_sum_rounded_down() {
        let framework = |id: &str, range| Framework {
            id: id.into(),
            title: id.into(),
            description: String::new(),
            shape: Shape::General,
            suits: Trait::ALL.iter().map(|it| (*it, range)).collect(),
            knowledge: String::new(),
        };
        let levels =
            [90, 50, 0, 65, 31, 255].map(|level| TraitRating { reason: String::new(), level });
        let (low, middle) = (framework("low", [0, 10]), framework("middle", [40, 60]));
        let ranking = Ranking::new(
            Trait::ALL.iter().copied().zip(levels).collect(),
            Relevance::Lexical { because: String::new() },
            [(&low, -0.3), (&middle, 0.57)].into_iter(),
        );
        // 5.7 + 8 + 15 + 3 + 13.5 + 12.3 + 2, and 0 + 0 + 3 + 15 + 0 + 8.7 + 0.
        let scores = Vec::from_iter(ranking.frameworks.iter().map(|it| (it.id.as_str(), it.score)));
        assert_eq!(scores, [("middle", 59), ("low", 26)]);
        assert_eq!(
            Vec::from_iter(ranking.frameworks[0].criteria.values().copied()),
            [57, 40, 100, 20, 90, 82, 20]
        );
    }
}
