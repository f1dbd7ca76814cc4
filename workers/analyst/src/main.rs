fn main() -> std::process::ExitCode {
    briefwire_runtime::main(briefwire_schemas::Role::Analyst, briefwire_analyst::serve)
}
