//! The fonts that a text needs. The machine's are read only for what those compiled in lack.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fontdb::{Database, FaceInfo, Family, Query, Source, Style, Weight};
use typst::foundations::Bytes;
use typst::text::{Font, FontInfo, is_default_ignorable};

static BUILT_IN: LazyLock<Vec<Font>> =
    LazyLock::new(|| typst_assets::fonts().flat_map(|data| Font::iter(Bytes::new(data))).collect());

const SERIF: &str = "Libertinus Serif";

/// Each is held in memory whole, and one for CJK takes some 25 MB.
const MAX_SYSTEM_FONTS: usize = 6;

pub struct Selection {
    pub fonts: Vec<Font>,
    /// The families to try, in order.
    pub families: Vec<String>,
    /// What none of them can draw.
    pub missing: BTreeSet<char>,
}

/// `wants_sans` asks for Arial or its twin, where the machine has one.
pub fn covering(text: &str, wants_sans: bool) -> Selection {
    let sans = if wants_sans { arial() } else { Vec::new() };
    let mut families: Vec<_> = sans.iter().take(1).map(|font| font.info().family.clone()).collect();
    families.push(SERIF.to_owned());
    let mut fonts = [BUILT_IN.clone(), sans].concat();
    let mut missing: BTreeSet<_> = text.chars().filter(|c| !c.is_ascii()).collect();
    missing.retain(|&c| !c.is_whitespace() && !is_default_ignorable(c));
    missing.retain(|&c| !fonts.iter().any(|font| draws(font.info(), c)));
    if !missing.is_empty() {
        let further = from_system(&mut missing, wants_sans);
        families.extend(further.iter().map(|font| font.info().family.clone()));
        fonts.extend(further);
    }
    Selection { fonts, families, missing }
}

/// Regular and bold.
fn arial() -> Vec<Font> {
    let mut system = Database::new();
    system.load_system_fonts();
    let families = &["Liberation Sans", "Arimo", "Arial"].map(Family::Name);
    let face = |weight| {
        let id = system.query(&Query { families, weight, ..Query::default() })?;
        system.with_face_data(id, |data, index| Font::new(Bytes::new(data.to_vec()), index))?
    };
    [Weight::NORMAL, Weight::BOLD].into_iter().filter_map(face).collect()
}

fn draws(font: &FontInfo, character: char) -> bool {
    font.coverage.contains(character.into())
}

fn from_system(missing: &mut BTreeSet<char>, wants_sans: bool) -> Vec<Font> {
    let mut system = Database::new();
    system.load_system_fonts();
    let mut preferred = preferred(missing);
    if wants_sans {
        preferred.swap(0, 1);
    }
    let rank = |face: &FaceInfo| {
        let named = |family: &String| face.families.iter().any(|(name, _)| name == family);
        preferred.iter().position(named).unwrap_or(preferred.len())
    };
    let mut faces: Vec<_> = system.faces().filter(|face| face.style == Style::Normal).collect();
    // The order of a folder's files must not decide the font.
    faces.sort_by_key(|&face| {
        (face.weight.0.abs_diff(Weight::NORMAL.0), rank(face), &face.post_script_name)
    });

    let (mut fonts, mut files) = (Vec::new(), BTreeSet::new());
    for face in faces {
        if missing.is_empty() || fonts.len() == MAX_SYSTEM_FONTS {
            break;
        }
        // The faces of a collection draw the same characters.
        if matches!(&face.source, Source::File(path) if !files.insert(path)) {
            continue;
        }
        let font = system.with_face_data(face.id, |data, index| {
            let info = FontInfo::new(data, index).filter(|info| !info.is_last_resort())?;
            missing.iter().find(|&&c| draws(&info, c))?;
            Font::new(Bytes::new(data.to_vec()), index)
        });
        if let Some(font) = font.flatten() {
            missing.retain(|&c| !draws(font.info(), c));
            fonts.push(font);
        }
    }
    fonts
}

/// Chinese characters are drawn differently in Japan and Korea, whose own scripts show which is meant.
fn preferred(missing: &BTreeSet<char>) -> [String; 4] {
    let uses = |script: std::ops::RangeInclusive<char>| missing.range(script).next().is_some();
    let region = match (uses('\u{3040}'..='\u{30ff}'), uses('\u{ac00}'..='\u{d7af}')) {
        (true, _) => "JP",
        (_, true) => "KR",
        _ => "SC",
    };
    [
        format!("Noto Serif CJK {region}"),
        format!("Noto Sans CJK {region}"),
        "Noto Color Emoji".to_owned(),
        "Apple Color Emoji".to_owned(),
    ]
}

/// What to install so that these characters are drawn.
pub fn advice(missing: &BTreeSet<char>) -> Option<String> {
    let font = |character: &char| match u32::from(*character) {
        0x2300..=0x2bff | 0x1f000..=0x1faff => "Noto Color Emoji (fonts-noto-color-emoji)",
        0x1100..=0x11ff
        | 0x2e80..=0xd7ff
        | 0xf900..=0xfaff
        | 0xff00..=0xffef
        | 0x20000..=0x3ffff => "Noto Serif CJK (fonts-noto-cjk)",
        _ => "the Noto font of that script (fonts-noto-core)",
    };
    let fonts = Vec::from_iter(missing.iter().map(font).collect::<BTreeSet<_>>()).join(" and ");
    let shown: String = missing.iter().take(5).collect();
    (!missing.is_empty()).then(|| {
        format!(
            "shows boxes for characters such as {shown}, though its text is intact: \
             install {fonts} where the publisher runs"
        )
    })
}
