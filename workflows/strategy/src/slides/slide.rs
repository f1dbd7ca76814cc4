//! One slide as it is put together: its shapes, and its notes, which hold every text in full.

use std::collections::BTreeSet;

use briefwire_domain::markdown::support;
use briefwire_domain::{Claim, ClaimId, Point, Rating, Topic};
use serde::Serialize;

use super::shapes::*;
use super::text::{Paragraph, Run, Text, clean};
use crate::types::{SlideContent, SlideSpec, SlideType, Strategy};

const MAX_CITATIONS: usize = 4;
const MAX_NOTED_CLAIMS: usize = 12;

/// One statement on a slide.
#[derive(Debug, Clone, Default)]
pub struct Item {
    /// In bold.
    pub lead: String,
    pub text: String,
    /// Its ratings.
    pub tags: Vec<String>,
    pub claims: Vec<ClaimId>,
}

impl Item {
    pub fn new(lead: &str, text: &str, claims: &[ClaimId]) -> Self {
        Self { lead: clean(lead), text: clean(text), tags: Vec::new(), claims: claims.to_vec() }
    }

    pub fn plain(text: &str) -> Self {
        Self::new("", text, &[])
    }

    pub fn of(point: &Point) -> Self {
        Self::new("", &point.text, &point.claims)
    }

    pub fn rated<T: Serialize>(what: &str, Rating { claims, reason, value }: &Rating<T>) -> Self {
        Self::new(&format!("{what}: {}.", briefwire_domain::spoken(value)), reason, claims)
    }

    pub fn tagged(self, tags: impl IntoIterator<Item = String>) -> Self {
        Self { tags: tags.into_iter().map(|tag| clean(&tag)).collect(), ..self }
    }

    fn in_full(&self, claims: &[Claim]) -> String {
        let tags = Some(self.tags.join(" · "))
            .filter(|tags| !tags.is_empty())
            .map(|tags| format!("({tags})"));
        let pieces = [
            self.lead.clone(),
            self.text.clone(),
            tags.unwrap_or_default(),
            citations(&self.claims, claims, usize::MAX),
        ];
        clean(&pieces.join(" "))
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

pub const ON_LIGHT: [Colour; 2] = [INK, QUIET_ON_LIGHT];
pub const ON_DARK: [Colour; 2] = [WHITE, LIGHT];

pub fn is_confidential(claim: &Claim) -> bool {
    matches!(claim.topic, Topic::Interview | Topic::InternalDocument)
}

fn citations(ids: &[ClaimId], claims: &[Claim], most: usize) -> String {
    let quotes = support(ids, claims).into_iter().flat_map(|claim| &claim.evidence);
    let numbers: BTreeSet<_> = quotes.filter_map(|quote| quote.source.number()).collect();
    numbers.iter().take(most).map(|number| format!("[{number}]")).collect()
}

pub struct Slide {
    pub spec: SlideSpec,
    pub shapes: Vec<Shape>,
    /// What is still free.
    pub room: Frame,
    items: Vec<Item>,
    has_footer: bool,
}

impl Slide {
    pub fn blank(slide_type: SlideType, title: &str) -> Self {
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
        Self {
            spec,
            shapes: Vec::new(),
            room: PAGE.inset(MARGIN),
            items: Vec::new(),
            has_footer: false,
        }
    }

    pub fn new(slide_type: SlideType, title: &str, agent: &str) -> Self {
        let mut slide = Self { has_footer: true, ..Self::blank(slide_type, title) };
        slide.spec.source_agents.push(agent.to_owned());
        slide.shapes.push(Shape::filled(Frame { height: 8.0, ..PAGE }, Form::Box, PRIMARY));
        let (frame, text) =
            (slide.room.take_top(36.0), Text::new([Run::bold(title, PRIMARY)]).sized(HEADING_SIZE));
        slide.shapes.push(Shape { is_title: true, ..Shape::text(frame, text) });
        slide
    }

    /// The slide's conclusion, under its title.
    pub fn headline(&mut self, item: Item, claims: &[Claim]) {
        let text = Text::new([item.paragraph(claims, [INK, QUIET])]).sized(17.0);
        let frame = self.room.take_top(text.height(self.room.width).min(66.0));
        self.shapes.push(Shape::text(frame, text));
        self.spec.content.headline = Some(item.in_full(claims));
        self.items.push(item);
    }

    /// Enters an item in the notes, and gives it as a paragraph.
    pub fn say(&mut self, item: &Item, claims: &[Claim], colours: [Colour; 2]) -> Paragraph {
        self.spec.content.body_points.push(item.in_full(claims));
        self.items.push(item.clone());
        item.paragraph(claims, colours)
    }

    pub fn finish(&mut self, strategy: &Strategy, number: usize, count: usize) {
        let claims = &strategy.report.draft.claims;
        let ids: Vec<_> = self.items.iter().flat_map(|item| item.claims.clone()).collect();
        let cited = support(&ids, claims);
        let evidence =
            cited.iter().filter(|claim| claim.topic != Topic::Request).take(MAX_NOTED_CLAIMS);
        let evidence = evidence.map(|claim| {
            format!(
                "– {}",
                Item::new("", &claim.text, std::slice::from_ref(&claim.id)).in_full(claims)
            )
        });
        let lead = (!cited.is_empty()).then(|| "\nThe evidence:".to_owned());
        let notes = self.items.iter().map(|item| item.in_full(claims)).chain(lead).chain(evidence);
        self.spec.speaker_notes = Vec::from_iter(notes).join("\n");
        (self.spec.slide_number, self.spec.claims) =
            (number, cited.iter().map(|claim| claim.id.clone()).collect());
        if !self.has_footer {
            return;
        }
        let is_private = cited.iter().copied().any(is_confidential);
        let footer = match self.spec.slide_type {
            SlideType::Appendix => "",
            SlideType::DataVisualization => {
                "Figures as the sources report them. [n] is a source in the appendix."
            }
            _ => "Judgements on the cited sources. [n] is a source in the appendix.",
        };
        self.spec.content.footer = format!(
            "{footer}{}",
            if is_private { " Draws on internal documents or the interview." } else { "" }
        );
        let mut strip = Frame {
            x: MARGIN,
            y: PAGE.height - 36.0,
            width: PAGE.width - 2.0 * MARGIN,
            height: 14.0,
        };
        let small = |text: &str| Text::new([Run::plain(text, QUIET)]).sized(9.0);
        let left = strip.take_left(strip.width - 52.0);
        self.shapes.extend(
            (!footer.is_empty()).then(|| Shape::text(left, small(&self.spec.content.footer))),
        );
        self.shapes.push(Shape::text(strip, small(&format!("{number} / {count}")).centred()));
    }
}
