//! A Stockfish network file as the teacher, evaluated in this process.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use ferz::chess::{Color, Piece, Position, Square};
use nnue_rs::{Board, Network};

use crate::files;

/// Several times the largest network that Stockfish has had.
const MAX_FILE_BYTES: u64 = 1 << 30;

pub struct NetworkTeacher {
    network: Network,
    pub crc32: u32,
}

impl NetworkTeacher {
    pub fn load(path: &Path) -> Result<Self> {
        files::read(path, MAX_FILE_BYTES)
            .and_then(|bytes| Self::from_bytes(&bytes))
            .with_context(|| format!("cannot use the teacher's network {}", path.display()))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        const UNKNOWN: &str = "it is not a network of Stockfish 12 to 18";
        // The reader allocates whatever length the third word gives its description.
        let description = bytes.get(8..12).map(bytemuck::pod_read_unaligned::<u32>);
        ensure!(description.is_some_and(|length| (length as usize) < bytes.len()), UNKNOWN);
        let mut rest = bytes;
        let network = Network::from_reader(&mut rest).map_err(|fault| match fault {
            nnue_rs::Error::Io(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
                anyhow!("it is cut short")
            }
            _ => anyhow!("{UNKNOWN}: {fault}"),
        })?;
        ensure!(rest.is_empty(), "{UNKNOWN}: bytes follow the weights");
        Ok(Self { network, crc32: crc32fast::hash(bytes) })
    }

    /// The scores for the side to move. Each position is summed as a change from the one before it,
    /// so this is quickest if neighbours are alike and have their kings on the same squares.
    pub fn scores(&self, positions: &[Position]) -> Vec<i32> {
        let Some(mut last) = positions.first() else { return Vec::new() };
        let (mut sums, mut last_sums) =
            (self.network.accumulator(&Seen(last)), self.network.empty_accumulator());
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        let score = |position| {
            let board = Seen(position);
            removed.clear();
            added.clear();
            for square in Square::ALL {
                let (before, after) = (last.piece_on(square), position.piece_on(square));
                if before != after {
                    removed.extend(before.map(|piece| placed(square, piece)));
                    added.extend(after.map(|piece| placed(square, piece)));
                }
            }
            std::mem::swap(&mut sums, &mut last_sums);
            self.network.update_changes(&Seen(last), &board, &removed, &added, &last_sums, &mut sums);
            last = position;
            self.network.evaluate_accumulator(&sums, board.side_to_move())
        };
        positions.iter().map(score).collect()
    }
}

/// A position as the teacher reads it.
struct Seen<'a>(&'a Position);

const COLORS: [nnue_rs::Color; 2] = [nnue_rs::Color::White, nnue_rs::Color::Black];

fn placed(square: Square, piece: Piece) -> (u8, nnue_rs::Piece) {
    use nnue_rs::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
    let kind = [Pawn, Knight, Bishop, Rook, Queen, King][piece.kind()];
    (square as u8, nnue_rs::Piece::new(COLORS[piece.color()], kind))
}

impl Board for Seen<'_> {
    fn side_to_move(&self) -> nnue_rs::Color {
        COLORS[self.0.side_to_move()]
    }

    fn king_square(&self, color: nnue_rs::Color) -> u8 {
        self.0.king(Color::ALL[color as usize]) as u8
    }

    fn for_each_piece(&self, visit: &mut dyn FnMut(u8, nnue_rs::Piece)) {
        for (square, piece) in self.0.men().map(|(square, piece)| placed(square, piece)) {
            visit(square, piece);
        }
    }
}

#[cfg(test)]
#[path = "../../tests/cli/made_up_teacher.rs"]
mod made_up_teacher;

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use ferz::chess::Variant;
    use rand::seq::SliceRandom;

    use super::*;
    use crate::random;

    #[test]
    fn scores_by_changes_equal_those_from_nothing() {
        let teacher = NetworkTeacher::from_bytes(&made_up_teacher::file(1)).unwrap();
        let mut positions = random::positions()[..1000].to_vec();
        positions[500..].shuffle(&mut random::stream(1, 0));
        let from_nothing =
            |position: &Position| teacher.network.evaluate_fen(&position.to_fen(Variant::Standard)).unwrap();
        let scores = teacher.scores(&positions);
        assert_eq!(scores, positions.iter().map(from_nothing).collect::<Vec<_>>());
        assert!(scores.iter().collect::<HashSet<_>>().len() > 100);
    }
}
