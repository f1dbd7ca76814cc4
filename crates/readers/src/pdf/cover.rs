//! The cover of an SEC form, whose fields stand side by side, each over its caption.

use super::lines::TextLine;
use crate::about::{Words, names_commission};
use crate::table::aligned::Phrase;

/// The lines of one field, from the top.
type Field = Vec<TextLine>;

pub fn is_cover(lines: &[TextLine]) -> bool {
    lines.iter().take(6).any(|line| names_commission(line.joined().text()))
}

/// Sets the fields of a cover under one another.
pub fn unstack(mut lines: Vec<TextLine>) -> Vec<TextLine> {
    const AFTER_FIELDS: &[&str] =
        &["securities registered", "indicate by check", "check the appropriate"];
    let ends_fields = |line: &TextLine| Words::of(line.joined().text()).starts_with(AFTER_FIELDS);
    let Some(end) = lines.iter().position(ends_fields) else { return lines };
    let rest = lines.split_off(end);
    let mut bands: Vec<Vec<TextLine>> = Vec::new();
    for line in lines {
        match bands.last_mut() {
            Some(band) if extends(band, &line) => band.push(line),
            _ => bands.push(vec![line]),
        }
    }
    let (mut stacked, mut shift) = (Vec::new(), 0.0);
    for band in bands {
        let runs = if has_caption(&band) && band.len() > 1 {
            fields(&band)
        } else {
            vec![band.iter().map(as_one_phrase).collect()]
        };
        let (top, foot) = (&band[0], &band[band.len() - 1]);
        let height = foot.y - top.y + 3.0 * foot.size;
        let count = runs.len();
        for run in runs {
            stacked.extend(run.into_iter().map(|line| TextLine { y: line.y + shift, ..line }));
            shift += if count > 1 { height } else { 0.0 };
        }
    }
    stacked.extend(rest.into_iter().map(|line| TextLine { y: line.y + shift, ..line }));
    stacked
}

fn has_caption(lines: &[TextLine]) -> bool {
    lines.iter().flat_map(|line| &line.phrases).any(|phrase| phrase.text().ends_with(')'))
}

fn is_over(field: &Field, phrase: &Phrase) -> bool {
    field.iter().any(|line| line.left() < phrase.right && phrase.left < line.right())
}

/// Whether `line` goes on with fields that have not had their captions yet.
fn extends(band: &[TextLine], line: &TextLine) -> bool {
    const MAX_LINES: usize = 8;
    let fields = fields(band);
    let lines_up = |above: &TextLine| {
        (above.left() - line.left()).abs() < line.size
            || (above.left() + above.right() - line.left() - line.right()).abs() < 2.0 * line.size
    };
    let goes_on = |phrase| {
        let mut above = fields.iter().filter(|field| is_over(field, phrase));
        above.next().is_none_or(|field| !has_caption(field)) && above.next().is_none()
    };
    fields.len() > 1
        && band.len() < MAX_LINES
        && line.phrases.iter().all(goes_on)
        && (line.phrases.len() > 1 || fields.iter().filter_map(|field| field.last()).any(lines_up))
}

fn fields(band: &[TextLine]) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for line in band {
        for phrase in &line.phrases {
            let alone = TextLine { phrases: vec![phrase.clone()], ..*line };
            match fields.iter_mut().find(|field| is_over(field, phrase)) {
                Some(field) => match field.last_mut().and_then(|above| above.phrases.last_mut()) {
                    Some(open) if open.text().starts_with('(') && !open.text().contains(')') => {
                        open.append(" ", phrase.clone())
                    }
                    _ => field.push(alone),
                },
                None => fields.push(vec![alone]),
            }
        }
    }
    fields
}

fn as_one_phrase(line: &TextLine) -> TextLine {
    let phrase = Phrase {
        line: line.joined(),
        left: line.left(),
        right: line.right(),
        y: line.y,
        size: line.size,
    };
    TextLine { phrases: vec![phrase], ..*line }
}
