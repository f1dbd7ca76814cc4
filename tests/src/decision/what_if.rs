//! Other figures in a finished decision.

use serde_json::json;

use super::adviser::{PRICE, SAVING};
use super::{FOUR, bundle, decide, home_with};

#[tokio::test]
async fn other_figures_need_no_model_and_a_rerun_with_them_verifies() {
    let (home, model) = home_with(|_, _| {}).await;
    home.write(
        "known.json",
        json!({PRICE: "It is $120,000.", SAVING: "About $5,000."}).to_string(),
    );
    decide(&home, &["--frameworks", FOUR, "--answers", "known.json"]).await.exits(0);
    let calls = model.calls("").len();
    let listed = home.run(&["what-if", "d", "--json"]).await.exits(0).json();
    let figures = listed["calculations"][0]["figures"].as_array().unwrap();
    let rate = figures.iter().find(|it| it["label"] == "The discount rate").unwrap();
    let changed = format!("{}=0%", rate["id"].as_str().unwrap());
    // Three years of $5,000 a month, less the licence.
    home.run(&["what-if", "d", &changed]).await.exits(0).says("net present value is $60,000");
    home.run(&["what-if", "d", "swot.1=3"]).await.refuses("swot.1");
    assert_eq!(model.calls("").len(), calls);

    let analysed = model.calls("Reply").len();
    home.run(&["what-if", "d", &changed, "--rerun", "--id", "e", "--out", "out"]).await.exits(0);
    bundle(&home).await;
    assert!(home.read("out/decision.md").contains("net present value is $60,000"));
    assert_eq!(model.calls("Reply").len(), analysed);
    home.run(&["sign-off", "e", "--by", "Bo", "--out", "out"]).await.exits(0);
    bundle(&home).await;
    assert!(home.read("out/decision.md").contains("signed off by Bo"));
}
