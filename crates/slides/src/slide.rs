//! One slide as it is put together: its shapes, and its notes, which hold every text in full.

use std::collections::BTreeSet;

use briefwire_domain::markdown::support;
use briefwire_domain::{Claim, ClaimId, Point, Rating, Sentence, SentenceKind, spoken};
use serde::Serialize;

use crate::plot::Plot;
use crate::shapes::{Colour, Frame, Shape};
use crate::spec::{SlideContent, SlideSpec, SlideType};
use crate::table::Grid;
use crate::text::{Paragraph, Run, clean};

const MAX_CITATIONS: usize = 3;
pub const ON_LIGHT: [Colour; 2] = [Colour::Ink, Colour::Quiet];
pub const ON_DARK: [Colour; 2] = [Colour::OnPrimary; 2];

/// One statement on a slide.
#[derive(Debug, Clone, Default)]
pub struct Item {
    /// In bold.
    pub lead: String,
    pub text: String,
    /// Its ratings.
    pub tags: Vec<String>,
    pub claims: Vec<ClaimId>,
    pub is_judgement: bool,
}

impl Item {
    pub fn fact(text: &str, claims: Vec<ClaimId>) -> Self {
        Self { text: clean(text), claims, ..Self::default() }
    }

    /// A judgement.
    pub fn new(lead: &str, text: &str, claims: &[ClaimId]) -> Self {
        Self { lead: clean(lead), is_judgement: true, ..Self::fact(text, claims.to_vec()) }
    }

    pub fn plain(text: &str) -> Self {
        Self::fact(text, Vec::new())
    }

    pub fn label(text: &str) -> Self {
        Self { lead: clean(text), ..Self::default() }
    }

    pub fn of(point: &Point) -> Self {
        Self::new("", &point.text, &point.claims)
    }

    /// Those in bold at their start are its lead.
    pub fn said<'s>(sentences: impl IntoIterator<Item = &'s Sentence>) -> Self {
        let mut item = Self::default();
        for Sentence { text, kind, claims, strong, .. } in sentences {
            let part =
                if *strong && item.text.is_empty() { &mut item.lead } else { &mut item.text };
            *part = clean(&format!("{part} {text}"));
            item.claims.extend(claims.iter().cloned());
            item.is_judgement |= *kind == SentenceKind::Inference;
            if matches!(kind, SentenceKind::Estimate | SentenceKind::Assumed) {
                item.tags = Vec::from_iter(kind.label().map(str::to_owned));
            }
        }
        item
    }

    pub fn rated<T: Serialize>(what: &str, Rating { claims, reason, value }: &Rating<T>) -> Self {
        Self::new(&format!("{what}: {}.", spoken(value)), reason, claims)
    }

    pub fn tagged(self, tags: impl IntoIterator<Item = String>) -> Self {
        Self { tags: tags.into_iter().map(|tag| clean(&tag)).collect(), ..self }
    }

    pub fn words(&self) -> String {
        clean(&format!("{} {}", self.lead, self.text))
    }

    pub(crate) fn in_full(&self, claims: &[Claim]) -> String {
        let tags = if self.tags.is_empty() {
            String::new()
        } else {
            format!("({})", self.tags.join(" · "))
        };
        clean(&format!("{} {tags} {}", self.words(), citations(&self.claims, claims, usize::MAX)))
    }

    pub fn paragraph(&self, claims: &[Claim], [ink, quiet]: [Colour; 2]) -> Paragraph {
        let mut runs = vec![
            Run::bold(&self.lead, ink),
            Run::plain(&format!(" {}", self.text), ink),
            Run::small(&format!(" {}", self.tags.join(" · ")), quiet),
            Run::small(&format!(" {}", citations(&self.claims, claims, MAX_CITATIONS)), quiet),
        ];
        runs.retain(|run| !run.text.trim().is_empty());
        Paragraph::of(runs)
    }
}

fn citations(ids: &[ClaimId], claims: &[Claim], most: usize) -> String {
    let quotes = support(ids, claims).into_iter().flat_map(|claim| &claim.evidence);
    let numbers: BTreeSet<_> = quotes.filter_map(|quote| quote.source.number()).collect();
    numbers.iter().take(most).map(|number| format!("[{number}]")).collect()
}

/// What PowerPoint gets as an object that can be edited.
pub(crate) enum Native {
    Chart(Frame, Plot),
    Table(Grid),
}

pub struct Slide<'a> {
    pub spec: SlideSpec,
    pub shapes: Vec<Shape>,
    /// What is still free.
    pub room: Frame,
    pub claims: &'a [Claim],
    pub(crate) natives: Vec<Native>,
    pub(crate) items: Vec<Item>,
}

impl<'a> Slide<'a> {
    pub(crate) fn blank(
        slide_type: SlideType,
        title: &str,
        room: Frame,
        claims: &'a [Claim],
    ) -> Self {
        let spec = SlideSpec {
            slide_number: 0,
            slide_type,
            title: clean(title),
            content: SlideContent::default(),
            visual_description: None,
            speaker_notes: String::new(),
            source_agents: Vec::new(),
            claims: Vec::new(),
        };
        Self { spec, shapes: Vec::new(), room, claims, natives: Vec::new(), items: Vec::new() }
    }

    /// Enters an item in the notes, and gives it as a paragraph.
    pub fn say(&mut self, item: &Item, colours: [Colour; 2]) -> Paragraph {
        if !item.words().is_empty() {
            self.spec.content.body_points.push(item.in_full(self.claims));
            self.items.push(item.clone());
        }
        item.paragraph(self.claims, colours)
    }
}
