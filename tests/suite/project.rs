//! The project's own files, for the tests that read them.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The path of `relative` in the project.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Every file with this extension in or below `folder`, in order of path.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// The project's file at `relative` holds `text`. With `PLEIAD_BLESS` set, it is rewritten to.
pub fn keep_current(relative: &str, text: &str) {
    if env::var_os("PLEIAD_BLESS").is_some() {
        fs::write(path(relative), text).unwrap();
    }
    let is_current = fs::read_to_string(path(relative)).is_ok_and(|found| found == text);
    assert!(is_current, "{relative} is out of date: run this test with PLEIAD_BLESS=1");
}
