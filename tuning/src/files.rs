use std::{fs, io::Write, path::Path};

use anyhow::{Context, Result, ensure};

/// Writes a file so that a kill or a full disk leaves either the whole of it or what was there before.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let partial = path.with_added_extension("partial");
    let written = fs::File::create(&partial)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&partial, path));
    if written.is_err() {
        let _ = fs::remove_file(&partial);
    }
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Reads a file of up to `limit` bytes. The caller names the file in the error.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(metadata.len() <= limit, "it has over {limit} bytes");
    Ok(fs::read(path)?)
}

/// Refuses a path that no file could be written to, before any long work is done for it.
pub fn check_target(path: &Path) -> Result<()> {
    let names_a_file = path.file_name().is_some() && (path.is_file() || !path.exists());
    ensure!(names_a_file, "cannot write {}: it is not a file", path.display());
    Ok(())
}
