//! From a request or the console's form to a run.

use briefwire_client::{ClientError, companies, copy};
use briefwire_domain::Limits;
use briefwire_domain::markdown::one_line;
use briefwire_protocol::{
    BriefRequest, Fields, Parameters, RequestError, RunId, fields_of, slug, take_fields,
};
use briefwire_runtime::{AdmitError, Form, NewRun};
use serde::Deserialize;
use serde_json::json;

use crate::types::{AskParameters, DESCRIPTION, MAX_COMPANIES, MAX_QUESTION_CHARS, MAX_RUNS};

const OWN: [&str; 6] = ["question", "company_name", "companies", "from_runs", "from_run", "after"];
const MOST_CORRECTIONS: usize = 100;
const TITLE_CHARS: usize = 120;

#[derive(Deserialize)]
struct Own {
    question: Option<String>,
    company_name: Option<String>,
    companies: Option<Vec<String>>,
    from_runs: Option<Vec<String>>,
    from_run: Option<String>,
    after: Option<String>,
}

pub fn parse(
    mut fields: Fields,
    limits: &Limits,
) -> Result<(BriefRequest, Parameters), RequestError> {
    let own: Own = take_fields(&mut fields, &OWN)?;
    let refuse = |field, problem: &str| Err(RequestError::new(field, problem));
    let mut asked = AskParameters {
        question: one_line(&own.question.unwrap_or_default()),
        after: own.after.as_deref().map(RunId::for_request),
        ..AskParameters::default()
    };
    let names =
        Vec::from_iter(own.company_name.into_iter().chain(own.companies.into_iter().flatten()));
    let runs = Vec::from_iter(own.from_run.into_iter().chain(own.from_runs.into_iter().flatten()));
    if !asked.question.contains(char::is_alphanumeric) {
        return refuse("question", "it is empty; say what you want to know");
    } else if asked.question.chars().count() > MAX_QUESTION_CHARS {
        return refuse(
            "question",
            &format!(
                "it is over {MAX_QUESTION_CHARS} characters; shorten it, and give the rest as a document"
            ),
        );
    } else if names.len() > MAX_COMPANIES {
        return refuse(
            "companies",
            &format!(
                "there are more than {MAX_COMPANIES}; make a landscape, and ask about that run"
            ),
        );
    } else if runs.len() > MAX_RUNS {
        return refuse("from_runs", &format!("there are more than {MAX_RUNS}; give fewer"));
    }
    for name in names {
        let named = Fields::from_iter([("company_name".to_owned(), name.into())]);
        let name = BriefRequest::from_fields(named, limits)?.company_name;
        asked
            .companies
            .extend(asked.companies.iter().all(|it| slug(it) != slug(&name)).then_some(name));
    }
    for id in runs.iter().map(|it| RunId::for_request(it)) {
        asked.from_runs.extend((!asked.from_runs.contains(&id)).then_some(id));
    }
    // A run is listed under its one company, or else under its question.
    let name = match asked.companies.as_slice() {
        [only] => only.clone(),
        _ => title(&asked.question).chars().take(limits.max_name_chars).collect(),
    };
    fields.insert("company_name".to_owned(), name.into());
    let common = BriefRequest::from_fields(fields, limits)?;
    asked.has_documents = common.has_documents();
    if common.our_company.is_some() {
        return refuse(
            "our_company",
            "a question does not take it; give the profile under `documents`",
        );
    } else if !asked.has_sources() && asked.companies.is_empty() {
        return refuse(
            "documents",
            "there is nothing to answer from; give documents, a finished run or a company to research",
        );
    }
    Ok((common, Parameters::new(&asked)))
}

pub fn title(question: &str) -> String {
    match question.char_indices().nth(TITLE_CHARS) {
        Some((end, _)) => format!("{}…", question[..end].trim_end()),
        None => question.to_owned(),
    }
}

pub fn message(
    common: &BriefRequest,
    AskParameters { question, companies, from_runs, after, .. }: AskParameters,
) -> Fields {
    let own = fields_of(
        &json!({"question": question, "companies": companies, "from_runs": from_runs, "after": after}),
    );
    let own = own.into_iter().filter(|(_, value)| !value.is_null() && *value != json!([]));
    own.chain(fields_of(common).into_iter().filter(|(name, _)| name != "company_name")).collect()
}

pub fn from_form(form: Form<'_>) -> Fields {
    let mut fields = form.fields(&["question", "from_run"]);
    let names = form.typed.get("companies").into_iter().flat_map(|it| it.lines());
    fields.insert("companies".to_owned(), names.filter(|it| !it.trim().is_empty()).collect());
    fields.insert("documents".to_owned(), json!(form.documents));
    fields
}

/// The run gets its own copy of each one that it draws on.
pub async fn admit(
    mut run: NewRun<'_>,
    mut asked: AskParameters,
) -> Result<AskParameters, AdmitError> {
    if let Some((repeated, _)) = run.rerun {
        let earlier = repeated.spec.parameters.read::<AskParameters>().unwrap_or_default().earlier;
        return Ok(AskParameters { earlier, ..asked });
    }
    let mut earlier = Vec::new();
    for id in asked.runs() {
        let is_followed = asked.after.as_ref() == Some(id);
        let refusal = |error: ClientError| -> Result<_, AdmitError> {
            Err(RequestError::new(
                if is_followed { "after" } else { "from_runs" },
                error.lasting()?,
            )
            .into())
        };
        let (copy, drawn_on) = copy::delivered(&mut run, id).await.or_else(refusal)?;
        let (workflow, spec) = (drawn_on.flow.description(), drawn_on.spec());
        // What was struck there, or from its company since, stays out of the answer.
        let since = companies::file(run.bus, run.binding.owner.as_deref(), &spec.company_name)
            .await?
            .corrections;
        let (theirs, standing) = (&spec.binding.corrections, &mut run.binding.corrections.standing);
        for correction in theirs.standing.iter().chain(&theirs.own).chain(&since) {
            if correction.claim.is_some() && !standing.contains(correction) {
                standing.push(correction.clone());
            }
        }
        standing.sort_by_key(|it| it.at);
        standing.drain(..standing.len().saturating_sub(MOST_CORRECTIONS));
        if is_followed && workflow.name != DESCRIPTION.name {
            let problem = format!(
                "run {id} is a {}, and no answer; give it as a run to answer from",
                workflow.noun
            );
            return Err(RequestError::new("after", problem).into());
        }
        earlier.push(copy);
    }
    asked.earlier = earlier;
    Ok(asked)
}

#[cfg(test)]
mod tests {
    use briefwire_runtime::Request;
    use serde_json::Value;

    use super::*;

    fn parse(body: &Value) -> Result<Request, RequestError> {
        Request::parse(&crate::AskWorkflow, body.to_string().as_bytes(), &Limits::DEFAULT)
    }

    #[test]
    fn each_bad_request_names_its_field_and_the_fix() {
        for (body, field, says) in [
            (json!({"from_run": "r"}), "question", "say what you want to know"),
            (json!({"question": "x".repeat(2_001), "from_run": "r"}), "question", "shorten it"),
            (json!({"question": "Why?"}), "documents", "nothing to answer from"),
            (
                json!({"question": "Why?", "companies": vec!["Acme"; 11]}),
                "companies",
                "make a landscape",
            ),
            (json!({"question": "Why?", "from_run": "r", "depth": "far"}), "depth", "quick"),
        ] {
            let error = parse(&body).err().unwrap();
            assert_eq!(error.field.as_deref(), Some(field), "{error}");
            assert!(error.to_string().contains(says), "{error}");
        }
    }

    #[test]
    fn a_request_reads_back_as_it_is_written() {
        for body in [
            json!({"question": "Why?", "from_run": "r", "after": "a"}),
            json!({"question": "Why?", "company_name": "Acme", "companies": ["ACME", "Birch"]}),
            json!({"question": "Why?", "documents": [{"name": "a", "text": "b"}]}),
        ] {
            let request = parse(&body).unwrap();
            let again = parse(&json!(request)).unwrap();
            assert_eq!((again.common, again.parameters), (request.common, request.parameters));
        }
    }
}
