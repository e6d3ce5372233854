//! Plain and compressed files, told apart by their endings and read as streams.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use anyhow::{Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use indicatif::{ProgressBar, ProgressBarIter};
use zip::ZipArchive;

pub enum Archive {
    /// Standard input, a plain file or a compressed one.
    Stream(Box<dyn Read>),
    /// The members are those worth reading, each with its index and name.
    Zip { zip: ZipArchive<BufReader<ProgressBarIter<File>>>, members: Vec<(usize, String)> },
}

impl Archive {
    pub fn stdin(progress: &ProgressBar) -> Self {
        Self::Stream(Box::new(progress.wrap_read(io::stdin())))
    }

    /// `wanted` is the ending of the files to read from a zip. `progress` counts the bytes on disk.
    pub fn open(path: &Path, wanted: &str, progress: &ProgressBar) -> Result<Self> {
        let file = progress.wrap_read(File::open(path)?);
        Ok(match ending(path).as_str() {
            "gz" => Self::Stream(Box::new(MultiGzDecoder::new(file))),
            "zst" => Self::Stream(Box::new(zstd::Decoder::new(file)?)),
            "zip" => Self::zip(ZipArchive::new(BufReader::new(file))?, wanted)?,
            other @ ("7z" | "bz2" | "rar" | "tar" | "tgz" | "xz") => {
                bail!("unpack it first, as .{other} is not .gz, .zst or .zip")
            }
            _ => Self::Stream(Box::new(file)),
        })
    }

    fn zip(zip: ZipArchive<BufReader<ProgressBarIter<File>>>, wanted: &str) -> Result<Self> {
        let mut members = Vec::new();
        for (index, name) in zip.file_names().enumerate() {
            let name = name?;
            // macOS adds a folder of namesakes that hold only the files' attributes.
            if ending(Path::new(&*name)) == wanted && !name.starts_with("__MACOSX/") {
                members.push((index, name.into()));
            }
        }
        ensure!(!members.is_empty(), "it holds no .{wanted} file");
        Ok(Self::Zip { zip, members })
    }

    /// Hands over each text, with its name if there are several.
    pub fn for_each_text(
        self,
        mut handle: impl FnMut(Option<&str>, io::Result<&mut dyn Read>) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Stream(mut text) => handle(None, Ok(&mut text)),
            Self::Zip { mut zip, members } => members.iter().try_for_each(|(index, name)| {
                let name = (members.len() > 1).then_some(name.as_str());
                match zip.by_index(*index) {
                    Ok(mut text) => handle(name, Ok(&mut text)),
                    Err(error) => handle(name, Err(error.into())),
                }
            }),
        }
    }
}

/// In lower case, without the dot.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
