//! The table files: a check that each is whole, and reading them through memory maps.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use memmap2::Mmap;
use shakmaty_syzygy::filesystem::{Filesystem, RandomAccessFile, ReadHint};

use crate::memory;

/// A table ends with a checksum of this size.
const CHECKSUM_BYTES: usize = 16;

/// A download that reserves the file's whole size and then breaks off leaves zeros at the end.
pub fn check_whole(path: &Path) -> io::Result<()> {
    let (mut file, mut checksum) = (File::open(path)?, [0; CHECKSUM_BYTES]);
    file.seek(SeekFrom::End(-(CHECKSUM_BYTES as i64)))?;
    file.read_exact(&mut checksum)?;
    if checksum == [0; CHECKSUM_BYTES] { Err(io::Error::other("its checksum is all zeros")) } else { Ok(()) }
}

/// Maps each table when it is first probed.
pub struct MappedFiles;

impl Filesystem for MappedFiles {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        let metadata = path.metadata()?;
        if metadata.is_file() { Ok(metadata.len()) } else { Err(io::ErrorKind::InvalidInput.into()) }
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        Ok(Box::new(MappedFile(memory::map(&File::open(path)?)?)))
    }
}

struct MappedFile(Mmap);

impl RandomAccessFile for MappedFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64, _: ReadHint) -> io::Result<usize> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.0.get(offset..));
        rest.unwrap_or_default().read(buffer)
    }
}
