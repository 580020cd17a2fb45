//! x
pub mod hardware;
