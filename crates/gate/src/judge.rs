//! A model's opinion of the three dimensions that turn on taste. It can only lower a score.

use briefwire_agent::prompt::{Prompt, fit};
use briefwire_domain::{Draft, SectionId};
use briefwire_protocol::{Dimension, Scorer};
use briefwire_text::prose::estimate_tokens;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::measure::{Fault, Scorecard, body};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BriefJudgement {
    pub summary_clarity: Mark,
    pub implication_specificity: Mark,
    pub board_readiness: Mark,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    /// Up to three. Each names the section, quotes the sentence's opening and says what to do.
    pub faults: Vec<String>,
    /// From 1 (useless) to 10 (ready for the board).
    pub score: u8,
}

/// The brief without its appendix, within `budget` tokens together with `instructions`.
pub fn prompt(draft: &Draft, instructions: &str, budget: usize) -> String {
    const CUT: &str = "The other sections do not fit here. That is no fault.";
    // Room for a brief of ten minutes, which is all that a director will read.
    const MOST_TOKENS: usize = 6_000;
    let mut prompt =
        Prompt::new(budget.min(MOST_TOKENS).saturating_sub(estimate_tokens(instructions)), "");
    let mut sections: Vec<_> = body(draft).collect();
    // The summary and the advice are scored on their own, so they are the last to be cut.
    use SectionId::*;
    let scored = [ExecutiveSummary, Implications, Recommendations, KeyFindings, ActionItems];
    sections.sort_by_key(|section| !scored.contains(&section.id));
    let texts = sections.iter().map(|it| format!("## {}\n\n{}\n\n", it.title, it.markdown));
    let room = prompt.room_under("briefing").saturating_sub(estimate_tokens(CUT));
    let shown = fit(texts, room, |text| text);
    prompt.whole("briefing", shown.concat().lines());
    if shown.len() < sections.len() {
        prompt.line(CUT);
    }
    prompt.finish()
}

impl BriefJudgement {
    pub fn lower(self, card: &mut Scorecard) {
        let marks = [
            (Dimension::ExecutiveSummaryClarity, self.summary_clarity),
            (Dimension::StrategicImplicationSpecificity, self.implication_specificity),
            (Dimension::BoardReadiness, self.board_readiness),
        ];
        for (dimension, mark) in marks {
            let Some(measure) = card.measures.get_mut(&dimension) else { continue };
            measure.scorer = Scorer::CodeAndModel;
            let score = mark.score.clamp(1, 10);
            if score >= measure.score {
                continue;
            }
            measure.score = score;
            let mut faults: Vec<_> = mark.faults.iter().map(|f| f.trim().to_owned()).collect();
            faults.retain(|fault| !fault.is_empty());
            if faults.is_empty() {
                faults.push(format!("A reader scored {} {score} of 10.", dimension.label()));
            }
            let brief = faults.iter().take(3).map(|f| f.chars().take(500).collect::<String>());
            measure.faults.extend(brief.map(Fault::writer));
        }
    }
}
