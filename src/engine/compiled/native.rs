//! Runs the engine's WebAssembly on wasmtime.

use std::sync::LazyLock;

use wasmtime::{Engine, Global, Instance, Memory, Module, Store, TypedFunc};

use super::interpreter::{Image, Unsettled};
use crate::Error;

static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::default);

pub struct Native {
    store: Store<()>,
    memory: Memory,
    run: TypedFunc<u64, u64>,
    misses: Global,
}

impl Native {
    /// Compiles `wasm`, and lets it go on from `image`.
    pub fn new(wasm: &[u8], image: &Image) -> crate::Result<Self> {
        let mut native = Self::start(wasm).map_err(|cause| {
            Error::Design(format!("the design cannot be compiled: {cause:#}\nuse another engine"))
        })?;
        native.image_mut()[..image.len()].copy_from_slice(image);
        Ok(native)
    }

    fn start(wasm: &[u8]) -> wasmtime::Result<Self> {
        let mut store = Store::new(&ENGINE, ());
        let instance = Instance::new(&mut store, &Module::new(&ENGINE, wasm)?, &[])?;
        let memory = instance.get_memory(&mut store, "image");
        let memory = memory.ok_or_else(|| wasmtime::Error::msg("it has no memory"))?;
        let run = instance.get_typed_func(&mut store, "run")?;
        let misses = instance.get_global(&mut store, "misses");
        let misses = misses.ok_or_else(|| wasmtime::Error::msg("it counts no misses"))?;
        Ok(Self { store, memory, run, misses })
    }

    /// How often a decision tree has had no case for a value, since the last call.
    pub fn take_misses(&mut self) -> u64 {
        let misses = self.misses.get(&mut self.store).i64().unwrap_or_default();
        self.misses.set(&mut self.store, 0_i64.into()).map_or(0, |()| misses.cast_unsigned())
    }

    pub fn image(&self) -> &Image {
        self.memory.data(&self.store).as_chunks().0
    }

    pub fn image_mut(&mut self) -> &mut Image {
        self.memory.data_mut(&mut self.store).as_chunks_mut().0
    }

    /// Runs at least one of `cycles`, and says how many.
    pub fn run(&mut self, cycles: u64) -> Result<u64, Unsettled> {
        // Every address is masked, so the only trap is the one for a loop that does not settle.
        self.run.call(&mut self.store, cycles).map(|left| cycles - left).map_err(|_| Unsettled)
    }
}
