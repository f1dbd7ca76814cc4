//! Each framework's output in its own form.

use briefwire_domain::{Point, Sentence};
use briefwire_writing::section::{SectionBuilder, inference, judged, rated};

use super::figures;
use crate::types::*;

pub fn write(out: &mut SectionBuilder, Application { analysis, workings, .. }: &Application) {
    match (analysis, workings) {
        (Analysis::ProsCons(it), _) => pros_and_cons(out, it),
        (Analysis::Swot(it), _) => swot(out, it),
        (Analysis::FiveWhys(it), _) => five_whys(out, it),
        (Analysis::FiveWs(FiveWs { who, what, when, r#where, why, how }), _) => {
            for (lead, points) in ["Who", "What", "When", "Where", "Why", "How"]
                .into_iter()
                .zip([who, what, when, r#where, why, how])
            {
                out.points(lead, points);
            }
        }
        (Analysis::TenTenTen(it), _) => {
            let row = |Horizons { option, ten_minutes, ten_months, ten_years }: &Horizons| {
                let [minutes, months, years] =
                    [ten_minutes, ten_months, ten_years].map(|it| cell(it.as_ref()));
                [Sentence::note(option).strong(), minutes, months, years]
            };
            let columns = ["Option", "In ten minutes", "In ten months", "In ten years"];
            out.table(columns, it.options.iter().map(row));
        }
        (Analysis::PreMortem(it), _) => pre_mortem(out, it),
        (Analysis::General(it), _) => {
            it.steps.iter().for_each(|step| out.bullets(&step.heading, false, &step.points))
        }
        (Analysis::CostBenefit(it), Some(Workings::CashFlows { options })) => {
            figures::cost_benefit(out, it, options)
        }
        (Analysis::WeightedMatrix(it), Some(Workings::Scores(scoring))) => {
            figures::scores(out, &it.options, &it.criteria, scoring)
        }
        (Analysis::KepnerTregoe(it), Some(Workings::Scores(scoring))) => {
            figures::kepner_tregoe(out, it, scoring)
        }
        (Analysis::DecisionTree(it), _) => figures::tree(out, it),
        (Analysis::CostBenefit(_) | Analysis::WeightedMatrix(_) | Analysis::KepnerTregoe(_), _) => {
            out.note("Its arithmetic is missing.")
        }
    }
}

fn cell(point: Option<&Point>) -> Sentence {
    point.map_or(judged("", &[]), |it| judged(&it.text, &it.claims))
}

fn pros_and_cons(out: &mut SectionBuilder, analysis: &ProsCons) {
    for Balance { option, pros, cons } in &analysis.options {
        let [pros, cons] = [pros, cons].map(|factors| {
            let mut factors = Vec::from_iter(factors);
            factors.sort_by_key(|it| std::cmp::Reverse(it.weight));
            factors
        });
        let cells = |factor: Option<&&Factor>| match factor {
            Some(it) => (judged(&it.text, &it.claims), rated(&it.weight)),
            None => (cell(None), cell(None)),
        };
        let row = |at| {
            let (pro, con) = (cells(pros.get(at)), cells(cons.get(at)));
            [pro.0, pro.1, con.0, con.1]
        };
        out.heading(option);
        out.table(["For", "Weight", "Against", "Weight"], (0..pros.len().max(cons.len())).map(row));
    }
    out.no_heading();
}

fn swot(out: &mut SectionBuilder, grid: &SwotGrid) {
    for (columns, helps, harms) in [
        (["Strengths", "Weaknesses"], &grid.strengths, &grid.weaknesses),
        (["Opportunities", "Threats"], &grid.opportunities, &grid.threats),
    ] {
        out.table(
            columns,
            (0..helps.len().max(harms.len())).map(|at| [cell(helps.get(at)), cell(harms.get(at))]),
        );
    }
    out.bullets("Moves", false, &grid.moves);
}

fn five_whys(out: &mut SectionBuilder, chain: &FiveWhys) {
    out.points("The problem", &chain.problem);
    let link = |Why { claims, question, answer, certainty }: &Why| {
        let doubt = (*certainty == Certainty::Suspected)
            .then(|| Sentence::note("This link is only suspected."));
        [inference(question, claims).strong(), inference(answer, claims)]
            .into_iter()
            .chain(doubt)
            .collect()
    };
    out.list(true, chain.whys.iter().map(link));
    out.points("The root cause", &chain.root_cause);
    out.bullets("Countermeasures", false, &chain.countermeasures);
}

fn pre_mortem(out: &mut SectionBuilder, analysis: &PreMortem) {
    out.points("Suppose that it has failed", &analysis.failure);
    let mut causes = Vec::from_iter(&analysis.causes);
    causes.sort_by_key(|it| {
        std::cmp::Reverse(((it.likelihood as u8 + 1) * (it.impact as u8 + 1), it.impact))
    });
    let row = |it: &Cause| {
        let [cause, sign, prevention] =
            [&it.cause, &it.warning_sign, &it.prevention].map(|text| judged(text, &it.claims));
        [cause, rated(&it.likelihood), rated(&it.impact), sign, prevention]
    };
    out.table(
        ["Cause", "Chance", "Impact", "First sign", "Prevention"],
        causes.into_iter().map(row),
    );
}
