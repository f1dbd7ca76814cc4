//! What a request gives to read.

use std::collections::BTreeSet;

use briefwire_protocol::{BlobRef, BriefRequest, FailureClass, OurCompany, RequestDocument};
use briefwire_runtime::{Task, TaskError};

/// The request's documents, without repeats of the same content.
pub async fn documents(
    task: &Task,
    request: &BriefRequest,
) -> Result<Vec<RequestDocument>, TaskError> {
    let mut documents = request.documents.clone();
    if let Some(list) = &request.document_list {
        // The sender uploaded it, so its lack is no damage to the run's own state.
        let listed = task.load::<Vec<RequestDocument>>(list).await.map_err(|error| match error {
            TaskError::Failed(failure) => TaskError::new(FailureClass::Input, failure.message),
            interrupted => interrupted,
        });
        documents.extend(listed?);
        RequestDocument::validate_all(&documents, &task.limits())
            .map_err(|error| TaskError::new(FailureClass::Input, error))?;
    }
    let mut seen = BTreeSet::new();
    documents.retain(|document| {
        let inline = || document.text.as_ref().map(|text| BlobRef::of(text.as_bytes()));
        document.upload.clone().or_else(inline).is_none_or(|content| seen.insert(content.sha256))
    });
    Ok(documents)
}

pub fn profile(request: &BriefRequest) -> Option<RequestDocument> {
    let text = match request.our_company.as_ref()? {
        OurCompany::Document(document) => return Some(document.clone()),
        OurCompany::Text(text) => text.clone(),
        OurCompany::Facts(facts) => format!("{:#}", serde_json::Value::Object(facts.clone())),
    };
    Some(RequestDocument { name: "our-company".to_owned(), text: Some(text), ..Default::default() })
}

/// The document's bytes, which are in the run's store afterwards; or why there are none.
pub async fn bytes(
    task: &Task,
    document: &RequestDocument,
) -> Result<Result<Vec<u8>, String>, TaskError> {
    let limit = task.limits().max_document_bytes;
    match (&document.text, &document.upload) {
        (Some(text), _) => {
            task.store_bytes(text.as_bytes()).await.map(|_| Ok(text.clone().into_bytes()))
        }
        (None, Some(upload)) if upload.size > limit => Ok(Err(format!(
            "it is larger than {limit} bytes; split it, or raise --max-document-bytes"
        ))),
        (None, Some(upload)) => match task.load_bytes(upload).await {
            Err(TaskError::Failed(failure)) => Ok(Err(failure.message)),
            Err(interrupted) => Err(interrupted),
            Ok(bytes) => task.adopt(upload).await.map(|()| Ok(bytes)),
        },
        (None, None) => Ok(Err(document.unreadable.clone().unwrap_or_default())),
    }
}
