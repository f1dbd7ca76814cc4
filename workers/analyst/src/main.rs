fn main() -> std::process::ExitCode {
    briefwire_gather::reader_process().unwrap_or_else(|| {
        briefwire_runtime::main(briefwire_schemas::Role::Analyst, briefwire_analyst::serve)
    })
}
