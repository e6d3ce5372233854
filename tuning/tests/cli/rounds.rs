use super::{Desk, figure, made_up_teacher};

/// Few labels a game: the loss on only a game or two would rise or fall by chance.
const JOB: &str = "rounds --teacher-network teacher.nnue --positions 12000 --round-size 3000 --shard-size 1000 \
                   --nodes 10 --keep 0.04 --walks 0 --width 32 --batch 64";

fn desk() -> Desk {
    let desk = Desk::with_kept_files();
    desk.write("teacher.nnue", made_up_teacher::file(1));
    desk
}

#[test]
fn rounds_learn_delete_their_data_and_resume_to_the_same_bytes() {
    let desk = desk();
    let report = desk.run(&format!("{JOB} --out whole"));
    let losses: Vec<_> = report.lines().filter(|line| line.contains("held-out loss")).collect();
    assert_eq!(losses.len(), 4, "{report}");
    assert!(figure(losses[3], "held-out loss") < figure(losses[0], "held-out loss"), "{report}");
    assert_eq!(desk.names("whole.data"), ["held-out", "player.nnue"]);

    let job = format!("{JOB} --out broken --save-every 0");
    desk.kill_at(&job, "broken.svg");
    desk.kill_at(&job, "broken.data/round-3/seed1000003-000000.json");
    assert!(!desk.path("broken.data/round-2").exists());
    assert!(!desk.run(&format!("{job} --threads 1")).contains("round 2"));
    assert!(desk.read("broken") == desk.read("whole"));
    assert!(desk.folder("broken.data/held-out") == desk.folder("whole.data/held-out"));
    assert!(!desk.run(&job).contains("round 4"));
}

#[test]
fn rounds_keep_their_player_and_refuse_another_recipe() {
    let desk = desk();
    let job = format!("{JOB} --out a");
    desk.kill_at(&format!("{job} --network version1.nnue"), "a.svg");
    desk.write("other.nnue", made_up_teacher::file(2));
    for changed in [
        job.replace("teacher.nnue", "other.nnue"),
        job.replace("3000", "4000"),
        job.replace("0.04", "0.5"),
        format!("{job} --network version2.nnue"),
    ] {
        desk.refuses(&changed, &["a.checkpoint is from another run"]);
    }
    desk.refuses(
        "train --data shards --positions 12000 --epochs 2 --width 32 --batch 64 --out a",
        &["a.checkpoint is from a run of `rounds`"],
    );
    // The network that is built in is now another than the run began with.
    desk.run(&job);
    assert!(desk.read("a.data/player.nnue") == desk.read("version1.nnue"));
}

#[test]
fn a_run_that_starts_afresh_uses_nothing_of_the_last() {
    let desk = desk();
    for file in ["a.svg", "a.data/round-2/seed2000002-000001.json"] {
        desk.kill_at(&format!("{JOB} --seed 2 --out a").replace("0.04", "0.5"), file);
    }
    std::fs::remove_file(desk.path("a.checkpoint")).unwrap();
    desk.run(&format!("{JOB} --out a --force"));
    desk.run(&format!("{JOB} --out b"));
    assert!(desk.read("a") == desk.read("b"));
}

#[test]
fn rounds_check_a_teacher_before_they_begin_and_when_they_resume() {
    let desk = desk();
    let job =
        "rounds --teacher ./wrapper --positions 900 --round-size 300 --shard-size 300 --width 32 --out a";
    let introduce = |name| desk.script("engine", &format!("read -r line; echo id name {name}; echo uciok"));
    desk.script("wrapper", "exec ./engine");
    introduce("Stockfish 17");
    desk.refuses(job, &["--teacher-network"]);
    assert!(!desk.path("a.checkpoint").exists() && !desk.path("a.data").exists());

    desk.ferz();
    desk.script("engine", "exec ./ferz");
    desk.kill_at(job, "a.svg");
    introduce("Other");
    desk.refuses(job, &["another teacher", "Ferz"]);
}
