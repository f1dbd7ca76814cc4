//! Each framework's output in its own form.

use briefwire_domain::{Point, Sentence};
use briefwire_writing::pages::{Pages, judged, rated, said};

use super::figures;
use crate::types::*;

pub fn write(pages: &mut Pages, Application { analysis, workings, .. }: &Application) {
    match (analysis, workings) {
        (Analysis::ProsCons(it), _) => pros_and_cons(pages, it),
        (Analysis::Swot(it), _) => swot(pages, it),
        (Analysis::FiveWhys(it), _) => five_whys(pages, it),
        (Analysis::FiveWs(FiveWs { who, what, when, r#where, why, how }), _) => {
            for (lead, points) in ["Who", "What", "When", "Where", "Why", "How"]
                .into_iter()
                .zip([who, what, when, r#where, why, how])
            {
                pages.points(lead, points);
            }
        }
        (Analysis::TenTenTen(it), _) => {
            let row = |it: &Horizons| {
                [
                    Sentence::note(&it.option).strong(),
                    cell(it.ten_minutes.as_ref()),
                    cell(it.ten_months.as_ref()),
                    cell(it.ten_years.as_ref()),
                ]
            };
            pages.table(
                ["Option", "In ten minutes", "In ten months", "In ten years"],
                it.options.iter().map(row),
            );
        }
        (Analysis::PreMortem(it), _) => pre_mortem(pages, it),
        (Analysis::General(it), _) => {
            it.steps.iter().for_each(|step| pages.bullets(&step.heading, false, &step.points))
        }
        (Analysis::CostBenefit(it), Some(Workings::CashFlows { options })) => {
            figures::cost_benefit(pages, it, options)
        }
        (Analysis::WeightedMatrix(it), Some(Workings::Scores(scoring))) => {
            figures::scores(pages, &it.options, &it.criteria, scoring)
        }
        (Analysis::KepnerTregoe(it), Some(Workings::Scores(scoring))) => {
            figures::kepner_tregoe(pages, it, scoring)
        }
        (Analysis::DecisionTree(it), _) => figures::tree(pages, it),
        (Analysis::CostBenefit(_) | Analysis::WeightedMatrix(_) | Analysis::KepnerTregoe(_), _) => {
            pages.note("Its arithmetic is missing.")
        }
    }
}

fn cell(point: Option<&Point>) -> Sentence {
    point.map_or(judged("", &[]), |it| judged(&it.text, &it.claims))
}

fn pros_and_cons(pages: &mut Pages, analysis: &ProsCons) {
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
        pages.heading(option);
        pages.table(
            ["For", "Weight", "Against", "Weight"],
            (0..pros.len().max(cons.len())).map(row),
        );
    }
    pages.no_heading();
}

fn swot(pages: &mut Pages, grid: &SwotGrid) {
    for (columns, helps, harms) in [
        (["Strengths", "Weaknesses"], &grid.strengths, &grid.weaknesses),
        (["Opportunities", "Threats"], &grid.opportunities, &grid.threats),
    ] {
        pages.table(
            columns,
            (0..helps.len().max(harms.len())).map(|at| [cell(helps.get(at)), cell(harms.get(at))]),
        );
    }
    pages.bullets("Moves", false, &grid.moves);
}

fn five_whys(pages: &mut Pages, chain: &FiveWhys) {
    pages.points("The problem", &chain.problem);
    let link = |Why { claims, question, answer, certainty }: &Why| {
        let doubt = (*certainty == Certainty::Suspected)
            .then(|| Sentence::note("This link is only suspected."));
        [said(question, claims).strong(), said(answer, claims)].into_iter().chain(doubt).collect()
    };
    pages.list(true, chain.whys.iter().map(link));
    pages.points("The root cause", &chain.root_cause);
    pages.bullets("Countermeasures", false, &chain.countermeasures);
}

fn pre_mortem(pages: &mut Pages, analysis: &PreMortem) {
    pages.points("Suppose that it has failed", &analysis.failure);
    let mut causes = Vec::from_iter(&analysis.causes);
    causes.sort_by_key(|it| {
        std::cmp::Reverse(((it.likelihood as u8 + 1) * (it.impact as u8 + 1), it.impact))
    });
    let row = |it: &Cause| {
        let [cause, sign, prevention] =
            [&it.cause, &it.warning_sign, &it.prevention].map(|text| judged(text, &it.claims));
        [cause, rated(&it.likelihood), rated(&it.impact), sign, prevention]
    };
    pages.table(
        ["Cause", "Chance", "Impact", "First sign", "Prevention"],
        causes.into_iter().map(row),
    );
}
