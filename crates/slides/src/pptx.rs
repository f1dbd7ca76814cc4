//! `slides.pptx`: native text, tables and charts on the master, with the speaker's notes. The templates escape all text.

mod chart;

use std::error::Error;

use briefwire_render::values::list;
use briefwire_text::phrases::Words;
use minijinja::{Value, context};

use crate::Deck;
use crate::look::{Look, templates, theme_part};
use crate::shapes::{Colour, Form, Frame, Role, Shape, TIP};
use crate::slide::Native;
use crate::spec::SlideType;
use crate::text::{INDENT, LINE, SPACING, Text};

const PRESENTATION: &str = "ppt/presentation.xml";
const NOTES_MASTER: &str = "ppt/notesMasters/notesMaster1.xml";
const NOTES_THEME: &str = "ppt/theme/theme2.xml";

pub fn render(deck: &Deck) -> Result<Vec<u8>, Box<dyn Error>> {
    let (look, master, templates) = (&deck.look, &deck.look.master, templates()?);
    let (mut package, mut slides, mut charts) = (master.package.clone(), Vec::new(), 0);
    let filled = |name: &str, data: Value| templates.get_template(name)?.render(data);
    for (slide, number) in deck.slides.iter().zip(1..) {
        let (path, notes) = (
            format!("ppt/slides/slide{number}.xml"),
            format!("ppt/notesSlides/notesSlide{number}.xml"),
        );
        let is_cover = matches!(slide.spec.slide_type, SlideType::Title | SlideType::SectionHeader);
        let layout = if is_cover { &master.cover } else { &master.content };
        slides.push(package.link(PRESENTATION, "slide", &path));
        package.link(&path, "slideLayout", &layout.path);
        package.link(&path, "notesSlide", &notes);
        let mut shapes = Vec::new();
        for shape in slide.shapes.iter().filter(|it| it.role != Role::StandIn) {
            let picture =
                if let Form::Picture(place) = shape.form { deck.pictures.get(place) } else { None };
            let link = picture.map(|it| {
                let file = format!("ppt/media/{}", it.name);
                package.add(
                    &file,
                    if it.name.ends_with("png") { "image/png" } else { "image/jpeg" },
                    it.bytes.clone(),
                );
                package.link(&path, "image", &file)
            });
            shapes
                .push(context! { link, ..look.shape(shape, picture.map_or(1.0, |it| it.aspect)) });
        }
        for native in &slide.natives {
            shapes.push(match native {
                Native::Table(grid) => {
                    let rows = grid.rows.iter().map(|row| list(row.iter().map(|cell| look.shape(cell, 1.0))));
                    context! { geometry => "table", frame => look.frame(grid.frame), rows => list(rows) }
                }
                Native::Chart(frame, plot) => {
                    charts += 1;
                    let (part, sheet) = (format!("ppt/charts/chart{charts}.xml"), format!("ppt/embeddings/chart{charts}.xlsx"));
                    let (data, workbook) = chart::of(plot, look)?;
                    package.add(&sheet, "spreadsheetml.sheet", workbook);
                    let link = package.link(&part, "package", &sheet);
                    package.add(&part, "drawingml.chart+xml", filled("chart.xml", context! { link, ..data })?);
                    let (link, description) = (package.link(&path, "chart", &part), slide.spec.visual_description.as_deref());
                    context! { geometry => "chart", frame => look.frame(*frame), link, description }
                }
            });
        }
        let (rule, primary) = (look.colour(Colour::Rule), look.colour(Colour::Primary));
        let data =
            context! { shapes, is_cover, rule, primary, subtitle_index => layout.subtitle_index };
        package.add(&path, "presentationml.slide+xml", filled("slide.xml", data)?);
        let lines = list(slide.spec.speaker_notes.lines());
        package.add(
            &notes,
            "presentationml.notesSlide+xml",
            filled("notes.xml", context! { lines })?,
        );
        package.link(&notes, "notesMaster", NOTES_MASTER);
        package.link(&notes, "slide", &path);
    }
    package.add(
        NOTES_MASTER,
        "presentationml.notesMaster+xml",
        filled("notes-master.xml", context! {})?,
    );
    package.add(NOTES_THEME, "theme+xml", theme_part(&master.theme)?);
    package.link(NOTES_MASTER, "theme", NOTES_THEME);
    let theme = package.linked(&master.path, "theme").next().map(str::to_owned);
    theme.iter().for_each(|it| drop(package.link(PRESENTATION, "theme", it)));
    let data = context! {
        slides,
        master => package.link(PRESENTATION, "slideMaster", &master.path),
        master_id => master.id,
        notes => package.link(PRESENTATION, "notesMaster", NOTES_MASTER),
        page => look.frame(look.page),
    };
    package.add(
        PRESENTATION,
        "presentationml.presentation.main+xml",
        filled("presentation.xml", data)?,
    );
    package.link("", "officeDocument", PRESENTATION);
    let date = deck.report.requested_at.format("%Y-%m-%dT%H:%M:%SZ").to_string();
    let properties = filled("core.xml", context! { title => deck.title(), date })?;
    package.add(
        "docProps/core.xml",
        "application/vnd.openxmlformats-package.core-properties+xml",
        properties,
    );
    package.link("", "core-properties", "docProps/core.xml");
    package.write()
}

/// In thousandths of a percent, as the format counts shares.
fn share(part: f64) -> i64 {
    (part * 100_000.0).round() as i64
}

impl Look {
    /// In English Metric Units.
    fn length(&self, own: f64) -> i64 {
        (own * self.scale).round() as i64
    }

    /// In hundredths of a point.
    fn type_size(&self, own: f64) -> i64 {
        // The layout counts on Arial's widths, and a house typeface may be wider.
        const NARROW: &str = "arial|helvetica|liberation|calibri|aptos|times";
        let share = if self.master.theme.body_font.opens_with(NARROW) { 1.0 } else { 0.87 };
        (own * share * self.scale / 127.0).round() as i64
    }

    fn frame(&self, frame: Frame) -> Value {
        let [x, y, width, height] =
            [frame.x, frame.y, frame.width, frame.height].map(|it| self.length(it));
        context! { x, y, width, height }
    }

    fn colour(&self, colour: Colour) -> Value {
        let (name, _, cover) = self.paint(colour);
        context! { name, alpha => share(cover) }
    }

    /// `aspect` is that of its picture.
    fn shape(&self, shape: &Shape, aspect: f64) -> Value {
        let Frame { width, height, .. } = shape.frame;
        let geometry = match shape.form {
            Form::Box => "rect",
            Form::Step => "homePlate",
            Form::Up => "upArrow",
            Form::Down => "downArrow",
            Form::Left => "leftArrow",
            Form::Right => "rightArrow",
            Form::Picture(_) => "picture",
        };
        let stretch = aspect / (width / height);
        context! {
            geometry,
            frame => self.frame(shape.frame),
            fill => shape.fill.map(|it| self.colour(it)),
            role => briefwire_domain::word(&shape.role),
            padding => self.length(shape.padding),
            tip => share(TIP / width.min(height)),
            crop_sides => share((1.0 - 1.0 / stretch).max(0.0) / 2.0),
            crop_ends => share((1.0 - stretch).max(0.0) / 2.0),
            text => shape.text.as_ref().map(|it| self.text(it)),
        }
    }

    fn text(&self, text: &Text) -> Value {
        let paragraphs = text.paragraphs.iter().map(|paragraph| {
            let runs = paragraph.runs.iter().map(|run| {
                context! { text => run.text.as_str(), colour => self.colour(run.colour), is_bold => run.is_bold, size => self.type_size(text.size * run.scale) }
            });
            context! { is_bullet => paragraph.is_bullet, runs => list(runs) }
        });
        context! {
            align => if text.is_centred { "ctr" } else if text.is_flush_right { "r" } else { "l" },
            anchor => if text.is_in_middle { "ctr" } else { "t" },
            line => self.type_size(text.size * LINE),
            spacing => self.type_size(text.size * SPACING),
            indent => self.length(INDENT),
            paragraphs => list(paragraphs),
        }
    }
}
