//! Press releases that disagree on the revenue of Tarnwick, a fictional company. Two give one figure,
//! and one gives another.

use serde_json::{Value, json};

pub const RUN: &str = "disputed";

pub fn request() -> Value {
    let release = |name: &str, opening: &str, revenue: &str| {
        let text = format!(
            "# Tarnwick reports results for fiscal 2025\n\n{opening}\n\n\
             Tarnwick reported revenue of {revenue} for fiscal 2025.\n"
        );
        json!({"name": name, "text": text, "type": "press_release", "published": "2026-02-10"})
    };
    let documents = [
        release(
            "a.md",
            "Tarnwick is a software company that schedules kiln firings.",
            "$48.2 million",
        ),
        release("b.md", "Tarnwick was founded in 2016.", "$48.2 million"),
        release("c.md", "Tarnwick is headquartered in Leeds, England.", "$61.5 million"),
    ];
    json!({"company_name": "Tarnwick", "request_id": RUN, "documents": documents})
}

/// Leaves the run waiting for a person on `home`'s private broker.
pub async fn start(home: &super::Home) {
    start_with(home, &[]).await;
}

pub async fn start_with(home: &super::Home, flags: &[&str]) {
    home.write("disputed.json", request().to_string());
    home.run(&[&["submit", "disputed.json"], flags].concat()).await.exits(0);
    home.run(&["follow", RUN]).await.exits(4);
}
