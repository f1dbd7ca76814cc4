//! What the engine itself costs: the real orchestrator, worker loop and broker, on seven steps that
//! only return 2 KiB.

mod batch;
mod ceiling;
mod cluster;
mod workflow;

use std::time::Instant;

use cluster::BenchCluster;
use futures::{StreamExt, TryStreamExt, stream};
use serde::Serialize;

use crate::arguments::{BenchArguments, Common};
use crate::exit::{CliError, Exit};
use crate::print;

const WARM_UP_RUNS: usize = 5;
const LONE_RUNS: usize = 20;

#[derive(Serialize)]
struct Throughput {
    runs_per_s: f64,
    alone_p50_ms: f64,
    /// Stored messages. Acknowledgements and deletions come on top.
    writes_per_run: usize,
    /// Of a client that only makes those writes. Left out where steps wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    ceiling_runs_per_s: Option<f64>,
}

pub async fn run(arguments: &BenchArguments, common: &Common) -> Result<Exit, CliError> {
    let cluster = BenchCluster::start(arguments, common).await?;
    if arguments.batch {
        print::json(&batch::measure(&cluster, arguments.runs.get()).await?);
        cluster.stop().await;
        return Ok(Exit::Success);
    }
    let is_idle = arguments.step_milliseconds == 0;
    let mut alone = Vec::new();
    for _ in 0..if is_idle { WARM_UP_RUNS + LONE_RUNS } else { 1 } {
        alone.push(cluster.one_run().await?);
    }
    let writes = ceiling::record_writes(&cluster).await?;
    let started = Instant::now();
    let runs = stream::iter(0..arguments.runs.get()).map(|_| cluster.one_run());
    runs.buffer_unordered(arguments.at_a_time.get()).map_ok(drop).try_collect::<()>().await?;
    let runs_per_s = rate(arguments.runs.get(), started);
    cluster.stop().await;
    print::json(&Throughput {
        runs_per_s,
        alone_p50_ms: median(alone.split_off(if is_idle { WARM_UP_RUNS } else { 0 })),
        writes_per_run: writes.len(),
        ceiling_runs_per_s: match is_idle {
            true => Some(ceiling::measure(&writes, arguments, common).await?),
            false => None,
        },
    });
    Ok(Exit::Success)
}

fn rate(runs: usize, started: Instant) -> f64 {
    tenths(runs as f64 / started.elapsed().as_secs_f64())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
