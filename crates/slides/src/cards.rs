//! Statements on cards, and headline figures on tiles.

use briefwire_domain::{Claim, Point};

use crate::shapes::{Colour, Frame, GAP, Shape};
use crate::slide::{Item, ON_LIGHT, Slide};
use crate::text::{Paragraph, Run, Text};

const SIZES: [f64; 8] = [18.0, 17.0, 16.0, 15.0, 14.0, 13.0, 12.0, 11.0];
const TILE_HEIGHT: f64 = 92.0;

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
        Text::new([Run::bold(&self.heading, Colour::Lead).into()].into_iter().chain(bullets))
    }

    fn height(&self, claims: &[Claim], size: f64, width: f64) -> f64 {
        self.text(|item| item.paragraph(claims, ON_LIGHT)).sized(size).height(width - 2.0 * GAP)
            + 2.0 * GAP
    }
}

impl Slide<'_> {
    /// Each group in its frame, all in the largest type that lets every one fit.
    pub fn cards(&mut self, cards: &[(Frame, Colour, Group)], largest: f64) {
        let fits = |size: &f64| {
            *size <= largest
                && cards.iter().all(|(frame, _, it)| {
                    it.height(self.claims, *size, frame.width) <= frame.height
                })
        };
        let size = SIZES.into_iter().find(fits).unwrap_or(10.0);
        for (frame, fill, group) in cards {
            let text = group.text(|item| self.say(item, ON_LIGHT));
            self.shapes.push(Shape::card(*frame, *fill, text.sized(size)));
        }
    }

    /// Those that have an item, side by side in the room that is left.
    pub fn columns(&mut self, mut groups: Vec<Group>) {
        groups.retain(|it| !it.items.is_empty());
        let mut frames = self.room.columns(groups.len(), GAP);
        let tallest = frames
            .iter()
            .zip(&groups)
            .map(|(frame, it)| it.height(self.claims, SIZES[0], frame.width))
            .fold(0.0, f64::max);
        frames.iter_mut().for_each(|frame| frame.height = frame.height.min(tallest + GAP));
        let fills = [Colour::Light].into_iter().chain(std::iter::repeat(Colour::Pale));
        let cards = frames
            .into_iter()
            .zip(fills)
            .zip(groups)
            .map(|((frame, fill), group)| (frame, fill, group));
        self.cards(&Vec::from_iter(cards), SIZES[0]);
    }

    /// A row at the top of the room. An item's lead is its figure, and its text says what that is.
    pub fn tiles(&mut self, items: &[Item]) {
        if items.is_empty() {
            return;
        }
        for (mut frame, item) in self
            .room
            .take_top(TILE_HEIGHT)
            .columns(items.len().max(2), 2.0 * GAP)
            .into_iter()
            .zip(items)
        {
            self.say(item, ON_LIGHT);
            self.shapes.push(Shape::filled(
                Frame { height: 1.5, ..frame },
                crate::shapes::Form::Box,
                Colour::Primary,
            ));
            frame.take_top(-4.0);
            self.shapes.push(Shape::text(
                frame.take_top(32.0),
                Text::new([Run::bold(&item.lead, Colour::Lead)]).sized(24.0),
            ));
            let words =
                Item { lead: String::new(), ..item.clone() }.paragraph(self.claims, ON_LIGHT);
            self.shapes.push(Shape::text(
                Frame { y: frame.y - GAP, height: frame.height + GAP, ..frame },
                Text::new([words]).sized(12.0),
            ));
        }
    }
}
