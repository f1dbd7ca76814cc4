use briefwire_gateway::Listener;

fn main() -> std::process::ExitCode {
    briefwire_runtime::main_with(
        "gateway",
        |http, _| Listener::bind(http),
        async |worker, listener| {
            let shutdown = worker.shutdown.clone();
            listener
                .serve(&worker.bus, &worker.settings, async move { shutdown.requested().await })
                .await
        },
    )
}
