//! The files in `schemas/json`: JSON Schemas that are generated from the types, and the AsyncAPI document.

use schemars::{Schema, schema_for};

use crate::decision::{DecisionPaper, DecisionRequest};
use crate::landscape::{Landscape, LandscapeRequest, TaskResult};
use crate::strategy::Strategy;
use crate::{
    AnalystOutput, Answers, Brief, BriefRequest, Changes, DeadLetter, Decision, Done, Envelope,
    Evaluation, Notice, Rejected, StrategyRequest, Timeline, Tracking,
};

/// Each file's name and content.
pub fn all() -> Vec<(&'static str, Schema)> {
    vec![
        ("analyst-output.json", schema_for!(AnalystOutput)),
        ("answers.json", schema_for!(Answers)),
        ("asyncapi.json", Schema::try_from(crate::asyncapi::document()).unwrap_or_default()),
        ("brief.json", schema_for!(Brief)),
        ("changes.json", schema_for!(Changes)),
        ("dead-letter.json", schema_for!(DeadLetter)),
        ("decision.json", schema_for!(Decision)),
        ("decision-analysis.json", schema_for!(DecisionPaper)),
        ("done.json", schema_for!(Done)),
        ("envelope.json", schema_for!(Envelope)),
        ("evaluation.json", schema_for!(Evaluation)),
        ("landscape.json", schema_for!(Landscape)),
        ("landscape-task.json", schema_for!(TaskResult)),
        ("notice.json", schema_for!(Notice)),
        ("rejected.json", schema_for!(Rejected)),
        ("request-brief.json", schema_for!(BriefRequest)),
        ("request-decision.json", schema_for!(DecisionRequest)),
        ("request-landscape.json", schema_for!(LandscapeRequest)),
        ("request-strategy.json", schema_for!(StrategyRequest)),
        ("strategy.json", schema_for!(Strategy)),
        ("timeline.json", schema_for!(Timeline)),
        ("tracking.json", schema_for!(Tracking)),
    ]
}

#[cfg(test)]
mod tests {
    use std::{env, fs, path::Path};

    #[test]
    fn the_schema_files_match_the_types() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("json");
        for (name, schema) in super::all() {
            let current = serde_json::to_string_pretty(&schema).unwrap() + "\n";
            if env::var_os("UPDATE_SCHEMAS").is_some() {
                fs::create_dir_all(&folder).unwrap();
                fs::write(folder.join(name), &current).unwrap();
            }
            assert!(
                fs::read_to_string(folder.join(name)).is_ok_and(|stored| stored == current),
                "schemas/json/{name} is stale: run `UPDATE_SCHEMAS=1 cargo test -p briefwire-schemas`"
            );
        }
        assert_eq!(
            fs::read_dir(folder).unwrap().count(),
            super::all().len(),
            "schemas/json has a stray file"
        );
    }
}
