//! From a template and its data to a page.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use briefwire_domain::markdown::one_line;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use serde::Serialize;

use crate::problem::Problem;
use crate::viewer::Viewer;

macro_rules! templates {
    ($($name:literal),+) => { [$((concat!($name, ".html"), include_str!(concat!("../../templates/", $name, ".html")))),+] };
}

static TEMPLATES: LazyLock<Result<Environment, minijinja::Error>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    // The ending of their names turns escaping on.
    for (name, source) in templates!(
        "layout",
        "parts",
        "attention",
        "battlecard",
        "prose",
        "search",
        "what-if",
        "companies",
        "company",
        "compare",
        "delivery",
        "digest",
        "timeline",
        "review",
        "error",
        "history",
        "inbox",
        "login",
        "new",
        "passage",
        "result",
        "run",
        "watchlist"
    ) {
        environment.add_template(name, source)?;
    }
    environment.add_template("chart.html", briefwire_render::chart::TEMPLATE)?;
    environment.add_filter("when", |time: &str| time.get(..16).unwrap_or(time).replace('T', " "));
    environment.add_filter("clock", |time: &str| time.get(11..19).unwrap_or(time).to_owned());
    environment.add_filter("words", words);
    environment.add_filter("line", |text: &str| one_line(text));
    environment.add_filter("dollars", |amount: f64| format!("${amount:.2}"));
    environment.add_filter("megabytes", briefwire_client::allowance::megabytes);
    environment.add_filter("number", |value: f64| value.to_string());
    environment.add_filter("query", encoded);
    environment.add_filter("tenths", |score: f64| format!("{score:.1}"));
    Ok(environment)
});

/// "ProductAnalyst" and "product_analyst" are both "Product analyst".
fn words(name: &str) -> String {
    let mut spaced = String::new();
    for letter in name.chars() {
        let starts_word = !spaced.is_empty() && (letter.is_uppercase() || letter.is_ascii_digit());
        spaced.extend(
            ((starts_word && !spaced.ends_with(' ')) || matches!(letter, '_' | '-')).then_some(' '),
        );
        match letter {
            '_' | '-' => {}
            _ if spaced.is_empty() => spaced.extend(letter.to_uppercase()),
            _ => spaced.extend(letter.to_lowercase()),
        }
    }
    spaced
}

/// For one part of a path.
pub fn encoded(part: &str) -> String {
    url::form_urlencoded::byte_serialize(part.as_bytes()).collect()
}

pub fn data(value: impl Serialize) -> Value {
    Value::from(Serde(value))
}

/// `viewer` is none for a stranger.
pub fn render(template: &str, viewer: Option<&Viewer>, content: Value) -> Response {
    render_around(template, None, viewer, content)
}

/// `inner` is a workflow's own template, and the name under which the page gets its markup.
pub fn render_around(
    template: &str,
    inner: Option<(&str, &str)>,
    viewer: Option<&Viewer>,
    content: Value,
) -> Response {
    let me = viewer
        .map(|it| context! { name => it.name(), signature => it.signature(), sees_all => it.sees_all(), csrf => it.csrf() });
    let content = context! { me, ..content };
    let fill = |all: &Environment| {
        let mut markup = BTreeMap::new();
        if let Some((name, source)) = inner {
            let html = all.render_named_str("inner.html", source, content.clone())?;
            markup.insert(name.to_owned(), Value::from_safe_string(html));
        }
        all.get_template(&format!("{template}.html"))?
            .render(context! { ..Value::from(markup), ..content })
    };
    let environment = TEMPLATES.as_ref().map_err(ToString::to_string);
    let rendered = environment.and_then(|all| fill(all).map_err(|error| format!("{error:#}")));
    match rendered {
        Ok(page) => Html(page).into_response(),
        Err(error) => {
            tracing::error!(template, error, "a page could not be rendered");
            (
                StatusCode::INTERNAL_SERVER_ERROR,
                "This page could not be shown. It is a fault in Briefwire; please report it.",
            )
                .into_response()
        }
    }
}

pub fn error_page(problem: &Problem, viewer: Option<&Viewer>, path: &str) -> Response {
    if problem.status() == StatusCode::UNAUTHORIZED {
        let query =
            url::form_urlencoded::Serializer::new(String::new()).append_pair("next", path).finish();
        return Redirect::to(&format!("/login?{query}")).into_response();
    }
    (problem.status(), render("error", viewer, context! { problem => data(problem) }))
        .into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_is_named_in_plain_words() {
        assert_eq!(["assess-2", "ProductAnalyst"].map(words), ["Assess 2", "Product analyst"]);
    }

    #[test]
    fn a_problem_is_shown_as_a_page_with_its_status() {
        let page = error_page(&Problem::missing("run"), None, "/runs/r");
        assert!(TEMPLATES.is_ok() && page.status() == StatusCode::NOT_FOUND);
        assert!(page.headers()["content-type"].as_bytes().starts_with(b"text/html"));
    }
}
