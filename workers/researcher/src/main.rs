fn main() -> std::process::ExitCode {
    briefwire_researcher::reader_process().unwrap_or_else(|| {
        briefwire_runtime::main(briefwire_schemas::Role::Researcher, briefwire_researcher::serve)
    })
}
