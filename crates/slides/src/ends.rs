//! What every deck has: the cover, what is in doubt, the sources, and each slide's footer and notes.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::markdown::support;
use briefwire_domain::{Claim, Resolution, Source, Topic};
use briefwire_protocol::{EditAction, without_hints};
use briefwire_writing::appendix::describe;
use briefwire_writing::wording::{counted, day};

use crate::Table;
use crate::deck::{Deck, FOOTER_HEIGHT};
use crate::shapes::{Colour, Form, Frame, Role, Shape};
use crate::slide::{Item, ON_DARK, Slide};
use crate::spec::{Scene, SlideType};
use crate::text::{Run, Text, clean};

const MAX_NOTED_CLAIMS: usize = 12;
const MOST_DOUBTS: usize = 7;
const PAGES_IN_A_FOOTER: usize = 5;
const SOURCES_IN_A_FOOTER: usize = 3;

fn is_confidential(claim: &Claim) -> bool {
    matches!(claim.topic, Topic::Interview | Topic::InternalDocument)
}

fn shortened(text: &str, most: usize) -> String {
    let text = clean(text);
    text.char_indices()
        .nth(most)
        .map_or(text.clone(), |(at, _)| format!("{}…", text[..at].trim_end()))
}

fn name_of(source: &Source) -> &str {
    if source.title.trim().is_empty() { &source.name } else { &source.title }
}

/// The pages that are quoted, by the source's number.
fn pages_of<'c>(cited: impl IntoIterator<Item = &'c Claim>) -> BTreeMap<usize, BTreeSet<u32>> {
    let mut pages = BTreeMap::<_, BTreeSet<_>>::new();
    for quote in cited.into_iter().flat_map(|it| &it.evidence) {
        pages.entry(quote.source.number().unwrap_or_default()).or_default().extend(quote.page);
    }
    pages
}

fn listed(pages: &BTreeSet<u32>) -> String {
    Vec::from_iter(pages.iter().map(u32::to_string)).join(", ")
}

impl<'a> Deck<'a> {
    /// A title on the primary colour, beside the scene's picture if there is one.
    pub fn opening(&mut self, scene: Scene, title: &str, lines: &[String]) {
        let (look, picture) = (&self.look, self.pictures.iter().position(|it| it.scene == scene));
        let kind = if scene == Scene::Cover { SlideType::Title } else { SlideType::SectionHeader };
        let mut slide = Slide::blank(kind, title, look.page, &[]);
        slide.shapes.push(Shape::filled(look.page, Form::Box, Colour::Primary).standing_in());
        let edge = look.page.width * if picture.is_some() { 0.62 } else { 1.0 };
        if let Some(place) = picture {
            slide.shapes.push(Shape::filled(
                Frame { x: edge, width: look.page.width - edge, ..look.page },
                Form::Picture(place),
                Colour::Light,
            ));
            slide.spec.visual_description =
                Some("An illustration by an image model. It states nothing.".to_owned());
        }
        let left_of_it = |frame: Frame| {
            let x = frame.x.min(edge * 0.3);
            if picture.is_some() {
                Frame { x, width: frame.width.min(edge - x - 24.0), ..frame }
            } else {
                frame
            }
        };
        let heading = Text::new([Run::bold(title, Colour::OnPrimary)]).sized(42.0).in_middle();
        slide.shapes.push(Shape {
            role: Role::Title,
            ..Shape::text(left_of_it(look.cover_title), heading)
        });
        let mut paragraphs =
            Vec::from_iter(lines.iter().map(|line| slide.say(&Item::plain(line), ON_DARK)));
        paragraphs.iter_mut().skip(1).flat_map(|it| &mut it.runs).for_each(|run| run.scale = 0.68);
        slide.shapes.push(Shape {
            role: Role::Subtitle,
            ..Shape::text(left_of_it(look.cover_body), Text::new(paragraphs).sized(22.0))
        });
        self.push(slide);
    }

    /// `reader` is whom it is for, where the report does not say.
    pub fn cover(&mut self, reader: Option<String>) {
        let (report, draft) = (self.report, &self.report.draft);
        self.subtitle = clean(report.question.as_deref().unwrap_or(report.description.heading));
        let signed = report
            .corrections
            .sign_off()
            .map(|it| format!("Signed off by {} on {}", it.by, day(it.at.date_naive())));
        let particulars = [
            draft.prepared_for.clone().or(reader).map(|it| format!("For {it}")),
            Some(draft.evidence_to.map_or("The evidence is undated".to_owned(), |it| {
                format!("Evidence to {}", day(it))
            })),
            report.corrections.version.map(|it| format!("Version {it}")),
            signed,
        ];
        let warnings = [
            draft
                .claims
                .iter()
                .any(is_confidential)
                .then_some("Confidential: it draws on internal documents or an interview."),
            draft
                .evidence_only
                .then_some("Figures and quotations only: no language model was used."),
            report.corrections.on_figures().map(|_| "Figures that were corrected are left out."),
            (!report.caveats.is_empty()).then_some("Read it with the caveats near its end."),
        ];
        let (particulars, warnings) = (
            Vec::from_iter(particulars.into_iter().flatten()),
            Vec::from_iter(warnings.into_iter().flatten()),
        );
        let mut lines = vec![self.subtitle.clone(), particulars.join(" · "), warnings.join(" ")];
        lines.retain(|it| !it.is_empty());
        self.opening(Scene::Cover, &report.company, &lines);
    }

    /// A conclusion over the statements that it rests on, each with its source.
    pub fn evidence(&mut self, title: &Item, statements: Vec<Item>) {
        let draft = &self.report.draft;
        let rows = statements.into_iter().map(|item| {
            let quote =
                support(&item.claims, &draft.claims).into_iter().flat_map(|it| &it.evidence).next();
            let origin = quote.and_then(|it| {
                Some(
                    describe(draft.source(&it.source)?, true)
                        + &it.page.map(|page| format!(", page {page}")).unwrap_or_default(),
                )
            });
            [item, Item::plain(&origin.unwrap_or_default())]
        });
        self.table(SlideType::KeyFindings, title, Table::new(["The evidence", "From"], rows));
    }

    /// What a reader should know before relying on it. `limits` are the workflow's own.
    pub fn doubts<'k>(&mut self, limits: impl IntoIterator<Item = (&'k str, Item)>) {
        let report = self.report;
        let caveats = report.caveats.iter().map(|it| ("Caveat", Item::plain(&without_hints(it))));
        let contested =
            report.draft.conflicts.iter().filter(|it| it.resolution == Resolution::Contested);
        let contested = contested.map(|it| ("Contested", Item::fact(&it.note, it.claims.clone())));
        let edits = report.corrections.standing.iter().chain(&report.corrections.own);
        let edits = edits
            .filter(|it| matches!(it.action, EditAction::Remark | EditAction::Replace))
            .map(|it| ("From the team", Item::plain(&it.deed())));
        let mut rows = Vec::from_iter(caveats.chain(edits).chain(contested.take(MOST_DOUBTS)));
        rows.extend(limits.into_iter().take(MOST_DOUBTS.saturating_sub(rows.len())));
        let title = Item::plain(&format!(
            "{} should be weighed before anyone relies on this",
            counted(rows.len(), "point")
        ));
        let rows = rows.into_iter().map(|(kind, item)| [Item::label(kind), item]);
        self.table(SlideType::KeyFindings, &title, Table::new(["", "What to know"], rows));
    }

    /// With the sources, and each slide's footer and notes.
    pub(crate) fn finished(mut self) -> Self {
        let draft = &self.report.draft;
        let cited_on = |slide: &Slide| {
            support(
                &Vec::from_iter(slide.items.iter().flat_map(|it| it.claims.clone())),
                &draft.claims,
            )
        };
        let source = |number| draft.sources.iter().find(|it| it.id.number() == Some(number));
        let pages = pages_of(self.slides.iter().flat_map(cited_on));
        let title =
            Item::plain(&format!("These slides rest on {}", counted(pages.len(), "stored source")));
        let rows = pages.iter().filter_map(|(number, pages)| {
            let it = source(*number)?;
            Some(
                [
                    format!("[{number}] {}", shortened(name_of(it), 90)),
                    describe(it, true),
                    listed(pages),
                ]
                .map(|it| Item::plain(&it)),
            )
        });
        self.table(
            SlideType::Appendix,
            &title,
            Table::new(["Source", "Kind and date", "Pages"], rows),
        );

        let strip = Frame {
            y: self.look.body.bottom() - FOOTER_HEIGHT,
            height: FOOTER_HEIGHT,
            ..self.look.body
        };
        for (slide, number) in self.slides.iter_mut().zip(1_usize..) {
            let cited = cited_on(slide);
            let evidence =
                cited.iter().filter(|it| it.topic != Topic::Request).take(MAX_NOTED_CLAIMS);
            let evidence = evidence.map(|it| {
                format!("– {}", Item::fact(&it.text, vec![it.id.clone()]).in_full(&draft.claims))
            });
            let lead = (!cited.is_empty()).then(|| "\nThe evidence:".to_owned());
            let notes =
                slide.items.iter().map(|it| it.in_full(&draft.claims)).chain(lead).chain(evidence);
            slide.spec.speaker_notes = Vec::from_iter(notes).join("\n");
            (slide.spec.slide_number, slide.spec.claims) =
                (number, cited.iter().map(|it| it.id.clone()).collect());
            if matches!(slide.spec.slide_type, SlideType::Title | SlideType::SectionHeader) {
                continue;
            }
            let pages = pages_of(cited.iter().copied());
            let named = pages.iter().take(SOURCES_IN_A_FOOTER).filter_map(|(number, pages)| {
                let pages = if pages.is_empty() {
                    String::new()
                } else {
                    let first = pages.iter().copied().take(PAGES_IN_A_FOOTER).collect();
                    let rest = if pages.len() > PAGES_IN_A_FOOTER { " and others" } else { "" };
                    format!(", p. {}{rest}", listed(&first))
                };
                Some(format!("[{number}] {}{pages}", shortened(name_of(source(*number)?), 44)))
            });
            let more = pages
                .len()
                .checked_sub(SOURCES_IN_A_FOOTER)
                .filter(|it| *it > 0)
                .map(|it| format!("and {it} more"));
            let footer = [
                slide
                    .items
                    .iter()
                    .any(|it| it.is_judgement)
                    .then(|| "Includes judgement.".to_owned()),
                cited
                    .iter()
                    .copied()
                    .any(is_confidential)
                    .then(|| "Draws on internal documents or the interview.".to_owned()),
                (!pages.is_empty())
                    .then(|| format!("Sources: {}", Vec::from_iter(named.chain(more)).join("; "))),
            ];
            slide.spec.content.footer = Vec::from_iter(footer.into_iter().flatten()).join(" ");
            let (mut strip, small) =
                (strip, |text: &str| Text::new([Run::plain(text, Colour::Quiet)]).sized(9.0));
            slide.shapes.push(Shape::text(
                strip.take_left(strip.width - 36.0),
                small(&slide.spec.content.footer).in_middle(),
            ));
            slide.shapes.push(Shape::text(strip, small(&number.to_string()).flush_right()));
        }
        self
    }
}
