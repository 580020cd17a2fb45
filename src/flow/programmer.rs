//! Each programmer's arguments, and what its errors mean.

use super::usb::{Device, access_remedy};
use crate::board::{Fpga, Load, Programmer, Programming, UsbId};
use crate::tools::Tool;
use crate::{Error, Result};

/// The FT2232H, which iceprog looks for unless it is told otherwise.
const FTDI: UsbId = UsbId { vendor: 0x0403, product: 0x6010 };

/// Which board a programmer is to take.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    /// The first that it finds.
    Any,
    /// By its serial; for quartus_pgm, by its cable's name.
    Named(String),
    /// By its bus and address.
    At(String),
}

impl Target {
    /// How to tell `device` from the others.
    pub fn of(device: &Device, all: &[Device]) -> Self {
        let namesakes = all.iter().filter(|other| other.serial == device.serial).count();
        match &device.serial {
            _ if all.len() == 1 => Self::Any,
            Some(serial) if namesakes == 1 => Self::Named(serial.clone()),
            _ => Self::At(device.address.clone()),
        }
    }
}

/// One load of one board.
pub(super) struct Job<'a> {
    pub programmer: Programmer,
    pub programming: &'a Programming,
    pub fpga: &'a Fpga,
    pub load: Load,
}

pub(super) fn tool(programmer: Programmer) -> Tool {
    match programmer {
        Programmer::Iceprog => Tool::ICEPROG,
        Programmer::OpenFpgaLoader => Tool::OPENFPGALOADER,
        Programmer::QuartusPgm => Tool::QUARTUS_PGM,
    }
}

impl Job<'_> {
    fn usb_id(&self) -> UsbId {
        self.programming.usb_id.unwrap_or(FTDI)
    }

    /// The programmer's arguments for loading `file`.
    pub fn arguments(&self, target: &Target, file: &str) -> Result<Vec<String>> {
        let persistent = self.load == Load::Persistent;
        let cannot_pick = |remedy| {
            let name = tool(self.programmer).name;
            Err(Error::Request(format!("`{name}` cannot tell this board from others\n{remedy}")))
        };
        let mut words: Vec<String> = Vec::new();
        let mut add = |more: &[&str]| words.extend(more.iter().map(|&word| word.to_owned()));
        match self.programmer {
            Programmer::Iceprog => {
                let id = format!("{:#06x}:{:#06x}", self.usb_id().vendor, self.usb_id().product);
                match target {
                    Target::Any if self.programming.usb_id.is_none() => {}
                    Target::Any => add(&["-d", &format!("i:{id}")]),
                    Target::Named(serial) => add(&["-d", &format!("s:{id}:{serial}")]),
                    Target::At(address) => add(&["-d", &format!("d:{address}")]),
                }
                add(if persistent { &[] } else { &["-S"] });
                add(&[file]);
            }
            Programmer::OpenFpgaLoader => {
                add(&["-b", self.programming.openfpgaloader_board.as_deref().unwrap_or_default()]);
                // Over SPI, as on the iCE40, it can ignore the serial and take the first board.
                let over_spi = matches!(self.fpga, Fpga::Icestorm { .. });
                match target {
                    Target::Any => {}
                    _ if over_spi => return cannot_pick("use iceprog, or attach only this board"),
                    Target::Named(serial) => add(&["--ftdi-serial", serial]),
                    Target::At(_) => return cannot_pick("attach only this board"),
                }
                add(if persistent { &["-f", "--verify"] } else { &["-m"] });
                add(&[file]);
            }
            Programmer::QuartusPgm => {
                match target {
                    Target::Any => {}
                    Target::Named(cable) => add(&["-c", cable]),
                    Target::At(_) => {
                        return cannot_pick("give --device a cable from `quartus_pgm --list`");
                    }
                }
                add(&["-m", if persistent { "as" } else { "jtag" }, "-o", &format!("p;{file}")]);
            }
        }
        Ok(words)
    }

    /// What a failed programmer's `output` means, and the remedy. `seen` is the listed board.
    pub fn diagnose(&self, output: &str, seen: Option<&Device>, system: &str) -> Option<String> {
        let says = |texts: &[&str]| texts.iter().any(|text| output.contains(text));
        let access = access_remedy(self.usb_id(), system);
        let plug_in = "check that it is on, and that its cable carries data";
        // These two give the same words for a board that they may not open.
        let not_found = says(&["Can't find iCE FTDI USB device", "cable not detected"]);
        let absent = says(&["unable to open ftdi device: -3"]);
        let denied = says(&["unable to open ftdi device: -4", "Insufficient port permissions"]);
        Some(if denied || ((not_found || absent) && seen.is_some_and(|it| it.forbidden)) {
            format!("the board is attached, but you may not open it\n{access}")
        } else if let Some(device) = seen.filter(|_| not_found || absent) {
            format!(
                "the programmer cannot open the attached {device}\n\
                 close any other program that uses it; if there is none, {access}"
            )
        } else if absent {
            format!("no board was found on the USB\n{plug_in}")
        } else if not_found {
            format!("no board was found on the USB\n{plug_in}\nif it is attached, {access}")
        } else if says(&["unable to open ftdi device: -5"]) {
            format!("the board is in use\nclose any other program that uses it, or {access}")
        } else if says(&["Found difference between flash and file", "Verification failed"]) {
            "the flash does not read back as it was written\ntry another cable or port, \
             or another programmer; iceprog is known to do this under WSL"
                .to_owned()
        } else {
            return None;
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;
    use crate::flow::usb::tests::device;

    fn job(board: &Board, tool: usize) -> Job<'_> {
        let programming = board.programming.as_ref().unwrap();
        let (programmer, load) = (programming.tools[tool], programming.loads[0]);
        Job { programmer, programming, fpga: &board.fpga, load }
    }

    #[test]
    fn a_board_is_named_by_a_serial_only_if_that_is_its_own() {
        let all = [("A", "1/1"), ("B", "1/2"), ("B", "1/3"), ("", "1/4")];
        let all = all.map(|(serial, address)| device("Cu", serial, address));
        assert_eq!(Target::of(&all[0], &all[..1]), Target::Any);
        assert_eq!(Target::of(&all[0], &all), Target::Named("A".into()));
        assert_eq!(Target::of(&all[2], &all), Target::At("1/3".into()));
        assert_eq!(Target::of(&all[3], &all), Target::At("1/4".into()));
    }

    #[test]
    fn a_programmer_takes_the_chosen_board_or_refuses() {
        let (named, at) = (Target::Named("X".into()), Target::At("001/004".into()));
        for (board, tool, target, expected) in [
            ("alchitry-cu", 0, &named, Some("-d s:0x0403:0x6010:X f")),
            ("alchitry-cu", 0, &at, Some("-d d:001/004 f")),
            ("alchitry-cu", 1, &named, None),
            ("basys3", 0, &named, Some("-b basys3 --ftdi-serial X -f --verify f")),
            ("basys3", 0, &at, None),
            ("de2", 0, &named, Some("-c X -m jtag -o p;f")),
            ("de2", 0, &at, None),
        ] {
            let arguments = job(&Board::load(board).unwrap(), tool).arguments(target, "f");
            assert_eq!(arguments.ok().map(|words| words.join(" ")).as_deref(), expected);
        }
    }

    #[test]
    fn the_device_list_tells_absent_from_forbidden() {
        let board = Board::load("alchitry-cu").unwrap();
        let said = "Can't find iCE FTDI USB device (device string i:0x0403:0x6010).";
        let meaning = |seen| job(&board, 0).diagnose(said, seen, "linux").unwrap();
        let open = device("Alchitry Cu", "", "001/004");
        let forbidden = Device { forbidden: true, ..open.clone() };
        assert!(meaning(None).starts_with("no board was found"));
        assert!(meaning(Some(&open)).starts_with("the programmer cannot open the attached"));
        assert!(meaning(Some(&forbidden)).contains("you may not open it\nput this udev rule"));
    }
}
