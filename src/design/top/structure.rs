//! A top module as nets and instances, which is all that its Verilog and its netlist need to know.

use std::collections::BTreeMap;

use rust_hdl::prelude::Block;

use super::{Joint, TopBit, TopModule};
use crate::design::{Design, PortBit};
use crate::hardware::{PullDown, StaticDisplay};
use crate::netlist::rust::hierarchy::Hierarchy;
use crate::netlist::{Direction, Role, Signal};
use crate::verilog::{Namespace, plain};
use crate::{Error, Result};

/// The sizes of the block that emulates pull-downs: for the panel's contacts, and for any board's.
/// Synthesis drops the lanes that are tied off.
const FEW_LANES: usize = 13;
const MOST_LANES: usize = 64;
/// The digits of one [`StaticDisplay`].
const STATIC_DIGITS: usize = 4;

/// The index of a net. The top module's ports come first, in their order.
#[derive(Clone, Copy, PartialEq)]
pub struct NetId(pub usize);

#[derive(Clone, Copy, PartialEq)]
pub struct Bit {
    /// A net and a bit of it, or nothing for ground.
    pub source: Option<(NetId, u32)>,
    pub is_inverted: bool,
}

const LOW: Bit = Bit { source: None, is_inverted: false };

impl Bit {
    fn of(net: NetId, bit: usize) -> Self {
        Self { source: Some((net, bit as u32)), is_inverted: false }
    }

    fn inverted_if(self, condition: bool) -> Self {
        Self { is_inverted: self.is_inverted != condition, ..self }
    }
}

pub enum Connection {
    Input(Vec<Bit>),
    Output(NetId),
    /// Each is a bit of a port of the top module, or of a loose wire.
    InOut(Vec<Bit>),
}

pub struct Instance {
    pub name: String,
    /// An adapter's block and the name of its module. The design's own instance has none.
    pub adapter: Option<(Hierarchy, String)>,
    /// Each after the path of the block's signal.
    pub connections: Vec<(String, Connection)>,
}

/// What drives one bit of a port of the top module, apart from an instance.
#[derive(Clone, Copy, PartialEq)]
pub enum Driver {
    Value(Bit),
    /// Low while this net is high, and otherwise nothing.
    Drain(NetId),
}

#[derive(Default)]
pub struct Structure {
    /// Each one's name and width.
    pub nets: Vec<(String, u32)>,
    pub instances: Vec<Instance>,
    /// For each bit of each port.
    pub drivers: Vec<Vec<Option<Driver>>>,
    pub names: Namespace,
}

impl TopModule {
    /// What the module calls its instance of the design.
    pub(in crate::design) fn core_instance(&self, design: &Design) -> String {
        // Icarus would confuse it with a module of its name.
        let mut names = Namespace::default();
        self.ports
            .iter()
            .map(|port| &*port.name)
            .chain([design.top()])
            .for_each(|it| drop(names.take(it)));
        names.take("core")
    }

    /// `signals` are the design's, of which those with the role of a port get a connection.
    pub(super) fn structure(&self, design: &Design, signals: &[Signal]) -> Result<Structure> {
        let mut maker = Maker { top: self, design, made: Structure::default(), clock: LOW };
        for (index, port) in self.ports.iter().enumerate() {
            if maker.made.names.take(&port.name) != port.name {
                let what =
                    format!("two ports of `{}` would be `{}` in Verilog", design.name(), port.name);
                return Err(Error::refused(what, "rename one of them"));
            }
            maker.made.nets.push((port.name.clone(), port.bits.len() as u32));
            maker.made.drivers.push(vec![None; port.bits.len()]);
            if port.clock_hertz.is_some() && maker.clock == LOW {
                maker.clock = Bit::of(NetId(index), 0);
            }
        }
        let core = maker.made.names.take(&self.core_instance(design));
        let inputs = maker.inputs()?;
        let outputs = maker.core(core, signals, &inputs);
        let segments = maker.static_digits(&outputs);
        for (port, bit, top_bit) in self.bits() {
            let value = match top_bit.joint {
                _ if self.ports[port.0].direction == Direction::Input => continue,
                Joint::Port(own) => match outputs.get(&own) {
                    Some(&value) if value.source != Some((port, bit as u32)) => value,
                    _ => continue,
                },
                Joint::Segment { digit, segment } => Bit::of(segments[digit], segment),
                Joint::Low => LOW,
                Joint::Clock => maker.clock,
            };
            maker.made.drivers[port.0][bit] =
                Some(Driver::Value(value.inverted_if(top_bit.is_inverted)));
        }
        Ok(maker.made)
    }

    fn bits(&self) -> impl Iterator<Item = (NetId, usize, TopBit)> {
        let ports = self.ports.iter().enumerate();
        ports.flat_map(|(at, port)| {
            port.bits.iter().enumerate().map(move |it| (NetId(at), it.0, *it.1))
        })
    }
}

struct Maker<'a> {
    top: &'a TopModule,
    design: &'a Design,
    made: Structure,
    clock: Bit,
}

impl Maker<'_> {
    fn wire(&mut self, name: &str, width: usize) -> NetId {
        let name = self.made.names.take(name);
        self.made.nets.push((name, width as u32));
        NetId(self.made.nets.len() - 1)
    }

    fn adapter(
        &mut self,
        name: &str,
        block: &impl Block,
        mut connections: Vec<(String, Connection)>,
    ) {
        connections.insert(0, ("clock".to_owned(), Connection::Input(vec![self.clock])));
        let adapter = Some((Hierarchy::of(block), format!("{}_{name}", self.design.top())));
        self.made.instances.push(Instance {
            name: self.made.names.take(name),
            adapter,
            connections,
        });
    }

    /// What feeds each bit of the design that is on a port, through a pull-down if it needs one.
    fn inputs(&mut self) -> Result<BTreeMap<PortBit, Bit>> {
        let drained = Vec::from_iter(self.top.bits().filter(|it| it.2.is_drained));
        let sampled = if drained.is_empty() { None } else { Some(self.pull_down(&drained)?) };
        let input = |(port, bit, top_bit): (NetId, usize, TopBit)| {
            let Joint::Port(own) = top_bit.joint else { return None };
            let lane = drained.iter().position(|it| (it.0, it.1) == (port, bit));
            let (net, bit) = sampled.zip(lane).unwrap_or((port, bit));
            Some((own, Bit::of(net, bit).inverted_if(top_bit.is_inverted)))
        };
        Ok(self.top.bits().filter_map(input).collect())
    }

    /// Returns the net that has a lane for each of the `drained` bits.
    fn pull_down(&mut self, drained: &[(NetId, usize, TopBit)]) -> Result<NetId> {
        let lanes = [FEW_LANES, MOST_LANES].into_iter().find(|&lanes| lanes >= drained.len());
        let lanes = lanes.ok_or_else(|| {
            let what = format!("more than {MOST_LANES} pins would need an emulated pull-down");
            Error::refused(what, "use fewer of them")
        })?;
        let (drain, sampled) = (self.wire("drain", 1), self.wire("sampled", lanes));
        let mut pins = Vec::from_iter(drained.iter().map(|&(port, bit, _)| Bit::of(port, bit)));
        pins.resize(lanes, LOW);
        drained.iter().for_each(|it| self.made.drivers[it.0.0][it.1] = Some(Driver::Drain(drain)));
        let connections = vec![
            ("pins".to_owned(), Connection::Input(pins)),
            ("drain".to_owned(), Connection::Output(drain)),
            ("sampled".to_owned(), Connection::Output(sampled)),
        ];
        let clock = self.design.clock();
        match lanes {
            FEW_LANES => self.adapter("pull_down", &PullDown::<FEW_LANES>::new(clock), connections),
            _ => self.adapter("pull_down", &PullDown::<MOST_LANES>::new(clock), connections),
        }
        Ok(sampled)
    }

    /// Adds the design's instance, and returns the level of each bit of its outputs.
    fn core(
        &mut self,
        name: String,
        signals: &[Signal],
        inputs: &BTreeMap<PortBit, Bit>,
    ) -> BTreeMap<PortBit, Bit> {
        let (design, mut outputs, mut connections) = (self.design, BTreeMap::new(), Vec::new());
        let is_pull = |path: &str| {
            design
                .ports()
                .iter()
                .any(|it| it.path != path && it.input_path().as_deref() == Some(path))
        };
        for signal in signals
            .iter()
            .filter(|it| matches!(it.role, Role::Input | Role::Output) && !is_pull(&it.path))
        {
            let (width, wire_name) =
                (signal.kind.width as usize, format!("core_{}", plain(&signal.path)));
            // The bit of a port that each bit of the signal is, and whether it is the inverse.
            let mut carried = vec![None; width];
            let mut direction =
                if signal.role == Role::Input { Direction::Input } else { Direction::Output };
            for (id, port) in design.port_ids().filter(|it| it.1.path == signal.path) {
                direction = port.direction;
                design.bits_of(id).for_each(|it| {
                    carried[(port.offset + it.bit) as usize] = Some((it, port.is_inverted))
                });
            }
            let fed = carried.iter().map(|it| {
                let (own, is_inverted) = (*it)?;
                let tied = || {
                    Some(LOW.inverted_if(self.top.tied_high.contains(&own)))
                        .filter(|_| direction == Direction::Input)
                };
                inputs.get(&own).copied().or_else(tied).map(|bit| bit.inverted_if(is_inverted))
            });
            let fed = Vec::from_iter(fed);
            let connection = match direction {
                Direction::Input => {
                    Connection::Input(fed.iter().map(|it| it.unwrap_or(LOW)).collect())
                }
                Direction::InOut => {
                    let loose = fed.contains(&None).then(|| self.wire(&wire_name, width));
                    let bit =
                        |(at, fed): (usize, &Option<Bit>)| fed.or(loose.map(|it| Bit::of(it, at)));
                    Connection::InOut(fed.iter().enumerate().filter_map(bit).collect())
                }
                Direction::Output => {
                    let net =
                        self.same_port(&carried).unwrap_or_else(|| self.wire(&wire_name, width));
                    for (at, (own, is_inverted)) in
                        carried.iter().enumerate().filter_map(|it| Some((it.0, (*it.1)?)))
                    {
                        outputs.insert(own, Bit::of(net, at).inverted_if(is_inverted));
                    }
                    Connection::Output(net)
                }
            };
            connections.push((signal.path.clone(), connection));
        }
        self.made.instances.push(Instance { name, adapter: None, connections });
        outputs
    }

    /// The port of the top module that is just those bits, so that it needs no wire of its own.
    fn same_port(&self, carried: &[Option<(PortBit, bool)>]) -> Option<NetId> {
        let plain = |it: &Option<(PortBit, bool)>| {
            it.filter(|it| !it.1).map(|it| TopBit::plain(Joint::Port(it.0)))
        };
        let wanted: Vec<TopBit> = carried.iter().map(plain).collect::<Option<_>>()?;
        self.top.ports.iter().position(|port| port.bits == wanted).map(NetId)
    }

    /// Adds what makes static digits of the design's scanned ones, and returns each one's segments.
    fn static_digits(&mut self, outputs: &BTreeMap<PortBit, Bit>) -> Vec<NetId> {
        let lit = |it: &Option<(PortBit, bool)>| {
            it.and_then(|(own, is_low)| Some(outputs.get(&own)?.inverted_if(is_low))).unwrap_or(LOW)
        };
        let (scanned, mut digits) = (&self.top.scanned, Vec::new());
        for selects in scanned.selects.chunks(STATIC_DIGITS) {
            let mut selects = Vec::from_iter(selects.iter().map(lit));
            selects.resize(STATIC_DIGITS, LOW);
            let mut connections = vec![
                (
                    "segments".to_owned(),
                    Connection::Input(scanned.segments.iter().map(lit).collect()),
                ),
                ("digits".to_owned(), Connection::Input(selects)),
            ];
            for place in 0..STATIC_DIGITS {
                let net =
                    self.wire(&format!("static_digit{}", digits.len()), scanned.segments.len());
                connections.push((format!("hex[{place}]"), Connection::Output(net)));
                digits.push(net);
            }
            self.adapter("static_display", &StaticDisplay::default(), connections);
        }
        digits
    }
}
