//! `slides.pptx`: native text boxes and shapes, with the speaker's notes. The templates escape all text.

use std::error::Error;
use std::io::{Cursor, Write};

use briefwire_render::values::list;
use minijinja::{Environment, Value, context};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::Deck;
use super::shapes::{Form, Frame, PAGE, Shape, TIP};
use super::text::{INDENT, LINE, SPACING, Text};

macro_rules! templates {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../templates/pptx/", $name)))),+]
    };
}

const TEMPLATES: [(&str, &str); 9] = templates![
    "types.xml",
    "relations.xml",
    "presentation.xml",
    "theme.xml",
    "master.xml",
    "layout.xml",
    "notes-master.xml",
    "slide.xml",
    "notes.xml"
];
const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PROPERTIES: &str =
    "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties";

pub fn render(deck: &Deck) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut package =
        Package { templates: Environment::new(), zip: ZipWriter::new(Cursor::new(Vec::new())) };
    TEMPLATES
        .into_iter()
        .try_for_each(|(name, source)| package.templates.add_template(name, source))?;
    package
        .templates
        .add_template("core.xml", include_str!("../../../../crates/render/templates/core.xml"))?;
    let numbers = || 1..=deck.slides.len();
    let all = context! { numbers => list(numbers()), page => frame(PAGE) };
    package.part("[Content_Types].xml", "types.xml", all.clone(), &[])?;
    let properties = (PROPERTIES.to_owned(), "docProps/core.xml".to_owned());
    package
        .relations("_rels/.rels", &[link("officeDocument", "ppt/presentation.xml"), properties])?;
    let date = deck.date.format("%Y-%m-%dT%H:%M:%SZ").to_string();
    let core = context! { title => deck.title.as_str(), date };
    package.part("docProps/core.xml", "core.xml", core, &[])?;

    // The templates count on the order of these links.
    let masters = [
        link("slideMaster", "slideMasters/slideMaster1.xml"),
        link("notesMaster", "notesMasters/notesMaster1.xml"),
        link("theme", "theme/theme1.xml"),
    ];
    let links: Vec<_> = masters
        .into_iter()
        .chain(numbers().map(|n| link("slide", &format!("slides/slide{n}.xml"))))
        .collect();
    package.part("ppt/presentation.xml", "presentation.xml", all.clone(), &links)?;
    let layout = link("slideLayout", "../slideLayouts/slideLayout1.xml");
    let related = [layout.clone(), link("theme", "../theme/theme1.xml")];
    package.part("ppt/slideMasters/slideMaster1.xml", "master.xml", all.clone(), &related)?;
    let related = [link("slideMaster", "../slideMasters/slideMaster1.xml")];
    package.part("ppt/slideLayouts/slideLayout1.xml", "layout.xml", all.clone(), &related)?;
    let related = [link("theme", "../theme/theme2.xml")];
    package.part("ppt/notesMasters/notesMaster1.xml", "notes-master.xml", all.clone(), &related)?;
    package.part("ppt/theme/theme1.xml", "theme.xml", all.clone(), &[])?;
    package.part("ppt/theme/theme2.xml", "theme.xml", all, &[])?;

    for (slide, n) in deck.slides.iter().zip(numbers()) {
        let mut links =
            vec![layout.clone(), link("notesSlide", &format!("../notesSlides/notesSlide{n}.xml"))];
        let picture = slide.shapes.iter().find_map(|shape| match shape.form {
            Form::Picture(place) => deck.pictures.get(place),
            _ => None,
        });
        links.extend(picture.map(|picture| link("image", &format!("../media/{}", picture.name))));
        let shapes = list(
            slide.shapes.iter().map(|it| shape(it, picture.map_or(1.0, |picture| picture.aspect))),
        );
        let path = format!("ppt/slides/slide{n}.xml");
        package.part(&path, "slide.xml", context! { shapes }, &links)?;
        let links = [
            link("notesMaster", "../notesMasters/notesMaster1.xml"),
            link("slide", &format!("../slides/slide{n}.xml")),
        ];
        let lines = list(slide.spec.speaker_notes.lines());
        let path = format!("ppt/notesSlides/notesSlide{n}.xml");
        package.part(&path, "notes.xml", context! { lines }, &links)?;
    }
    for picture in deck.pictures {
        package.file(&format!("ppt/media/{}", picture.name), &picture.bytes)?;
    }
    Ok(package.zip.finish()?.into_inner())
}

/// Its type and its target.
type Link = (String, String);

fn link(kind: &str, target: &str) -> Link {
    (format!("{OFFICE}/{kind}"), target.to_owned())
}

struct Package {
    templates: Environment<'static>,
    zip: ZipWriter<Cursor<Vec<u8>>>,
}

impl Package {
    fn part(
        &mut self,
        path: &str,
        template: &str,
        data: Value,
        links: &[Link],
    ) -> Result<(), Box<dyn Error>> {
        let xml = self.templates.get_template(template)?.render(data)?;
        self.file(path, xml.as_bytes())?;
        match path.rsplit_once('/').filter(|_| !links.is_empty()) {
            Some((folder, name)) => self.relations(&format!("{folder}/_rels/{name}.rels"), links),
            None => Ok(()),
        }
    }

    fn relations(&mut self, path: &str, links: &[Link]) -> Result<(), Box<dyn Error>> {
        let links =
            list(links.iter().map(
                |(kind, target)| context! { kind => kind.as_str(), target => target.as_str() },
            ));
        self.part(path, "relations.xml", context! { links }, &[])
    }

    fn file(&mut self, path: &str, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
        self.zip.start_file(
            path,
            SimpleFileOptions::default().last_modified_time(DateTime::default()),
        )?;
        Ok(self.zip.write_all(bytes)?)
    }
}

/// English Metric Units.
fn emu(points: f64) -> i64 {
    (points * 12_700.0).round() as i64
}

fn hundredths(points: f64) -> i64 {
    (points * 100.0).round() as i64
}

fn frame(frame: Frame) -> Value {
    context! { x => emu(frame.x), y => emu(frame.y), width => emu(frame.width), height => emu(frame.height) }
}

/// `aspect` is that of the slide's picture.
fn shape(shape: &Shape, aspect: f64) -> Value {
    let Frame { width, height, .. } = shape.frame;
    // In thousandths of a percent, as the format counts shares.
    let share = |part: f64| (part * 100_000.0).round() as i64;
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
        frame => frame(shape.frame),
        fill => shape.fill,
        is_title => shape.is_title,
        padding => emu(shape.padding),
        tip => share(TIP / width.min(height)),
        crop_sides => share((1.0 - 1.0 / stretch).max(0.0) / 2.0),
        crop_ends => share((1.0 - stretch).max(0.0) / 2.0),
        text => shape.text.as_ref().map(text),
    }
}

fn text(text: &Text) -> Value {
    let paragraphs = text.paragraphs.iter().map(|paragraph| {
        let runs = paragraph.runs.iter().map(|run| {
            context! { text => run.text.as_str(), colour => run.colour, is_bold => run.is_bold, size => hundredths(text.size * run.scale) }
        });
        context! { is_bullet => paragraph.is_bullet, runs => list(runs) }
    });
    context! {
        is_centred => text.is_centred,
        is_in_middle => text.is_in_middle,
        line => hundredths(text.size * LINE),
        spacing => hundredths(text.size * SPACING),
        indent => emu(INDENT),
        paragraphs => list(paragraphs),
    }
}
