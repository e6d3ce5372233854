//! All that a training run needs to go on: a header, its progress as JSON, and its parameters.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use bytemuck::{Pod, Zeroable};
use ferz::internals::{Buckets, Preamble};
use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::{
    files,
    model::{Model, Parameter},
};

const MAGIC: [u8; 8] = *b"FERZCKPT";
const VERSION: u32 = Preamble::LATEST_VERSION;
/// More than the largest shape needs.
const MAX_FILE_BYTES: u64 = 4 << 30;
/// No run reaches this, and a file that does would overflow the arithmetic.
const MAX_MAGNITUDE: f32 = 1e6;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    preamble: Preamble,
    progress_bytes: u32,
    width: u16,
    buckets: Buckets,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub settings: Settings,
    /// The names and checksums of the shards that the run began with, in order.
    pub shards: Vec<(String, u32)>,
    /// In a run of `rounds`, which lists no shards, how they are made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounds: Option<String>,
    /// Of the network that the run started from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start_crc32: Option<u32>,
    pub steps_done: u64,
    /// Of the steps since the last report.
    pub recent_loss_sum: f32,
    pub reports: Vec<Report>,
}

impl Progress {
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            shards: Vec::new(),
            rounds: None,
            start_crc32: settings.start_crc32(),
            steps_done: 0,
            recent_loss_sum: 0.0,
            reports: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub step: u64,
    pub epoch: f32,
    pub training_loss: f32,
    pub held_out_loss: f32,
}

pub struct Checkpoint {
    pub progress: Progress,
    pub model: Model,
}

impl Checkpoint {
    /// A start is known by its checksum, or by its name once the file is gone. A threat width that
    /// the run left to the default may be spelt out.
    pub fn is_of(&self, settings: &Settings) -> bool {
        let Progress { settings: own, start_crc32, .. } = &self.progress;
        let is_same_start = match start_crc32.zip(settings.start_crc32()) {
            Some((then, now)) => then == now,
            None => own.start == settings.start,
        };
        let is_same_width = settings.threat_width == own.threat_width
            || settings.threat_width.map(usize::from) == Some(self.model.shape().threat_width);
        let rest = Settings { start: own.start.clone(), threat_width: own.threat_width, ..settings.clone() };
        is_same_start && is_same_width && rest == *own
    }

    pub fn read(path: &Path) -> Result<Self> {
        files::read(path, MAX_FILE_BYTES)
            .and_then(|bytes| Self::from_bytes(&bytes))
            .with_context(|| format!("cannot use the checkpoint {}", path.display()))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.starts_with(&MAGIC), "it is not a Ferz checkpoint");
        let mut rest = bytes;
        let mut take = |count| rest.split_off(..count).context("it is cut short");
        let header: Header = bytemuck::pod_read_unaligned(take(size_of::<Header>())?);
        let version = header.preamble.version;
        ensure!(
            (1..=VERSION).contains(&version),
            "it has format version {version}, and this build reads up to {VERSION}"
        );
        let threat_width: u32 = if version == 1 { 0 } else { bytemuck::pod_read_unaligned(take(4)?) };
        let shape = header
            .buckets
            .shape(header.preamble.architecture(), header.width.into(), threat_width)
            .map_err(|fault| anyhow!("it is corrupt: {fault}"))?;
        let progress = take(header.progress_bytes as usize)?;
        let parameters = take(Model::parameter_count(&shape) * size_of::<Parameter>())?;
        ensure!(rest.is_empty(), "it is corrupt: bytes follow the weights");
        ensure!(header.preamble.vouches_for(bytes), "it is corrupt: its checksum does not match");
        let parameters: Vec<Parameter> = bytemuck::pod_collect_to_vec(parameters);
        let in_range =
            bytemuck::cast_slice(&parameters).iter().all(|value: &f32| value.abs() < MAX_MAGNITUDE);
        ensure!(in_range, "it is corrupt: a weight is out of range");
        Ok(Self {
            progress: serde_json::from_slice(progress).context("it is corrupt")?,
            model: Model::from_parameters(shape, &parameters),
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let (shape, progress) = (self.model.shape(), serde_json::to_vec(&self.progress)?);
        let header = Header {
            preamble: Preamble::new(MAGIC, shape.architecture),
            progress_bytes: progress.len().try_into()?,
            width: shape.width.try_into()?,
            buckets: Buckets::of(shape),
        };
        let threat_width = u32::try_from(shape.threat_width)?.to_le_bytes();
        let mut parts = vec![bytemuck::bytes_of(&header), &threat_width, &progress];
        parts.extend(self.model.parameters().map(bytemuck::cast_slice));
        let mut bytes = parts.concat();
        header.preamble.seal(&mut bytes);
        files::write_whole(path, &bytes)
    }
}
