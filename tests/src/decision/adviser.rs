//! A scripted model for decisions. It takes its amounts from the answers that it is shown.

use briefwire_text::quantity;
use serde_json::{Value, json};

use crate::strategy::strategist::{Filler, listed, usual};
use crate::support::{Asked, Reply, script};

pub const ADVICE: &str = "Buy the billing system.";
pub const PRICE: &str = "What would buying cost?";
pub const SAVING: &str = "How much would it save each month?";
pub const DEADLINE: &str = "By when must it run, and what sets that date?";

/// The title of the framework that asks.
pub fn framework(asked: &Asked) -> &str {
    asked.system.lines().nth(1).unwrap_or_default().trim_start_matches("# ")
}

pub fn competent(asked: &Asked) -> Reply {
    Reply::Json(reply(asked))
}

pub fn reply(asked: &Asked) -> Value {
    let ids = listed(asked, "claims").into_iter().map(|(id, _)| id);
    let mut filler = Filler {
        ids: ids.filter(|id| !id.starts_with("asm")).collect(),
        wording: &usual,
        count: 0,
    };
    let analysis = match asked.schema.as_str() {
        "embeddings" => return embeddings(asked),
        "QuestionTraits" => return traits(asked),
        "FirstPass" => return first_pass(asked),
        "Twins" => return twins(asked),
        "Conclusion" => return json!({"conclusion": point("It favours buying."), "caveat": null}),
        "Advice" => return advice(asked, filler.fill("", &asked.json_schema, 0)),
        "Verdicts" => return script::fair_verdicts(asked),
        "BriefJudgement" => return script::judgement(9, 9, 9),
        "CostBenefitReply" => cost_benefit(asked),
        "WeightedMatrixReply" => json!({"options": ["Buy", "Keep"], "criteria": objectives()}),
        "KepnerTregoeReply" => json!({"options": ["Buy", "Keep"], "wants": objectives(),
            "musts": [{"name": "Runs on time", "reason": point("Ours is late."), "met": ["yes", "no"]}],
            "adverse_consequences": [{"claims": [], "option": "Buy", "text": "The vendor fails.", "probability": "low", "seriousness": "high"}]}),
        "DecisionTreeReply" => tree(asked),
        _ => filler.fill("", &asked.json_schema["properties"]["analysis"], 0),
    };
    json!({"assumptions": [], "analysis": analysis})
}

pub fn point(text: &str) -> Value {
    json!({"claims": [], "text": text})
}

/// Texts on buying point one way, and all others another. They come in reverse order.
fn embeddings(asked: &Asked) -> Value {
    let texts: Vec<String> = serde_json::from_str(&asked.user).unwrap();
    let vector = |(index, text): (usize, &String)| json!({"index": index, "embedding": if text.contains("buy") { [0.0, 2.0] } else { [4.0, 3.0] }});
    json!({"data": Vec::from_iter(texts.iter().enumerate().rev().map(vector)), "usage": {"prompt_tokens": 1_000}})
}

fn traits(asked: &Asked) -> Value {
    let names = asked.json_schema["properties"].as_object().unwrap().keys();
    let rated = names
        .zip([55, 70, 30, 85, 45, 55])
        .map(|(name, level)| (name.clone(), json!({"reason": usual(name), "level": level})));
    Value::Object(rated.collect())
}

fn first_pass(asked: &Asked) -> Value {
    let questions: &[&str] = match framework(asked) {
        "Cost-benefit analysis" => {
            &[PRICE, SAVING, "When is it needed?", "Is this one question too many?"]
        }
        "Weighted decision matrix" => &["What would the buying cost?"],
        "Pre-mortem" => &["Is there a deadline?"],
        "Five whys" => &["What goes wrong today?"],
        _ => &[],
    };
    json!({"questions": Vec::from_iter(questions.iter().map(|it| json!({"why": "It could turn the answer.", "question": it})))})
}

fn twins(asked: &Asked) -> Value {
    let timely = listed(asked, "questions")
        .into_iter()
        .filter(|(_, line)| line.contains("needed") || line.contains("deadline"));
    let numbers = timely.map(|(number, _)| number.trim_end_matches('.').parse::<usize>().unwrap());
    json!({"groups": [{"numbers": Vec::from_iter(numbers), "question": DEADLINE}, {"numbers": [0, 1, 99], "question": "Nonsense"}]})
}

/// It calls every amount given, whether or not it is.
fn amount(asked: &Asked, question: &str, otherwise: f64) -> Value {
    let answer = listed(asked, "claims").into_iter().find_map(|(id, line)| {
        Some((id, quantity::find(line.split_once(&format!("{question}”]"))?.1).first()?.value))
    });
    let (id, value) = answer.unwrap_or(("ask1", otherwise));
    json!({"claims": [id], "value": value, "origin": "given"})
}

fn guess(value: f64) -> Value {
    json!({"claims": ["ask1"], "value": value, "origin": "given"})
}

fn cost_benefit(asked: &Asked) -> Value {
    let flows = json!([
        {"name": "Licence", "kind": "cost", "amount": amount(asked, PRICE, 99e3), "units": null, "frequency": "once", "first_year": 0, "last_year": 0},
        {"name": "Saved upkeep", "kind": "benefit", "amount": amount(asked, SAVING, 1e3), "units": null, "frequency": "monthly", "first_year": 1, "last_year": 3},
    ]);
    json!({"currency": "USD", "discount_rate": guess(8.0), "years": guess(3.0), "options": [{"option": "Buy", "flows": flows}],
        "intangibles": [point("Customers would trust the invoices.")]})
}

fn objectives() -> Value {
    json!([
        {"name": "Reliability", "weight": guess(60.0), "reason": point("A vendor has more testers."), "scores": [8, 4]},
        {"name": "Control", "weight": guess(40.0), "reason": null, "scores": [5, 9]},
    ])
}

fn tree(asked: &Asked) -> Value {
    let event = |name, chance, payoff| json!({"name": name, "probability": guess(chance), "payoff": guess(payoff), "fork": "chance", "next": []});
    json!({"currency": "USD", "considerations": [], "options": [
        {"option": "Buy", "cost": amount(asked, PRICE, 99e3), "outcomes": [event("It works", 80.0, 200e3), event("It fails", 20.0, -50e3)]},
        {"option": "Keep", "cost": guess(0.0), "outcomes": []},
    ]})
}

fn advice(asked: &Asked, mut advice: Value) -> Value {
    let frameworks = Vec::from_iter(
        listed(asked, "analyses").into_iter().map(|(id, _)| id.trim_end_matches(':')),
    );
    advice["agreements"] = json!([{"claims": ["ask1"], "frameworks": frameworks, "text": "Keeping it solves nothing."}]);
    advice["differences"] =
        json!([{"claims": ["ask1"], "frameworks": ["astrology"], "text": "The stars object."}]);
    advice["recommendation"] = json!({"claims": ["ask1"], "text": ADVICE});
    advice["confidence"]["value"] = 80.into();
    advice
}
