//! The decision frameworks: those that are built in, and the operator's files.

use std::collections::BTreeMap;
use std::path::Path;

use briefwire_domain::markdown::one_line;
use briefwire_domain::word;
use serde::Deserialize;

use crate::types::{Framework, SELECTION, Shape, Trait};

/// It goes into prompts whole.
const MAX_FILE_BYTES: usize = 20_000;
const FENCE: &str = "+++";

macro_rules! built_in {
    ($($id:literal),+) => { [$(($id, include_str!(concat!("../frameworks/", $id, ".md")))),+] };
}

const BUILT_IN: [(&str, &str); 10] = built_in!(
    "pros-cons",
    "swot",
    "cost-benefit",
    "weighted-matrix",
    "five-whys",
    "five-ws",
    "ten-ten-ten",
    "pre-mortem",
    "kepner-tregoe",
    "decision-tree"
);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Head {
    title: String,
    description: String,
    shape: Option<Shape>,
    suits: BTreeMap<Trait, [u8; 2]>,
}

/// A file in `folder` replaces the built-in framework of its name. The error names the file and the fix.
pub fn frameworks(folder: Option<&Path>) -> Result<Vec<Framework>, String> {
    let mut all =
        BUILT_IN.iter().map(|(id, text)| parse(id, text)).collect::<Result<Vec<_>, _>>()?;
    let Some(folder) = folder else { return Ok(all) };
    let entries = std::fs::read_dir(folder).map_err(|error| {
        format!("--framework-dir: cannot read {} ({error}); give a folder", folder.display())
    })?;
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    paths.sort();
    for path in
        paths.iter().filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md")))
    {
        let id = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        if id == "readme" || id.starts_with('.') {
            continue;
        }
        let text = std::fs::read_to_string(path)
            .map_err(|error| format!("cannot read it ({error}); save it as UTF-8"));
        let framework = text
            .and_then(|text| parse(&id, &text))
            .map_err(|problem| format!("{}: {problem}", path.display()))?;
        all.retain(|other| other.id != id);
        all.push(framework);
    }
    Ok(all)
}

fn parse(id: &str, text: &str) -> Result<Framework, String> {
    let is_plain = id.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    if !is_plain || id.len() > 40 || id == SELECTION || id.parse::<usize>().is_ok() {
        return Err(
            "name the file with up to 40 letters, digits and hyphens, such as ooda-loop.md".into(),
        );
    }
    if text.len() > MAX_FILE_BYTES {
        return Err(format!("it is over {MAX_FILE_BYTES} bytes; shorten it"));
    }
    let parts = text
        .trim_start_matches('\u{feff}')
        .trim_start()
        .strip_prefix(FENCE)
        .and_then(|rest| rest.split_once(FENCE));
    let (head, knowledge) = parts.ok_or(
        "begin it with its title, description and [suits] in TOML, between two lines of +++",
    )?;
    let Head { title, description, shape, suits } =
        toml::from_str(head).map_err(|error| error.message().to_owned())?;
    let is_range = |[least, most]: &[u8; 2]| least <= most && *most <= 100;
    if let Some(name) = Trait::ALL.iter().find(|name| !suits.get(name).is_some_and(is_range)) {
        return Err(format!(
            "under [suits], give `{}` a range from 0 to 100, such as [20, 70]",
            word(name)
        ));
    }
    let (title, description, knowledge) =
        (one_line(&title), one_line(&description), knowledge.trim().to_owned());
    if [&title, &description, &knowledge].iter().any(|text| text.is_empty()) {
        return Err("give it a title, a description, and its method after the second +++".into());
    }
    Ok(Framework {
        id: id.to_owned(),
        title,
        description,
        shape: shape.unwrap_or(Shape::General),
        suits,
        knowledge,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_framework_has_its_own_shape_and_a_whole_knowledge_base() {
        let all = frameworks(None).unwrap();
        assert_eq!(Vec::from_iter(all.iter().map(|it| it.shape)), Shape::ALL[..10]);
        for Framework { id, knowledge, .. } in all {
            let headings =
                Vec::from_iter(knowledge.lines().filter_map(|line| line.strip_prefix("## ")));
            let expected = ["Method", "When it fits", "Pitfalls", "A worked example (fictional)"];
            assert_eq!(headings, expected, "{id}");
        }
    }

    #[test]
    fn a_file_is_read_as_editors_save_it_or_is_told_what_it_lacks() {
        let text = BUILT_IN[0].1;
        assert!(parse("x", &format!("\u{feff}{}", text.replace('\n', "\r\n"))).is_ok());
        for (id, text, says) in [
            ("my file", text.to_owned(), "name the file"),
            ("x", "# Mine".to_owned(), "between two lines of +++"),
            ("x", text.replace("title", "name"), "unknown field `name`"),
            ("x", text.replace("pros_cons", "round"), "`general`"),
            ("x", text.replace("\ncomplexity", "\n#"), "`complexity` a range"),
        ] {
            assert!(parse(id, &text).unwrap_err().contains(says), "{says}");
        }
    }
}
