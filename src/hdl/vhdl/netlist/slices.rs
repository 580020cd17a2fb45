//! Widens the index of a moving slice such as `v(i + 7 downto i + 4)`.
//!
//! Before version 6, GHDL adds the slice's constant to `i` in only as many bits as `i` has.

use super::dump::{Cell, Module};

pub fn widen(module: &mut Module) {
    for index in 0..module.cells.len() {
        if let Some(wider) = widened(module, index) {
            module.cells[index] = wider;
        }
    }
    module.connect();
}

/// What must stand in place of the cell at `index`, if it scales an index that may have wrapped.
fn widened<'a>(module: &mut Module<'a>, index: usize) -> Option<Cell<'a>> {
    let scale = Some(&module.cells[index]).filter(|cell| cell.kind == "$memidx")?.clone();
    let sum_index = module.driver(scale.input(0).filter(|net| net.width < 31)?);
    let sum = module.cells[sum_index].clone();
    let (variable, constant) = match sum.kind {
        "$add" => (sum.input(0)?, sum.input(1)?),
        "$sub" => (sum.input(1)?, sum.input(0)?),
        _ => return None,
    };
    let constant = Some(module.cell(constant))
        .filter(|it| it.kind == "$const_SB32" && sum.place == scale.place)?
        .clone();
    // The slice's bounds have just made an integer of the variable. GHDL refuses one with a sign.
    let readers = module.readers(variable).iter().filter(|&&it| it < sum_index);
    let extension = readers.map(|&it| &module.cells[it]).rfind(|it| it.kind == "$uextend")?.clone();

    let mut access = &scale;
    for _ in 0..module.cells.len() {
        if matches!(access.kind, "$memidx" | "$addidx") {
            access = &module.cells[*module.readers(*access.outputs.first()?).first()?];
        } else {
            break;
        }
    }
    let values = 1_i64 << variable.width;
    let reach = i64::from(constant.parameter(0).cast_signed())
        + if sum.kind == "$add" { values - 1 } else { 0 };
    let steps = (access.input(0)?.width as i64 - 1).checked_div(scale.parameter(0).into())?;
    let last = u32::try_from(reach.min(steps)).ok().filter(|&last| i64::from(last) >= values)?;

    let mut inputs = vec![Some(module.add(extension, 32)), Some(module.add(constant, 32))];
    if sum.kind == "$sub" {
        inputs.reverse();
    }
    let whole = module.add(Cell { inputs, ..sum }, 32);
    let cut = Cell { kind: "$utrunc", inputs: vec![Some(whole)], ..Cell::default() };
    let inputs = vec![Some(module.add(cut, last.ilog2() as usize + 1))];
    Some(Cell { inputs, parameters: vec![scale.parameter(0), last], ..scale })
}
