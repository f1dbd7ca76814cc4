//! A watch's cheap look at the sources that it knows, which decides whether a brief is worth writing.

use briefwire_domain::records;
use chrono::{DateTime, Utc};

use crate::{Change, LibraryRecord, Scope, StoredSource, Unchecked, WatchId};

records! {
    /// What a watch knows of its sources. It is kept under the watch's id.
    #[derive(Default)]
    pub struct Lookout {
        /// A hash of what its last brief was asked for with. Empty while there is news that no brief has read.
        pub request: String,
        pub gathered_at: DateTime<Utc>,
        pub company: String,
        /// The reader's own names.
        pub ours: Vec<String>,
        pub cik: Option<u64>,
        /// The address or the accession number of each filing that it has seen.
        pub filings: Vec<String>,
        /// A short hash of each article's address.
        pub articles: Vec<String>,
        pub pages: Vec<KnownPage>,
    }

    /// A page or a job board, as it last was.
    pub struct KnownPage {
        /// Its `document` is under [`WatchId::uploads_id`].
        pub stored: StoredSource,
        #[serde(default, flatten)]
        pub seen: Seen,
        /// The headings under which it differs from one request to the next.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub rotating: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub failing_since: Option<DateTime<Utc>>,
        /// Whether the last brief did not come by it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub was_missed: bool,
    }

    /// What tells that a page is as it was, without reading it.
    #[derive(Default)]
    pub struct Seen {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub etag: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub modified: Option<String>,
        /// A short hash of the site's own addresses that it links to.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub links: Option<String>,
    }

    /// The request on `briefwire.glance`.
    pub struct Glance {
        pub watch: WatchId,
        pub scope: Scope,
        pub offline: bool,
        pub lookout: Lookout,
        pub wants_history: bool,
    }

    /// Its reply.
    pub struct Glanced {
        pub lookout: Lookout,
        pub has_news: bool,
        pub checked: usize,
        pub unchecked: Vec<Unchecked>,
        /// None if it was not wanted, or the archive did not answer.
        pub archive: Option<Archive>,
    }

    /// What changed on a site before it was watched, the newest first. It is kept under the watch's id.
    #[derive(Default)]
    pub struct Archive {
        pub changes: Vec<Change>,
    }
}

impl KnownPage {
    pub fn address(&self) -> &str {
        self.stored.source.url.as_deref().unwrap_or_default()
    }
}

impl LibraryRecord for Lookout {
    const KIND: &str = "lookout";
}

impl LibraryRecord for Archive {
    const KIND: &str = "archive";
}
