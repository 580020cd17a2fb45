//! Passes to a walk of the hierarchy what Gatecade's macros know of each block.
//!
//! rust-hdl's traits have no room for it. So the walk leaves a request in a thread-local before it
//! calls `Block::accept` or `Logic::hdl`, and the code that the macros wrote there answers it.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use rust_hdl::core::ast::{VerilogExpression, VerilogStatement};
use rust_hdl::prelude::{Block, Verilog};

use super::origin::Declaration;
use super::recorder::{Flow, Port, Recorder, Wire};
use super::{Body, Flaw};

/// What Gatecade's `hdl_gen` made of a block.
pub type Traced = Result<Rc<Body>, Flaw>;

/// rust-hdl's emitter takes this for an array's index, and panics with it in its message.
const FOR_RUST_HDL: &str = "this_block[needs_the_generate_verilog_of_gatecade_prelude]";

thread_local! {
    static IS_WALKING: Cell<bool> = const { Cell::new(false) };
    static DECLARATION: Cell<Option<Declaration>> = const { Cell::new(None) };
    static PORTS: Cell<Option<BTreeMap<usize, Port>>> = const { Cell::new(None) };
    static TRACED: Cell<Option<Traced>> = const { Cell::new(None) };
}

/// Runs `walk`, during which each block leaves its declaration.
pub(super) fn with_declarations(walk: impl FnOnce()) {
    let outer = IS_WALKING.replace(true);
    DECLARATION.take();
    walk();
    IS_WALKING.set(outer);
}

/// The derive of `LogicBlock` calls this just before its block is visited.
#[inline]
pub fn declare(declaration: &dyn Fn() -> Declaration) {
    if IS_WALKING.get() {
        DECLARATION.set(Some(declaration()));
    }
}

/// The declaration of the block that is being visited, if it has one.
pub(super) fn take_declaration() -> Option<Declaration> {
    DECLARATION.take()
}

/// The `hdl` of `block`, and its body if Gatecade's `hdl_gen` wrote that.
pub(super) fn source_of(
    block: &dyn Block,
    ports: BTreeMap<usize, Port>,
) -> (Verilog, Option<Traced>) {
    PORTS.set(Some(ports));
    let source = block.hdl();
    PORTS.take();
    (source, TRACED.take())
}

/// The `hdl` that `hdl_gen` writes calls this with the twin of its `update`.
pub fn trace(twin: &dyn Fn(&Recorder) -> Flow<Wire<()>>) -> Verilog {
    if let Some(ports) = PORTS.take() {
        // A `Cell`, a clock or a random number can make plain Rust differ from call to call.
        let record = || record(twin, ports.clone());
        let is_changing = || {
            let what = "`update` depends on something that is neither a signal \
                        nor fixed when the block is made";
            Flaw::new(what, "keep state in a `DFF`")
        };
        let body = record()
            .and_then(|first| if record()? == first { Ok(first) } else { Err(is_changing()) });
        TRACED.set(Some(body.map(Rc::new)));
    }
    let [target, value] = [FOR_RUST_HDL; 2].map(|text| VerilogExpression::Signal(text.to_owned()));
    Verilog::Combinatorial(vec![VerilogStatement::Assignment(target, value)])
}

fn record(
    twin: &dyn Fn(&Recorder) -> Flow<Wire<()>>,
    ports: BTreeMap<usize, Port>,
) -> Result<Body, Flaw> {
    let recorder = Recorder::new(ports);
    // Every branch is laid out, so known code runs here that a testbench may never have reached.
    let ended = catch_unwind(AssertUnwindSafe(|| twin(&recorder))).map_err(|cause| {
        let message =
            cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref().copied());
        let what =
            format!("the Rust after this point panics: {}", message.unwrap_or("with no message"));
        recorder.flaw(what, "make it hold in every branch, also in one that is seldom taken")
    })?;
    recorder.finish(ended.map(drop))
}
