//! The blocks that Crack the Code adds to the CPU. A code is four hex digits in one cell.

mod comparator;
mod lsx;
mod rng;

pub use comparator::Comparator;
pub use lsx::Lsx;
pub use rng::Rng;
