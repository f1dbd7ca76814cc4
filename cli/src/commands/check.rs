//! Starting a check.

use briefwire_check::CheckWorkflow;
use briefwire_check::types::CheckParameters;
use briefwire_protocol::{BriefRequest, Parameters};
use briefwire_runtime::Request;

use super::request::RequestBuilder;
use super::start;
use crate::arguments::{CheckArguments, Common};
use crate::exit::{CliError, Exit};

pub async fn run(
    CheckArguments { file, company, sources, run, out, id }: &CheckArguments,
    common: &Common,
) -> Result<Exit, CliError> {
    if company.is_none() && sources.is_empty() && run.is_none() {
        return Err(CliError::bad_input(
            "there is nothing to check it against; add --sources PATH, --run ID or --company NAME",
        ));
    }
    let mut builder = RequestBuilder::new(out.as_deref(), common);
    let memo = builder.file(file, "FILE")?;
    let given = builder.company(company.as_deref().unwrap_or_default(), sources)?;
    let mut request =
        BriefRequest { request_id: id.clone(), ..given.request(&BriefRequest::default()) };
    request.documents.insert(0, memo);
    let parameters = CheckParameters {
        names_a_company: company.is_some(),
        from_run: run.clone(),
        ..CheckParameters::default()
    };
    let request = Request {
        workflow: &CheckWorkflow,
        common: request,
        parameters: Parameters::new(&parameters),
    };
    start::deliver(builder.build(request)?, out.clone(), common).await
}
