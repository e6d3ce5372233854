//! The steps of a node. `node` is the spine that lists them, and `searcher` the state that they work on.

mod evaluation;
mod extension;
mod findings;
mod learning;
mod logarithms;
mod mate_hunt;
pub mod node;
mod probes;
mod pruning;
mod quiescence;
mod reduction;
pub mod searcher;
#[cfg(feature = "internals")]
pub mod survey;
