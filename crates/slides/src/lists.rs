//! Lists on cards. What does not fit goes onto a further slide, and is never cut to make it fit.

use briefwire_domain::{Claim, Point};

use super::shapes::*;
use super::slide::{Item, ON_LIGHT, Slide};
use super::text::{Paragraph, Run, Text};

/// Few words are set large, and small type is better than a further slide with one line on it.
const SIZES: [f64; 4] = [16.0, BODY_SIZE, CONTINUED_SIZE, 12.0];
const CONTINUED_SIZE: f64 = 13.0;

#[derive(Clone)]
pub struct Group {
    pub heading: String,
    pub items: Vec<Item>,
}

impl Group {
    pub fn new(heading: &str, items: impl IntoIterator<Item = Item>) -> Self {
        Self { heading: heading.to_owned(), items: items.into_iter().collect() }
    }

    pub fn of<'a>(heading: &str, points: impl IntoIterator<Item = &'a Point>) -> Self {
        Self::new(heading, points.into_iter().map(Item::of))
    }

    fn text(&self, paragraph: impl FnMut(&Item) -> Paragraph) -> Text {
        let bullets = self
            .items
            .iter()
            .map(paragraph)
            .map(|it| Paragraph { is_bullet: self.items.len() > 1, ..it });
        Text::new([Run::bold(&self.heading, PRIMARY).into()].into_iter().chain(bullets))
    }

    fn height(&self, claims: &[Claim], size: f64, width: f64) -> f64 {
        self.text(|item| item.paragraph(claims, ON_LIGHT)).sized(size).height(width - 2.0 * GAP)
            + 2.0 * GAP
    }
}

impl Slide {
    pub fn card(&mut self, frame: Frame, fill: Colour, group: &Group, claims: &[Claim], size: f64) {
        let text = group.text(|item| self.say(item, claims, ON_LIGHT));
        self.shapes.push(Shape::card(frame, fill, text.sized(size)));
    }

    /// The largest size at which every group fits a frame like this one.
    pub fn size_for(groups: &[Group], frame: Frame, claims: &[Claim]) -> f64 {
        let fits = |size: &f64| {
            groups.iter().all(|group| group.height(claims, *size, frame.width) <= frame.height)
        };
        SIZES.into_iter().chain([11.0]).find(fits).unwrap_or(10.0)
    }

    /// This slide with the groups in its room, and as many more as they need. None without an item.
    pub fn with_lists(self, mut groups: Vec<Group>, claims: &[Claim]) -> Vec<Self> {
        groups.retain(|group| !group.items.is_empty());
        let (kind, title) = (self.spec.slide_type, format!("{} (continued)", self.spec.title));
        let agent = self.spec.source_agents.concat();
        let (mut slides, mut next) = (Vec::new(), self);
        while !groups.is_empty() {
            groups = next.pour(groups, claims);
            slides.push(std::mem::replace(&mut next, Self::new(kind, &title, &agent)));
        }
        slides
    }

    /// Gives what is left over.
    pub fn pour(&mut self, groups: Vec<Group>, claims: &[Claim]) -> Vec<Group> {
        let room = self.room;
        let half = (room.width - GAP) / 2.0;
        let height = |groups: &[Group], size, width| {
            groups.iter().map(|it| it.height(claims, size, width) + GAP).sum::<f64>() - GAP
        };
        // The most even split between whole groups, or one column if they are few.
        let whole = SIZES.into_iter().find_map(|size| {
            let splits = (1..groups.len()).map(|at| {
                (at, height(&groups[..at], size, half).max(height(&groups[at..], size, half)))
            });
            let split = splits
                .filter(|(_, height)| *height <= room.height)
                .min_by(|a, b| a.1.total_cmp(&b.1));
            let in_one = (height(&groups, size, room.width) <= room.height).then_some(groups.len());
            Some((size, in_one.filter(|count| *count < 3).or(split.map(|(at, _)| at)).or(in_one)?))
        });
        let (size, columns, rest) = match whole {
            Some((size, at)) => {
                (size, vec![groups[..at].to_vec(), groups[at..].to_vec()], Vec::new())
            }
            None => {
                let (size, mut rest) = (CONTINUED_SIZE, groups);
                let frame = Frame { width: half, ..room };
                let mut column = || fill(&mut rest, frame, size, claims);
                (size, vec![column(), column()], rest)
            }
        };
        let columns: Vec<_> = columns.into_iter().filter(|column| !column.is_empty()).collect();
        let frames = room.columns(columns.len(), GAP);
        let tallest = frames
            .iter()
            .zip(&columns)
            .map(|(frame, column)| height(column, size, frame.width))
            .fold(0.0, f64::max);
        for (mut frame, column) in frames.into_iter().zip(columns) {
            // Both columns end on one line.
            let slack = (tallest.min(room.height) - height(&column, size, frame.width))
                / column.len() as f64;
            for group in &column {
                let card = frame.take_top(group.height(claims, size, frame.width) + slack);
                self.card(card, LIGHT, group, claims, size);
            }
        }
        rest
    }
}

/// Takes from the front of `groups` what one column holds, and at least one item.
fn fill(groups: &mut Vec<Group>, mut frame: Frame, size: f64, claims: &[Claim]) -> Vec<Group> {
    let mut column = Vec::new();
    while let Some(group) = groups.first_mut() {
        let first = |count: usize| Group {
            heading: group.heading.clone(),
            items: group.items[..count].to_vec(),
        };
        let fitting = (1..=group.items.len())
            .take_while(|count| first(*count).height(claims, size, frame.width) <= frame.height);
        let Some(count) = fitting.last().or(column.is_empty().then_some(1)) else { break };
        let part = first(count);
        frame.take_top(part.height(claims, size, frame.width));
        column.push(part);
        group.items.drain(..count);
        if !group.items.is_empty() {
            break;
        }
        groups.remove(0);
    }
    column
}
