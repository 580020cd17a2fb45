//! Runs a page's module as the page does, but on wasmtime, beside the compiled engine.

use wasmtime::{Instance, Module, Store};

use crate::Design;
use crate::design::simulation::Runnable;
use crate::engine::{Engine, Standalone};
use crate::hardware::Frequency;
use crate::sim::debugger;

#[test]
fn the_module_alone_stops_where_the_engine_does_and_shows_the_same() {
    let design = Design::load("crack-the-code", Frequency::MIN).unwrap();
    let connections = crate::sim::front::Front::new(&design, None).unwrap().0.connections;
    let Runnable { netlist, wiring, .. } = design.runnable(&connections).unwrap();
    let marks = debugger::marks(design.image(), &[]);
    let (mut engine, _) = design.simulate(Engine::Compiled, &connections).unwrap();
    engine.mark(&marks);

    let mut chip = Standalone::new(netlist, &wiring, &marks);
    let (position, noted) = (chip.show(debugger::POSITION).unwrap(), chip.noted().unwrap());
    let (inputs, watched) = (Vec::from_iter(chip.inputs()), Vec::from_iter(chip.watched()));
    assert_eq!(Vec::from_iter(inputs.iter().map(|input| input.1)), [0x1, 0xF, 0xFF]);
    let (module, memories) = chip.finish();
    let variables = memories.into_iter().find(|it| it.0 == debugger::MEMORY).unwrap().1;

    let mut store = Store::new(&wasmtime::Engine::default(), ());
    let module = Module::new(store.engine(), module).unwrap();
    let instance = Instance::new(&mut store, &module, &[]).unwrap();
    let image = instance.get_memory(&mut store, "image").unwrap();
    let run = instance.get_typed_func::<u64, u64>(&mut store, "run").unwrap();
    let look = instance.get_typed_func::<(), ()>(&mut store, "look").unwrap();

    for stretch in 0..400 {
        let levels = [0, stretch / 100 % 2, stretch / 200];
        for ((word, _), level) in inputs.iter().zip(levels) {
            image.write(&mut store, 8 * word, &u64::to_le_bytes(level)).unwrap();
        }
        look.call(&mut store, ()).unwrap();
        engine.drive(&levels).unwrap();
        assert_eq!(20 - run.call(&mut store, 20).unwrap(), engine.run(20).unwrap());
        look.call(&mut store, ()).unwrap();

        let word = |index: usize| u64::from_le_bytes(image.data(&store).as_chunks().0[index]);
        assert_eq!(Vec::from_iter(watched.iter().copied().map(word)), engine.watched());
        assert_eq!(word(position), u64::from(debugger::position(&*engine)));
        assert_eq!(word(noted).checked_sub(1), engine.noted());
        assert_eq!(Some(variables.clone().map(word).collect()), engine.cells(debugger::MEMORY));
    }
    // The presses have started a game and stepped a digit of the guess.
    assert!(engine.cells(debugger::MEMORY).unwrap().contains(&0x2111));
}
