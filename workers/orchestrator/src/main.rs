fn main() -> std::process::ExitCode {
    briefwire_runtime::main(briefwire_schemas::Role::Orchestrator, briefwire_orchestrator::serve)
}
