//! The build script: names the network to embed, deflates it and the policy on request, and names the commit.

use std::{env, io, process::Command};

fn main() -> io::Result<()> {
    // OpenBench tests a network by building with it.
    let network = env::var("FERZ_EVALFILE").ok().filter(|path| !path.is_empty());
    let network = std::path::absolute(network.unwrap_or("src/nnue/ferz.nnue".into()))?;
    println!("cargo::rustc-env=FERZ_NETWORK={}", network.display());
    #[cfg(feature = "deflated-network")]
    {
        deflate(&network, "network.deflated")?;
        deflate("src/search/order/policy/ferz.policy".as_ref(), "policy.deflated")?;
    }
    println!("cargo::rerun-if-env-changed=FERZ_EVALFILE");
    println!("cargo::rerun-if-changed=src/build.rs");
    // A new commit means a rebuild, which debug builds are spared.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        name_commit();
    }
    Ok(())
}

#[cfg(feature = "deflated-network")]
fn deflate(file: &std::path::Path, name: &str) -> io::Result<()> {
    use miniz_oxide::{
        DataFormat,
        deflate::core::{CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output},
    };
    println!("cargo::rerun-if-changed={}", file.display());
    let folder = std::path::PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    // Weights repeat only by chance, so any match but a run costs more than it saves.
    let mut compressor = CompressorOxide::with_params(DataFormat::Raw, 6, CompressionStrategy::RLE, 15);
    let mut deflated = Vec::new();
    compress_to_output(&mut compressor, &std::fs::read(file)?, TDEFLFlush::Finish, |bytes| {
        deflated.extend_from_slice(bytes);
        true
    });
    std::fs::write(folder.join(name), deflated)
}

/// Source from an archive has no commit, even if it is unpacked inside some other repository.
fn name_commit() -> Option<()> {
    let git = |arguments: &[&str]| {
        let output =
            Command::new("git").args(["--git-dir=.git", "rev-parse"]).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    println!("cargo::rustc-env=FERZ_COMMIT={}", git(&["--short", "HEAD"])?);
    println!("cargo::rerun-if-changed={}", git(&["--git-path", "logs/HEAD"])?);
    Some(())
}
