//! How fast the broker takes a run's writes when nothing reads, acknowledges or decides.

use std::time::{Duration, Instant};

use briefwire_bus::{Bus, subjects};
use futures::{StreamExt, TryStreamExt, stream};

use super::cluster::{BenchCluster, open};
use super::rate;
use crate::arguments::{BenchArguments, Common};
use crate::exit::CliError;
use crate::session::connection_to;

/// A run makes up to this many writes at a time.
const WIDTH: usize = 5;

pub struct Write {
    subject: String,
    body: Vec<u8>,
}

pub async fn record_writes(cluster: &BenchCluster) -> Result<Vec<Write>, CliError> {
    let messages = cluster.bus.listen("briefwire.>").await?;
    cluster.one_run().await?;
    let messages = messages.take_until(tokio::time::sleep(Duration::from_millis(100)));
    Ok(messages.map(|(subject, body)| Write { subject, body: body.to_vec() }).collect().await)
}

/// In runs a second, on a new store.
pub async fn measure(
    writes: &[Write],
    arguments: &BenchArguments,
    common: &Common,
) -> Result<f64, CliError> {
    let store = tempfile::tempdir().map_err(CliError::failed)?;
    let broker = open(store.path(), arguments, common).await?;
    let bus = Bus::connect(&connection_to(&broker)).await?;
    let own = writes.iter().find_map(|write| subjects::run_of(&write.subject));
    let own = own.map(|run| run.to_string()).unwrap_or_default();
    let one_run = async |number: usize| {
        for Write { subject, body } in writes {
            bus.send(subject.replace(&own, &format!("{number:032}")), body.clone()).await?;
        }
        Ok::<_, CliError>(())
    };
    let started = Instant::now();
    let runs = stream::iter(0..arguments.runs.get()).map(one_run);
    runs.buffer_unordered(arguments.at_a_time.get() * WIDTH).try_collect::<()>().await?;
    let runs_per_s = rate(arguments.runs.get(), started);
    broker.stop().await;
    Ok(runs_per_s)
}
