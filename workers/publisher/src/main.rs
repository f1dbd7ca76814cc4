use briefwire_protocol::Role;
use briefwire_workflows::WORKFLOWS;

fn main() -> std::process::ExitCode {
    briefwire_render::use_typesetter(briefwire_typeset::typeset);
    briefwire_runtime::main(Role::Publisher, WORKFLOWS, async |worker| {
        tokio::try_join!(
            worker.clone().serve_role(Role::Publisher),
            briefwire_delivery::serve(worker)
        )
        .map(drop)
    })
}
