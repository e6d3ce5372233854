//! Stands in for the prober in a build without the feature `syzygy`.

use std::path::Path;

use super::{Dtz, Wdl};
use crate::chess::Position;

#[derive(Default)]
pub struct Tablebases(());

impl Tablebases {
    pub fn add_folder(&mut self, _: &Path) -> Result<(), String> {
        Err("this build has no tablebase support".into())
    }

    pub fn max_pieces(&self) -> u32 {
        0
    }

    pub fn summary(&self) -> Option<String> {
        None
    }

    pub fn wdl(&self, _: &Position) -> Option<Wdl> {
        None
    }

    pub fn dtz(&self, _: &Position) -> Option<Dtz> {
        None
    }

    pub fn has_failed(&self) -> bool {
        false
    }

    pub fn without_failed(&self) -> Option<(Self, String)> {
        None
    }
}
