//! How much each passage counts in a search about one company: by its source, and by whom it is about.

use std::collections::BTreeMap;

use briefwire_domain::{CELL_SEPARATOR, SourceType, Span, Target};
use chrono::NaiveDate;

use crate::about::is_own_product;
use crate::focus::{Focus, compares, focus, row_is_about};
use crate::target::names_namesake;
use crate::{Entry, names_target, trust};

/// Of a passage on the market or a rival, against one on the company.
const BACKGROUND_WEIGHT: f32 = 0.6;

pub(super) struct Scope<'a> {
    /// With none, every passage bears on the search.
    target: Option<&'a Target>,
    entries: Vec<(&'a Entry, Focus)>,
    newest: Option<NaiveDate>,
    /// Whether a reviewed product is the company's.
    products: BTreeMap<&'a str, bool>,
}

impl<'a> Scope<'a> {
    pub fn new(target: Option<&'a Target>, entries: &'a [Entry]) -> Self {
        let focus = |it: &Entry| target.map(|target| focus(target, &it.source, &it.document.text));
        let focused = entries.iter().map(|it| (it, focus(it).unwrap_or(Focus::Own)));
        let newest = entries.iter().filter_map(|entry| entry.source.published).max();
        Self { target, entries: focused.collect(), newest, products: BTreeMap::new() }
    }

    /// Whether neighbouring rows and paragraphs may be about different companies.
    pub fn is_mixed(&self, entry: usize) -> bool {
        let (entry, focus) = self.entries[entry];
        focus == Focus::Mixed && !entry.source.source_type.has_issuer()
    }

    pub fn weight(&mut self, entry: usize, span: Span) -> f32 {
        let (entry, focus) = self.entries[entry];
        let source = &entry.source;
        if source.our_company {
            return 0.0;
        }
        let days = self.newest.zip(source.published).map(|(newest, it)| (newest - it).num_days());
        let age = days.map_or(1.0, |days| days as f32 / 365.0);
        let strength = 0.85 + 0.05 * f32::from(trust::rank(source.source_type, false));
        strength * (0.55 + 0.45 * 0.6f32.powf(age)) * self.bearing(entry, focus, span)
    }

    fn bearing(&mut self, entry: &'a Entry, focus: Focus, span: Span) -> f32 {
        let Some(target) = self.target.filter(|_| focus != Focus::Own) else { return 1.0 };
        let (text, kind) = (&entry.document.text, entry.source.source_type);
        let words = span.of(text);
        let heading = || entry.heading_over(span).map_or("", |heading| heading.of(text));
        let is_listing = matches!(kind, SourceType::Reviews | SourceType::Dataset);
        let row = words.split_once(CELL_SEPARATOR).filter(|_| is_listing);

        let is_about = match (focus.under(heading(), target, &entry.source), row) {
            (Focus::Mixed, Some((product, _))) => {
                row_is_about(target, words)
                    || (kind == SourceType::Reviews && self.is_own(target, product))
            }
            _ if names_target(target, words) => true,
            _ if names_namesake(target, words) => return 0.0,
            (Focus::Mixed, _) => names_target(target, heading()) && !compares(heading()),
            _ => true,
        };
        match (is_about, row) {
            (true, _) => 1.0,
            // Rows on a thousand other companies would crowd out all else.
            (false, Some(_)) => 0.0,
            (false, None) if kind.is_private() => 1.0,
            (false, None) => BACKGROUND_WEIGHT,
        }
    }

    fn is_own(&mut self, target: &Target, product: &'a str) -> bool {
        let own =
            self.entries.iter().filter(|it| it.1 == Focus::Own).map(|it| &*it.0.document.text);
        *self.products.entry(product).or_insert_with(|| is_own_product(target, product, own))
    }
}
