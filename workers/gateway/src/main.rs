use std::path::PathBuf;

use briefwire_gateway::{HttpSettings, Listener};
use clap::Args;

#[derive(Args)]
struct Flags {
    #[command(flatten)]
    http: HttpSettings,
    /// Where the operator's token is kept [default: the folder that `briefwire` keeps its data in]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

fn main() -> std::process::ExitCode {
    briefwire_runtime::main_with(
        "gateway",
        briefwire_workflows::WORKFLOWS,
        |Flags { http, data_dir }, _| Listener::bind(http, data_dir.as_deref()),
        async |worker, listener| {
            let shutdown = worker.shutdown.clone();
            listener
                .serve(&worker.bus, &worker.settings, async move { shutdown.requested().await })
                .await
        },
    )
}
