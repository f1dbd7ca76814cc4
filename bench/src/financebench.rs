//! `briefwire ask` on FinanceBench: questions about filings, with answers that people wrote. It runs
//! the real command, so it scores any model that the command can be given.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::dice::Dice;
use crate::program;

#[derive(clap::Args)]
pub struct Options {
    /// It has `questions.jsonl` and a PDF for each `doc_name`
    folder: PathBuf,
    /// Only so many, drawn by --seed
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Flags for `briefwire ask`, such as --model ollama/NAME
    #[arg(last = true)]
    flags: Vec<String>,
}

#[derive(Deserialize)]
struct Question {
    financebench_id: String,
    company: String,
    doc_name: String,
    question: String,
    answer: String,
    evidence: Vec<Page>,
}

#[derive(Deserialize)]
struct Page {
    /// Counted from 0.
    evidence_page_num: u32,
}

#[derive(Deserialize)]
struct Answer {
    answer: String,
    engine: String,
    passages: Vec<Passage>,
    usage: program::Usage,
}

#[derive(Deserialize)]
struct Passage {
    page: Option<u32>,
}

pub fn run(options: &Options) -> Result<()> {
    let file = options.folder.join("questions.jsonl");
    let lines = fs::read_to_string(&file).with_context(|| format!("cannot read {file:?}"))?;
    let mut questions =
        lines.lines().map(serde_json::from_str).collect::<Result<Vec<Question>, _>>()?;
    let (mut dice, mut drawn) = (Dice(options.seed), Vec::new());
    while let Some(at) =
        dice.pick(0..questions.len()).filter(|_| Some(drawn.len()) != options.limit)
    {
        drawn.push(questions.remove(at));
    }
    let (mut outcomes, mut pages, mut tokens) = (BTreeMap::<_, usize>::new(), 0, 0);
    for question in &drawn {
        let work = tempfile::tempdir()?;
        let pdf = options.folder.join(format!("{}.pdf", question.doc_name));
        let arguments = [
            "ask".as_ref(),
            question.question.as_ref(),
            "--company".as_ref(),
            question.company.as_ref(),
            "--sources".as_ref(),
            pdf.as_os_str(),
        ];
        let (outcome, text) =
            match program::result::<Answer>(&arguments, &options.flags, work.path(), "answer.json")
            {
                Ok(answer) => {
                    let is_evidence = |page| {
                        question.evidence.iter().any(|it| Some(it.evidence_page_num + 1) == page)
                    };
                    pages += usize::from(answer.passages.iter().any(|it| is_evidence(it.page)));
                    tokens += answer.usage.tokens();
                    (grade(question, &answer, work.path(), &options.flags)?, answer.answer)
                }
                Err(error) => ("failed", error.to_string()),
            };
        *outcomes.entry(outcome).or_default() += 1;
        let one_line = |text: &str| text.replace(['\n', '\t'], " ");
        println!(
            "{}\t{outcome}\t{}\t{}",
            question.financebench_id,
            one_line(&question.answer),
            one_line(&text)
        );
    }
    println!("\n| Outcome | Of {} questions |\n|---|---|", drawn.len());
    outcomes.iter().for_each(|(outcome, count)| println!("| {outcome} | {count} |"));
    println!("| a page of the evidence is among its passages | {pages} |");
    println!("\nTokens: {tokens}. Data: FinanceBench, by Islam and others (2023).");
    Ok(())
}

/// A bare figure is compared by code. Any other answer is a memo that `briefwire check` looks for in ours.
fn grade(
    question: &Question,
    answer: &Answer,
    work: &Path,
    flags: &[String],
) -> Result<&'static str> {
    if answer.engine == "none" {
        return Ok("not answered, without a model");
    }
    let opening = answer.answer.split("\n\n").next().unwrap_or_default();
    if let Some(agrees) = has_figure(opening, &question.answer) {
        return Ok(if agrees { "agrees, by its figure" } else { "differs" });
    }
    let (theirs, ours) = (work.join("theirs.txt"), work.join("ours.md"));
    fs::write(&theirs, &question.answer)?;
    fs::write(&ours, format!("# {}\n\n{}", question.question, answer.answer))?;
    let arguments = ["check".as_ref(), theirs.as_os_str(), "--sources".as_ref(), ours.as_os_str()];
    let checked = program::result::<program::Check>(&arguments, flags, work, "check.json");
    let statements = checked.map(|it| it.statements).unwrap_or_default();
    Ok(match () {
        _ if statements.iter().any(|it| it.verdict == "contradicted") => "differs",
        _ if !statements.is_empty() && statements.iter().all(|it| it.verdict == "supported") => {
            "agrees, by the judge"
        }
        _ => "needs a reader",
    })
}

/// None unless `expected` is a figure alone. Its unit is in the question, so any scale will do.
fn has_figure(text: &str, expected: &str) -> Option<bool> {
    let digits = expected.trim().replace(['$', ',', '%'], "");
    let wanted: f64 = digits.parse().ok()?;
    let decimals = digits.split_once('.').map_or(0, |(_, part)| part.trim_end_matches('0').len());
    let tolerance = (wanted.abs() * 0.005).max(0.5 / 10_f64.powi(decimals as i32));
    let uncited = pattern!(r"\[[0-9]+\]").replace_all(text, "");
    let figures = pattern!(r"[0-9][0-9,]*(?:\.[0-9]+)?").find_iter(&uncited);
    let mut figures = figures.filter_map(|it| it.as_str().replace(',', "").parse::<f64>().ok());
    Some(figures.any(|it| {
        [1.0, 0.01, 1e3, 1e-3].iter().any(|scale| (it * scale - wanted.abs()).abs() <= tolerance)
    }))
}

#[test]
fn a_figure_agrees_in_any_scale_and_words_are_left_to_the_judge() {
    assert_eq!(has_figure("It was $1.577 billion [1].", "$1577.00"), Some(true));
    assert_eq!(has_figure("The margin was 2.9% [2].", "1.9%"), Some(false));
    assert_eq!(has_figure("Yes.", "Yes, it rose 4%."), None);
}
