//! Move ordering: the picker, and the histories, hints and exchange evaluation that it goes by.

pub mod exchange;
pub mod hints;
pub mod history;
pub mod picker;
mod quiets;
mod ranking;
