//! Strategy analysis from request to bundle. The model is scripted, and search and Gemini are on loopback.

mod analysis;
mod context;
mod crashes;
mod research;
mod slides;
pub mod strategist;
mod world;

use briefwire_domain::Argued;
use briefwire_strategy::types::Strategy;

use crate::support::{Home, example};

pub const QUESTION: &str = "Can it keep its margins while it courts Vexmoor?";

/// The command on the example company, which writes run `s` to `out`.
fn command(arguments: &[&str]) -> Vec<String> {
    let sources = example("dunmarrick");
    let usual = ["strategy", "Dunmarrick", "--sources", sources.to_str().unwrap()];
    let defaults = [["--question", QUESTION], ["--id", "s"], ["--out", "out"]];
    let defaults = defaults.into_iter().filter(|[flag, _]| !arguments.contains(flag)).flatten();
    usual.into_iter().chain(defaults).chain(arguments.iter().copied()).map(str::to_owned).collect()
}

fn borrowed(arguments: &[String]) -> Vec<&str> {
    arguments.iter().map(String::as_str).collect()
}

/// The internal memo and the advisor's answers.
fn insider() -> Vec<String> {
    let path = |name| example(name).to_str().unwrap().to_owned();
    vec![
        "--sources".into(),
        path("strategy/board-memo.md"),
        "--answers".into(),
        path("strategy/answers.toml"),
    ]
}

async fn analyse(home: &Home, arguments: &[&str]) -> Strategy {
    home.run(&borrowed(&command(arguments))).await.exits(0);
    bundle(home).await
}

async fn bundle(home: &Home) -> Strategy {
    let strategy: Strategy = home.verified("strategy.json").await;
    assert!(strategy.analysis.citations().iter().all(|claims| !claims.is_empty()));
    strategy
}
