//! From a ROM back to the source, for listings, traces and faults.

mod ir_text;
mod listing;
mod source_map;
