use ferz::{
    chess::{Game, Position, Variant},
    engine::{Engine, Limits},
    internals::Weights,
};

use super::{Sandbox, figure};

#[test]
fn ferz_teaches_a_network_that_it_can_play_with() {
    let sandbox = Sandbox::new();
    sandbox.ferz();
    sandbox.run("label --teacher ./ferz --positions 90000 --shard-size 10000 --lines 8 --skip 4 --out data");
    let untrained =
        sandbox.run("train --data data --width 32 --epochs 0.01 --learning-rate 1e-9 --out none.nnue");
    let trained = sandbox.run("train --data data --width 32 --epochs 3 --out my.nnue");
    assert!(
        figure(&trained, "held-out loss") < figure(&untrained, "held-out loss") / 2.0,
        "{untrained}{trained}"
    );
    assert_eq!(sandbox.text("my.nnue.svg").matches("<polyline points=").count(), 2);

    let mut engine = Engine::new().unwrap();
    engine.set_network(Some(&sandbox.path("my.nnue"))).unwrap();
    let free_queen = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq -";
    let mut limits = Limits::default();
    limits.depth = Some(4);
    let analysis =
        engine.search(&Game::new(Position::from_fen(free_queen, Variant::Standard).unwrap()), &limits);
    assert_eq!(analysis.best_move().unwrap().to_uci(Variant::Standard), "f3h4");
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::with_kept_files();
    let run = "train --data shards --width 64 --king-buckets 2 --output-buckets 2 --batch 64 --epochs 12";
    sandbox.run(&format!("{run} --threads 1 --out whole"));
    sandbox.kill_at(&format!("{run} --save-every 0 --out broken"), "broken.svg");
    // The folder may grow meanwhile.
    sandbox.run("label --self-play --nodes 50 --positions 1 --shard-size 1 --seed 0 --out shards");
    let report = sandbox.run(&format!("{run} --threads 3 --out broken"));
    assert!(figure(&report, "after step") > 0.0 && !report.contains("trained on 0 "), "{report}");
    for extension in ["", ".checkpoint", ".svg"] {
        assert!(
            sandbox.read(&format!("whole{extension}")) == sandbox.read(&format!("broken{extension}")),
            "{extension}"
        );
    }
    sandbox.refuses(&format!("{run} --seed 2 --out broken"), &["broken.checkpoint", "other settings"]);
    std::fs::remove_file(sandbox.path("shards/seed1-000000.json")).unwrap();
    sandbox.refuses(&format!("{run} --out broken"), &["broken.checkpoint", "missing"]);
}

#[test]
fn training_can_start_from_the_shipped_network() {
    let sandbox = Sandbox::with_kept_files();
    sandbox.run("train --data shards --start shipped --epochs 0.1 --learning-rate 1e-9 --out a.nnue");
    let [shipped, ours] = [ferz::internals::Network::EMBEDDED_FILE, &sandbox.read("a.nnue")]
        .map(|bytes| Weights::from_bytes(bytes).unwrap());
    assert!(ours.shape == shipped.shape && ours.feature_weights == shipped.feature_weights);
    assert!(ours.threat_weights == shipped.threat_weights);
}

#[test]
fn a_network_of_version_1_learns_threats_if_it_is_given_a_width_for_them() {
    let sandbox = Sandbox::with_kept_files();
    for (flags, threat_width) in [("--out a", 0), ("--out b --threat-width 32", 32)] {
        sandbox.run(&format!("train --data shards --start version1.nnue --epochs 1 {flags}"));
        let weights = Weights::from_bytes(&sandbox.read(&flags[6..7])).unwrap();
        assert_eq!(weights.shape.threat_width, threat_width);
        assert_eq!(weights.threat_weights.iter().any(|&weight| weight != 0), threat_width > 0);
    }
}

#[test]
fn a_changed_job_is_named_as_one() {
    let sandbox = Sandbox::with_kept_files();
    sandbox.run("label --self-play --nodes 50 --positions 1 --shard-size 1 --seed 2 --out more");
    sandbox.write("start", sandbox.read("version1.nnue"));
    let run = "train --start start --epochs 0.1 --out a --data";
    sandbox.run(&format!("{run} shards"));
    for folders in ["shards more", "more shards"] {
        sandbox.refuses(&format!("{run} {folders}"), &["a.checkpoint", "without the folder more"]);
    }
    sandbox.write("start", sandbox.read("version2.nnue"));
    sandbox.refuses(&format!("{run} shards"), &["a.checkpoint", "another --start"]);
    std::fs::remove_file(sandbox.path("start")).unwrap();
    assert!(sandbox.run(&format!("{run} ./shards")).contains("resuming"));
}

#[test]
fn the_king_buckets_of_a_start_can_be_split() {
    let sandbox = Sandbox::with_kept_files();
    sandbox.run("train --data shards --start version1.nnue --king-buckets 6 --epochs 0.1 --out a.nnue");
    assert_eq!(Weights::from_bytes(&sandbox.read("a.nnue")).unwrap().shape.king_bucket_count(), 6);
}

#[test]
fn a_network_can_be_pruned_and_taught_its_own_scores() {
    let sandbox = Sandbox::with_kept_files();
    sandbox.run("train --data shards --width 96 --threat-width 32 --batch 16 --epochs 5 --out wide");
    sandbox.run("label --teacher-network wide --positions 5000 --shard-size 5000 --out data");
    let loss = |flags: &str| {
        figure(
            &sandbox.run(&format!("train --data data --epochs 1 --learning-rate 1e-9 {flags}")),
            "training loss",
        )
    };
    let whole = loss("--start wide --out whole");
    let pruned = loss("--start wide --width 64 --threat-width 64 --out pruned");
    let fresh = loss("--width 64 --out fresh");
    assert!(whole < 1e-5 && pruned < fresh / 10.0, "{whole} {pruned} {fresh}");
    let shape = Weights::from_bytes(&sandbox.read("pruned")).unwrap().shape;
    assert_eq!((shape.width, shape.threat_width), (64, 64));
}

#[test]
fn a_pairwise_network_keeps_what_it_knew_when_it_is_widened() {
    let sandbox = Sandbox::with_kept_files();
    sandbox.refuses("train --data shards --pairwise --width 96 --out odd", &["width 96", "multiple of 64"]);
    sandbox.run("train --data shards --pairwise --width 64 --batch 16 --epochs 5 --out narrow");
    sandbox.run("label --teacher-network narrow --positions 5000 --shard-size 5000 --out data");
    let loss = |flags: &str| {
        let line = format!("train --data data --epochs 1 --learning-rate 1e-9 --width 192 {flags}");
        figure(&sandbox.run(&line), "held-out loss")
    };
    let (widened, fresh) = (loss("--start narrow --out wide"), loss("--pairwise --out fresh"));
    assert!(widened < 1e-5 && fresh > 1e-3, "{widened} {fresh}");
}

#[test]
fn a_place_that_cannot_be_used_is_named() {
    let sandbox = Sandbox::with_kept_files();
    sandbox.refuses("train --data shards --out nowhere/a.nnue", &["cannot write", "nowhere"]);
    sandbox.refuses("train --data shards --out shards", &["cannot write shards"]);
    sandbox.refuses("train --data nowhere --out a.nnue", &["cannot read the folder nowhere"]);
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox.refuses("train --data empty --out a.nnue", &["empty holds no shard"]);
}
