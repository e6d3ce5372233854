//! Finding the public test data. Unit tests use this file too.

use std::{env, path::PathBuf};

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
