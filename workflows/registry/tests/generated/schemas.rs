use briefwire_protocol::{
    Answers, Changes, DeadLetter, Decision, Done, Envelope, Evaluation, Notice, Rejected, Timeline,
    Tracking,
};
use briefwire_workflows::WORKFLOWS;
use schemars::{Schema, schema_for};

/// Each file's name and content.
pub fn all() -> Vec<(&'static str, Schema)> {
    let shared = [
        ("answers.json", schema_for!(Answers)),
        ("asyncapi.json", Schema::try_from(crate::asyncapi::document()).unwrap_or_default()),
        ("changes.json", schema_for!(Changes)),
        ("dead-letter.json", schema_for!(DeadLetter)),
        ("decision.json", schema_for!(Decision)),
        ("done.json", schema_for!(Done)),
        ("envelope.json", schema_for!(Envelope)),
        ("evaluation.json", schema_for!(Evaluation)),
        ("notice.json", schema_for!(Notice)),
        ("rejected.json", schema_for!(Rejected)),
        ("timeline.json", schema_for!(Timeline)),
        ("tracking.json", schema_for!(Tracking)),
    ];
    shared.into_iter().chain(WORKFLOWS.all().flat_map(|it| it.schemas())).collect()
}
