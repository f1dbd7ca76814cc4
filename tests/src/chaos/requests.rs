//! The runs take the workflows in turn.

use briefwire_protocol::RunId;
use briefwire_workflows::WORKFLOWS;
use serde_json::{Value, json};

pub fn run(number: usize) -> RunId {
    RunId::for_request(&format!("r{number}"))
}

pub fn workflow(number: usize) -> &'static str {
    let place = number % (WORKFLOWS.0.len() + super::setting("CHAOS_QUICK_RUNS", 0));
    WORKFLOWS.0.get(place).map_or(["ask", "check"][place % 2], |it| it.description().name)
}

/// A fictional one, which no other run has.
pub fn company(number: usize, ending: &str) -> Value {
    let letter = |place: u32| char::from(b'a' + (number / 26usize.pow(place) % 26) as u8);
    let name = format!("Tarn{}{ending}", String::from_iter([2, 1, 0].map(letter)));
    let text = format!(
        "# {name} reports results for fiscal 2025\n\n{name} is a software company that schedules kiln \
         firings for ceramics studios.\n\n{name} reported revenue of $48.2 million for fiscal 2025.\n\n\
         {name} was founded in 2016. {name} has 310 employees. {name} competes with Kilnworth. \
         Customers say that its product is easy to use, and its Studio plan costs $40 per month.\n"
    );
    let documents = [json!({"name": "results.md", "text": text, "type": "press_release"})];
    json!({"company_name": name, "documents": documents})
}

/// Its model is named after its workflow and itself, so that no two runs send one prompt.
pub fn request(number: usize) -> Value {
    let (workflow, own) = (workflow(number), company(number, "wick"));
    let (name, documents) = (&own["company_name"], &own["documents"]);
    let mut request = match workflow {
        "brief" => own.clone(),
        "strategy" => json!({
            "company_name": name, "documents": documents, "question": "Can it keep its margins?", "generate_slides": false,
        }),
        "decision" => {
            json!({"question": "Should we buy a billing system or keep our own?", "embedding_model": "none"})
        }
        "landscape" => json!({"companies": [own, company(number, "holt")]}),
        "check" => {
            json!({"memo": "It has 310 employees. Its product is easy to use.", "documents": documents})
        }
        "ask" => json!({"question": "How many people work there?", "documents": documents}),
        other => panic!("the chaos test does not know the workflow {other}; add it here"),
    };
    request["request_id"] = json!(run(number));
    request["model"] = json!(format!("openai/{workflow}-{number}"));
    request["on_escalation"] = json!("proceed");
    request
}
