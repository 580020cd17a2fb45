//! From a ROM back to the source, for listings, traces and faults.

mod ir_text;
mod listing;
pub(super) mod source_map;
