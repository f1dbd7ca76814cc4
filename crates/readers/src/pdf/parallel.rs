//! Reading a long document's pages on all cores. What a reader learns of unnamed glyphs on one page
//! it uses on the next, so pages that have some are left to be read in order.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use hayro_interpret::hayro_syntax::page::Page;

use super::page::{PageReader, Reading, text_bytes};

/// Each thread parses the fonts for itself, which a few pages do not repay.
const PAGES_PER_THREAD: usize = 8;
const MOST_THREADS: usize = 8;
/// Once this many more pages have been left than read, the rest are left untried.
const MOST_LEFT: usize = 8;

/// One for each page. It stops early if their text takes more than `room`.
pub fn read_plain_pages(pages: &[Page], room: u64) -> Vec<Option<Reading>> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let threads = cores.min(MOST_THREADS).min(pages.len() / PAGES_PER_THREAD);
    let mut all = Vec::from_iter(pages.iter().map(|_| None));
    if threads < 2 {
        return all;
    }
    let (next, left, bytes) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicU64::new(0));
    let read_some = || {
        let (mut reader, mut read) = (PageReader::default(), Vec::new());
        while let at = next.fetch_add(1, Relaxed)
            && let Some(page) = pages.get(at)
            && left.load(Relaxed) * 2 <= at + MOST_LEFT
            && bytes.load(Relaxed) <= room
        {
            match catch_unwind(AssertUnwindSafe(|| reader.read_if_plain(page))) {
                Ok(Some(reading)) => {
                    bytes.fetch_add(text_bytes(&reading.0), Relaxed);
                    read.push((at, reading));
                }
                _ => _ = left.fetch_add(1, Relaxed),
            }
        }
        read
    };
    std::thread::scope(|scope| {
        // As much stack as the main thread has.
        let thread = || std::thread::Builder::new().stack_size(8 << 20);
        let others =
            Vec::from_iter((1..threads).flat_map(|_| thread().spawn_scoped(scope, read_some)));
        let theirs = others.into_iter().flat_map(|it| it.join().unwrap_or_default());
        for (at, reading) in read_some().into_iter().chain(theirs) {
            all[at] = Some(reading);
        }
    });
    all
}
