//! The files that people really have: awkward ones, compressed ones, and several at once.

mod common;

use std::{fs, path::Path};

use common::{ferz, json_lines};
use serde_json::json;

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> String {
    let path = folder.join(name);
    fs::write(&path, bytes).unwrap();
    path.to_str().unwrap().into()
}

#[test]
fn every_awkward_file_is_read_or_refused_by_name() {
    let rows = common::rows(include_str!("data/awkward/expected.tsv"));
    assert_eq!(rows.len(), 23);
    for row in rows {
        let file = format!("tests/data/awkward/{}", row["file"]);
        let flags = row["flags"].split(' ').filter(|&flag| flag != "-");
        let run = ferz(&["judge", "--json", &file].into_iter().chain(flags).collect::<Vec<_>>(), "");
        let plies: Vec<_> =
            json_lines(&run.stdout).iter().map(|verdict| verdict["plies"].to_string()).collect();
        assert_eq!(plies.join(","), row["plies"].replace('-', ""), "{row:?}");
        match row["complaint"] {
            "-" => drop(run.success()),
            word => assert!(run.failure().replace(&file, "").contains(word), "{row:?}"),
        }
    }
}

#[test]
fn the_mistakes_of_public_suites_are_forgiven() {
    let run = ferz(&["solve", "--depth", "4", "tests/data/awkward/lenient.epd"], "");
    assert_eq!(run.success(), "Solved: 3 of 3 (100.0%)\n");
}

#[test]
fn an_error_names_the_flag_that_would_mend_it() {
    let judge = |flags: &[&str], file: &[u8]| ferz(&[&["judge", "-"], flags].concat(), file);
    let russian = b"1. \xe54 \xe55 2. \xcaf3 \xca\xf16 3. \xca\xf0\xe52 *";
    assert!(judge(&[], russian).failure().contains("--encoding"));
    assert!(judge(&["--encoding", "windows-1251"], russian).failure().contains("--pieces"));
    let verdict = judge(&["--encoding", "windows-1251", "--pieces", "КрФЛСК"], russian).success();
    assert!(verdict.contains("after 3. Ke2"), "{verdict}");
    assert!(judge(&[], b"1. e4 e5 2. Pf3 Pc6 *").failure().contains("--pieces"));
    assert!(judge(&[], b"1\0.\0 \0e\x004\0").failure().contains("--encoding"));
    assert!(judge(&["--pieces", "KDT"], b"").failure().contains("'KDT' is not the letters"));

    let suite = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ta8;";
    assert!(ferz(&["solve", "-"], suite).failure().contains("--pieces"));
    assert!(ferz(&["solve", "--depth", "4", "--pieces", "KDTLS", "-"], suite).success().contains("1 of 1"));
}

#[test]
fn several_files_are_read_in_order_and_named() {
    let folder = tempfile::tempdir().unwrap();
    let members: [(&str, &[u8]); 4] = [
        ("a.pgn", b"1. e4 * 1. d4 d5 *"),
        ("readme.txt", b"1. e5"),
        ("__MACOSX/._a.pgn", b"\0x"),
        ("b/B.PGN", b"c4 e5 g3"),
    ];
    let zip = write(folder.path(), "week.ZIP", common::zip(&members));
    let gzip = fs::read("tests/data/awkward/two_games.pgn.gz").unwrap();
    let joined = write(folder.path(), "joined.pgn.gz", gzip.repeat(2));

    let run = ferz(&["judge", "--json", &zip, "missing.pgn", &joined], "");
    let verdicts: Vec<_> = json_lines(&run.stdout)
        .iter()
        .map(|verdict| json!([verdict["file"], verdict["game"], verdict["plies"]]))
        .collect();
    let (a, b) = (format!("{zip}/a.pgn"), format!("{zip}/b/B.PGN"));
    let expected = json!([
        [a, 1, 1],
        [a, 2, 2],
        [b, 1, 3],
        [joined, 1, 2],
        [joined, 2, 1],
        [joined, 3, 2],
        [joined, 4, 1]
    ]);
    assert_eq!(json!(verdicts), expected);
    assert!(run.failure().starts_with("error: cannot read missing.pgn"));

    let empty = write(folder.path(), "empty.zip", common::zip(&members[1..3]));
    assert!(ferz(&["judge", &empty], "").failure().contains("holds no .pgn file"));
}

#[test]
fn an_archive_of_one_endless_game_is_given_up_on() {
    let folder = tempfile::tempdir().unwrap();
    let frame = zstd::encode_all("1. Nf3 Nf6 2. Ng1 Ng8 ".repeat(500_000).as_bytes(), 1).unwrap();
    let path = write(folder.path(), "endless.pgn.zst", frame.repeat(1000));
    let complaint = ferz(&["judge", &path], "").failure();
    assert!(complaint.contains("limit of 200000") && complaint.contains("limit of 64 MiB"), "{complaint}");
}
