//! The page on which a user chooses their destinations.

use axum::Extension;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use minijinja::{Value, context};

use super::page::{data, render};
use super::posted::Posted;
use crate::desk::{Chosen, Desk, DestinationRequest};
use crate::problem::Problem;

pub async fn show(Extension(desk): Extension<Desk>) -> Result<Response, Problem> {
    page(&desk, context! {}).await
}

pub async fn choose(Path(kind): Path<String>, posted: Posted) -> Result<Response, Problem> {
    let address = posted.get("address").unwrap_or_default().to_owned();
    let desk = &posted.desk;
    match desk.choose(&kind, DestinationRequest { address }).await {
        Ok(Chosen { secret: Some(secret), .. }) => {
            page(desk, context! { sent => kind, secret }).await
        }
        Ok(_) => Ok(Redirect::to("/delivery").into_response()),
        Err(problem) => {
            let form = context! { sent => kind, problem => data(&problem) };
            Ok((problem.code(), page(desk, form).await?).into_response())
        }
    }
}

pub async fn remove(Path(kind): Path<String>, posted: Posted) -> Result<Redirect, Problem> {
    posted.desk.remove_destination(&kind).await.map(|()| Redirect::to("/delivery"))
}

async fn page(desk: &Desk, form: Value) -> Result<Response, Problem> {
    let destinations = data(desk.destinations().await?);
    Ok(render("delivery", Some(&desk.viewer), context! { destinations, ..form }))
}
