//! The page on which a user chooses their destinations.

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use minijinja::{Value, context};

use super::page::{data, render};
use super::posted::PostedForm;
use crate::access::{Access, ChosenDestination, DestinationRequest};
use crate::problem::Problem;

pub async fn show(access: Access) -> Result<Response, Problem> {
    page(&access, context! {}).await
}

pub async fn choose(Path(kind): Path<String>, posted: PostedForm) -> Result<Response, Problem> {
    let address = posted.get("address").unwrap_or_default().to_owned();
    let access = &posted.access;
    match access.choose(&kind, DestinationRequest { address }).await {
        Ok(ChosenDestination { secret: Some(secret), .. }) => {
            page(access, context! { sent => kind, secret }).await
        }
        Ok(_) => Ok(Redirect::to("/delivery").into_response()),
        Err(problem) => {
            let form = context! { sent => kind, problem => data(&problem) };
            Ok((problem.status(), page(access, form).await?).into_response())
        }
    }
}

pub async fn remove(Path(kind): Path<String>, posted: PostedForm) -> Result<Redirect, Problem> {
    posted.access.remove_destination(&kind).await.map(|()| Redirect::to("/delivery"))
}

async fn page(access: &Access, form: Value) -> Result<Response, Problem> {
    let destinations = data(access.destinations().await?);
    Ok(render("delivery", Some(&access.viewer), context! { destinations, ..form }))
}
