//! Moves that are chosen before the search: from the book, or at limited strength.

use std::{io, sync::Arc};

use rand::RngExt;

use super::{Control, Engine, Limits, Options};
use crate::{
    chess::{Game, Move, Position},
    memory::{OutOfMemory, numa::Node},
    search::{self, Handicap, Pool, Request, Table},
};

/// Ample for the few nodes of limited strength.
const WEAK_HASH_MEBIBYTES: usize = 4;

impl Engine {
    /// If the book has a move, the limits become those of a brief search of it: hosts expect a score and a reply.
    pub(super) fn narrow_to_book(&mut self, position: &Position, limits: &mut Limits) -> io::Result<()> {
        const DEPTH: u32 = 5;
        // Whoever asks for several lines, or about certain moves, is analysing.
        let is_wanted = self.options.own_book && self.options.multi_pv <= 1 && limits.moves.is_none();
        if let Some(book) = self.book.as_ref().filter(|_| is_wanted)
            && let Some(mv) = book.choose(position, &mut self.rng)?
        {
            limits.moves = Some(vec![mv]);
            limits.depth = Some(limits.depth.map_or(DEPTH, |depth| depth.min(DEPTH)));
        }
        Ok(())
    }

    /// At limited strength, the move that a search with the handicap chooses. Its scores are not worth showing.
    pub(super) fn weak_move(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
    ) -> Result<Option<Move>, OutOfMemory> {
        let Some(elo) = self.options.limited_elo() else { return Ok(None) };
        let (table, pool) = match &mut self.weak {
            Some(weak) => weak,
            none => {
                none.insert((Table::new(WEAK_HASH_MEBIBYTES, &[Node::ANY])?, Pool::single(&self.network)?))
            }
        };
        let handicap = Handicap::new(elo, self.rng.random()).at(game.position());
        let request = Request {
            game: game.clone(),
            limits: limits.clone(),
            control: control.clone(),
            options: Options { multi_pv: 1, ..self.options.clone() },
            tablebases: Arc::default(),
            findings: None,
            network: self.network.checksum(),
            handicap: Some(handicap),
            chosen: None,
            soft_nodes: Some(handicap.nodes),
            level: self.level,
        };
        Ok(search::search(request, table, &mut pool.main, None, &mut |_| {}).best_move())
    }
}
