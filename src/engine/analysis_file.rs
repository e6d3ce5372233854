//! Analysis that is kept across restarts.

use std::{
    fmt, mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Engine, EngineError};
use crate::{findings::Findings, search};

/// A file that keeps the results of searches. Clones share it, and it is closed when the last of them is dropped.
///
/// ```
/// # #[cfg(feature = "analysis-file")] {
/// use ferz::chess::Game;
/// use ferz::engine::{AnalysisFile, Engine, Limits};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("analysis.ferz");
/// let search = |depth| {
///     let mut engine = Engine::new()?;
///     engine.set_analysis_file(Some(AnalysisFile::open(&path)?));
///     Ok::<_, ferz::engine::EngineError>(engine.search(&Game::default(), &Limits::default().with_depth(depth)))
/// };
/// let deep = search(8)?;
/// assert_eq!(search(1)?.lines, deep.lines);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct AnalysisFile {
    path: PathBuf,
    findings: Arc<Findings>,
}

impl AnalysisFile {
    /// Opens the file, or makes it if it is missing or empty. One that is something else, is of a newer Ferz or is
    /// open already is refused, and stays as it is.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, EngineError> {
        let path = path.as_ref();
        let findings = Findings::in_file(path).map_err(|cause| EngineError::file(path, cause))?;
        Ok(Self { path: path.into(), findings: Arc::new(findings) })
    }

    pub(crate) fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.path.canonicalize().is_ok_and(|own| own == path))
    }

    pub(super) fn findings(&self) -> &Arc<Findings> {
        &self.findings
    }
}

impl fmt::Debug for AnalysisFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnalysisFile").field(&self.path).finish()
    }
}

impl Engine {
    /// Keeps analysis in this file from now on or, given `None`, in memory. What is in memory moves to the file.
    pub fn set_analysis_file(&mut self, file: Option<AnalysisFile>) {
        if let Some(file) = &file {
            let in_memory = mem::replace(&mut self.findings, Findings::in_memory().into());
            file.findings.absorb(&in_memory, search::stored_rank);
        }
        self.analysis_file = file;
    }

    pub(crate) fn analysis_file(&self) -> Option<&AnalysisFile> {
        self.analysis_file.as_ref()
    }

    /// Lets go of a file that can no longer be read or written, and says why.
    pub(super) fn drop_failed_analysis_file(&mut self) -> Option<String> {
        let file = self.analysis_file.take_if(|file| file.findings.fault().is_some())?;
        let error = EngineError::file(&file.path, file.findings.fault()?);
        Some(format!("{error}; from now on analysis is kept in memory only"))
    }
}
