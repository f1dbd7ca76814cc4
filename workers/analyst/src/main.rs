use briefwire_protocol::Role;
use briefwire_workflows::WORKFLOWS;

fn main() -> std::process::ExitCode {
    briefwire_gather::reader_process().unwrap_or_else(|| {
        briefwire_runtime::main(Role::Analyst, WORKFLOWS, async |worker| {
            worker.serve_role(Role::Analyst).await
        })
    })
}
