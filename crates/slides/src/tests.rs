use briefwire_office::HouseStyle;

use crate::look::Look;
use crate::plot::{Kind, Plot};
use crate::shapes::{Colour, Shape};
use crate::spec::{Scene, SlideType};
use crate::text::{Run, Text};
use crate::{Item, Picture, Slide, Table};

fn texts() -> [String; 5] {
    [
        "Yes".into(),
        "A plain sentence of some length. ".repeat(3),
        "wordy ".repeat(900),
        "W".repeat(700),
        "市场份额正在扩大，".repeat(60),
    ]
}

#[test]
fn any_text_is_made_to_fit_and_none_is_left_empty() {
    for words in texts() {
        let text = Text::new([Run::plain(&words, Colour::Ink)]).fitted(150.0, 40.0);
        assert!(text.height(150.0) <= 40.01 && text.size >= 10.0);
        let shown = &text.paragraphs[0].runs[0].text;
        assert!(
            words.starts_with(shown.trim_end_matches('…')) && shown.chars().count() >= 3,
            "{shown}"
        );
    }
}

#[test]
fn a_long_table_goes_onto_further_slides_with_every_row_and_inside_the_room() {
    let room = Look::of(&HouseStyle::default()).unwrap().body;
    let all = Vec::from_iter(texts().iter().cycle().take(23).map(|text| Item::plain(text)));
    let mut said = Vec::new();
    while said.len() < all.len() {
        let mut slide = Slide::blank(SlideType::KeyFindings, "Title", room, &[]);
        slide.table(Table::new(
            ["A", "Empty"],
            all[said.len()..].iter().map(|it| [it.clone(), Item::default()]),
        ));
        said.extend(slide.spec.content.body_points);
        for Shape { frame, text, padding, .. } in slide.shapes {
            assert!(frame.bottom() <= room.bottom() + 1.0, "{frame:?}");
            let inside = frame.inset(padding);
            assert!(text.is_none_or(|text| text.height(inside.width) <= inside.height + 0.01));
        }
    }
    assert_eq!(said, Vec::from_iter(all.into_iter().map(|item| item.text)));
}

#[test]
fn a_bridge_leads_from_one_total_to_the_other_and_says_when_its_axis_is_cut() {
    let groups = [("FY1", 100.0), ("Up", 8.0), ("Down", -3.0), ("FY2", 105.0)]
        .map(|(name, it)| (name.to_owned(), vec![Some(it)]));
    let plot = Plot {
        kind: Kind::Bridge,
        caption: Item::plain("Sales"),
        series: vec!["Sales".into()],
        groups: groups.into(),
        decimals: 0,
        is_percent: false,
        marked: None,
    };
    let bars = Vec::from_iter(
        plot.bars().into_iter().flatten().flatten().map(|it| (it.from, it.to, it.label)),
    );
    assert_eq!(bars[1..3], [(100.0, 108.0, "+8".to_owned()), (108.0, 105.0, "−3".to_owned())]);
    let room = Look::of(&HouseStyle::default()).unwrap().body;
    let mut slide = Slide::blank(SlideType::DataVisualization, "Title", room, &[]);
    slide.plot(room, plot);
    assert_eq!(slide.spec.content.body_points, ["Sales (the axis does not start at zero)"]);
}

#[test]
fn a_picture_that_does_not_decode_is_refused() {
    assert!(Picture::new(Scene::Cover, b"\x89PNG\r\n\x1a\n cut short".to_vec()).is_none());
}
