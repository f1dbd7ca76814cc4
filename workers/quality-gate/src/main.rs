use briefwire_schemas::Role;

fn main() -> std::process::ExitCode {
    briefwire_runtime::main(Role::QualityGate, briefwire_quality_gate::serve)
}
