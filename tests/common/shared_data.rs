//! Finding the public test data. Unit tests use this file too.

use std::{env, path::PathBuf};

/// A file or folder of the public test data, which `FERZ_TEST_DATA` locates.
///
/// A test that calls this is `#[ignore = "needs FERZ_TEST_DATA"]`, and has `public` in its name or its module's, by
/// which `.ci/run` leaves it out where there is no such data.
pub fn shared_data(relative: &str) -> PathBuf {
    let folder =
        env::var_os("FERZ_TEST_DATA").expect("FERZ_TEST_DATA should name the folder of public test data");
    let path = PathBuf::from(folder).join(relative);
    assert!(path.exists(), "FERZ_TEST_DATA is set, but {} is missing", path.display());
    path
}
