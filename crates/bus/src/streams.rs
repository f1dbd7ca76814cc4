//! The streams. Any process creates those that are missing and leaves an operator's changes alone.

use std::time::Duration;

use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::{Config, DiscardPolicy, PersistenceMode, RetentionPolicy};
use async_nats::jetstream::{Context, object_store};

use crate::BusError;

pub const REQUESTS: &str = "BRIEFWIRE_REQUESTS";
pub const TASKS: &str = "BRIEFWIRE_TASKS";
pub const INPUTS: &str = "BRIEFWIRE_INPUTS";
pub const OUTPUTS: &str = "BRIEFWIRE_OUTPUTS";
pub const LOG: &str = "BRIEFWIRE_LOG";
pub const JOURNAL: &str = "BRIEFWIRE_JOURNAL";
pub const RESULTS: &str = "BRIEFWIRE_RESULTS";
pub const PROGRESS: &str = "BRIEFWIRE_PROGRESS";
pub const REJECTED: &str = "BRIEFWIRE_REJECTED";
pub const TIMERS: &str = "BRIEFWIRE_TIMERS";
pub const INDEX: &str = "BRIEFWIRE_INDEX";
pub const RATE_LIMITS: &str = "BRIEFWIRE_LANES";
pub const CACHE: &str = "BRIEFWIRE_CACHE";
pub const MEMOS: &str = "BRIEFWIRE_MEMOS";
pub const WATCHES: &str = "BRIEFWIRE_WATCHES";
pub const LIBRARY: &str = "BRIEFWIRE_LIBRARY";
pub const TOKENS: &str = "BRIEFWIRE_TOKENS";
pub const SESSIONS: &str = "BRIEFWIRE_SESSIONS";
pub const BLOBS: &str = "BRIEFWIRE_BLOBS";
pub const BLOB_STREAM: &str = "OBJ_BRIEFWIRE_BLOBS";

/// Of the streams and of backups. What is in them has its own version, which may be older.
pub const STORE_FORMAT: u32 = 2;

/// The key, in a stream's metadata, of the format of what it holds.
const FORMAT: &str = "briefwire.format";

/// What they lose at a power cut costs nothing, or is made again from the log and the journal.
const UNFLUSHED: [&str; 5] = [TASKS, OUTPUTS, PROGRESS, RATE_LIMITS, CACHE];

/// The process that first writes here makes the stream of orders anew.
const UPGRADE_SUBJECT: &str = "briefwire.lane._upgrade";

const DAY: Duration = Duration::from_secs(24 * 3600);
const WEEK: Duration = Duration::from_secs(7 * 24 * 3600);
const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

/// In the order in which they are made.
fn configs(replicas: usize) -> [(&'static str, Config); 18] {
    // A full stream must refuse new messages: the default would evict accepted work.
    let kept = |name: &'static str, subjects: &[&str]| {
        let config = Config {
            name: name.to_owned(),
            subjects: subjects.iter().map(|subject| format!("briefwire.{subject}")).collect(),
            discard: DiscardPolicy::New,
            num_replicas: replicas,
            metadata: [(FORMAT.to_owned(), STORE_FORMAT.to_string())].into(),
            ..Config::default()
        };
        (name, config)
    };
    let queue = |name, subjects| {
        (name, Config { retention: RetentionPolicy::WorkQueue, ..kept(name, subjects).1 })
    };
    let recent = |name, subjects, max_age, max_messages_per_subject| {
        let base = kept(name, subjects).1;
        (name, Config { discard: DiscardPolicy::Old, max_age, max_messages_per_subject, ..base })
    };
    [
        kept(LOG, &["log.*"]),
        queue(REQUESTS, &["request.*", "request.*.batch"]),
        queue(TASKS, &["task.*.*", "revision.*.*"]),
        queue(INPUTS, &["control.*.*"]),
        queue(OUTPUTS, &["output.*.*.*"]),
        kept(JOURNAL, &["journal.>"]),
        kept(RESULTS, &["done.*", "escalation.*", "dead.*", "notice.*.*.*"]),
        kept(INDEX, &["index.>"]),
        kept(TIMERS, &["timer.*.*"]),
        (
            WATCHES,
            Config { max_messages_per_subject: 1, ..kept(WATCHES, &["watch.*", "change.*"]).1 },
        ),
        (LIBRARY, Config { max_messages_per_subject: 1, ..kept(LIBRARY, &["library.*.*"]).1 }),
        kept(TOKENS, &["token.*"]),
        recent(SESSIONS, &["session.*"], crate::Bus::SESSION_LIFE, 1),
        recent(PROGRESS, &["progress.*.*.*"], WEEK, 1),
        recent(REJECTED, &["rejected"], WEEK, 10_000),
        recent(RATE_LIMITS, &["lane.*"], DAY, 1),
        recent(CACHE, &["cache.*.*"], DAY, 1),
        recent(MEMOS, &["memo.*"], YEAR, 1),
    ]
}

pub async fn ensure(jetstream: &Context, replicas: usize) -> Result<(), BusError> {
    let client = jetstream.client();
    let is_lone = replicas == 1 && client.server_info().cluster.is_none();
    // No other server can leave one stream unflushed.
    let unflushed =
        (is_lone && client.is_server_compatible(2, 12, 0)).then_some(PersistenceMode::Async);
    for (stream, mut config) in configs(replicas) {
        config.persist_mode = unflushed.filter(|_| UNFLUSHED.contains(&stream));
        let subjects = config.subjects.clone();
        // A replica that lost the race to create it finds it on the second look.
        let found = match jetstream.get_or_create_stream(config.clone()).await {
            Err(_) => jetstream.get_or_create_stream(config).await,
            found => found,
        };
        let found = found.map_err(|cause| BusError::Setup { stream, cause: cause.into() })?;
        let mut config = found.cached_info().config.clone();
        match config.metadata.get(FORMAT).and_then(|it| it.parse().ok()) {
            Some(newer) if newer > STORE_FORMAT => return Err(BusError::NewerStore(newer)),
            // A program of format 1 would take every link for a damaged object. This stops it.
            Some(older) if older < STORE_FORMAT && stream == LOG => {
                config.metadata.insert(FORMAT.to_owned(), STORE_FORMAT.to_string());
                let updated = jetstream.update_stream(config).await;
                updated.map_err(|cause| BusError::Setup { stream, cause: cause.into() })?;
            }
            _ if stream == INPUTS && config.subjects.iter().any(|it| it.contains(".output.")) => {
                let parted = part_outputs(jetstream, Config { subjects, ..config }, unflushed);
                parted.await.map_err(|cause| BusError::Setup { stream, cause })?;
            }
            _ => {}
        }
    }
    if jetstream.get_object_store(BLOBS).await.is_ok() {
        return Ok(());
    }
    let config = object_store::Config {
        bucket: BLOBS.to_owned(),
        num_replicas: replicas,
        ..Default::default()
    };
    match jetstream.create_object_store(config).await {
        Err(cause) if jetstream.get_object_store(BLOBS).await.is_err() => {
            Err(BusError::Setup { stream: BLOBS, cause: cause.into() })
        }
        _ => Ok(()),
    }
}

/// Format 1 flushed orders, and put outputs among the `inputs`. A stream's mode cannot be changed,
/// so that of the orders is made anew, and an orchestrator sends again what it held.
async fn part_outputs(
    jetstream: &Context,
    inputs: Config,
    persist_mode: Option<PersistenceMode>,
) -> Result<(), async_nats::Error> {
    let claim = PublishMessage::build().expected_last_subject_sequence(0);
    if jetstream.send_publish(UPGRADE_SUBJECT, claim).await?.await.is_ok() {
        let tasks = jetstream.get_stream(TASKS).await?.cached_info().config.clone();
        if persist_mode.is_some() && tasks.persist_mode != persist_mode {
            jetstream.delete_stream(TASKS).await?;
            let tasks = Config { persist_mode, ..tasks };
            // A process that is starting may have made it meanwhile, without the operator's limits.
            if jetstream.create_stream(tasks.clone()).await.is_err() {
                jetstream.update_stream(tasks).await?;
            }
        }
    } else {
        // Another process is at it. If that has died, the orders stay in a stream that is flushed.
        for _ in 0..50 {
            if jetstream.get_stream(INPUTS).await?.cached_info().config.subjects == inputs.subjects
            {
                return Ok(());
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
    jetstream.update_stream(inputs).await?;
    Ok(())
}

#[test]
fn each_subject_of_the_asyncapi_document_is_stored_and_has_its_schema() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schemas/json");
    let document = std::fs::read(folder.join("asyncapi.json")).unwrap();
    let document: serde_json::Value = serde_json::from_slice(&document).unwrap();
    for (name, channel) in document.get("channels").unwrap().as_object().unwrap() {
        let tokens = channel["address"].as_str().unwrap().split('.');
        let filter =
            Vec::from_iter(tokens.map(|it| if it.starts_with('{') { "*" } else { it })).join(".");
        let takes = |stored: &String| {
            let mut pairs = stored.split('.').zip(filter.split('.'));
            stored.split('.').count() == filter.split('.').count()
                && pairs.all(|(a, b)| a == "*" || a == b)
        };
        assert!(configs(1).iter().any(|(_, config)| config.subjects.iter().any(takes)), "{filter}");
        let schema = channel["messages"][name]["payload"]["$ref"].as_str();
        assert!(schema.is_none_or(|path| folder.join(path).exists()), "{name}");
    }
}
