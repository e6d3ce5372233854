//! Stands in for the prober in a build without the feature `syzygy`.

use std::path::Path;

use super::Verdict;
use crate::chess::Position;

#[derive(Default)]
pub struct Tablebases(());

impl Tablebases {
    pub fn add_folder(&mut self, _: &Path) -> Result<(), String> {
        Err("this build has no tablebase support".into())
    }

    pub fn max_men(&self) -> u32 {
        0
    }

    pub fn verdict(&self, _: &Position) -> Option<Verdict> {
        None
    }

    pub fn distance_to_zeroing(&self, _: &Position) -> Option<i32> {
        None
    }

    pub fn take_fault(&mut self) -> Option<String> {
        None
    }
}
