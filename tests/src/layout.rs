//! Which crate may depend on which.

use std::collections::BTreeSet;
use std::fs;

use crate::support::in_repository;

/// The names of the folders under `parent` whose crates are built with one of `wanted`.
fn dependents(parent: &str, wanted: &[String]) -> BTreeSet<String> {
    let uses_one = |name: &String| {
        let manifest =
            fs::read_to_string(in_repository(parent).join(name).join("Cargo.toml")).unwrap();
        let built_with = manifest.split("[dev-dependencies]").next().unwrap();
        wanted.iter().any(|it| built_with.contains(&format!("\n{it}.workspace")))
    };
    folders(parent).into_iter().filter(uses_one).collect()
}

fn folders(parent: &str) -> Vec<String> {
    let entries = fs::read_dir(in_repository(parent)).unwrap();
    entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn only_the_registry_and_the_command_know_a_workflow() {
    let mut workflows =
        Vec::from_iter(folders("workflows").iter().map(|it| format!("briefwire-{it}")));
    assert_eq!(dependents("workflows", &workflows), ["registry".to_owned()].into());
    assert_eq!(dependents("workers", &workflows), [].into());
    workflows.push("briefwire-workflows".to_owned());
    assert_eq!(dependents("crates", &workflows), [].into());
}

#[test]
fn only_what_publishes_waits_for_typst() {
    let typst = ["typst".to_owned(), "briefwire-typeset".to_owned()];
    let all = ["crates", "workflows", "workers"].map(|parent| dependents(parent, &typst));
    assert_eq!(all, [["typeset".to_owned()].into(), [].into(), ["publisher".to_owned()].into()]);
}
