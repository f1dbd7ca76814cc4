#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct JournalError(pub String);

/// Where one task's calls are recorded, so that doing the task again does not pay for them again.
pub trait Journal: Send + Sync {
    fn result(
        &self,
        request_hash: &str,
    ) -> impl Future<Output = Result<Option<Vec<u8>>, JournalError>> + Send;

    fn begin(&self, request_hash: &str) -> impl Future<Output = Result<(), JournalError>> + Send;

    /// Gives the result that stands, which is another worker's if that one came first.
    fn finish(
        &self,
        request_hash: &str,
        result: Vec<u8>,
    ) -> impl Future<Output = Result<Vec<u8>, JournalError>> + Send;
}
