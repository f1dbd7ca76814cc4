//! Which analysis a conclusion comes from. It is read from the claims, so it cannot be misstated.

use briefwire_domain::{Argued, ClaimId, spoken, word};

use super::confidence::ConfidenceScale;
use crate::types::{CoherenceFlag, Lens, Level, RiskItem, SourcedRisk, Swot, SwotItem, Traced};

impl ConfidenceScale<'_> {
    pub fn traced<T: Argued + Clone>(&self, item: T) -> Traced<T> {
        let claims = item.citations().concat();
        let (source_agent, cross_references) = self.origin(&claims);
        Traced {
            item,
            source_agent,
            cross_references,
            confidence_level: self.of_statement(&claims),
            supporting_evidence: self
                .work
                .cited(&claims)
                .into_iter()
                .map(|it| it.text.clone())
                .collect(),
        }
    }

    /// Among analyses that cite as many of the claims, the one that found them goes first.
    fn origin(&self, claims: &[ClaimId]) -> (String, Vec<Lens>) {
        let makers: Vec<_> = claims.iter().filter_map(|id| self.work.maker_of(id)).collect();
        let shared = |lens: Lens| {
            let cited = self.work.lenses.citations_of(lens).concat();
            let made = makers.iter().filter(|task| task.as_str() == lens.agent().slug).count();
            (claims.iter().filter(|id| cited.contains(id)).count(), made)
        };
        let mut lenses: Vec<_> = Lens::ALL
            .iter()
            .map(|lens| (shared(*lens), *lens))
            .filter(|((count, _), _)| *count > 0)
            .collect();
        lenses.sort_by_key(|(shared, _)| std::cmp::Reverse(*shared));
        let mut lenses = lenses.into_iter().map(|(_, lens)| lens);
        let first =
            lenses.next().map(|lens| word(&lens)).or(makers.first().map(ToString::to_string));
        (first.unwrap_or_else(|| "reconcile".to_owned()), lenses.collect())
    }

    pub fn swot(&self, swot: Swot<SwotItem>) -> Swot {
        let each = |mut items: Vec<SwotItem>| {
            items.sort_by_key(|item| item.importance);
            items.into_iter().map(|item| self.traced(item)).collect()
        };
        Swot {
            strengths: each(swot.strengths),
            weaknesses: each(swot.weaknesses),
            opportunities: each(swot.opportunities),
            threats: each(swot.threats),
            key_tensions: swot.key_tensions,
            strategic_priorities: swot.strategic_priorities,
        }
    }

    /// No flag is left to a model to mention. A rule cannot weigh one, so each is of medium rank.
    pub fn risks(&self, named: Vec<RiskItem>, flags: &[CoherenceFlag]) -> Vec<SourcedRisk> {
        let named = named
            .into_iter()
            .take(3)
            .map(|item| SourcedRisk { source_analysis: self.origin(&item.claims).0, item });
        let flagged = flags.iter().map(|flag| SourcedRisk {
            source_analysis: word(&flag.flag),
            item: RiskItem {
                claims: flag.claims.clone(),
                risk: flag.explanation.clone(),
                severity: Level::Medium,
                likelihood: Level::Medium,
                mitigation_available: true,
            },
        });
        named.chain(flagged).collect()
    }
}

pub fn between(lenses: &[Lens]) -> String {
    briefwire_writing::wording::list(&Vec::from_iter(
        lenses.iter().map(|lens| lens.title().to_lowercase()),
    ))
}

/// A task's or a flag's name for a reader.
pub fn source_name(slug: &str) -> String {
    let lens = Lens::ALL.iter().find(|lens| word(lens) == slug);
    lens.map_or_else(|| spoken(&slug), |lens| lens.title().to_lowercase())
}
