//! Printer drivers often embed a font's glyphs under their original numbers, with nothing to say
//! which letters they are. Most such fonts number their glyphs in one of three orders.

use std::collections::BTreeMap;

use hayro_interpret::hayro_cmap::BfString;

/// The letters of a glyph, by its number.
pub type Order = fn(u32) -> Option<BfString>;

/// Runs of glyphs in Calibri, each with the number of its first.
#[rustfmt::skip]
const CALIBRI: &[(u32, &str)] = &[
    (3, " A"), (17, "BC"), (24, "D"), (28, "E"), (38, "FG"), (44, "H"), (47, "I"), (58, "J"),
    (60, "K"), (62, "L"), (68, "MN"), (75, "O"), (87, "P"), (89, "QR"), (94, "S"), (100, "T"),
    (104, "U"), (115, "VW"), (121, "XY"), (127, "Z"), (258, "a"), (271, "bc"), (282, "d"),
    (286, "e"), (296, "f"), (336, "g"), (346, "h"), (349, "i"), (361, "j"), (364, "k"), (367, "l"),
    (373, "mn"), (381, "o"), (393, "p"), (395, "qr"), (400, "s"), (410, "t"), (437, "u"),
    (448, "vw"), (454, "xy"), (460, "z"), (853, ",;:."), (858, "‘’"), (862, "“”"), (876, "/"),
    (882, "-"), (884, "–"), (894, "()[]"), (910, "*"), (918, "'\"&"), (923, "@"), (936, "$"),
    (1004, "0123456789"), (1081, "%"), (1085, "+"),
];

/// From glyph 3 on, the standard order of TrueType, which Arial and Times New Roman keep, is ASCII.
fn standard(id: u32) -> Option<BfString> {
    char::from_u32(id.checked_add(29)?).filter(|c| (' '..='~').contains(c)).map(BfString::Char)
}

/// Adobe's collections for Japanese, Chinese and Korean start with ASCII too, from glyph 1 on.
fn adobe(id: u32) -> Option<BfString> {
    standard(id.checked_add(2)?)
}

fn calibri(id: u32) -> Option<BfString> {
    let (first, run) = CALIBRI.iter().rfind(|(first, _)| *first <= id)?;
    run.chars().nth((id - first) as usize).map(BfString::Char)
}

/// The order in which glyphs of these widths, in ems, are as wide as the letters they would be.
pub fn fitting(widths: &BTreeMap<u32, f64>) -> Option<Order> {
    const MIN_GLYPHS: usize = 10;
    let fits = |order: &Order| {
        let named = |(id, width): (&u32, &f64)| match order(*id)? {
            BfString::Char(c) => Some((c, *width)),
            BfString::String(_) => None,
        };
        let letters: Vec<(char, f64)> = widths.iter().filter_map(named).collect();
        let mut digits = letters.iter().filter(|(c, _)| c.is_ascii_digit()).map(|(_, wide)| wide);
        let first_digit = digits.next();
        letters.len() >= MIN_GLYPHS
            && letters.len() * 5 >= widths.len() * 4
            && letters.iter().any(|(_, width)| *width < 0.4)
            && letters.iter().all(|(c, width)| usual_width(*c).contains(width))
            && digits.all(|width| first_digit.is_some_and(|first| (first - width).abs() < 0.01))
    };
    [calibri as Order, standard, adobe].into_iter().find(fits)
}

fn usual_width(c: char) -> std::ops::Range<f64> {
    match c {
        ' ' | ',' | '.' | 'i' | 'j' | 'l' => 0.15..0.41,
        'I' | 'f' | 'r' | 't' | '(' | ')' | '-' | ':' | ';' => 0.2..0.56,
        'M' | 'W' | 'm' | 'w' | '%' => 0.65..1.3,
        'J' => 0.28..0.65,
        'A'..='Z' => 0.41..0.9,
        'a'..='z' | '0'..='9' => 0.38..0.73,
        _ => 0.15..1.3,
    }
}
