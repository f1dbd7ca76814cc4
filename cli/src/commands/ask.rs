//! Asking a question.

use briefwire_ask::AskWorkflow;
use briefwire_ask::types::AskParameters;
use briefwire_protocol::{BriefRequest, Parameters};
use briefwire_runtime::Request;

use super::request::RequestBuilder;
use super::start;
use crate::arguments::{AskArguments, Common};
use crate::exit::{CliError, Exit};

pub async fn run(
    AskArguments { question, company, sources, run, after, out, id }: &AskArguments,
    common: &Common,
) -> Result<Exit, CliError> {
    if company.is_empty() && sources.is_empty() && run.is_empty() && after.is_none() {
        return Err(CliError::bad_input(
            "there is nothing to answer from; add --sources PATH, --run ID, --after ID or --company NAME",
        ));
    }
    let mut builder = RequestBuilder::new(out.as_deref(), common);
    let given = builder.company("", sources)?.request(&BriefRequest::default());
    let (question, companies, from_runs, after) =
        (question.clone(), company.clone(), run.clone(), after.clone());
    let request = Request {
        workflow: &AskWorkflow,
        common: BriefRequest { request_id: id.clone(), ..given },
        parameters: Parameters::new(&AskParameters {
            question,
            companies,
            from_runs,
            after,
            ..AskParameters::default()
        }),
    };
    start::deliver(builder.build(request)?, out.clone(), common).await
}
