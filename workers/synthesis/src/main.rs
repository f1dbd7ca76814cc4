use briefwire_schemas::Role;

fn main() -> std::process::ExitCode {
    briefwire_runtime::main(Role::Synthesis, briefwire_synthesis::serve)
}
