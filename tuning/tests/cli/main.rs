//! The toolkit as its users run it. The mocks of engines and of fastchess are shell scripts.
#![cfg(unix)]

mod formats;
mod games;
mod label;
mod made_up_teacher;
mod outputs;
mod policy;
mod rounds;
mod train;

use std::{
    fs::{self, File},
    io::Write,
    os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::LazyLock,
    thread,
    time::Duration,
};

const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// A folder in which to run the toolkit.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of the files that are kept from each format version.
    fn with_kept_files() -> Self {
        let sandbox = Self::new();
        let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/.");
        assert!(Command::new("cp").arg("-R").arg(kept).arg(sandbox.path(".")).status().unwrap().success());
        assert!(
            Command::new("gunzip").arg(sandbox.path("version2.checkpoint.gz")).status().unwrap().success()
        );
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Another process writes it: a file that this one has open while it forks cannot be run.
    fn script(&self, name: &str, body: &str) {
        self.write("script", format!("#!/bin/sh\n{body}\n"));
        assert!(Command::new("cp").arg(self.path("script")).arg(self.path(name)).status().unwrap().success());
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Puts the engine here. Cargo gives a test only the binaries of its own package, so it is asked for this one.
    fn ferz(&self) {
        static ENGINE: LazyLock<PathBuf> = LazyLock::new(|| {
            let build = ["build", "--workspace", "--bin", "ferz", "--message-format", "json"];
            let output = Command::new(env!("CARGO")).args(build).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let mut messages =
                serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
            messages.find_map(|message| message.unwrap()["executable"].as_str().map(PathBuf::from)).unwrap()
        });
        symlink(&*ENGINE, self.path("ferz")).unwrap();
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The names and contents of a folder's files.
    fn folder(&self, name: &str) -> Vec<(String, Vec<u8>)> {
        self.names(name)
            .into_iter()
            .map(|file| (file.clone(), self.read(&format!("{name}/{file}"))))
            .collect()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ferz-tuning"));
        command.args(line.split_whitespace()).current_dir(self.path("."));
        command
    }

    /// What a command that must succeed prints.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Asserts that a command fails, without a panic, in words that hold each of `phrases`.
    #[track_caller]
    fn refuses(&self, line: &str, phrases: &[&str]) {
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{line}: {}: {message}", output.status);
        assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{line}: {message}");
    }

    /// Starts a command, and holds it for good at the point where it writes `file`, however fast it runs.
    ///
    /// A job writes to a partial file first, and here that is a full pipe. Opening a pipe to read waits for a writer.
    #[track_caller]
    fn hold_at(&self, line: &str, file: &str) -> HeldJob {
        let partial = self.path(&format!("{file}.ferz-partial"));
        fs::create_dir_all(partial.parent().unwrap()).unwrap();
        let pipe = full_pipe(&partial);
        let child = self.command(line).stdout(Stdio::null()).spawn().unwrap();
        let mut job = HeldJob { child, partial: partial.clone(), _pipe: pipe };
        let arrival = thread::spawn(|| File::open(partial).unwrap());
        while !arrival.is_finished() {
            assert_eq!(job.child.try_wait().unwrap(), None, "{line}: it ended without writing {file}");
            thread::sleep(POLL_INTERVAL);
        }
        job
    }

    /// Kills a command while it writes a file.
    #[track_caller]
    fn kill_at(&self, line: &str, file: &str) {
        drop(self.hold_at(line, file));
    }
}

/// Dropping it kills the job, which leaves half a file behind.
struct HeldJob {
    child: Child,
    partial: PathBuf,
    _pipe: File,
}

impl Drop for HeldJob {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
        fs::remove_file(&self.partial).and_then(|()| fs::write(&self.partial, "half")).unwrap();
    }
}

/// Makes a named pipe with no room left and no writer, and returns the reader that keeps it so.
fn full_pipe(path: &Path) -> File {
    let _ = fs::remove_file(path);
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
    let open = |writes: bool| {
        File::options().read(!writes).write(writes).custom_flags(libc::O_NONBLOCK).open(path).unwrap()
    };
    let (reader, mut writer) = (open(false), open(true));
    while writer.write(&[0; 4096]).is_ok() {}
    reader
}

/// The number after the last `label` in a report.
fn figure(report: &str, label: &str) -> f32 {
    report.rsplit(label).next().unwrap().split([',', '\n']).next().unwrap().trim().parse().unwrap()
}

#[test]
fn numbers_out_of_range_are_refused() {
    let sandbox = Sandbox::with_kept_files();
    for (flags, phrase) in [
        ("--width 48", "not a multiple of 32"),
        ("--width 64 --threat-width 96", "threat width 96 is not a multiple of 32 up to 64"),
        ("--width 9999", "--width"),
        ("--epochs NaN", "not a number from"),
        ("--learning-rate inf", "not a number from"),
        ("--batch 0", "--batch"),
        ("--threads 0", "--threads"),
        ("--king-buckets 3", "possible values"),
        ("--start shipped --output-buckets 2", "cannot be used with"),
    ] {
        sandbox.refuses(&format!("train --data shards --out a.nnue {flags}"), &[phrase]);
    }
    sandbox
        .refuses("label --self-play --positions 18446744073709551615 --out data", &["more than the 1000000"]);
    sandbox
        .refuses("label --teacher-network a --nodes 1000001 --positions 1 --out data", &["1000000 at most"]);
}
