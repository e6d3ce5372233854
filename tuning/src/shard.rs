//! A shard is a file of records from whole games. It counts once its manifest stands beside it.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;
use serde::{Deserialize, Serialize};

use crate::{files, outputs::Force, record::Record};

const FORMAT: &str = "ferz-shard";
const VERSION: u32 = 1;
/// A shard is read whole, so its size is limited: to 512 MiB.
const MAX_POSITIONS: u64 = 1 << 24;
const RECORD_BYTES: u64 = size_of::<Record>() as u64;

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
    /// Of the teacher's program or network file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teacher_crc32: Option<u32>,
    /// The settings that decide the shard's contents.
    pub recipe: String,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let manifest: Self = files::read_json(path, FORMAT, VERSION)?;
            ensure!(manifest.positions <= MAX_POSITIONS, "it counts over {MAX_POSITIONS} positions");
            ensure!(
                (1.0..=f32::MAX).contains(&manifest.labels.score_scale),
                "its score scale is out of range"
            );
            Ok(manifest)
        };
        read().with_context(|| format!("cannot use the manifest {}", path.display()))
    }
}

/// A shard on disk.
#[derive(Clone)]
pub struct Shard {
    /// Of the records.
    pub path: PathBuf,
    pub manifest: Manifest,
}

impl Shard {
    pub fn open(manifest_path: &Path) -> Result<Self> {
        Ok(Self { path: manifest_path.with_extension("bin"), manifest: Manifest::read(manifest_path)? })
    }

    /// Every shard in the folders once, in the order of the folders and then of the names.
    pub fn find(folders: &[PathBuf]) -> Result<Vec<Self>> {
        let mut shards = Vec::new();
        for folder in folders {
            let mut paths: Vec<_> = fs::read_dir(folder)
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
                .with_context(|| format!("cannot read the folder {}", folder.display()))?;
            paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
            paths.sort();
            ensure!(!paths.is_empty(), "{} holds no shard: make some with `label`", folder.display());
            for path in paths {
                shards.push(Self::open(&path)?);
            }
        }
        let mut seen = HashSet::new();
        shards.retain(|shard| seen.insert(shard.identity()));
        Ok(shards)
    }

    /// The records and the manifest.
    pub fn files(&self) -> [PathBuf; 2] {
        [self.path.clone(), self.path.with_extension("json")]
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The file's name and checksum, which stay the same when it is copied to another folder.
    pub fn identity(&self) -> (String, u32) {
        (self.path.file_name().unwrap_or_default().to_string_lossy().into(), self.manifest.crc32)
    }

    /// Checks that the file has the length that the manifest gives.
    pub fn check_length(&self) -> Result<()> {
        self.naming_it(|| {
            let (found, wanted) = (fs::metadata(&self.path)?.len(), self.manifest.positions * RECORD_BYTES);
            ensure!(found >= wanted, "it is cut short: {found} bytes of {wanted}");
            ensure!(found == wanted, "it is corrupt: {found} bytes, not {wanted}");
            Ok(())
        })
    }

    /// All the records, checked against the manifest.
    pub fn read(&self) -> Result<Vec<Record>> {
        self.check_length()?;
        self.naming_it(|| {
            let mut records = vec![Record::zeroed(); self.manifest.positions as usize];
            File::open(&self.path)?.read_exact(bytemuck::cast_slice_mut(&mut records))?;
            let crc32 = crc32fast::hash(bytemuck::cast_slice(&records));
            ensure!(crc32 == self.manifest.crc32, "it is corrupt: its checksum does not match");
            ensure!(records.iter().all(Record::is_sound), "it is corrupt: a record is not a position");
            Ok(records)
        })
    }

    fn naming_it<T>(&self, action: impl FnOnce() -> Result<T>) -> Result<T> {
        action().with_context(|| format!("cannot use the shard {}", self.path.display()))
    }
}

/// Writes the records beside `manifest_path`, then the manifest.
pub fn write(
    manifest_path: &Path,
    records: &[Record],
    games: u32,
    labels: Labels,
    force: Force,
) -> Result<()> {
    let bytes = bytemuck::cast_slice(records);
    let (positions, crc32) = (records.len() as u64, crc32fast::hash(bytes));
    let manifest = Manifest { format: FORMAT.into(), version: VERSION, positions, games, crc32, labels };
    let path = manifest_path.with_extension("bin");
    force.check_change(&path, bytes)?;
    files::write_whole(&path, bytes)?;
    files::write_json(manifest_path, &manifest)
}
