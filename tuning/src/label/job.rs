//! The shards of one seed in one folder, which must all come from one recipe and one teacher.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ferz::internals::SCORE_SCALE;

use super::{
    recipe::{Recipe, Source},
    starts::Starts,
};
use crate::{
    outputs,
    shard::{Labels, Shard},
};

/// Of one seed: their numbers have six digits.
const MAX_SHARDS: u64 = 1_000_000;
const ADVICE: &str = "use the same, or another seed";

pub struct Job<'a> {
    pub recipe: &'a Recipe,
    pub source: &'a Source,
    pub seed: u64,
    pub starts: Starts,
    pub folder: &'a Path,
    shards: u64,
    description: String,
    /// A shard whose teacher this job must have.
    pub earlier: Option<Shard>,
}

impl<'a> Job<'a> {
    pub fn new(
        recipe: &'a Recipe,
        source: &'a Source,
        seed: u64,
        positions: u64,
        folder: &'a Path,
    ) -> Result<Self> {
        let shards = positions.div_ceil(recipe.shard_size);
        ensure!(
            shards <= MAX_SHARDS,
            "{shards} shards are more than the {MAX_SHARDS} that one seed may have"
        );
        let description = format!("--seed {seed} {}", recipe.describe()?);
        let starts = recipe.starts()?;
        Ok(Self { recipe, source, seed, starts, folder, shards, description, earlier: None })
    }

    pub fn manifest_path(&self, shard: u64) -> PathBuf {
        self.folder.join(format!("seed{}-{shard:06}.json", self.seed))
    }

    pub fn labels(&self, teacher: &str) -> Labels {
        let is_self_play = matches!(self.source, Source::SelfPlay);
        Labels {
            score_scale: if is_self_play { SCORE_SCALE as f32 } else { self.recipe.score_scale as f32 },
            results_trainable: is_self_play,
            teacher: teacher.into(),
            teacher_crc32: self.source.teacher_crc32(),
            recipe: self.description.clone(),
        }
    }

    /// The numbers of the shards that are still to make, once those that are there prove to be this job's.
    pub fn missing_shards(&mut self) -> Result<Vec<u64>> {
        let (mut missing, inputs) = (Vec::new(), self.recipe.files());
        for number in 0..self.shards {
            let path = self.manifest_path(number);
            if !path.exists() {
                outputs::check_not_input(&path.with_extension("bin"), &inputs)?;
                missing.push(number);
                continue;
            }
            let (shard, path) = (Shard::open(&path)?, path.display());
            let Labels { recipe, teacher, teacher_crc32, .. } = &shard.manifest.labels;
            ensure!(*recipe == self.description, "{path} was made with `{recipe}`: {ADVICE}");
            if let Some(crc32) = *teacher_crc32 {
                ensure!(
                    self.source.teacher_crc32() == Some(crc32),
                    "{path} was made with another teacher, {teacher:?} with checksum {crc32:08x}: {ADVICE}"
                );
            }
            shard.check_length()?;
            self.earlier = Some(shard);
        }
        Ok(missing)
    }

    /// A checksum says nothing of the engine behind a wrapper script, and not every manifest has one.
    pub fn check_teacher_name(&self, name: &str) -> Result<()> {
        let Some(Shard { path, manifest }) = &self.earlier else { return Ok(()) };
        let earlier = &manifest.labels.teacher;
        ensure!(earlier == name, "{} was made with another teacher, {earlier:?}: {ADVICE}", path.display());
        Ok(())
    }
}
