//! A table that fills its slide. Rows that do not fit go onto a further one, and none is cut to make it fit.

use crate::deck::Deck;
use crate::shapes::{Colour, Form, Frame, Shape};
use crate::slide::{Item, Native, ON_LIGHT, Slide};
use crate::spec::SlideType;
use crate::text::{Run, Text};

const SIZES: [f64; 7] = [17.0, 16.0, 15.0, 14.0, 13.0, 12.0, 11.0];
const CONTINUED_SIZE: f64 = 12.0;
const LONGEST_WORD: usize = 14;
/// Of a bold letter in the largest size.
const LETTER_WIDTH: f64 = 9.5;
pub const PADDING: f64 = 6.0;
/// How much taller than its text a row may be, to fill the slide.
const MOST_SLACK: f64 = 44.0;

pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Item>>,
}

/// A table as it is laid out. Its first row is the header.
pub(crate) struct Grid {
    pub frame: Frame,
    pub rows: Vec<Vec<Shape>>,
}

impl Table {
    pub fn new<const N: usize>(
        columns: [&str; N],
        rows: impl IntoIterator<Item = [Item; N]>,
    ) -> Self {
        Self {
            columns: columns.map(str::to_owned).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
        }
    }

    fn without_empty_columns(mut self) -> Self {
        self.rows.iter_mut().for_each(|row| row.resize(self.columns.len(), Item::default()));
        for at in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[at].words().is_empty()) {
                self.columns.remove(at);
                self.rows.iter_mut().for_each(|row| drop(row.remove(at)));
            }
        }
        self
    }

    /// Each column has room for its longest word. Of the rest, one of long texts gets more, though
    /// not in proportion.
    fn widths(&self, whole: f64) -> Vec<f64> {
        let needs = |(at, title): (usize, &String)| {
            let texts = self.rows.iter().map(|row| row[at].words()).chain([title.clone()]);
            let texts = Vec::from_iter(texts);
            let length = |it: &str| it.chars().count();
            let word = texts.iter().flat_map(|it| it.split(' ')).map(length).max().unwrap_or(0);
            let text = texts.iter().map(|it| length(it)).max().unwrap_or(0);
            let least = word.min(LONGEST_WORD) as f64 * LETTER_WIDTH + 2.0 * PADDING;
            (least.min(whole / self.columns.len() as f64), (text.clamp(1, 240) as f64).powf(0.8))
        };
        let needs = Vec::from_iter(self.columns.iter().enumerate().map(needs));
        let (least, weights) =
            needs.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        needs.iter().map(|it| it.0 + (whole - least) * it.1 / weights).collect()
    }
}

fn height_of(texts: &[Text], widths: &[f64]) -> f64 {
    texts.iter().zip(widths).map(|(it, width)| it.height(width - 2.0 * PADDING)).fold(0.0, f64::max)
        + 2.0 * PADDING
}

impl Slide<'_> {
    /// Fills the room, and gives how many rows it has taken.
    pub fn table(&mut self, table: Table) -> usize {
        let table = table.without_empty_columns();
        let (room, widths) = (self.room, table.widths(self.room.width));
        let header = Vec::from_iter(
            table
                .columns
                .iter()
                .map(|it| Text::new([Run::bold(it, Colour::Lead)]).sized(12.0).in_middle()),
        );
        let (head, claims) = (height_of(&header, &widths), self.claims);
        let texts = |row: &[Item], size| {
            Vec::from_iter(
                row.iter()
                    .map(|it| Text::new([it.paragraph(claims, ON_LIGHT)]).sized(size).in_middle()),
            )
        };
        let heights = |size| {
            Vec::from_iter(
                table
                    .rows
                    .iter()
                    .map(|row| height_of(&texts(row, size), &widths).min(room.height - head)),
            )
        };
        let size = SIZES
            .into_iter()
            .find(|size| head + heights(*size).iter().sum::<f64>() <= room.height)
            .unwrap_or(CONTINUED_SIZE);
        let mut heights = heights(size);
        // The slides get about as many rows each, so that the last is not nearly empty.
        let whole: f64 = heights.iter().sum();
        let even = whole / (whole / (room.height - head)).ceil();
        let ends =
            heights.iter().scan(0.0, |end, it| Some((std::mem::replace(end, *end + it), *end)));
        let count = ends
            .take_while(|(start, end)| *start < even - 0.01 && *end <= room.height - head + 0.01)
            .count();
        heights.truncate(count.max(1));
        let slack = ((room.height - head - heights.iter().sum::<f64>())
            / heights.len().max(1) as f64)
            .min(MOST_SLACK);
        let body =
            table.rows.iter().zip(&heights).map(|(row, height)| (texts(row, size), height + slack));
        let (mut y, mut rows) = (room.y, Vec::new());
        for (texts, height) in [(header, head)].into_iter().chain(body) {
            let lefts =
                widths.iter().scan(room.x, |x, width| Some(std::mem::replace(x, *x + width)));
            let frames = lefts.zip(&widths).map(|(x, width)| Frame { x, y, width: *width, height });
            let cell = |(frame, text)| Shape {
                fill: None,
                ..Shape::filled(frame, Form::Box, Colour::Pale).with(PADDING, text)
            };
            let (weight, colour) =
                if rows.is_empty() { (1.5, Colour::Primary) } else { (0.6, Colour::Rule) };
            rows.push(Vec::from_iter(frames.zip(texts).map(cell)));
            y += height;
            self.shapes.push(
                Shape::filled(
                    Frame { y: y - weight / 2.0, height: weight, ..room },
                    Form::Box,
                    colour,
                )
                .standing_in(),
            );
        }
        self.shapes.extend(rows.iter().flatten().cloned().map(Shape::standing_in));
        self.natives
            .push(Native::Table(Grid { frame: Frame { height: y - room.y, ..room }, rows }));
        table
            .rows
            .iter()
            .take(heights.len())
            .flatten()
            .for_each(|item| drop(self.say(item, ON_LIGHT)));
        self.spec.visual_description = Some(format!("A table: {}.", table.columns.join(", ")));
        heights.len()
    }
}

impl Deck<'_> {
    /// As many slides as it needs, and none without a row.
    pub fn table(&mut self, kind: SlideType, title: &Item, table: Table) {
        let (Table { columns, mut rows }, mut title) =
            (table.without_empty_columns(), title.clone());
        while !rows.is_empty() {
            let mut slide = self.slide(kind, &title);
            let shown = slide.table(Table { columns: columns.clone(), rows: rows.clone() });
            rows.drain(..shown);
            self.push(slide);
            title.tags = vec!["continued".to_owned()];
        }
    }
}
