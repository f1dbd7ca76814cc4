use briefwire_protocol::Role;
use briefwire_workflows::WORKFLOWS;

fn main() -> std::process::ExitCode {
    briefwire_runtime::main(Role::Orchestrator, WORKFLOWS, briefwire_orchestration::serve)
}
