//! PGN as programs and people save it, and PGN that is broken.

mod common;

use std::{
    fs::{self, File},
    io::{self, Read},
};

use ferz::{
    chess::{Color, Game, Outcome, Variant},
    notation::{Element, MovetextError, PgnGame, PgnReader},
};

/// Each game as it is written back, or its error.
fn rewrite(source: impl Read) -> Vec<String> {
    let written = |game: PgnGame| String::from_utf8_lossy(&game.to_bytes()).trim_end().into();
    PgnReader::new(source).map(|game| game.map_or_else(|error| error.to_string(), written)).collect()
}

/// Hands over a byte at a time, so that every token is at some point cut short.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Read::take(&mut self.0, 1).read(buffer)
    }
}

#[track_caller]
fn assert_reads_as(text: impl AsRef<[u8]>, expected: &[&str]) {
    let text = text.as_ref();
    assert_eq!(rewrite(text), expected, "{}", text.escape_ascii());
    assert_eq!(rewrite(Trickle(text)), expected, "{}", text.escape_ascii());
}

#[test]
fn every_game_of_the_public_files_matches_and_survives_a_round_trip() {
    let Some(folder) = common::shared_data("pgn") else { return };
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = common::rows(&table);
    for rows in rows.chunk_by(|a, b| a["file"] == b["file"]) {
        let file = File::open(folder.join(rows[0]["file"])).unwrap();
        let games: Vec<_> = PgnReader::new(file).map(Result::unwrap).collect();
        assert_eq!(games.len(), rows.len(), "{}", rows[0]["file"]);
        for (pgn, row) in games.iter().zip(rows) {
            assert_eq!(pgn.game().moves().len().to_string(), row["plies"], "{row:?}");
            assert_eq!(
                pgn.tag("Result").map_or("*".into(), ToString::to_string),
                row["result_tag"],
                "{row:?}"
            );
            assert_eq!(pgn.game().position().to_fen(pgn.variant()), row["final_fen"], "{row:?}");
            assert_eq!(PgnReader::new(&pgn.to_bytes()[..]).next().unwrap().as_ref(), Ok(pgn));
        }
    }
}

#[test]
fn annotations_keep_their_order_and_their_text() {
    let game = "[Event \"A \\\"big\\\" one\"]\n[Site \"C:\\\\games\"]\n\n\
        {First.} 1. e4 $1 {Two\nlines} {and more} ({Or} 1. d4 d5 (1... -- 2. e4) 2. c4)\n\
        {After.} 1... e5 ; a } brace\n2. Nf3 1-0";
    let written =
        game.replace(" 2. c4)\n{After.} 1... e5 ; a } brace\n", " 2. c4) {After.} 1... e5\n; a } brace\n");
    assert_reads_as(game, &[&written]);
    assert_reads_as("1. e4!? e5?! ± 2. Nf3+- Nc6 = N", &["1. e4 $5 e5 $6 $16 2. Nf3 $18 Nc6 $10 $146 *"]);
}

#[test]
fn movetext_reads_the_same_however_it_is_typed() {
    let clean = "1. e4 a6 2. e5 d5 3. exd6 Nf6 4. dxc7 e6 5. cxb8=Q Be7 6. Nf3 O-O 1/2-1/2";
    for typed in [
        "1.e4 a6 2.e5 d5 3.exd6 e.p. Nf6 4.dxc7 e6 5.cxb8Q Be7 6.Nf3 0-0 ½-½",
        "e4 a6 e5 d5 exd6e.p. Nf6 dxc7 e6 cxb8(Q) Be7 Nf3 o-o 1/2",
        "1.e4 a62.e5 d53.exd6 Nf64.dxc7 e65.cxb8=Q Be76.Nf3 O-O 1/2–1/2",
        "1 e4, 1...a6, 2 e5 2. ... d5 3exd6 (e.p.) 3…Nf6\n\n4.\u{a0}dxc7\te6 5. cxb8=Q Be7 6. Nf3 O-O 1/2-1/2\u{1a}",
        "1. e2-e4 a7-a6 2. e4-e5 d7-d5 3. e5xd6 Ng8-f6 4. d6xc7 e7-e6 5. c7xb8Q Bf8-e7 6. Ng1-f3 0-0 1/2-1/2",
        "e2e4 a7a6 e4e5 d7d5 e5d6 g8f6 d6c7 e7e6 c7b8q f8e7 g1f3 e8g8 1/2-1/2",
        "1. e4 a6 2. e5 d5 3. exd6 ♞f6 4. dxc7 e6 5. cxb8=♕ ♝e7 6. ♘f3 O-O 1/2-1/2",
        "1. e4 a6 2. e5 d5 3. exd6 nf6 4. dxc7 e6 5. cxb8=q be7 6. nf3 o-o 1/2-1/2",
        "% saved by a program\n1. e4 a6 2. e5 d5\n%  e4\n3. exd6 Nf6 4. dxc7 e6 5. cxb8=Q Be7 6. Nf3 O-O 1/2-1/2",
    ] {
        assert_reads_as(typed, &[clean]);
    }
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let games = ["[White \"Réti\"]\n\n1. Nf3 {A\nstart.} 1... d5 1-0", "[White \"Tal\"]\n\n1. e4 *"];
    let file = games.join("\n\n");
    let utf16 = |encode: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{file}").encode_utf16().flat_map(encode).collect::<Vec<_>>()
    };
    assert_reads_as(utf16(u16::to_le_bytes), &games);
    assert_reads_as(utf16(u16::to_be_bytes), &games);
    assert_reads_as(file.replace('\n', "\r\n"), &games);
    assert_reads_as(file.replace('\n', "\r"), &games);
    assert_reads_as(file.replace("\n\n", " "), &games);
    assert_reads_as(format!("\u{feff}{}\n\u{feff}{}", games[0], games[1]), &games);
    for title in
        ["My games", "1972 match (1-0)", "1. Round one", "e4 openings", "=====", "Wins; with {e4", "# Blitz"]
    {
        assert_reads_as(format!("{title}\n{file}\n\nThe end\n"), &games);
    }
}

#[test]
fn games_part_without_tags_or_results() {
    assert_reads_as("1. e4 e5\n\n1. d4 d5\n1. c4", &["1. e4 e5 *", "1. d4 d5 *", "1. c4 *"]);
    assert_reads_as(
        "e4 1-0 {Won.}\n\n{Next.} d4 0-1 c4",
        &["1. e4 {Won.} 1-0", "{Next.} 1. d4 0-1", "1. c4 *"],
    );
    assert_reads_as(
        "[Event \"a\"]\n\n[Event \"b\"]\n\n[Result \"1-0\"]\ne4\n[Event \"c\"]",
        &["[Event \"a\"]\n\n*", "[Event \"b\"]\n[Result \"1-0\"]\n\n1. e4 1-0", "[Event \"c\"]\n\n*"],
    );
    assert_reads_as("1. e4\n\n1. d4\n\n1. ... d5", &["1. e4 *", "1. d4 d5 *"]);
    assert_reads_as(" \n", &[]);
}

#[test]
fn tags_without_escapes_keep_their_values() {
    let tags = r#"[Event "The "Big" One"] [ Site  "C:\games\" ]"#;
    assert_reads_as(tags, &["[Event \"The \\\"Big\\\" One\"]\n[Site \"C:\\\\games\\\\\"]\n\n*"]);
}

#[test]
fn other_bytes_pass_through_unless_an_encoding_is_given() {
    let file = b"[Black \"N\xfcss\"]\n\n1. e4 {\xa1ol\xe9!} *\n\n";
    assert_eq!(PgnReader::new(&file[..]).next().unwrap().unwrap().to_bytes(), file);
    let black = |file: &[u8]| {
        let game = PgnReader::with_encoding(file, "latin1".parse().unwrap()).next().unwrap().unwrap();
        game.tag("Black").unwrap().to_string()
    };
    assert_eq!([black(file), black("\u{feff}[Black \"Nüss\"]".as_bytes())], ["Nüss", "Nüss"]);
}

#[test]
fn a_lower_case_b_is_ambiguous_only_in_a_lower_case_hand() {
    let game = "1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. Bd2 Bxc3 5. bxc3 *";
    assert_reads_as(game, &[game]);
    assert_reads_as(game.replace("Nf6", "nf6"), &[game]);
    let error = "game 1, line 1: White's move 5: 'bxc3' is ambiguous: it could be bxc3 or Bxc3";
    assert_reads_as(game.to_lowercase(), &[error]);
}

#[test]
fn the_start_comes_from_the_fen_and_variant_tags() {
    let read = |tags: &str| {
        let pgn = PgnReader::new(tags.as_bytes()).next().unwrap().map_err(|error| error.cause)?;
        Ok::<_, String>(pgn.game().position().to_fen(pgn.variant()).split(' ').nth(2).unwrap().to_string())
    };
    let ending = r#"[FEN "1r2k3/8/8/8/8/8/8/1R2K3 w Qq - 0 1"]"#;
    assert_eq!(read(&format!("{ending}[Variant \"Fischerandom\"]")).unwrap(), "Bb");
    assert!(read(ending).unwrap_err().contains("fits only Chess960"));
    assert_eq!(read(r#"[FEN "nbbrknrq/pppppppp/8/8/8/8/PPPPPPPP/NBBRKNRQ w KQkq - 0 1"]"#).unwrap(), "GDgd");
    assert_eq!(read(r#"[FEN "4k3/8/8/8/8/8/8/4K2R w KQkq - 0 1"]"#).unwrap(), "K");
    assert_eq!(read(r#"[Variant "Atomic"]"#).unwrap_err(), "variant 'Atomic' is not chess or Chess960");
}

#[test]
fn a_bad_game_is_one_error_and_spares_its_neighbours() {
    let good = "[Event \"good\"]\n\n1. e4 {Fine.} *";
    for (bad, cause) in [
        ("1. e4 Sf6 2. d4 1-0", "Black's move 1: 'Sf6' is not a move such as e4, Nf3 or O-O"),
        ("1. e4 (1. e5) *", "White's move 1: 'e5' is illegal: the pawn on e2 cannot reach e5"),
        ("A fine game\n1. e4 *", "White's move 1: 'A' is not a move such as e4, Nf3 or O-O"),
        ("1. e4 -- *", "Black's move 1: a player may not pass, except in a variation and out of check"),
        ("1. e4 {oops e5 1-0", "a comment opened by '{' is never closed"),
        ("1. e4 (1. d4 e5 1-0", "a variation opened by '(' is never closed"),
        ("1. e4 ) e5 *", "a ')' closes no variation"),
        ("(1. d4) 1. e4 *", "a variation has no move before it to replace"),
        ("[White Tal]\n[Black \"?\"]\n1. e4 *", "'[White Tal]' is not a tag such as [White \"Name\"]"),
        ("[FEN \"8/8/8/8/8/8/8/8 w - -\"] *", "FEN is not a valid position: White has 0 kings"),
    ] {
        let file = format!("{good}\n\n[Event \"bad\"]\n{bad}\n\n{good}");
        assert_reads_as(file, &[good, &format!("game 2, line 6: {cause}"), good]);
    }
}

#[test]
fn a_game_past_a_limit_is_refused_and_the_next_is_read() {
    let nested = |depth| format!("e4 {}{}", "(d4 ".repeat(depth), ")".repeat(depth));
    let comment = |bytes| format!("e4 {{{}}}", "x".repeat(bytes));
    for (within, past, limit) in [
        (nested(200), nested(201), "limit of 200"),
        (comment(4_190_000), comment(20_000_000), "limit of 4 MiB"),
        ("Nf3 Nf6 Ng1 Ng8 ".repeat(49_000), "Nf3 Nf6 Ng1 Ng8 ".repeat(50_001), "limit of 200000"),
    ] {
        let file = format!("{within} *\n\n{past} *\n\n[Event \"next\"]\n\n1. e5");
        let games: Vec<_> = PgnReader::new(file.as_bytes()).map(Result::err).collect();
        let [None, Some(refused), Some(next)] = &games[..] else { panic!("{games:?}") };
        assert!(refused.cause.contains(limit) && refused.line == 3, "{refused}");
        assert_eq!((next.game, next.line), (3, 7));
    }
}

#[test]
fn an_endless_game_is_refused_without_waiting_for_its_end() {
    for byte in *b"({[a1 \n\0" {
        let error = PgnReader::new(b"1. e4 ".chain(io::repeat(byte))).next().unwrap().unwrap_err();
        assert!(error.cause.contains("limit"), "{error}");
    }
}

#[test]
fn text_set_by_a_program_stays_text() {
    let mut pgn = PgnGame::new(Game::default(), Variant::Standard);
    pgn.set_tag("White] [X", "\"]\n[Result \"1-0".into());
    pgn.set_tag("Result", "0-1".into());
    pgn.set_movetext(vec![Element::Comment("} 1. e4\n1-0 {".into())]).unwrap();
    let reread = PgnReader::new(&pgn.to_bytes()[..]).next().unwrap().unwrap();
    assert!(reread.tags().eq(pgn.tags()) && reread.game().moves().is_empty());
    assert_eq!(reread.result(), Some(Outcome::Win(Color::Black)));
    assert_eq!(pgn.set_movetext(vec![Element::Pass]), Err(MovetextError::IllegalPass));
}
