use briefwire_schemas::Role;

fn main() -> std::process::ExitCode {
    briefwire_runtime::main(Role::Publisher, briefwire_publisher::serve)
}
