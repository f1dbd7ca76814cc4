//! The report's revenue chart, as shapes.

use briefwire_domain::{Draft, SectionId};
use briefwire_render::chart;

use super::shapes::*;
use super::slide::{Item, Slide};
use super::text::{Run, Text};
use crate::types::{FOUNDATION, SlideType};

const LABEL: f64 = 20.0;
const SERIES_COLOURS: [Colour; 2] = [PRIMARY, "8AB4F8"];

pub fn revenue(draft: &Draft) -> Option<Slide> {
    let chart = chart::of(SectionId::Introduction, draft)?;
    let mut slide = Slide::new(SlideType::DataVisualization, &chart.title, FOUNDATION.slug);
    let unit: String = chart.caption.iter().map(|piece| piece.text.as_str()).collect();
    let shown = chart.caption.iter().flat_map(|piece| &piece.marks.claims);
    let cited: Vec<_> = shown.map(|claim| claim.id.clone()).collect();
    slide.headline(Item::new("", &unit, &cited), &draft.claims);
    slide.spec.visual_description = Some(chart.alternative());
    let label = |text: &str, colour| Text::new([Run::plain(text, colour)]).centred();

    let mut key = slide.room.take_top(LABEL);
    for (name, colour) in chart.series.iter().zip(SERIES_COLOURS) {
        let swatch = key.take_left(12.0);
        let square = Frame { y: swatch.y + 4.0, height: 12.0, ..swatch };
        slide.shapes.push(Shape::filled(square, Form::Box, colour));
        slide.shapes.push(Shape::text(
            key.take_left(100.0),
            Text::new([Run::plain(name, INK)]).in_middle(),
        ));
    }
    let (low, high) = chart.range();
    let below = if low < 0.0 { LABEL } else { 0.0 };
    let plot = Frame {
        y: slide.room.y + LABEL,
        height: slide.room.height - 2.0 * LABEL - below - 6.0,
        ..slide.room
    };
    let extent = |value: f64| plot.height * value.abs() / (high - low);
    let zero = plot.y + extent(high);
    for (slot, group) in plot.columns(chart.groups.len(), 0.0).into_iter().zip(&chart.groups) {
        let count = chart.series.len();
        let width = (slot.width * 0.85).min(70.0 * count as f64);
        let bars =
            Frame { x: slot.x + (slot.width - width) / 2.0, width, ..slot }.columns(count, 4.0);
        for (((bar, point), colour), series) in
            bars.into_iter().zip(&group.points).zip(SERIES_COLOURS).zip(&chart.series)
        {
            let (value, words) =
                point.as_ref().map_or((0.0, "n/a"), |point| (point.value, &point.label));
            let (y, height) =
                (if value < 0.0 { zero } else { zero - extent(value) }, extent(value));
            slide.shapes.extend(
                (height > 0.0)
                    .then(|| Shape::filled(Frame { y, height, ..bar }, Form::Box, colour)),
            );
            let y = if value < 0.0 { y + height } else { y - LABEL };
            slide.shapes.push(Shape::text(Frame { y, height: LABEL, ..bar }, label(words, INK)));
            slide
                .spec
                .content
                .data_points
                .extend(point.as_ref().map(|_| format!("{series}, {}: {words}", group.name)));
        }
        let name = Frame { y: plot.y + plot.height + below + 6.0, height: LABEL, ..slot };
        slide.shapes.push(Shape::text(name, label(&group.name, QUIET)));
    }
    slide.shapes.push(Shape::filled(Frame { y: zero, height: 0.75, ..plot }, Form::Box, QUIET));
    Some(slide)
}
