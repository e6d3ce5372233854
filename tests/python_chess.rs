//! Agreement with python-chess. `FERZ_PEER_GAMES=0..10000` sets the random games' seeds.

mod common;

use std::{collections::BTreeMap, env, ffi::OsStr, fs, path::Path, process::Command};

use ferz::chess::{Color, Game, Position, Status};

fn python_chess(question: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> String {
    let run =
        Command::new("python3").args(["tests/python_chess.py", question]).args(arguments).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

#[test]
#[ignore = "needs python-chess"]
fn random_games_have_the_same_san_and_status() {
    let seeds = env::var("FERZ_PEER_GAMES").unwrap_or("0..120".into());
    let (mut tally, mut proofs) = (BTreeMap::<_, u32>::new(), Vec::new());
    for line in python_chess("games", seeds.split("..")).lines() {
        let mut fields = line.split('\t');
        let (start, variant) = Position::from_any_fen(fields.next().unwrap()).unwrap();
        let mut game = Game::new(start);
        for field in fields {
            let [uci, san, status, lacking] = field.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{field}")
            };
            let before = *game.position();
            let mv = before.parse_uci(uci, variant).unwrap();
            assert_eq!(
                (before.to_san(mv).as_deref(), before.parse_san(san)),
                (Ok(san), Ok(mv)),
                "{before:?}"
            );
            game.play(mv).unwrap();

            let (position, ours) = (game.position(), game.status());
            *tally.entry(ours.name()).or_default() += 1;
            let is_beyond_material = ours == Status::DeadPosition && status != "insufficient_material";
            assert!(ours.name() == status || is_beyond_material, "{ours:?}, not {status}: {position:?}");
            for (color, lacks_material) in Color::ALL.into_iter().zip(lacking.chars()) {
                match (position.may_mate(color), lacks_material) {
                    (false, '0') => proofs.push(format!("{color} {}", position.to_fen(variant))),
                    (may_mate, _) => assert_eq!(may_mate, lacks_material == '0', "{color}: {position:?}"),
                }
            }
        }
    }
    // What Ferz proves beyond material, an unbounded search must confirm.
    for batch in proofs.chunks(200) {
        assert_eq!(
            python_chess("can-mate", batch).lines().collect::<Vec<_>>(),
            vec!["False"; batch.len()],
            "{batch:?}"
        );
    }
    eprintln!("positions: {tally:?}; proofs that a side cannot mate, all confirmed: {}", proofs.len());
    assert!(
        ["checkmate", "fivefold", "claim_threefold", "insufficient_material"]
            .iter()
            .all(|name| tally.contains_key(name))
    );
}

#[test]
#[ignore = "needs python-chess"]
fn a_reviewed_file_reads_back_with_nothing_lost() {
    check_nothing_lost(Path::new("tests/data"));
}

#[test]
#[ignore = "needs python-chess and FERZ_TEST_DATA"]
fn a_reviewed_public_file_reads_back_with_nothing_lost() {
    check_nothing_lost(&common::shared_data("pgn"));
}

fn check_nothing_lost(folder: &Path) {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let originals: Vec<_> = files.filter(|path| path.extension() == Some("pgn".as_ref())).collect();
    assert!(!originals.is_empty());
    let folder = tempfile::tempdir().unwrap();
    let pairs = originals.into_iter().flat_map(|original| {
        let reviewed = folder.path().join(original.file_name().unwrap());
        let mut review = Command::new(env!("CARGO_BIN_EXE_ferz"));
        review.args(["review", "--nodes", "200"]).arg(&original).stdout(fs::File::create(&reviewed).unwrap());
        assert!(review.status().unwrap().success(), "{}", original.display());
        [original, reviewed]
    });
    python_chess("nothing-lost", pairs);
}

#[test]
#[ignore = "needs python-chess"]
fn the_review_of_an_awkward_file_is_regular_pgn() {
    let (mut reviews, mut plies) = (String::new(), Vec::new());
    for row in
        common::rows(include_str!("data/awkward/expected.tsv")).iter().filter(|row| row["complaint"] == "-")
    {
        let file = format!("tests/data/awkward/{}", row["file"]);
        let flags = row["flags"].split(' ').filter(|&flag| flag != "-");
        let arguments: Vec<_> = ["review", "--nodes", "50", &file].into_iter().chain(flags).collect();
        reviews += &common::ferz(&arguments, "").success();
        plies.push(row["plies"]);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, reviews).unwrap();
    assert_eq!(python_chess("plies", [file.path()]).trim_end(), plies.join(","));
}
