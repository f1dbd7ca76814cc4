//! Which deep research a question calls for.

use crate::types::{DeepResearch, StrategyParameters, Study};

/// The core tasks, and each other one whose subject the question touches.
pub fn studies(strategy: &StrategyParameters) -> Vec<Study> {
    if strategy.deep_research == Some(DeepResearch::None) {
        return Vec::new();
    }
    let question = strategy.question.to_lowercase();
    let words: Vec<&str> = question.split(|c: char| !c.is_alphanumeric()).collect();
    let is_mentioned = |cue: &str| match cue.strip_suffix('*') {
        Some(stem) => words.iter().any(|word| word.starts_with(stem)),
        // Chinese and Japanese put no spaces between words.
        None if !cue.is_ascii() => question.contains(cue),
        None => {
            words.iter().any(|word| word.strip_suffix('s').unwrap_or(word) == cue || *word == cue)
        }
    };
    let is_wanted =
        |study: &Study| cues(*study).is_none_or(|cues| cues.split(' ').any(is_mentioned));
    Study::ALL.iter().copied().filter(is_wanted).collect()
}

/// None for a core task. A star ends a stem.
fn cues(study: Study) -> Option<&'static str> {
    Some(match study {
        Study::CompanyOverview | Study::CompetitorLandscape | Study::IndustryTrends => return None,
        Study::ValueChainEconomics => {
            "cost costly margin suppl* profit* outsourc* efficien* manufactur* chain 成本 利润 供应 コスト 利益"
        }
        Study::CustomerSegments => {
            "customer grow* segment* churn retention buyer client demand upmarket 客户 增长 顧客 成長"
        }
        Study::PartnershipEcosystem => {
            "partner* ecosystem platform alliance reseller complement* 合作 生态 平台 提携"
        }
        Study::MacroRegulatory => {
            "regulat* policy policies macro* tariff inflation recession antitrust geopolit* sanction legislat* economy 监管 政策 規制"
        }
        Study::EmergingThreats => {
            "disrupt* threat* future emerging entrant startup ai obsole* 威胁 未来 颠覆 脅威 将来"
        }
    })
}

#[cfg(test)]
mod tests {
    use Study::*;

    use super::*;

    #[track_caller]
    fn check(question: &str, conditional: &[Study]) {
        let core = [CompanyOverview, CompetitorLandscape, IndustryTrends];
        assert_eq!(studies(&StrategyParameters::new(question)), [&core, conditional].concat());
    }

    #[test]
    fn core_tasks_always_run_and_no_other_without_its_subject() {
        check("Should we buy it?", &[]);
        check("Is the costume maker's marginal airline stake worth keeping?", &[]);
    }

    #[test]
    fn each_conditional_task_follows_from_the_question() {
        check("Can it defend its margins?", &[ValueChainEconomics]);
        check("Where will growth come from?", &[CustomerSegments]);
        check("Are its partnerships safe?", &[PartnershipEcosystem]);
        check("What would new regulation do?", &[MacroRegulatory]);
        check("Will AI disrupt its supply chain?", &[ValueChainEconomics, EmergingThreats]);
        check("未来的利润如何？", &[ValueChainEconomics, EmergingThreats]);
    }
}
