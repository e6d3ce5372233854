//! Guards for the files that a job writes: one job at a time, never an input, and nothing of the user's unasked.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use crate::files;

/// The sole right to write a path. The system ends it with the process, however that ends.
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    pub fn take(output: &Path) -> Result<Self> {
        let path = output.with_added_extension("ferz-lock");
        let cannot_write = || format!("cannot write {}", output.display());
        loop {
            let file = File::options().create(true).append(true).open(&path).with_context(cannot_write)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => bail!("another job is writing {}", output.display()),
                outcome => outcome.with_context(cannot_write)?,
            }
            // The last holder may have removed the file between our opening and our locking it.
            let held = Handle::from_file(file).with_context(cannot_write)?;
            if Handle::from_path(&path).is_ok_and(|named| named == held) {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Takes a file for this job to write, before any long work is done for it.
pub fn claim(output: &Path, inputs: &[PathBuf]) -> Result<Lock> {
    let name = output.display();
    let names_a_file = output.file_name().is_some() && (output.is_file() || !output.exists());
    ensure!(names_a_file, "cannot write {name}: it is not a file");
    check_not_input(output, inputs)?;
    Lock::take(output)
}

/// Refuses a file that is an input under any name, or a folder that holds one.
pub fn check_not_input(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Ok(real) = fs::canonicalize(output) else { return Ok(()) };
    let is_input =
        inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input.starts_with(&real)));
    ensure!(!is_input, "cannot write {}: that would replace an input of this job", output.display());
    Ok(())
}

#[derive(Clone, Copy, clap::Args)]
pub struct Force {
    /// Replace files that this job did not write. Its inputs are never replaced
    #[arg(long)]
    pub force: bool,
}

impl Force {
    /// As [`Force::check`], but a file that already holds these bytes loses nothing.
    pub fn check_change(self, output: &Path, bytes: &[u8]) -> Result<()> {
        let is_same = files::read(output, bytes.len() as u64).is_ok_and(|present| present == bytes);
        if is_same { Ok(()) } else { self.check(output) }
    }

    /// Refuses a path that is taken, unless the user has allowed that.
    pub fn check(self, output: &Path) -> Result<()> {
        ensure!(
            self.force || fs::symlink_metadata(output).is_err(),
            "{} exists, and this job did not write it: choose another --out, or give --force",
            output.display()
        );
        Ok(())
    }
}
