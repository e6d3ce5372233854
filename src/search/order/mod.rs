//! Move ordering: the picker, and the histories, policy and exchange evaluation that it goes by.

pub mod checks;
pub mod exchange;
pub mod history;
pub mod picker;
pub mod policy;
pub mod quiets;
mod ranking;
