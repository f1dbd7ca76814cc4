//! Listing a stream's subjects. The server sorts them, and gives 100,000 at a time from an offset.

use std::collections::BTreeMap;

use async_nats::jetstream::response::Response;
use serde::Deserialize;
use serde_json::json;

use crate::{Bus, BusError};

/// A deletion between two pages moves subjects to the earlier one. None is missed if the pages overlap.
const OVERLAP: usize = 5_000;

type Counts = BTreeMap<String, usize>;

#[derive(Deserialize)]
struct Page {
    #[serde(default)]
    total: usize,
    state: State,
}

#[derive(Deserialize)]
struct State {
    // Required, so that an error is not taken for an empty list.
    #[serde(rename = "messages")]
    _messages: u64,
    #[serde(default)]
    subjects: Counts,
}

/// All that were there throughout, and perhaps some that came or went meanwhile.
async fn gather<F: Future<Output = Result<Page, BusError>>>(
    page_at: impl Fn(usize) -> F,
) -> Result<Counts, BusError> {
    let (mut all, mut offset) = (Counts::new(), 0);
    loop {
        let Page { total, state: State { subjects, .. } } = page_at(offset).await?;
        let first = subjects.keys().next();
        if offset > 0 && first.is_none_or(|first| Some(first) > all.keys().next_back()) {
            offset = offset.saturating_sub(OVERLAP);
            continue;
        }
        let (end, overlap) = (offset + subjects.len(), OVERLAP.min(subjects.len() / 2));
        all.extend(subjects);
        if end >= total || end == offset {
            return Ok(all);
        }
        offset = end - overlap;
    }
}

impl Bus {
    /// The subjects that match `filter` and hold a message.
    pub(crate) async fn subjects_in(
        &self,
        stream: &str,
        filter: &str,
    ) -> Result<Vec<String>, BusError> {
        Ok(self.subject_counts(stream, filter).await?.into_keys().collect())
    }

    /// Those subjects, each with how many messages it holds.
    pub(crate) async fn subject_counts(
        &self,
        stream: &str,
        filter: &str,
    ) -> Result<Counts, BusError> {
        let action = "list subjects";
        let page_at = |offset| async move {
            let request = json!({"subjects_filter": filter, "offset": offset});
            let answer = self.jetstream.request(format!("STREAM.INFO.{stream}"), &request);
            match answer.await.map_err(BusError::during(action))? {
                Response::Ok(page) => Ok(page),
                Response::Err { error } => Err(BusError::during(action)(error)),
            }
        };
        gather(page_at).await
    }
}

#[tokio::test]
async fn no_subject_is_missed_when_others_are_deleted_between_pages() {
    for deleted in [0, 10, OVERLAP, 3 * OVERLAP] {
        let stored =
            std::cell::RefCell::new(Vec::from_iter((0..50_000).map(|n| format!("{n:06}"))));
        let kept = stored.borrow()[deleted..].to_vec();
        let page_at = |offset: usize| {
            let now = stored.replace(kept.clone());
            let subjects = now.iter().skip(offset).take(20_000).map(|it| (it.clone(), 1)).collect();
            async move { Ok(Page { total: now.len(), state: State { _messages: 0, subjects } }) }
        };
        let listed = gather(page_at).await.unwrap();
        assert!(kept.iter().all(|it| listed.contains_key(it)), "{deleted}");
    }
}
