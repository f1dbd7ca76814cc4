use super::Picture;
use super::lists::Group;
use super::shapes::*;
use super::slide::{Item, Slide};
use super::text::{Run, Text};
use crate::types::{Scene, SlideType};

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
        let text = Text::new([Run::plain(&words, INK)]).fitted(150.0, 40.0);
        assert!(text.height(150.0) <= 40.01 && text.size >= 10.0);
        let shown = &text.paragraphs[0].runs[0].text;
        assert!(
            words.starts_with(shown.trim_end_matches('…')) && shown.chars().count() >= 3,
            "{shown}"
        );
    }
}

#[test]
fn a_long_list_goes_onto_further_slides_with_every_item_and_inside_the_margins() {
    let items: Vec<_> = texts().iter().cycle().take(23).map(|text| Item::plain(text)).collect();
    let groups = vec![
        Group::new("First", items[..3].to_vec()),
        Group::new("None", []),
        Group::new("Second", items[3..].to_vec()),
    ];
    let slides = Slide::new(SlideType::KeyFindings, "Title", "write").with_lists(groups, &[]);
    assert_eq!(slides[1].spec.title, "Title (continued)");
    let said: Vec<_> =
        slides.iter().flat_map(|slide| slide.spec.content.body_points.clone()).collect();
    assert_eq!(said, Vec::from_iter(items.into_iter().map(|item| item.text)));
    for Shape { frame, text, padding, .. } in slides.iter().flat_map(|slide| &slide.shapes) {
        assert!(frame.y + frame.height <= PAGE.height - MARGIN + 0.01, "{frame:?}");
        let room = frame.inset(*padding);
        assert!(text.as_ref().is_none_or(|text| text.height(room.width) <= room.height + 0.01));
    }
}

#[test]
fn a_picture_that_does_not_decode_is_refused() {
    assert!(Picture::new(Scene::Cover, b"\x89PNG\r\n\x1a\n cut short".to_vec()).is_none());
}
