use std::time::Duration;

use clap::Args;

#[derive(Clone, Args)]
#[command(next_help_heading = "Storage")]
pub struct StorageSettings {
    /// Delete each run this long after its end, such as 90d or 12h [default: keep all]
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub keep_runs: Option<Duration>,
    /// The broker's storage for all copies of all streams. No run is begun past 80% of it
    #[arg(long, value_name = "N")]
    pub max_storage_bytes: Option<u64>,
}

/// A bare number is refused: a wrong guess at its unit would delete runs.
fn time(text: &str) -> Result<Duration, &'static str> {
    let units = [('d', 86_400), ('h', 3_600), ('m', 60), ('s', 1)];
    let seconds = units.into_iter().find_map(|(unit, seconds)| {
        let number: u16 = text.trim().strip_suffix(unit)?.trim().parse().ok()?;
        Some(u64::from(number) * seconds).filter(|seconds| *seconds > 0)
    });
    seconds.map(Duration::from_secs).ok_or("write a number and its unit (d, h, m or s), like 90d")
}
