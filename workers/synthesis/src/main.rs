use briefwire_protocol::Role;
use briefwire_workflows::WORKFLOWS;

fn main() -> std::process::ExitCode {
    briefwire_runtime::main(Role::Synthesis, WORKFLOWS, async |worker| {
        worker.serve_role(Role::Synthesis).await
    })
}
