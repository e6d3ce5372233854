//! What the integration tests share.
#![allow(dead_code, reason = "each test file uses its own part")]

use std::{collections::HashMap, env, path::PathBuf};

/// A file or folder of the public test data, which `FERZ_TEST_DATA` locates. Without it the test is skipped.
pub fn shared_data(relative: &str) -> Option<PathBuf> {
    let Some(folder) = env::var_os("FERZ_TEST_DATA").filter(|folder| !folder.is_empty()) else {
        eprintln!("skipped: FERZ_TEST_DATA is not set, so there is no {relative}");
        return None;
    };
    let path = PathBuf::from(folder).join(relative);
    assert!(path.exists(), "FERZ_TEST_DATA is set, but {} is missing", path.display());
    Some(path)
}

/// The rows of a tab-separated table, each keyed by the names in the header.
pub fn rows(table: &str) -> Vec<HashMap<&str, &str>> {
    let mut lines = table.lines().map(|line| line.split('\t'));
    let header = lines.next().expect("a header");
    lines.map(|fields| header.clone().zip(fields).collect()).collect()
}
