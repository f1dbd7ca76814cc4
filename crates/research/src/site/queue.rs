//! Which pages to read next. It has no I/O.

use std::collections::{BTreeMap, BTreeSet};

use url::Url;

use super::bounds::{Bounds, OnSite};
use super::kind::Kind;
use super::place::{KindMatch, is_english};

/// How many pages of a kind may give nothing before it is given up.
const MAX_MISSES: usize = 3;

/// The better page has the lesser rank.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_foreign: bool,
    kind_match: KindMatch,
    name: usize,
    /// A sitemap also lists what a site no longer shows.
    is_unlinked: bool,
    depth: usize,
    /// A site links first to what matters most.
    offered: usize,
}

/// The same for all copies of a page.
type Key = (String, Vec<String>, Option<String>);

#[derive(Default, Clone, Copy)]
struct Tally {
    read: usize,
    missed: usize,
}

pub struct PageQueue {
    pub bounds: Bounds,
    budget: usize,
    offers: usize,
    waiting: BTreeMap<Key, (Kind, Rank, Url)>,
    taken: BTreeSet<Key>,
    tallies: BTreeMap<Kind, Tally>,
}

impl PageQueue {
    /// `budget` is the number of pages to read.
    pub fn new(bounds: Bounds, budget: usize) -> Self {
        let (waiting, taken, tallies) = Default::default();
        Self { bounds, budget, offers: 0, waiting, taken, tallies }
    }

    /// An address from a sitemap has no link text.
    pub fn offer(&mut self, mut url: Url, link_text: Option<&str>) {
        let Some((key, is_foreign, within)) = self.locate(&mut url) else { return };
        let Some((kind, kind_match, name)) =
            within.place.kind(&key.0, link_text.unwrap_or_default())
        else {
            return;
        };
        self.offers += 1;
        let (is_unlinked, depth) = (link_text.is_none(), within.place.segments.len());
        let rank = Rank { is_foreign, kind_match, name, is_unlinked, depth, offered: self.offers };
        let is_best = self.waiting.get(&key).is_none_or(|(_, known, _)| rank < *known);
        if is_best && !self.taken.contains(&key) {
            self.waiting.insert(key, (kind, rank, url));
        }
    }

    /// Keeps a page that has been reached some other way from being asked for.
    pub fn strike(&mut self, url: &Url) {
        if let Some((key, ..)) = self.locate(&mut url.clone()) {
            self.waiting.remove(&key);
            self.taken.insert(key);
        }
    }

    /// The best page of each kind that has room. Report on each with [`Self::count`].
    pub fn next_round(&mut self) -> Vec<(Kind, Url)> {
        let read: usize = self.tallies.values().map(|tally| tally.read).sum();
        let mut kinds = Kind::ALL;
        kinds.sort_by_key(|kind| self.tally(*kind).read);
        let best = kinds.into_iter().filter_map(|kind| self.best(kind));
        let keys: Vec<Key> = best.take(self.budget.saturating_sub(read)).cloned().collect();
        self.taken.extend(keys.iter().cloned());
        let chosen = keys.iter().filter_map(|key| self.waiting.remove(key));
        chosen.map(|(kind, _, url)| (kind, url)).collect()
    }

    pub fn count(&mut self, kind: Kind, was_read: bool) {
        let tally = self.tallies.entry(kind).or_default();
        *(if was_read { &mut tally.read } else { &mut tally.missed }) += 1;
    }

    pub fn has_read(&self, kind: Kind) -> bool {
        self.tally(kind).read > 0
    }

    pub fn has_waiting(&self, kind: Kind) -> bool {
        self.tally(kind).missed < MAX_MISSES && self.waiting.values().any(|(its, ..)| *its == kind)
    }

    fn tally(&self, kind: Kind) -> Tally {
        self.tallies.get(&kind).copied().unwrap_or_default()
    }

    fn best(&self, kind: Kind) -> Option<&Key> {
        let Tally { read, missed } = self.tally(kind);
        let has_room = read < kind.quota(self.budget) && missed < MAX_MISSES;
        // A translation is read only for want of anything else.
        let usable = self.waiting.iter().filter(|(_, (its, rank, _))| {
            has_room && *its == kind && (read == 0 || !rank.is_foreign)
        });
        usable.min_by_key(|(_, (_, rank, _))| rank).map(|(key, _)| key)
    }

    /// Takes off the query, unless it is all that tells the page from others.
    fn locate(&self, url: &mut Url) -> Option<(Key, bool, OnSite)> {
        let within = self.bounds.locate(url)?;
        let locale = is_english(&within.subdomain);
        let subdomain = if locale.is_some() { String::new() } else { within.subdomain.clone() };
        if within.place.kind(&subdomain, "").is_some() {
            url.set_query(None);
        }
        let key = (subdomain, within.place.segments.clone(), url.query().map(str::to_owned));
        Some((key, within.place.is_foreign || locale == Some(false), within))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pages that are read, in order, of a site whose every page answers.
    fn chosen(budget: usize, links: &[&str]) -> Vec<String> {
        let home: Url = "https://orla.example".parse().unwrap();
        let mut queue = PageQueue::new(Bounds::new(&home, &home), budget);
        links.iter().for_each(|link| queue.offer(home.join(link).unwrap(), Some("")));
        let rounds = std::iter::from_fn(|| {
            let round = queue.next_round();
            round.iter().for_each(|(kind, _)| queue.count(*kind, true));
            (!round.is_empty()).then_some(round)
        });
        rounds.flatten().map(|(_, url)| url.as_str().replace("https://orla.example", "")).collect()
    }

    #[test]
    fn the_shallow_english_page_is_read_once() {
        let links = [
            "/de/pricing",
            "//fr.orla.example/plans",
            "/x/pricing",
            "/pricing?ref=top",
            "/pricing/",
        ];
        assert_eq!(chosen(24, &links), ["/pricing", "/x/pricing"]);
        assert_eq!(chosen(24, &["/de/preise", "/fr/tarifs"]), ["/de/preise"]);
    }

    #[test]
    fn each_kind_has_its_turn_before_any_has_a_second() {
        let links = [
            "/product/b",
            "/product/a",
            "/product",
            "//ir.orla.example",
            "/about",
            "//other.example/pricing",
        ];
        assert_eq!(
            chosen(4, &links),
            ["/about", "/product", "https://ir.orla.example/", "/product/b"]
        );
        assert_eq!(chosen(1, &links), ["/about"]);
    }
}
