//! A whole batch at once, with single requests beside it.

use std::time::{Duration, Instant};

use briefwire_bus::RecordKind;
use futures::{StreamExt, TryStreamExt, stream};
use serde::Serialize;

use super::cluster::{BenchCluster, delivered, has_unfinished_work};
use super::{median, rate, tenths};
use crate::exit::CliError;

const BETWEEN_REQUESTS: Duration = Duration::from_millis(250);

#[derive(Serialize)]
pub struct BatchTimings {
    runs_per_s: f64,
    most_runs_at_work: u64,
    /// A timeout would be asked again as a revision.
    timeouts: usize,
    escalations: usize,
    single_request_p50_ms: f64,
    single_request_max_ms: f64,
    /// Of this process, which is every role and the client, after each tenth of the batch. Linux only.
    resident_mb: Vec<f64>,
}

pub async fn measure(cluster: &BenchCluster, runs: usize) -> Result<BatchTimings, CliError> {
    let (started, revisions) = (Instant::now(), cluster.bus.listen("briefwire.revision.>").await?);
    let requests = stream::iter(0..runs).map(|_| cluster.request(true));
    let results: Vec<_> = requests.buffered(32).try_collect().await?;
    let (mut resident_mb, mut singles, mut most_runs_at_work) = (Vec::new(), Vec::new(), 0);
    let batch = async {
        for (result, done) in results.into_iter().zip(1usize..) {
            delivered(result).await?;
            if done.is_multiple_of(runs.div_ceil(10)) {
                resident_mb.extend(resident());
            }
        }
        Ok(())
    };
    let beside = async {
        loop {
            most_runs_at_work = most_runs_at_work.max(cluster.bus.runs_at_work().await?);
            singles.push(cluster.one_run().await?);
            tokio::time::sleep(BETWEEN_REQUESTS).await;
        }
    };
    let outcome: Result<(), CliError> =
        tokio::select! { ended = batch => ended, failed = beside => failed };
    outcome?;
    let runs_per_s = rate(runs, started);
    // A single request may be under way, and would be left in a store that is kept.
    while has_unfinished_work(&cluster.bus).await? {
        tokio::time::sleep(BETWEEN_REQUESTS).await;
    }
    Ok(BatchTimings {
        runs_per_s,
        most_runs_at_work,
        timeouts: revisions.take_until(tokio::time::sleep(BETWEEN_REQUESTS)).count().await,
        escalations: cluster.bus.count(RecordKind::AllEscalations).await?,
        single_request_max_ms: singles.iter().copied().fold(0.0, f64::max),
        single_request_p50_ms: median(singles),
        resident_mb,
    })
}

fn resident() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(tenths(line.trim().strip_suffix("kB")?.trim().parse::<f64>().ok()? * 1024.0 / 1e6))
}
