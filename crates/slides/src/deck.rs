//! The slides in their order, and what they have said so far.

use std::collections::BTreeSet;

use briefwire_protocol::Report;
use briefwire_text::prose::stems;

use crate::Picture;
use crate::look::Look;
use crate::shapes::{Colour, Form, Frame, Role, Shape};
use crate::slide::{Item, Slide};
use crate::spec::{ColorScheme, Presentation, SlideType};
use crate::text::{Paragraph, Run, Text, clean};

const TITLE_SIZE: f64 = 24.0;
/// Under the exhibit, for its sources.
pub(crate) const FOOTER_HEIGHT: f64 = 24.0;

pub struct Deck<'a> {
    pub report: &'a Report,
    /// The task whose work the next slides show.
    pub agent: &'static str,
    pub pictures: Vec<Picture>,
    pub(crate) look: Look,
    pub(crate) subtitle: String,
    pub(crate) slides: Vec<Slide<'a>>,
    said: Vec<BTreeSet<String>>,
}

impl<'a> Deck<'a> {
    pub(crate) fn new(report: &'a Report, look: Look) -> Self {
        let (pictures, subtitle, slides, said) = Default::default();
        Self {
            report,
            agent: briefwire_protocol::WRITER.slug,
            pictures,
            look,
            subtitle,
            slides,
            said,
        }
    }

    /// One with only its title, for [`Self::push`].
    pub fn slide(&mut self, kind: SlideType, title: &Item) -> Slide<'a> {
        self.is_new(title);
        let (words, body) = (title.words(), self.look.body);
        let words = words.strip_suffix('.').filter(|it| !it.ends_with('.')).unwrap_or(&words);
        let words = if title.tags.is_empty() {
            words.to_owned()
        } else {
            format!("{words} ({})", title.tags.join(", "))
        };
        let mut slide = Slide::blank(
            kind,
            &words,
            Frame { height: body.height - FOOTER_HEIGHT - 6.0, ..body },
            &self.report.draft.claims,
        );
        slide.spec.source_agents.push(self.agent.to_owned());
        slide.spec.content.headline = Some(title.in_full(slide.claims));
        slide.items.push(title.clone());
        slide.shapes.push(
            Shape::filled(Frame { height: 7.0, ..self.look.page }, Form::Box, Colour::Primary)
                .standing_in(),
        );
        let text = Text::new([Paragraph::from(Run::bold(&words, Colour::Ink))])
            .sized(TITLE_SIZE)
            .in_middle();
        slide.shapes.push(Shape { role: Role::Title, ..Shape::text(self.look.title, text) });
        slide
    }

    pub fn push(&mut self, slide: Slide<'a>) {
        self.slides.push(slide);
    }

    /// False if the deck has said much the same. Otherwise it counts as said from now on.
    pub fn is_new(&mut self, item: &Item) -> bool {
        let words = BTreeSet::from_iter(stems(&item.words()));
        let repeats =
            |said: &BTreeSet<String>| 10 * said.intersection(&words).count() >= 7 * words.len();
        let is_new = !words.is_empty() && !self.said.iter().any(repeats);
        self.said.extend(is_new.then_some(words));
        is_new
    }

    /// Up to `most` of those that are new.
    pub fn fresh(&mut self, items: impl IntoIterator<Item = Item>, most: usize) -> Vec<Item> {
        items.into_iter().filter(|it| self.is_new(it)).take(most).collect()
    }

    pub(crate) fn title(&self) -> String {
        clean(&briefwire_render::outline::title(self.report))
    }

    pub(crate) fn structure(&self) -> Presentation {
        let colours = [Colour::Primary, Colour::Light, Colour::Soft, Colour::Ink, Colour::Quiet];
        let [primary, light, accent, dark_text, light_text] =
            colours.map(|it| format!("#{}", self.look.digits(it)));
        Presentation {
            title: self.title(),
            subtitle: self.subtitle.clone(),
            total_slides: self.slides.len(),
            slides: self.slides.iter().map(|slide| slide.spec.clone()).collect(),
            color_scheme: ColorScheme { primary, light, accent, dark_text, light_text },
        }
    }
}
