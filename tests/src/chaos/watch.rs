//! A watched site whose price keeps rising, and the digests that tell of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use axum::response::IntoResponse;
use briefwire_bus::{Bus, RecordKind};
use briefwire_protocol::Changes;

use crate::landscape::watchlist::{outcome, priced_site};
use crate::support::{Home, Services};

const DIGEST_SECONDS: u64 = 10;

pub struct Watch {
    price: Arc<AtomicU32>,
    first_price: u32,
    site: Services,
    chat: Services,
    started: Instant,
}

#[derive(Debug)]
pub struct Told {
    pub edits: usize,
    /// The prices that the stored changes lack, or have twice.
    pub not_found_once: Vec<u32>,
    pub digests: usize,
    pub digests_due: usize,
    /// A digest whose sender may have died has its changes in the next one too.
    #[expect(dead_code, reason = "it is only printed")]
    in_two_digests: usize,
}

impl Watch {
    pub async fn new(home: &mut Home) -> Self {
        let (price, site) = priced_site(home).await;
        let chat = Services::start(|_| "ok".into_response()).await;
        home.set("SLACK_WEBHOOK_URL", &chat.url);
        Self {
            first_price: price.load(Ordering::SeqCst),
            price,
            site,
            chat,
            started: Instant::now(),
        }
    }

    pub async fn start(&self, home: &Home, bus: &Bus) {
        let add = ["watchlist", "add", "Alder", "--every", "5s", "--model", "none", "--website"];
        home.run(&[&add[..], &[&self.site.url]].concat()).await.exits(0);
        outcome(bus).await;
        home.run(&["watchlist", "schedule", "--every", &format!("{DIGEST_SECONDS}s")])
            .await
            .exits(0);
    }

    /// Raises the price, and returns once a digest has told of it.
    pub async fn edit(&self) {
        let price = self.price.fetch_add(1, Ordering::SeqCst) + 1;
        while !self.digests().iter().any(|it| tells(it, price)) {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    fn digests(&self) -> Vec<String> {
        self.chat.bodies_with("/watchlist/digest")
    }

    pub async fn told(&self, bus: &Bus) -> Told {
        let mut found = Vec::new();
        for record in bus.records(RecordKind::AllChanges).await.unwrap() {
            let stored: Changes = serde_json::from_slice(&record.body).unwrap();
            found.push(String::from_iter(stored.changes.into_iter().map(|it| it.summary + "\n")));
        }
        let (prices, digests) =
            (self.first_price + 1..self.price.load(Ordering::SeqCst) + 1, self.digests());
        let times = |all: &[String], price| all.iter().filter(|it| tells(it, price)).count();
        Told {
            edits: prices.len(),
            not_found_once: prices.clone().filter(|it| times(&found, *it) != 1).collect(),
            digests: digests.len(),
            digests_due: (self.started.elapsed().as_secs() / DIGEST_SECONDS) as usize,
            in_two_digests: prices.filter(|it| times(&digests, *it) > 1).count(),
        }
    }
}

fn tells(text: &str, price: u32) -> bool {
    text.split(&format!("→ ${price}")).skip(1).any(|rest| !rest.starts_with(char::is_numeric))
}
