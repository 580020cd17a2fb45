//! Makes a design of a user's Verilog or VHDL. Its ports say whether it is a game or a controller.

use std::path::Path;
use std::sync::Arc;

use super::guest::{Guest, GuestController, GuestGame, Host};
use super::highlights::Inside;
use super::ports::{self, PanelPort};
use super::{Design, LoadOptions, Recipe};
use crate::hardware::Frequency;
use crate::hdl::Module;
use crate::netlist::{Role, Shape, Signal};
use crate::source::stem;
use crate::{Error, Result, verilog};

const CONTROLLER_INPUTS: [&str; 8] =
    ["clock", "reset", "roll", "add", "pass", "six", "fifteen", "over"];
const CONTROLLER_OUTPUTS: [&str; 5] = ["spin", "count", "score", "win", "lose"];

type Port = (Role, PanelPort);

fn game_ports() -> Vec<Port> {
    ports::all().collect()
}

fn controller_ports() -> Vec<Port> {
    let ports = |role, names: &'static [&str]| {
        names.iter().map(move |name| (role, PanelPort { name, width: 1 }))
    };
    ports(Role::Input, &CONTROLLER_INPUTS).chain(ports(Role::Output, &CONTROLLER_OUTPUTS)).collect()
}

impl Design {
    /// Whether it is a user's Verilog or VHDL.
    pub fn is_hdl(&self) -> bool {
        self.guest.is_some()
    }

    /// Refuses a design that releases one of the outputs that go to pins, since they are always
    /// driven.
    pub(crate) fn check_outputs_are_driven(&self) -> Result<()> {
        let Some(guest) = &self.guest else { return Ok(()) };
        let is_used = |port: &&crate::hdl::Port| guest.ports.iter().any(|it| it.1 == port.signal);
        let mut used = guest.module.ports.iter().filter(is_used);
        let Some(port) = used.find(|it| it.direction == crate::netlist::Direction::InOut) else {
            return Ok(());
        };
        let message = format!("the output `{}` can be `z`", port.name);
        let help = "that reads as 0 here, and a board's pin would be driven; write 0 in its place";
        Err(guest.module.error_at_port(port, &message, help).into())
    }

    pub(super) fn from_hdl(path: &str, clock: Frequency, options: &LoadOptions) -> Result<Self> {
        let module = Module::read_with(Path::new(path), &options.for_reading())?;
        let name = Some(stem(path)).filter(|name| !name.is_empty()).unwrap_or(module.top.clone());
        let found =
            |wanted: &[Port]| wanted.iter().filter(|it| find(&module, it.1.name).is_some()).count();
        // It is meant for the kind of whose ports it has the larger share.
        let is_game = found(&game_ports()) * controller_ports().len()
            >= found(&controller_ports()) * game_ports().len();
        let wanted = if is_game { game_ports() } else { controller_ports() };
        let signals = connect(&module, &wanted, is_game)?;

        let own_name = |port: &Port| {
            if is_game {
                format!("{}${}", ports::FIELD, port.1.name)
            } else {
                port.1.name.to_owned()
            }
        };
        let guest = Arc::new(Guest {
            module,
            name: format!("{}$source", verilog::identifier(&name)),
            path: if is_game { "" } else { "controller" },
            ports: wanted.iter().map(own_name).zip(signals).collect(),
            // The clock does not count.
            inputs: wanted.iter().filter(|port| port.0 == Role::Input).count() - 1,
        });
        let (shared, around) = (guest.clone(), crate::fifteen_around!(GuestController));
        let recipe = match is_game {
            true => Recipe::game(&name, move |_| {
                let mut game = GuestGame::default();
                game._host = Host::of(&shared);
                game
            }),
            false => Recipe::fifteen(&name, move |clock, variant| {
                let mut game = around(clock, variant);
                game.controller._host = Host::of(&shared);
                game
            }),
        };
        let design = recipe.design_with(
            clock,
            &LoadOptions { top: None, parameters: Vec::new(), ..options.clone() },
        )?;
        let (warnings, inside) = (guest.module.warnings.clone(), inside(&guest));
        Ok(Self { warnings, inside, guest: Some(guest), ..design })
    }
}

/// The state is the outermost register whose values have names, or else one that is called so.
fn inside(guest: &Guest) -> Inside {
    let Module { netlist, registers, .. } = &guest.module;
    let is_enum = |path: &String| {
        netlist.signals.iter().any(|it| it.path == *path && matches!(it.kind.shape, Shape::Enum(_)))
    };
    let state = registers
        .iter()
        .position(is_enum)
        .or(registers.iter().position(|it| it.to_lowercase().contains("state")));
    let dot = if guest.path.is_empty() { "" } else { "." };
    let mut registers: Vec<String> =
        registers.iter().map(|path| format!("{}{dot}{path}", guest.path)).collect();
    Inside { state: state.map(|index| registers.remove(index)), registers }
}

fn ports_of(module: &Module) -> impl Iterator<Item = (usize, &Signal)> {
    module
        .netlist
        .signals
        .iter()
        .enumerate()
        .filter(|it| matches!(it.1.role, Role::Input | Role::Output))
}

fn find<'a>(module: &'a Module, name: &str) -> Option<(usize, &'a Signal)> {
    ports_of(module).find(|it| it.1.path.eq_ignore_ascii_case(name))
}

/// Whether one name is a slip for the other, or short for it, as `clk` is for `clock`.
fn is_alike(a: &str, b: &str) -> bool {
    let distance = strsim::osa_distance(a, b);
    let is_shortened = distance == a.len().abs_diff(b.len()) && a.get(..1) == b.get(..1);
    distance <= a.len() / 3 || is_shortened
}

/// The module's signal for each of the `wanted` ports.
fn connect(module: &Module, wanted: &[Port], is_game: bool) -> Result<Vec<usize>> {
    let is_wanted =
        |signal: &Signal| wanted.iter().any(|port| signal.path.eq_ignore_ascii_case(port.1.name));
    let mut spare: Vec<&Signal> =
        ports_of(module).map(|it| it.1).filter(|it| !is_wanted(it)).collect();
    let (mut signals, mut faults) = (Vec::new(), Vec::new());
    for &(role, PanelPort { name, width }) in wanted {
        let direction = ports::direction(role);
        match find(module, name) {
            Some((_, it)) if it.role != role => {
                faults.push(format!("`{}` must be an {direction}", it.path))
            }
            Some((_, it)) if it.kind.width as usize != width => {
                faults.push(format!(
                    "`{}` has a width of {}, and needs {width}",
                    it.path, it.kind.width
                ));
            }
            Some((index, _)) => signals.push(index),
            None => {
                let alike = spare.iter().filter(|it| it.role == role).map(|it| it.path.as_str());
                let is_close = |guess: &&str| is_alike(name, &guess.to_lowercase());
                let guess = alike
                    .filter(is_close)
                    .min_by_key(|it| strsim::osa_distance(name, it))
                    .map(str::to_owned);
                spare.retain(|it| Some(&it.path) != guess.as_ref());
                let hint = guess.map_or(String::new(), |guess| format!(" (is it `{guess}`?)"));
                faults.push(format!("the {direction} `{name}` is missing{hint}"));
            }
        }
    }
    let inputs = spare.iter().filter(|it| it.role == Role::Input).take(wanted.len());
    faults.extend(inputs.map(|it| format!("nothing would drive the input `{}`", it.path)));
    if faults.is_empty() {
        return Ok(signals);
    }
    let (nearer, other) = if is_game {
        ("a whole game", "a controller")
    } else {
        ("a controller of Fifteen", "a whole game")
    };
    let others: Vec<&str> = if is_game { controller_ports() } else { game_ports() }
        .iter()
        .map(|it| it.1.name)
        .collect();
    Err(Error::Design(format!(
        "the ports of `{}` are not those of {nearer}:\n    {}\n\
         rename them, in any letter case, or choose another module with `--top`\n\
         {other} has {}; `gatecade diagram` takes any ports",
        module.top,
        faults.join("\n    "),
        others.join(", ")
    )))
}
