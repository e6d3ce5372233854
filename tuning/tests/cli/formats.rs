//! Files of each format version must open for ever, and damaged ones must be refused by name and cause.

use std::sync::Arc;

use ferz::{
    chess::{Position, Variant},
    internals::{Evaluator, Network, Weights},
};

use super::Sandbox;

/// The command that made the kept checkpoint, which was killed on the way.
const KEPT_RUN: &str = "train --data shards --width 32 --batch 16 --epochs 20 --out version1";

fn weights(sandbox: &Sandbox, file: &str) -> Weights {
    Weights::from_bytes(&sandbox.read(file)).unwrap()
}

#[test]
fn files_of_version_1_still_open() {
    let sandbox = Sandbox::with_kept_files();
    let report = sandbox.run("inspect --data shards");
    assert!(report.contains("Stockfish 15.1") && report.contains("all 1 checksums match"), "{report}");
    sandbox.run("export --checkpoint version1.checkpoint --out exported.nnue");
    assert_eq!(["exported.nnue", "version1.nnue"].map(|name| sandbox.read(name)[8]), [2, 1]);
    assert!(weights(&sandbox, "exported.nnue") == weights(&sandbox, "version1.nnue"));
    sandbox.run("train --data shards --start version1.nnue --epochs 0.01 --out more.nnue");
    assert!(sandbox.run(KEPT_RUN).contains("resuming version1.checkpoint"));
    assert!(sandbox.run(&format!("{KEPT_RUN} --threat-width 0")).contains("resuming"));
    sandbox.refuses(&format!("{KEPT_RUN} --threat-width 32"), &["other settings"]);
}

/// Older builds wrote a network without threats as version 1, and noted the checksums of such files.
#[test]
fn a_run_that_wrote_or_used_a_network_of_version_1_resumes() {
    let sandbox = Sandbox::with_kept_files();
    sandbox.write("version1", sandbox.read("version1.nnue"));
    sandbox.kill_at(KEPT_RUN, "version1.svg");

    let crc32 = crc32fast::hash(&sandbox.read("version1.nnue"));
    sandbox
        .run("label --self-play --network version1.nnue --nodes 50 --positions 1 --shard-size 1 --out data");
    assert!(sandbox.text("data/seed1-000000.json").contains(&format!("--network crc32:{crc32:08x}")));
    sandbox.run("train --data shards --start version1.nnue --epochs 0.01 --out a");
    assert!(
        String::from_utf8_lossy(&sandbox.read("a.checkpoint")).contains(&format!("\"start_crc32\":{crc32},"))
    );
}

#[test]
fn files_of_versions_2_and_3_still_open() {
    let sandbox = Sandbox::with_kept_files();
    for version in [2, 3] {
        let (name, exported) = (format!("version{version}"), format!("exported{version}.nnue"));
        assert!(
            ["nnue", "checkpoint"].iter().all(|kind| sandbox.read(&format!("{name}.{kind}"))[8] == version)
        );
        sandbox.run(&format!("export --checkpoint {name}.checkpoint --out {exported}"));
        assert!(weights(&sandbox, &exported) == weights(&sandbox, &format!("{name}.nnue")));
    }
    assert!(sandbox.run(&KEPT_RUN.replace("version1", "version2")).contains("resuming version2.checkpoint"));
    let run = KEPT_RUN
        .replace("version1", "version3 --pairwise --threat-width 0 --output-buckets 2")
        .replace("--width 32", "--width 64");
    assert!(sandbox.run(&run).contains("resuming version3.checkpoint"));
}

/// The scores were worked out from `FORMATS.md`, without the engine.
#[test]
fn networks_give_the_scores_that_they_gave() {
    let sandbox = Sandbox::with_kept_files();
    for (file, expected) in [
        ("version1.nnue", [-75, -308, 13]),
        ("version2.nnue", [-12, -235, 28]),
        ("version3.nnue", [29, -280, 33]),
    ] {
        let network = Arc::new(Network::load(&sandbox.path(file)).unwrap());
        let scores = [
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R b KQkq -",
            "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -",
        ]
        .map(|fen| {
            Evaluator::new(network.clone(), 0).evaluate(&Position::from_fen(fen, Variant::Standard).unwrap())
        });
        assert_eq!(scores, expected, "{file}");
    }
}

#[test]
fn damaged_checkpoints_and_networks_are_refused() {
    let sandbox = Sandbox::with_kept_files();
    for (kept, line) in [
        ("version1.checkpoint", "export --checkpoint damaged --out a.nnue"),
        ("version2.checkpoint", "export --checkpoint damaged --out a.nnue"),
        ("version3.checkpoint", "export --checkpoint damaged --out a.nnue"),
        ("version3.nnue", "train --data shards --start damaged --out a.nnue"),
        ("version2.nnue", "train --data shards --start damaged --out a.nnue"),
        ("version1.nnue", "train --data shards --start damaged --out a.nnue"),
        ("version1.nnue", "label --self-play --network damaged --positions 1 --out data"),
    ] {
        let good = sandbox.read(kept);
        let with_byte = |offset: usize, value| [&good[..offset], &[value], &good[offset + 1..]].concat();
        for (bytes, cause) in [
            (b"[Event".to_vec(), "not a Ferz"),
            (good[..40].to_vec(), "cut short"),
            (good[..good.len() - 1].to_vec(), "cut short"),
            (with_byte(8, 4), "format version 4"),
            (with_byte(5000, !good[5000]), "checksum does not match"),
            ([&good[..], &[0]].concat(), "corrupt"),
        ] {
            sandbox.write("damaged", bytes);
            sandbox.refuses(line, &["damaged", cause]);
        }
        assert!(!sandbox.path("a.nnue").exists());
    }
}

#[test]
fn damaged_shards_are_refused() {
    let sandbox = Sandbox::with_kept_files();
    let (records, manifest) = ("shards/seed1-000000.bin", "shards/seed1-000000.json");
    let (bytes, text) = (sandbox.read(records), sandbox.text(manifest));
    for (name, damaged, cause) in [
        (records, bytes[..bytes.len() - 32].to_vec(), "cut short"),
        (records, [&bytes[..], &bytes[..32]].concat(), "corrupt"),
        (records, [&bytes[32..], &bytes[..32]].concat(), "checksum does not match"),
        (manifest, text[..50].into(), "cut short"),
        (manifest, text.replace("\"version\": 1", "\"version\": 2").into(), "format version 2"),
        (manifest, text.replace("170.0", "0").into(), "score scale"),
        (manifest, text.replace("\"positions\": ", "\"positions\": 99999999").into(), "counts over"),
    ] {
        let good = sandbox.read(name);
        sandbox.write(name, damaged);
        sandbox.refuses("inspect --data shards", &[name, cause]);
        sandbox.refuses("train --data shards --width 32 --out a.nnue", &[name, cause]);
        sandbox.write(name, good);
    }
}
