use std::{
    collections::HashSet,
    fs::{self, File},
    io,
    ops::RangeInclusive,
    process::Command,
    sync::mpsc,
    thread,
    time::Duration,
};

use super::{Sandbox, made_up_teacher};

const TAUGHT: &str = "label --teacher ./teacher --positions 1 --shard-size 300 --out data";

/// A teacher that shakes hands, and runs `on_go` for each search. It notes each start.
fn mock_teacher(sandbox: &Sandbox, on_go: &str) {
    let answer = format!("uci) echo uciok;; isready) echo readyok;; go*) {on_go};;");
    sandbox.script(
        "teacher",
        &format!("echo >> starts; while read -r line; do case $line in {answer} esac; done"),
    );
}

#[test]
fn a_killed_job_resumes_to_the_same_shards() {
    let sandbox = Sandbox::new();
    sandbox.ferz();
    sandbox.write("teacher.nnue", made_up_teacher::file(1));
    for (name, source) in [
        ("taught", "--teacher ./ferz --sampled 50"),
        ("played", "--self-play"),
        ("sampled", "--teacher-network teacher.nnue"),
    ] {
        let job = format!("label {source} --nodes 100 --positions 1200 --shard-size 200 --out {name}");
        sandbox.run(&format!("{job}-whole --threads 2"));
        sandbox.kill_at(&format!("{job} --threads 1"), &format!("{name}/seed1-000001.json"));
        sandbox.run(&format!("{job} --threads 3"));
        let files = sandbox.folder(name);
        assert!(files == sandbox.folder(&format!("{name}-whole")));
        assert_eq!(files.iter().map(|(_, bytes)| bytes).collect::<HashSet<_>>().len(), 12);
        assert!(sandbox.run(&job).contains(": 0 positions"));
        sandbox.refuses(
            &job.replace("--nodes 100", "--nodes 99"),
            &["seed1-000000.json was made with", "--nodes 100"],
        );
    }
}

const SAMPLED: &str = "label --teacher-network teacher.nnue --positions 3000 --shard-size 3000 --out data";

#[test]
fn a_teachers_network_scores_for_the_mover() {
    let sandbox = Sandbox::new();
    sandbox.write("teacher.nnue", made_up_teacher::file(1));
    sandbox.run(SAMPLED);
    let bytes = sandbox.read("data/seed1-000000.bin");
    let mut leads = HashSet::new();
    for record in bytes.chunks(32) {
        let pieces = u64::from_le_bytes(record[..8].try_into().unwrap()).count_ones() as usize;
        let codes = record[8..24].iter().flat_map(|pair| [pair & 15, pair >> 4]).take(pieces);
        let lead: i16 =
            codes.map(|code| [1, 3, 3, 5, 9, 0][usize::from(code & 7)] * if code < 8 { 1 } else { -1 }).sum();
        let score = i16::from_le_bytes([record[24], record[25]]);
        assert!((score - 200 * lead).abs() < 400, "{score} for a lead of {lead}");
        leads.insert(lead);
    }
    assert!(bytes.len() >= 3000 * 32 && leads.contains(&-3) && leads.contains(&3), "{leads:?}");
}

#[test]
fn walks_add_labels_to_a_game() {
    let sandbox = Sandbox::new();
    sandbox.write("teacher.nnue", made_up_teacher::file(1));
    let games = |walks: u32| {
        sandbox.run(&format!("{SAMPLED}-{walks} --keep 0.05 --walks {walks}"));
        let manifest = sandbox.read(&format!("data-{walks}/seed1-000000.json"));
        serde_json::from_slice::<serde_json::Value>(&manifest).unwrap()["games"].as_u64().unwrap()
    };
    assert!(games(0) > 3 * games(10));
    sandbox.refuses(&format!("{SAMPLED}-0 --keep 0.05 --walks 10"), &["was made with", "--walks 0"]);
}

/// How many of a shard's records have a number of pieces within `range`, in percent.
fn percent_with_pieces(shard: &[u8], range: RangeInclusive<u32>) -> usize {
    let pieces = |record: &[u8]| u64::from_le_bytes(record[..8].try_into().unwrap()).count_ones();
    100 * shard.chunks(32).filter(|record| range.contains(&pieces(record))).count() / (shard.len() / 32)
}

#[test]
fn games_end_below_the_least_number_of_pieces() {
    let sandbox = Sandbox::new();
    sandbox.write("teacher.nnue", made_up_teacher::file(1));
    sandbox.run(&format!("{SAMPLED}-whole"));
    sandbox.run(&format!("{SAMPLED} --min-pieces 28"));
    let late = |folder| percent_with_pieces(&sandbox.read(&format!("{folder}/seed1-000000.bin")), 0..=20);
    assert!(late("data") == 0 && late("data-whole") > 10);
    sandbox.refuses(SAMPLED, &["was made with", "--min-pieces 28"]);
}

#[test]
fn games_start_from_the_given_openings() {
    let sandbox = Sandbox::new();
    sandbox.write("teacher.nnue", made_up_teacher::file(1));
    let job = format!("{SAMPLED} --endings 0 --keep 0.02 --walks 0 --openings book.epd");
    sandbox.refuses(&job, &["book.epd"]);
    sandbox.write("book.epd", "");
    sandbox.refuses(&job, &["book.epd", "no position"]);
    sandbox.write("book.epd", "r3k3/ppp5/8/8/8/8/PPP5/R3K3 w - -\nr3k3/8 w - -\n");
    sandbox.refuses(&job, &["book.epd", "line 2"]);

    sandbox.write("book.epd", "\u{feff}r3k3/ppp5/8/8/8/8/PPP5/R3K3 w - - 0 1\r\n");
    sandbox.run(&job);
    // The rest are from Chess960.
    assert!(percent_with_pieces(&sandbox.read("data/seed1-000000.bin"), 0..=10) > 60);
    sandbox.write("book.epd", "r3k3/ppp5/8/8/8/8/PPP5/R3K3 b - - 0 1");
    sandbox.refuses(&job, &["was made with", "--openings crc32:"]);
}

#[test]
fn a_file_that_is_no_teachers_network_is_refused() {
    let (sandbox, good) = (Sandbox::with_kept_files(), made_up_teacher::file(1));
    sandbox.refuses(SAMPLED, &["cannot use the teacher's network teacher.nnue"]);
    for (bytes, cause) in [
        (Vec::new(), "not a network of Stockfish"),
        (b"<html>Not found</html>".to_vec(), "not a network of Stockfish"),
        (sandbox.read("version1.checkpoint"), "not a network of Stockfish"),
        (sandbox.read("version1.nnue")[..200].to_vec(), "cut short"),
        ([&good[..8], &[0xFF; 4], &good[12..]].concat(), "not a network of Stockfish"),
        ([&good[..100], &[0xFF; 40], &good[140..]].concat(), "teacher's network"),
        (good[..good.len() / 2].to_vec(), "cut short"),
        ([&good[..], &[0]].concat(), "bytes follow"),
    ] {
        sandbox.write("teacher.nnue", bytes);
        sandbox.refuses(SAMPLED, &["teacher.nnue", cause]);
    }
    assert!(!sandbox.path("data").exists());
}

#[test]
fn a_folder_resumes_with_its_own_teacher_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("teacher.nnue", made_up_teacher::file(1));
    sandbox.run(SAMPLED);
    sandbox.write("renamed.nnue", made_up_teacher::file(1));
    sandbox.run(&SAMPLED.replace("teacher.nnue", "renamed.nnue"));
    sandbox.write("teacher.nnue", made_up_teacher::file(2));
    sandbox.refuses(SAMPLED, &["seed1-000000.json", "another teacher"]);

    let sandbox = Sandbox::new();
    sandbox.ferz();
    sandbox.script("teacher", "exec ./ferz");
    sandbox.run(TAUGHT);
    let more = TAUGHT.replace("--positions 1", "--positions 301");
    sandbox.refuses(&more.replace("./teacher", "./ferz"), &["another teacher", "checksum"]);
    // The same script, with another engine behind it.
    fs::remove_file(sandbox.path("ferz")).unwrap();
    sandbox.script("ferz", "while read -r line; do echo id name Other; echo uciok; done");
    sandbox.refuses(&more, &["another teacher", "Ferz"]);
}

#[test]
fn a_stockfish_with_biased_scores_is_refused() {
    let biased =
        ["16", "16.1", "17.1", "19", "dev-20260801-1a2b3c4d"].map(|version| (version, "--teacher-network"));
    for (version, cause) in
        biased.into_iter().chain(["15.1", "11 64 POPCNT", "280122"].map(|v| (v, "failed 4 times")))
    {
        let sandbox = Sandbox::new();
        sandbox.script("teacher", &format!("read -r line; echo id name Stockfish {version}; echo uciok"));
        sandbox.refuses(TAUGHT, &[cause]);
    }
}

#[test]
fn self_play_results_agree_with_its_scores() {
    let sandbox = Sandbox::new();
    sandbox.run("label --self-play --nodes 200 --positions 2000 --shard-size 2000 --out data");
    assert!(sandbox.text("data/seed1-000000.json").contains("\"results_trainable\": true"));
    let bytes = sandbox.read("data/seed1-000000.bin");
    let labels = bytes.chunks(32).map(|record| (i16::from_le_bytes([record[24], record[25]]), record[26]));
    let decided: Vec<_> = labels.filter(|(score, _)| score.abs() > 1000).collect();
    let agreeing = decided.iter().filter(|&&(score, result)| i16::from(result) == 1 + score.signum()).count();
    assert!(decided.len() > 50 && agreeing * 4 > decided.len() * 3, "{agreeing} of {}", decided.len());
}

#[test]
fn a_teacher_that_fails_once_is_restarted_and_nothing_changes() {
    let sandbox = Sandbox::new();
    sandbox.ferz();
    sandbox.run(&TAUGHT.replace("./teacher", "./ferz").replace("data", "whole"));
    let pass_on_9_lines = "for n in 1 2 3 4 5 6 7 8 9; do read -r line; echo \"$line\"; done | ./ferz; exit";
    sandbox.script("teacher", &format!("if mkdir failed; then {pass_on_9_lines}; fi; exec ./ferz"));
    sandbox.run(TAUGHT);
    // The manifests differ in the teacher's checksum.
    assert!(sandbox.path("failed").exists() && sandbox.names("data") == sandbox.names("whole"));
    assert!(sandbox.read("data/seed1-000000.bin") == sandbox.read("whole/seed1-000000.bin"));
}

#[test]
fn a_teacher_that_keeps_failing_is_reported_by_name() {
    for (on_go, cause) in [
        ("exit", "ended before `bestmove`"),
        ("echo info score cp 1 pv z9z9", "it printed \"info score cp 1 pv z9z9\""),
        ("echo info score cp 99999999999 pv e2e4", "it printed"),
        ("printf '\\377\\n'; echo bestmove e2e4", "no line with a score"),
    ] {
        let sandbox = Sandbox::new();
        mock_teacher(&sandbox, on_go);
        sandbox.refuses(TAUGHT, &["the teacher ./teacher failed 4 times", cause]);
        assert_eq!((sandbox.text("starts").len(), sandbox.folder("data").len()), (4, 0));
    }
    Sandbox::new().refuses(TAUGHT, &["./teacher", "cannot be started"]);
}

/// Each child holds a pipe open, which ends only once all are dead.
#[test]
fn a_stalled_teacher_is_killed_with_its_own_children() {
    const DEADLINE: Duration = Duration::from_secs(120);
    let sandbox = Sandbox::new();
    sandbox.script("teacher", "(echo child; exec sleep 300) > pipe & wait");
    let path = sandbox.path("pipe");
    assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
    let (finished, outcome) = mpsc::channel();
    thread::spawn(move || {
        // With a writer of our own, neither opening waits, and the pipe outlasts each restart.
        let writer = File::options().read(true).write(true).open(&path).unwrap();
        let reader = File::open(&path).unwrap();
        sandbox.refuses(&format!("{TAUGHT} --patience 1"), &["./teacher", "stalled before `uciok`"]);
        drop(writer);
        finished.send(io::read_to_string(reader).unwrap())
    });
    let children = outcome.recv_timeout(DEADLINE).expect("the job and the teacher's children end");
    assert!(children.starts_with("child\n"), "{children:?}");
}

#[test]
fn a_teacher_that_never_gives_a_label_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.ferz();
    let only_mates = "while read -r line; do case $line in *' cp '*) echo \"info score mate 1 pv ${line##* pv }\";; *) echo \"$line\";; esac; done";
    sandbox.script("teacher", &format!("./ferz | {only_mates}"));
    sandbox.refuses(&format!("{TAUGHT} --lines 1"), &["./teacher", "100 games in a row gave no label"]);
}

/// A limit on the size of files stands in for the disk.
#[test]
fn a_full_disk_is_reported_and_finished_files_stay_whole() {
    let sandbox = Sandbox::with_kept_files();
    let before = sandbox.folder("shards");
    for line in [
        "label --self-play --nodes 50 --seed 2 --positions 1 --shard-size 200 --out shards",
        "train --data shards --out shards/a.nnue",
    ] {
        let limited = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {line}");
        let output = Command::new("sh")
            .args(["-c", &limited, env!("CARGO_BIN_EXE_ferz-tuning")])
            .current_dir(sandbox.path("."))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
        assert!(sandbox.folder("shards") == before);
    }
}

#[test]
fn a_shard_that_has_lost_records_does_not_count_as_done() {
    let sandbox = Sandbox::new();
    let job = "label --self-play --nodes 50 --positions 1 --shard-size 1 --out data";
    sandbox.run(job);
    fs::write(sandbox.path("data/seed1-000000.bin"), []).unwrap();
    sandbox.refuses(job, &["seed1-000000.bin", "cut short"]);
}
