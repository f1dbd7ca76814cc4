//! The decks of briefs and landscapes, and a house style.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use crate::support::Home;

fn parts(home: &Home, file: &str) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(home.path(file)).unwrap()).unwrap();
    let count = archive.len();
    let read = |at| {
        let (mut part, mut bytes) = (archive.by_index(at).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (part.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(read).collect()
}

fn text(home: &Home, file: &str, folder: &str) -> String {
    let wanted = parts(home, file).into_iter().filter(|it| it.0.starts_with(folder));
    wanted.map(|it| String::from_utf8_lossy(&it.1).into_owned()).collect()
}

/// A user's file: one of ours, with another typeface and words that must stay in it.
fn restyle(home: &Home, from: &str, to: &str) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts(home, from) {
        // A header is part of the letterhead, and is meant to be kept.
        let secret = if name.contains("header") { "Our firm" } else { "Unannounced" };
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        let changed = String::from_utf8(bytes.clone()).map(|it| {
            let typeface = it
                .replace("typeface=\"", "typeface=\"House ")
                .replace("w:ascii=\"", "w:ascii=\"House ");
            typeface.replace("Dunmarrick", secret)
        });
        archive.write_all(&changed.map_or(bytes, String::into_bytes)).unwrap();
    }
    home.write(to, archive.finish().unwrap().into_inner());
}

#[tokio::test]
async fn a_deck_has_native_charts_and_takes_a_house_style_but_none_of_its_words() {
    let home = Home::new().await;
    home.delivered(&[]).await;
    assert!(text(&home, "out/slides.pptx", "ppt/slides/slide1.xml").contains("Evidence to"));
    assert!(text(&home, "out/slides.pptx", "ppt/charts/").contains("<c:v>214.6</c:v>"));
    assert!(parts(&home, "out/slides.pptx").keys().any(|it| it.ends_with(".xlsx")));

    restyle(&home, "out/slides.pptx", "house.pptx");
    restyle(&home, "out/brief.docx", "house.docx");
    home.write("broken.pptx", "Not a deck.");
    home.brief(&["--style", "broken.pptx"]).await.refuses("broken.pptx");
    home.run(&["style", "house.docx"]).await.exits(0);
    home.run(&["style", "house.pptx"]).await.says("house.docx");
    home.run(&["backup", "all.tar.gz"]).await.exits(0);
    let other = Home::new().await;
    other.run(&["restore", home.path("all.tar.gz").to_str().unwrap()]).await.exits(0);
    other.delivered(&[]).await;
    other.run(&["verify", "out"]).await.exits(0);
    for (file, folder) in [("out/slides.pptx", "ppt/theme/"), ("out/brief.docx", "word/styles.xml")]
    {
        assert!(text(&other, file, folder).contains("\"House "), "{file}");
        assert!(!text(&other, file, "").contains("Unannounced"), "{file}");
    }
}
