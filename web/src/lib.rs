//! Ferz as one WebAssembly module, with two users: `ferz.js`, which speaks UCI, and the page.

mod page;
mod uci;
