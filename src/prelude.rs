//! All that a block needs: rust-hdl's prelude, with Gatecade's [`hdl_gen`] and derives.
//!
//! ```
//! use gatecade::prelude::*;
//!
//! #[hdl_gen]
//! fn gray(count: Bits<4>) -> Bits<4> {
//!     count ^ (count >> 1)
//! }
//!
//! #[derive(LogicBlock, Default)]
//! struct GrayCounter {
//!     clock: Signal<In, Clock>,
//!     code: Signal<Out, Bits<4>>,
//!     count: DFF<Bits<4>>,
//! }
//!
//! impl Logic for GrayCounter {
//!     #[hdl_gen]
//!     fn update(&mut self) {
//!         clock!(self, clock, count);
//!         let count = self.count.q.val();
//!         self.count.d.next = count + 1;
//!         self.code.next = gray(count);
//!     }
//! }
//!
//! let verilog = gatecade::verilog::emit(GrayCounter::default(), "gray_counter")?;
//! assert!(verilog.contains("assign code = count ^ (count >> 1);"));
//! # Ok::<(), gatecade::Error>(())
//! ```

pub use gatecade_macros::{LogicBlock, LogicState, LogicStruct, hdl_gen};
#[doc(no_inline)]
pub use rust_hdl::prelude::*;

/// `value` at another width: cut short, or filled up with its sign.
///
/// It stands in for rust-hdl's, which never returns for the lowest value of a type.
pub fn signed_bit_cast<const M: usize, const N: usize>(value: Signed<N>) -> Signed<M> {
    let bits = unsigned_cast(value);
    signed_cast(if value.sign_bit() { !bit_cast::<M, N>(!bits) } else { bit_cast(bits) })
}

/// The Verilog of `block`, whose module is called `top`. It stands in for rust-hdl's, which cannot
/// write a block of Gatecade's [`hdl_gen`].
///
/// # Panics
///
/// As rust-hdl's does, if the block is refused. [`emit`](crate::verilog::emit) returns the error.
pub fn generate_verilog<B: Block>(block: &B) -> String {
    crate::verilog::emit_borrowed(block, "top").unwrap_or_else(|error| panic!("{error}"))
}

#[doc(hidden)]
pub use self::generate_verilog as generate_verilog_unchecked;
