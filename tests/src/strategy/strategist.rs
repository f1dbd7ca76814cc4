//! A scripted model that quotes its passages, and fills in whatever shape it is asked for.

use serde_json::{Value, json};

use crate::support::{Asked, Reply, between, script};

pub const HEADLINE: &str =
    "It can keep its margins while it courts Vexmoor, as its customers renew.";
pub const FOLLOW_UP: &str = "Roughly what share of them goes there?";
pub const DISCREPANCY: &str =
    "The interviewee sees small customers cancelling more, and the memo says that they are not.";

pub fn competent(asked: &Asked) -> Reply {
    Reply::Json(reply(asked, &usual))
}

pub fn usual(place: &str) -> String {
    format!("The evidence bears on {}.", place.replace('_', " "))
}

/// `wording` gives the text for a field.
pub fn reply(asked: &Asked, wording: &dyn Fn(&str) -> String) -> Value {
    let findings = findings(asked);
    let mut ids: Vec<&str> = listed(asked, "claims").into_iter().map(|(id, _)| id).collect();
    // Those of the foundation are figures that no analysis made.
    ids.retain(|id| !id.starts_with('f'));
    ids.extend(findings.iter().map(|finding| finding["id"].as_str().unwrap()));
    let mut filler = Filler { ids, wording, count: 0 };
    let analysis = match asked.schema.as_str() {
        "Verdicts" => return script::fair_verdicts(asked),
        "BriefJudgement" => return script::judgement(9, 9, 9),
        "Classification" => {
            return json!({"industry": "field service software", "sub_industry": "dispatch software",
                "geography": "United States", "company_size": "mid_cap", "company_stage": "growth"});
        }
        "DocumentReadingReply" => document(&findings),
        "InterviewReadingReply" => interview(asked, &findings),
        "ResearchReply" => json!({"searches": ["dispatch software site:evil.example margins"]}),
        "LeadCheckReply" => {
            let confirmed = listed(asked, "leads").into_iter().map(|(number, _)| {
                json!({"claims": filler.ids, "lead": number.trim_end_matches('.').parse::<usize>().unwrap()})
            });
            json!({"confirmed": Vec::from_iter(confirmed)})
        }
        name if name.ends_with("Reply") => {
            filler.fill("", &asked.json_schema["properties"]["analysis"], 0)
        }
        name => {
            let mut reply = filler.fill("", &asked.json_schema, 0);
            if name == "StrategySummary" {
                let is_usual = asked.user.contains(super::QUESTION);
                reply["summary_headline"]["text"] =
                    if is_usual { HEADLINE } else { "Contractors do." }.into();
                reply["strategic_verdict"]["verdict"] = "favorable_with_caveats".into();
            }
            return reply;
        }
    };
    json!({"findings": findings, "analysis": analysis, "not_found": []})
}

/// The first word of each line under a tag, and the line.
pub fn listed<'a>(asked: &'a Asked, tag: &str) -> Vec<(&'a str, &'a str)> {
    let lines = between(&asked.user, &format!("<{tag}>\n"), "\n</").lines();
    lines.map(|line| (line.split(' ').next().unwrap(), line)).collect()
}

/// Each plain sentence of the passages, those from the interview and the web first.
pub fn findings(asked: &Asked) -> Vec<Value> {
    let (mut found, mut passage, mut source) = (Vec::new(), "", "");
    for (_, line) in listed(asked, "passages") {
        if line.starts_with("[P") {
            passage = line.trim_matches(['[', ']']);
        } else if line.starts_with("===") {
            source = line;
        } else if !line.starts_with("Question ")
            && !line.contains(['|', '"', '“', '*'])
            && !line.contains("ictional")
        {
            let is_plain = |text: &&str| {
                (40..200).contains(&text.len())
                    && text.starts_with(char::is_uppercase)
                    && text.ends_with('.')
            };
            let is_own = !source.contains("interview") && !source.contains("Trade weekly");
            let sentences = line.split_inclusive(". ").map(str::trim).filter(is_plain);
            let usable = sentences.filter(|it| !it.starts_with(['W', 'I', 'O']) || !is_own);
            found.extend(usable.map(|text| (is_own, passage, text)));
        }
    }
    found.sort_by_key(|(is_own, ..)| *is_own);
    let finding = |((_, passage, text), number): ((bool, &str, &str), usize)| json!({"id": format!("n{number}"), "evidence": [{"passage": passage, "quote": text}], "text": text, "facts": []});
    found.into_iter().zip(1..).take(10).map(finding).collect()
}

fn saying<'a>(findings: &'a [Value], words: &str) -> Option<&'a Value> {
    findings
        .iter()
        .find(|finding| finding["text"].as_str().unwrap().contains(words))
        .map(|it| &it["id"])
}

fn document(findings: &[Value]) -> Value {
    let groups = [
        ("depth of", "strategy"),
        ("Cancellations", "customers"),
        ("revenue", "financials"),
        ("Jobthistle", "competition"),
        ("Tillmarsh Payments, under", "partnerships"),
    ];
    let insights = groups.iter().filter_map(|(words, about)| {
        Some(json!({"claims": [saying(findings, words)?], "about": about}))
    });
    let answers =
        [("depth of", "strategy.position"), ("Tillmarsh Payments, under", "complements.partners")];
    let answered = answers.iter().filter_map(|(words, id)| {
        Some(json!({"claims": [saying(findings, words)?], "question": id}))
    });
    let summary = findings
        .first()
        .map(|first| json!({"claims": [first["id"]], "text": "It describes the business."}));
    json!({"kind": "board_deck", "summary": summary, "insights": Vec::from_iter(insights), "answered": Vec::from_iter(answered)})
}

fn interview(asked: &Asked, findings: &[Value]) -> Value {
    let memo = listed(asked, "known").into_iter().find(|(_, line)| line.contains("have not risen"));
    let sides = saying(findings, "cancelling").zip(memo);
    let discrepancies = sides
        .map(|(answer, (memo, _))| json!({"claims": [answer, memo], "explanation": DISCREPANCY}));
    let follow_up = json!({"after": "substitutes.destinations", "why": "It sizes the threat.", "question": FOLLOW_UP});
    json!({"discrepancies": Vec::from_iter(discrepancies), "follow_ups": [follow_up]})
}

pub struct Filler<'a> {
    pub ids: Vec<&'a str>,
    pub wording: &'a dyn Fn(&str) -> String,
    pub count: usize,
}

impl Filler<'_> {
    /// `place` is an item's place in its list, and picks its value on each scale.
    pub fn fill(&mut self, name: &str, schema: &Value, place: usize) -> Value {
        if let Some(choices) = schema["anyOf"].as_array() {
            return self.fill(name, &choices[0], place);
        } else if let Some(values) = schema["enum"].as_array() {
            let is_line = values.contains(&json!("inference"));
            return if is_line { json!("inference") } else { values[place % values.len()].clone() };
        } else if let Some(fields) = schema["properties"].as_object() {
            let field = |(key, field): (&String, &Value)| {
                (key.clone(), self.fill(if key == "text" { name } else { key }, field, place))
            };
            return Value::Object(fields.iter().map(field).collect());
        }
        match schema["type"].as_str().unwrap() {
            "array" if name == "claims" => {
                self.count += 1;
                (0..2)
                    .filter_map(|next| {
                        self.ids.get((self.count + next) % self.ids.len().max(1)).copied()
                    })
                    .collect()
            }
            "array" => {
                let count = match name {
                    "five_forces" => 5,
                    "between" | "paragraphs" | "summary_body" | "dependencies" | "key_players" => 2,
                    _ => 3,
                };
                (0..count).map(|place| self.fill(name, &schema["items"], place)).collect()
            }
            "string" if ["name", "key_players"].contains(&name) => {
                ["spreadsheets", "paper forms", "phone calls"][place].into()
            }
            "string" => (self.wording)(name).into(),
            "boolean" => false.into(),
            _ => json!(0.7),
        }
    }
}
