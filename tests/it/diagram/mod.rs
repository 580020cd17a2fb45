//! `gatecade diagram`, and `Diagram`.

mod blocks;
pub mod controllers;
mod hdl;
