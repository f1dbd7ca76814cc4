//! A chart: a trend, a ranking or a bridge.

use briefwire_render::chart::number;

use crate::Group;
use crate::deck::Deck;
use crate::shapes::{Colour, Form, Frame, GAP, Shape};
use crate::slide::{Item, Native, ON_LIGHT, Slide};
use crate::spec::SlideType;
use crate::text::{Run, Text};

const LABEL: f64 = 20.0;
const NAMES_HEIGHT: f64 = 44.0;
/// Of the room, where words stand beside it.
const CHART_SHARE: f64 = 0.64;
const MOST_UNDER_A_CHART: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Columns along a time axis.
    Trend,
    /// Bars beside their names.
    Ranking,
    /// The first and the last are totals, and those between are the changes that lead from one to the other.
    Bridge,
}

#[derive(Clone)]
pub struct Plot {
    pub kind: Kind,
    /// What is measured, in which unit, with the claim of every value.
    pub caption: Item,
    /// One or two.
    pub series: Vec<String>,
    /// Each with a value for each series.
    pub groups: Vec<(String, Vec<Option<f64>>)>,
    pub decimals: usize,
    pub is_percent: bool,
    /// The group that the title speaks of.
    pub marked: Option<usize>,
}

/// A conclusion, and the chart that bears it out.
pub struct Exhibit {
    pub title: Item,
    pub plot: Plot,
}

/// One bar, along the value axis.
pub(crate) struct Bar {
    pub from: f64,
    pub to: f64,
    pub colour: Colour,
    pub label: String,
}

impl Plot {
    fn label(&self, value: f64) -> String {
        number(value, self.decimals) + if self.is_percent { "%" } else { "" }
    }

    /// For each group, and in it for each series.
    pub(crate) fn bars(&self) -> Vec<Vec<Option<Bar>>> {
        let mut level = 0.0;
        let mut bar = |at: usize, series: usize, value: f64| {
            let is_step = self.kind == Kind::Bridge && at > 0 && at + 1 < self.groups.len();
            let from = if is_step { level } else { 0.0 };
            level = from + value;
            let colour = match is_step {
                true if value < 0.0 => Colour::Warning,
                true => Colour::Primary,
                false
                    if series > 0
                        || self.kind == Kind::Bridge
                        || self.marked.is_some_and(|it| it != at) =>
                {
                    Colour::Soft
                }
                false => Colour::Primary,
            };
            let sign = if is_step && value >= 0.0 { "+" } else { "" };
            Bar { from, to: level, colour, label: format!("{sign}{}", self.label(value)) }
        };
        let group = |(at, (_, values)): (usize, &(String, Vec<Option<f64>>))| {
            Vec::from_iter(
                values
                    .iter()
                    .enumerate()
                    .map(|(series, it)| it.map(|value| bar(at, series, value))),
            )
        };
        self.groups.iter().enumerate().map(group).collect()
    }

    /// The ends of the value axis. It takes in zero, unless a bridge's steps would then be too small to see.
    pub(crate) fn range(&self) -> (f64, f64) {
        let ends = Vec::from_iter(self.bars().into_iter().flatten().flatten().map(|it| it.to));
        let (low, high) =
            ends.iter().fold((f64::MAX, f64::MIN), |(low, high), it| (it.min(low), it.max(high)));
        match self.kind == Kind::Bridge && low > 2.0 * (high - low) && high > low {
            true => (low - (high - low), high),
            false => (low.min(0.0), high.max(0.0).max(low.min(0.0) + f64::EPSILON)),
        }
    }

    fn draw(&self, mut room: Frame) -> Vec<Shape> {
        let words = |text: &str, colour| Text::new([Run::plain(text, colour)]).sized(13.0);
        let (mut shapes, (low, high), is_upright) =
            (Vec::new(), self.range(), self.kind != Kind::Ranking);
        if self.series.len() > 1 {
            let mut key = room.take_top(LABEL);
            for (name, colour) in self.series.iter().zip([Colour::Primary, Colour::Soft]) {
                let swatch = key.take_left(10.0);
                shapes.push(Shape::filled(
                    Frame { x: swatch.x + 6.0, y: swatch.y + 5.0, height: 10.0, ..swatch },
                    Form::Box,
                    colour,
                ));
                shapes
                    .push(Shape::text(key.take_left(170.0), words(name, Colour::Ink).in_middle()));
            }
        }
        let count = self.groups.len();
        let names = match is_upright {
            true => Frame { y: room.bottom() - NAMES_HEIGHT, height: NAMES_HEIGHT, ..room }
                .columns(count, 4.0),
            false => room.take_left(room.width * 0.3).rows(count, 0.0),
        };
        // Along the value axis: where it starts, and how long it is. Labels need room at both ends.
        let (label, below) = (if is_upright { LABEL } else { 60.0 }, f64::from(low < 0.0));
        let length = if is_upright { room.height - NAMES_HEIGHT - 4.0 } else { room.width }
            - label * (1.0 + below);
        let along = |value: f64| length * (value.max(low) - low) / (high - low) + label * below;
        let place = |across: Frame, from: f64, to: f64| match is_upright {
            true => {
                Frame { y: room.bottom() - NAMES_HEIGHT - 4.0 - to, height: to - from, ..across }
            }
            false => Frame { x: room.x + from, width: to - from, ..across },
        };
        let slots = if is_upright { room.columns(count, 0.0) } else { room.rows(count, 0.0) };
        for (((slot, name), (title, _)), bars) in
            slots.into_iter().zip(names).zip(&self.groups).zip(self.bars())
        {
            let title = words(title, Colour::Ink).sized(12.0);
            shapes.push(Shape::text(
                name,
                if is_upright { Text { is_centred: true, ..title } } else { title.flush_right() },
            ));
            let thickness = (if is_upright { slot.width } else { slot.height } * 0.66)
                .min(70.0 * bars.len() as f64);
            let lanes = match is_upright {
                true => {
                    Frame { x: slot.x + (slot.width - thickness) / 2.0, width: thickness, ..slot }
                        .columns(bars.len(), 2.0)
                }
                false => {
                    Frame { y: slot.y + (slot.height - thickness) / 2.0, height: thickness, ..slot }
                        .rows(bars.len(), 2.0)
                }
            };
            for (lane, Bar { from, to, colour, label: text }) in
                lanes.into_iter().zip(bars).filter_map(|(lane, bar)| Some((lane, bar?)))
            {
                let (start, end) = (along(from.min(to)), along(from.max(to)));
                shapes.push(Shape::filled(
                    place(lane, start, end.max(start + 0.5)),
                    Form::Box,
                    colour,
                ));
                let (is_below, text) =
                    (to < 0.0, Text::new([Run::bold(&text, Colour::Ink)]).sized(13.0));
                let wide = if is_upright {
                    Frame { x: lane.x - 20.0, width: lane.width + 40.0, ..lane }
                } else {
                    slot
                };
                let frame = if is_below {
                    place(wide, start - label, start - 2.0)
                } else {
                    place(wide, end + 3.0, end + label)
                };
                shapes.push(Shape::text(
                    frame,
                    if is_upright {
                        text.centred()
                    } else if is_below {
                        text.flush_right()
                    } else {
                        text.in_middle()
                    },
                ));
            }
        }
        shapes.push(Shape::filled(
            place(room, along(0.0) - 0.4, along(0.0) + 0.4),
            Form::Box,
            Colour::Quiet,
        ));
        shapes
    }
}

impl Slide<'_> {
    pub fn plot(&mut self, mut room: Frame, plot: Plot) {
        let cut = (plot.range().0 > 0.0).then(|| "the axis does not start at zero".to_owned());
        let caption = self.say(&plot.caption.clone().tagged(cut), ON_LIGHT);
        self.shapes.push(Shape::text(room.take_top(18.0), Text::new([caption]).sized(13.0)));
        self.shapes.extend(plot.draw(room).into_iter().map(Shape::standing_in));
        for ((name, _), bars) in plot.groups.iter().zip(plot.bars()) {
            let points = plot
                .series
                .iter()
                .zip(bars)
                .filter_map(|(series, bar)| Some(format!("{series}, {name}: {}", bar?.label)));
            self.spec.content.data_points.extend(points);
        }
        self.spec.visual_description = Some(format!(
            "Bar chart. {}. {}.",
            plot.caption.words(),
            self.spec.content.data_points.join("; ")
        ));
        self.natives.push(Native::Chart(room, plot));
    }
}

impl Deck<'_> {
    /// `beside` is what the report says of it, if anything.
    pub fn exhibit(&mut self, Exhibit { title, plot }: Exhibit, beside: Group) {
        let mut slide = self.slide(SlideType::DataVisualization, &title);
        // A few words would leave a card nearly empty, so they stand under the chart.
        if beside.items.iter().map(|it| it.words().len()).sum::<usize>() > MOST_UNDER_A_CHART {
            let frame = slide.room.take_left(slide.room.width * CHART_SHARE);
            slide.plot(frame, plot);
            slide.cards(&[(slide.room, Colour::Pale, beside)], 15.0);
        } else {
            let said = Vec::from_iter(beside.items.iter().map(|it| slide.say(it, ON_LIGHT)));
            let note = Text::new(said).sized(13.0);
            let below =
                if beside.items.is_empty() { 0.0 } else { note.height(slide.room.width) + 6.0 };
            let frame = slide.room.take_top(slide.room.height - below - GAP);
            slide.plot(frame, plot);
            slide.shapes.extend((below > 0.0).then(|| Shape::text(slide.room, note)));
        }
        self.push(slide);
    }
}
