//! A shard is a file of records from whole games. It counts once its manifest stands beside it.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{files, record::Record};

const FORMAT: &str = "ferz-shard";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: String,
    version: u32,
    pub positions: u64,
    pub games: u32,
    /// Of the whole shard file.
    pub crc32: u32,
    #[serde(flatten)]
    pub labels: Labels,
}

/// What a shard's labels mean, and where they came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    /// The expected result of a position is `sigmoid(score / score_scale)`.
    pub score_scale: f32,
    /// False for a teacher's shallow games, whose results are noise.
    pub results_trainable: bool,
    /// The engine's name for itself.
    pub teacher: String,
    /// The settings that decide the shard's contents.
    pub recipe: String,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u32,
        }
        let read = || {
            let text = fs::read(path)?;
            let Header { format, version } = serde_json::from_slice(&text)?;
            ensure!(format == FORMAT, "its format is {format:?}, not {FORMAT:?}");
            ensure!(version <= VERSION, "it has version {version}, and this build reads up to {VERSION}");
            Ok(serde_json::from_slice(&text)?)
        };
        read().with_context(|| format!("cannot use the manifest {}", path.display()))
    }
}

/// Writes the records beside `manifest_path`, then the manifest.
pub fn write(manifest_path: &Path, records: &[Record], games: u32, labels: Labels) -> Result<()> {
    let bytes = bytemuck::cast_slice(records);
    let (positions, crc32) = (records.len() as u64, crc32fast::hash(bytes));
    let manifest = Manifest { format: FORMAT.into(), version: VERSION, positions, games, crc32, labels };
    files::write_whole(&manifest_path.with_extension("bin"), bytes)?;
    files::write_whole(manifest_path, (serde_json::to_string_pretty(&manifest)? + "\n").as_bytes())
}
