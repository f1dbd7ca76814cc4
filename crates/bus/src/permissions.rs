//! `nats/conf/permissions.conf`, generated from the subjects and queues so that it cannot fall behind them.

use briefwire_protocol::{Agent, Role};

use crate::streams::*;
use crate::{Queue, subjects};

const HEAD: &str = "\
# A user for each role, with only what that role needs. Each password comes from the server's
# environment, and must start with a letter. Generated: UPDATE_GENERATED=1 cargo test -p briefwire-workflows
";

fn each(operation: &str, streams: &[&str]) -> Vec<String> {
    streams.iter().map(|stream| format!("$JS.API.{operation}.{stream}")).collect()
}

fn own(subjects: &[&str]) -> Vec<String> {
    subjects.iter().map(|subject| format!("briefwire.{subject}")).collect()
}

/// Direct gets are left out: they send a stored body, bare, to any subject that the asker names.
fn everyone() -> Vec<String> {
    let objects = ["C", "M"].map(|part| format!("$O.{BLOBS}.{part}.*"));
    let reads = each("STREAM.MSG.GET", &[BLOB_STREAM, RESULTS]);
    let own = vec!["$JS.API.INFO".to_owned(), crate::room::PROBE_SUBJECT.to_owned()];
    [own, each("STREAM.INFO", &["*"]), objects.into(), reads].concat()
}

/// No role may create a consumer, as one can deliver to any subject.
fn consuming(queues: impl IntoIterator<Item = Queue>) -> Vec<String> {
    let uses = |Queue { stream, name, .. }| {
        [
            format!("$JS.API.CONSUMER.INFO.{stream}.{name}"),
            format!("$JS.API.CONSUMER.MSG.NEXT.{stream}.{name}"),
            format!("$JS.ACK.{stream}.{name}.>"),
            format!("$JS.ACK.*.*.{stream}.{name}.>"),
        ]
    };
    queues.into_iter().flat_map(uses).collect()
}

fn role(role: Role, agents: &[&Agent]) -> Vec<String> {
    let mut allowed = everyone();
    allowed.push(subjects::dead(role));
    allowed.extend(consuming(Queue::all(agents).filter(|queue| queue.role == role)));
    if role == Role::Orchestrator {
        allowed.extend(own(&["log.*", "task.*.*", "revision.*.*", "escalation.*", "done.*"]));
        allowed.extend(own(&["rejected", "timer.*.*", "index.>", "journal.*.*.withdrawn.*"]));
        allowed.extend(own(&[
            "memo.*",
            "library.spending.*",
            "library.lookout.*",
            "library.archive.*",
            "glance",
            "control.*.cancel",
            "watch.*",
            "change.*",
            "notice.*.change.*",
        ]));
        allowed.extend(each("STREAM.MSG.GET", &["*"]));
        allowed.extend(each(
            "STREAM.PURGE",
            &[TIMERS, INDEX, MEMOS, LOG, JOURNAL, RESULTS, PROGRESS, WATCHES, LIBRARY, BLOB_STREAM],
        ));
        allowed.extend(each("STREAM.PURGE", &[TASKS, OUTPUTS]));
        allowed.extend(each("STREAM.MSG.DELETE", &[RESULTS]));
        allowed.extend(each("CONSUMER.INFO", &["*.*"]));
        allowed.extend(each("CONSUMER.LIST", &[TASKS, OUTPUTS, INPUTS]));
        return allowed;
    }
    let agents = || agents.iter().filter(|agent| agent.role == role);
    allowed.extend(own(&[
        &format!("output.{role}.*.*"),
        &format!("progress.{role}.*.*"),
        "lane.*",
    ]));
    allowed.extend(agents().map(|agent| format!("briefwire.journal.*.{}.>", agent.slug)));
    allowed.extend(each("STREAM.MSG.GET", &[JOURNAL, RATE_LIMITS]));
    if matches!(role, Role::Researcher | Role::Analyst | Role::Synthesis) {
        allowed.extend([own(&["memo.*"]), each("STREAM.MSG.GET", &[MEMOS])].concat());
    }
    match role {
        Role::Researcher | Role::Analyst => {
            allowed.extend([own(&["cache.*.*"]), each("STREAM.MSG.GET", &[CACHE])].concat());
        }
        Role::Publisher => {
            allowed.extend(each("STREAM.MSG.GET", &[LOG, TOKENS, WATCHES, LIBRARY]));
            allowed.extend(own(&["library.digest.*"]));
            allowed.extend(consuming(crate::notices::DESTINATIONS.map(Queue::notices)));
        }
        _ => {}
    }
    allowed
}

fn user(name: &str, publish: Vec<String>, hear: &[&str]) -> String {
    let variable = name.to_uppercase().replace('-', "_");
    let list = |subjects: Vec<String>| {
        subjects.iter().map(|subject| format!("          {subject:?}\n")).collect::<String>()
    };
    let (publish, hear) =
        (list(publish), list([vec![format!("_INBOX.{name}.>")], own(hear)].concat()));
    // Who is asked for a glance may answer it.
    let replies = if hear.contains(crate::glances::SUBJECT) {
        "        allow_responses: { max: 1, expires: \"5m\" }\n"
    } else {
        ""
    };
    format!(
        "    {{\n      user: {name:?}\n      password: $BRIEFWIRE_PASSWORD_{variable}\n      permissions {{\n        \
         publish: [\n{publish}        ]\n        subscribe: [\n{hear}        ]\n{replies}      }}\n    }}\n"
    )
}

pub fn permissions(agents: &[&Agent]) -> String {
    use Role::*;
    let roles = [Orchestrator, Researcher, Analyst, Synthesis, QualityGate, Publisher];
    let mut users = roles
        .map(|it| {
            user(it.as_str(), role(it, agents), if it == Researcher { &["glance"] } else { &[] })
        })
        .concat();
    let reads = each("STREAM.MSG.GET", &[LOG, PROGRESS, INPUTS, WATCHES, LIBRARY]);
    let requests = [everyone(), own(&["request.>"]), reads].concat();
    let decides = [
        requests.clone(),
        own(&["control.*.resolve", "control.*.answer", "control.*.cancel"]),
        own(&["library.review.*", "library.company.*"]),
    ]
    .concat();
    let gateway = [
        decides.clone(),
        // Users' destinations are stored beside the tokens.
        own(&["watch.*", "session.*", "token.*", "library.account.*", "library.people.*"]),
        own(&["control.*.delete", "library.digest.*", "library.lookout.*", "library.archive.*"]),
        each("STREAM.MSG.GET", &[INDEX, TOKENS, SESSIONS, crate::streams::REJECTED]),
        each("STREAM.PURGE", &[WATCHES, SESSIONS, TOKENS, BLOB_STREAM]),
    ];
    users += &user("gateway", gateway.concat(), &["rejected"]);
    let results = ["done.*", "escalation.*", "change.*", "rejected", "progress.>"];
    users += &(user("requester", requests, &results) + &user("reviewer", decides, &results));
    let operator = "    { user: \"operator\", password: $BRIEFWIRE_PASSWORD_OPERATOR }\n";
    format!("{HEAD}authorization {{\n  users: [\n{operator}{users}  ]\n}}\n")
}
