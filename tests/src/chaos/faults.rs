//! The faults that have been made.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use chrono::{DateTime, Utc};

#[derive(Default)]
pub struct Faults {
    counts: Mutex<BTreeMap<&'static str, usize>>,
    /// When the broker or the model was failing.
    outages: Mutex<Vec<Range<DateTime<Utc>>>>,
}

impl Faults {
    const KINDS: usize = 8;

    pub fn count(&self, fault: &'static str) {
        *self.counts.lock().unwrap().entry(fault).or_default() += 1;
    }

    pub async fn outage(&self, fault: &'static str, until_it_is_over: impl Future<Output = ()>) {
        let place = {
            let mut outages = self.outages.lock().unwrap();
            outages.push(Utc::now()..DateTime::<Utc>::MAX_UTC);
            outages.len() - 1
        };
        until_it_is_over.await;
        self.outages.lock().unwrap()[place].end = Utc::now();
        self.count(fault);
    }

    pub fn had_an_outage(&self, time: &Range<DateTime<Utc>>) -> bool {
        self.outages.lock().unwrap().iter().any(|it| it.start < time.end && time.start < it.end)
    }

    pub fn counts(&self) -> BTreeMap<&'static str, usize> {
        self.counts.lock().unwrap().clone()
    }

    pub fn has_every_kind(&self) -> bool {
        self.counts().len() == Self::KINDS
    }
}
