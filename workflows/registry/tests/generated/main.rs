//! The files in `schemas/` and `nats/conf/` that are generated from the types and the registry.

mod asyncapi;
mod schemas;

use std::path::{Path, PathBuf};
use std::{env, fs};

use briefwire_workflows::WORKFLOWS;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[track_caller]
fn check(path: &str, current: &str) {
    if env::var_os("UPDATE_GENERATED").is_some() {
        assert!(fs::write(in_repository(path), current).is_ok());
    }
    assert!(
        fs::read_to_string(in_repository(path)).is_ok_and(|stored| stored == current),
        "{path} is stale: run `UPDATE_GENERATED=1 cargo test -p briefwire-workflows`"
    );
}

#[test]
fn the_schema_files_match_the_types() {
    for (name, schema) in schemas::all() {
        check(
            &format!("schemas/json/{name}"),
            &(serde_json::to_string_pretty(&schema).unwrap() + "\n"),
        );
    }
    let files = fs::read_dir(in_repository("schemas/json")).unwrap().count();
    assert_eq!(files, schemas::all().len(), "schemas/json has a stray file");
}

#[test]
fn the_shipped_permissions_match_the_subjects() {
    check("nats/conf/permissions.conf", &briefwire_bus::permissions(&WORKFLOWS.agents()));
}
