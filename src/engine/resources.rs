//! What an engine holds that takes memory or a file, and so can be refused.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Engine, EngineError};
use crate::{book::Book, memory, nnue::Network, search::Table, syzygy::Tablebases};

impl Engine {
    /// Sets the size of the transposition table, at least 1 MiB. A change of size empties it.
    /// If the memory is refused, the size stays as it was.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), EngineError> {
        if mebibytes == self.table.mebibytes() { Ok(()) } else { self.replace_table(mebibytes) }
    }

    pub(super) fn replace_table(&mut self, mebibytes: usize) -> Result<(), EngineError> {
        let old_size = self.table.mebibytes();
        let mut resize = |size| Table::new(size, self.pool.nodes()).map(|table| self.table = table);
        // The old table goes first, as two large ones may not fit together.
        let has_room = resize(1).and_then(|()| memory::check_room(mebibytes.saturating_mul(1 << 20), 0));
        has_room.and_then(|()| resize(mebibytes)).map_err(|_| {
            let _ = resize(old_size);
            EngineError::OutOfMemory
        })
    }

    /// Evaluates with the network in a file or, given `None`, with the built-in one.
    /// A file that is refused leaves the present network in place.
    pub fn set_network(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        let network = match file {
            Some(path) => Arc::new(Network::load(path).map_err(|cause| EngineError::file(path, cause))?),
            None => embedded_network()?,
        };
        self.replace_network(network)
    }

    /// As [`set_network`](Self::set_network), given the contents of the file.
    ///
    /// ```
    /// let mut engine = ferz::engine::Engine::new()?;
    /// engine.set_network_from_bytes(&std::fs::read("src/nnue/ferz.nnue")?)?;
    ///
    /// let refusal = engine.set_network_from_bytes(b"1. e4").unwrap_err();
    /// assert_eq!(refusal.to_string(), "cannot use the network: it is not a Ferz network");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_network_from_bytes(&mut self, bytes: &[u8]) -> Result<(), EngineError> {
        let network = Network::from_bytes(bytes).map_err(|cause| EngineError::Network(cause.to_string()))?;
        self.replace_network(Arc::new(network))
    }

    fn replace_network(&mut self, network: Arc<Network>) -> Result<(), EngineError> {
        if network.checksum() != self.network.checksum() {
            self.replace_pool(network, self.pool.nodes().to_vec())?;
        }
        self.new_game();
        Ok(())
    }

    /// Uses the Syzygy tables in these folders, in place of any earlier ones. Any set of tables will do.
    /// After an error, which names the bad folders and tables, the others are still used.
    pub fn set_tablebases(&mut self, folders: &[PathBuf]) -> Result<(), EngineError> {
        if self.tablebase_folders.as_deref() == Some(folders) {
            return Ok(());
        }
        let mut tablebases = Tablebases::default();
        self.table.clear();
        let add = |folder| Some((folder, tablebases.add_folder(Path::new(folder)).err()?));
        let mut faults = folders.iter().filter_map(add);
        let outcome = faults.next().map_or(Ok(()), |(folder, cause)| {
            let others = faults.map(|(folder, cause)| format!("; {}", EngineError::file(folder, cause)));
            Err(EngineError::file(folder, cause + &others.collect::<String>()))
        });
        self.tablebases = tablebases.into();
        self.tablebase_folders = outcome.is_ok().then(|| folders.to_vec());
        outcome
    }

    /// How many tables there are, in words. `None` if there are none.
    pub(crate) fn tablebase_summary(&self) -> Option<String> {
        self.tablebases.summary()
    }

    /// Sets the Polyglot book that [`Options::own_book`](super::Options::own_book) plays from. After `None` or an error there is no book.
    pub fn set_book(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        self.book = None;
        self.book =
            file.map(|path| Book::open(path).map_err(|cause| EngineError::file(path, cause))).transpose()?;
        Ok(())
    }
}

pub fn embedded_network() -> Result<Arc<Network>, EngineError> {
    Network::embedded().map_err(|cause| EngineError::file(Path::new("the built-in network"), cause))
}
