//! From a request or the console's form to a run. The memo travels as the first document, so that it
//! is uploaded, stored and read like any other.

use briefwire_client::copy;
use briefwire_domain::{Limits, SourceType};
use briefwire_protocol::{
    BriefRequest, Fields, Parameters, RequestDocument, RequestError, Role, fields_of, take_fields,
};
use briefwire_runtime::{AdmitError, Form, NewRun};
use serde::Deserialize;
use serde_json::json;

use crate::types::{CheckParameters, GivenMemo};

#[derive(Deserialize)]
struct Own {
    memo: Option<GivenMemo>,
    from_run: Option<String>,
}

pub fn parse(
    mut fields: Fields,
    limits: &Limits,
) -> Result<(BriefRequest, Parameters), RequestError> {
    let Own { memo, from_run } = take_fields(&mut fields, &["memo", "from_run"])?;
    let memo = match memo {
        Some(GivenMemo::Document(document)) => document,
        Some(GivenMemo::Text(text)) if !text.trim().is_empty() => RequestDocument {
            name: "memo.md".to_owned(),
            text: Some(text),
            ..RequestDocument::default()
        },
        _ => {
            return Err(RequestError::new(
                "memo",
                "it is empty; give the text or the file to check",
            ));
        }
    };
    memo.validate("memo")?;
    let names_a_company = fields.get("company_name").is_some_and(|it| !it.is_null());
    if !names_a_company {
        let name = String::from_iter(memo.name.chars().take(limits.max_name_chars));
        fields.insert("company_name".to_owned(), name.into());
    }
    let mut common = BriefRequest::from_fields(fields, limits)?;
    // The judge is the only model that a check asks, so it needs no other beside it.
    common.model = common.judge_model.clone().or(common.model);
    if common.our_company.is_some() {
        return Err(RequestError::new(
            "our_company",
            "a check does not take it; give the profile under `documents`",
        ));
    }
    let has_documents = common.has_documents();
    if !has_documents && !names_a_company && from_run.is_none() {
        let problem = "there is nothing to check the memo against; give documents, a finished run or a company to research";
        return Err(RequestError::new("documents", problem));
    }
    common.documents.insert(0, RequestDocument { source_type: Some(SourceType::Internal), ..memo });
    let from_run = from_run.as_deref().map(briefwire_protocol::RunId::for_request);
    Ok((
        common,
        Parameters::new(&CheckParameters {
            names_a_company,
            has_documents,
            from_run,
            earlier: None,
        }),
    ))
}

pub fn message(common: &BriefRequest, parameters: CheckParameters) -> Fields {
    let mut common = common.clone();
    let memo = (!common.documents.is_empty()).then(|| common.documents.remove(0));
    let mut fields = fields_of(&common);
    fields.retain(|name, _| name != "company_name" || parameters.names_a_company);
    fields.insert("memo".to_owned(), json!(memo));
    fields.extend(parameters.from_run.map(|id| ("from_run".to_owned(), json!(id))));
    fields
}

pub fn from_form(form: Form<'_>) -> Result<Fields, RequestError> {
    let mut fields = form.fields(&["memo", "company_name", "from_run"]);
    if form
        .files
        .get("memo")
        .is_some_and(|file| fields.insert("memo".to_owned(), json!(file)).is_some())
    {
        return Err(RequestError::new("memo", "it is given twice; give it as text or as a file"));
    }
    fields.insert("documents".to_owned(), json!(form.documents));
    Ok(fields)
}

/// The run gets its own copy of the one that it checks against.
pub async fn admit(
    mut run: NewRun<'_>,
    parameters: CheckParameters,
) -> Result<CheckParameters, AdmitError> {
    // The judge is the only model that a check asks.
    if let Some(judge) = run.binding.judge_model.clone().filter(|it| it.provider().is_some()) {
        run.binding.role_models.remove(&Role::Analyst);
        run.binding.model = judge;
    }

    let earlier = match (run.rerun, &parameters.from_run) {
        (Some((repeated, _)), _) => {
            repeated.spec.parameters.read::<CheckParameters>().and_then(|it| it.earlier)
        }
        (None, None) => None,
        (None, Some(id)) => match copy::delivered(&mut run, id).await {
            Ok((copy, _)) => Some(copy),
            Err(error) => return Err(RequestError::new("from_run", error.lasting()?).into()),
        },
    };
    Ok(CheckParameters { earlier, ..parameters })
}

#[cfg(test)]
mod tests {
    use briefwire_runtime::Request;

    use super::*;

    fn parse(body: &str) -> Result<Request, RequestError> {
        Request::parse(&crate::CheckWorkflow, body.as_bytes(), &Limits::DEFAULT)
    }

    #[test]
    fn each_bad_request_names_its_field_and_the_fix() {
        for (body, field, says) in [
            ("{}", "memo", "give the text or the file"),
            (r#"{"memo": 3}"#, "memo", "as text, or as a document"),
            (r#"{"memo": {"name": "/etc/hosts"}}"#, "memo.text", "worker's disk"),
            (r#"{"memo": "It grew."}"#, "documents", "nothing to check the memo against"),
        ] {
            let error = parse(body).err().unwrap();
            assert_eq!(error.field.as_deref(), Some(field), "{error}");
            assert!(error.to_string().contains(says), "{error}");
        }
    }

    #[test]
    fn a_request_reads_back_as_it_is_written() {
        for rest in [
            r#""from_run": "r""#,
            r#""company_name": "Acme""#,
            r#""documents": [{"name": "a", "text": "b"}]"#,
        ] {
            let request = parse(&format!(r#"{{"memo": "It grew.", {rest}}}"#)).unwrap();
            let again = parse(&json!(request).to_string()).unwrap();
            assert_eq!((again.common, again.parameters), (request.common, request.parameters));
        }
    }
}
