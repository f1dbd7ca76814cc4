//! From a landscape's request to its companies, or to what is wrong with them.

use briefwire_domain::Limits;
use briefwire_protocol::{BriefRequest, Fields, Parameters, RequestError, take_fields};
use serde_json::{Value, json};

use crate::types::{LandscapeParameters, MAX_COMPANIES, NOT_SHARED};

const EXAMPLE: &str = r#"{"companies": ["Acme", {"company_name": "Birch", "ticker": "BRCH"}]}"#;

pub fn parse(
    mut fields: Fields,
    limits: &Limits,
) -> Result<(BriefRequest, Parameters), RequestError> {
    let Some(Value::Array(companies)) = fields.get_mut("companies") else {
        return Err(RequestError::new(
            "companies",
            format!("it is no list; give a list, as in {EXAMPLE}"),
        ));
    };
    for name in companies.iter_mut().filter(|it| it.is_string()) {
        *name = json!({ "company_name": name });
    }
    if let Some(field) = NOT_SHARED.into_iter().find(|field| fields.contains_key(*field)) {
        let problem =
            format!("a landscape does not take it; give each company its own, as in {EXAMPLE}");
        return Err(RequestError::new(field, problem));
    }
    let mut landscape: LandscapeParameters = take_fields(&mut fields, &LandscapeParameters::KEYS)?;
    check_count(&landscape)?;

    fields.insert("company_name".to_owned(), "-".into());
    let shared = BriefRequest::from_fields(fields, limits)?;
    let mut slugs = Vec::new();
    for (list, companies) in
        [("companies", &mut landscape.companies), ("candidates", &mut landscape.candidates)]
    {
        for (index, company) in companies.iter_mut().enumerate() {
            let place = format!("{list}[{index}]");
            let own = company.request(&shared).tidied(limits).map_err(|it| RequestError {
                field: it.field.map(|field| format!("{place}.{field}")),
                ..it
            })?;
            company.company_name = own.company_name;
            if slugs.contains(&company.slug()) {
                return Err(RequestError::new(
                    place,
                    format!("{} is named twice; name each company once", company.company_name),
                ));
            }
            slugs.push(company.slug());
        }
    }
    Ok((BriefRequest { company_name: landscape.title(), ..shared }, Parameters::new(&landscape)))
}

fn check_count(landscape: &LandscapeParameters) -> Result<(), RequestError> {
    let (field, problem) = match landscape.companies.len() {
        count if count > MAX_COMPANIES => (
            "companies",
            format!(
                "there are {count} and the limit is {MAX_COMPANIES}; split them into several landscapes"
            ),
        ),
        0 => ("companies", format!("there are none; name some, as in {EXAMPLE}")),
        1 if !landscape.discover => (
            "companies",
            "one is no comparison; name another, or have its competitors discovered (--discover)"
                .to_owned(),
        ),
        _ if landscape.max_discovered == Some(0) => {
            ("max_discovered", "it is 0; give 1 or more, or leave it out".to_owned())
        }
        _ => return Ok(()),
    };
    Err(RequestError::new(field, problem))
}

#[cfg(test)]
mod tests {
    use briefwire_domain::Limits;
    use briefwire_runtime::Request;

    fn parse(body: &str) -> Result<Request, briefwire_protocol::RequestError> {
        Request::parse(&crate::LandscapeWorkflow, body.as_bytes(), &Limits::DEFAULT)
    }

    #[test]
    fn each_bad_request_names_its_field_and_the_fix() {
        let many =
            serde_json::json!({"companies": Vec::from_iter((0..51).map(|n| format!("c{n}")))})
                .to_string();
        for (body, field, says) in [
            ("{}", "companies", "give a list"),
            (r#"{"companies": ["A"]}"#, "companies", "--discover"),
            (&many, "companies", "the limit is 50"),
            (r#"{"companies": ["Acme", "ACME Inc."]}"#, "companies[1]", "named twice"),
            (r#"{"companies": ["A", " "]}"#, "companies[1].company_name", "empty"),
            (
                r#"{"companies": ["A", {"company_name": "B", "tiker": "B"}]}"#,
                "companies[1].tiker",
                "`ticker`",
            ),
            (r#"{"companies": ["A", "B"], "ticker": "A"}"#, "ticker", "each company its own"),
        ] {
            let error = parse(body).err().unwrap();
            assert_eq!(error.field.as_deref(), Some(field), "{error}");
            assert!(error.to_string().contains(says), "{error}");
        }
    }

    #[test]
    fn a_request_reads_back_as_it_is_written() {
        let request =
            parse(r#"{"companies": [" A ", "B"], "our_company": "We sell.", "request_id": "r"}"#)
                .unwrap();
        assert_eq!(request.common.company_name, "A and B");
        let again = parse(&serde_json::json!(request).to_string()).unwrap();
        assert_eq!((again.common, again.parameters), (request.common, request.parameters));
    }
}
