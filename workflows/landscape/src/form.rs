//! From the console's form to a request.

use briefwire_protocol::{Company, Fields, RequestDocument, RequestError, slug};
use briefwire_runtime::Form;
use serde_json::json;

use crate::types::MAX_COMPANIES;

pub fn read(form: Form<'_>) -> Result<Fields, RequestError> {
    let mut fields = form.fields(&["our_company"]);
    let lines = form.typed.get("companies").copied().unwrap_or_default();
    fields.insert("discover".to_owned(), form.typed.contains_key("discover").into());
    fields.insert("companies".to_owned(), json!(companies(lines, form.documents)?));
    Ok(fields)
}

/// A file is that company's whose name begins its own, or that of one of its folders.
fn companies(lines: &str, files: Vec<RequestDocument>) -> Result<Vec<Company>, RequestError> {
    let mut companies = Vec::from_iter(
        lines.lines().map(str::trim).filter(|line| !line.is_empty()).map(Company::named),
    );
    let slugs = Vec::from_iter(companies.iter().map(|it| format!("{}-", it.slug())));
    // With too many, the request is refused for that.
    for file in files.into_iter().filter(|_| slugs.len() <= MAX_COMPANIES) {
        let owner = file.name.split('/').find_map(|part| {
            let part = format!("{}-", slug(part));
            (0..slugs.len())
                .filter(|at| part.starts_with(&slugs[*at]))
                .max_by_key(|at| slugs[*at].len())
        });
        let problem = || {
            RequestError::new(
                "documents",
                format!(
                    "{} is no company's; begin its name, or its folder's, with the company's",
                    file.name
                ),
            )
        };
        let owner = owner.ok_or_else(problem)?;
        companies[owner].documents.push(file);
    }
    Ok(companies)
}
