//! What a programmer's output shows. Its exit status says little: iceprog and openFPGALoader
//! both exit with 0 when the FPGA does not start, and openFPGALoader when it wrote nothing.

use regex::Regex;

use super::programmer::Job;
use super::usb::{Device, access_remedy};
use crate::board::{Load, Programmer};
use crate::toolchain::Route;

/// openFPGALoader's words as it waits for an iCE40 to start. They end in ` DONE` or ` FAIL` before
/// its version 1.0, and since then in a line of `Done` or `Fail`.
const ICE40_START: &str = "Wait for CDONE";

impl Job<'_> {
    /// Whether `output` holds the programmer's own word that the whole bitstream is there.
    pub fn has_loaded(&self, output: &str) -> bool {
        let evidence = match (self.programmer, self.load) {
            (Programmer::Iceprog, Load::Persistent) => r"VERIFY OK(?s:.*)cdone: ",
            (Programmer::Iceprog, Load::Volatile) => r"programming\.\.(?s:.*)cdone: ",
            (Programmer::OpenFpgaLoader, _) => return self.loader_has_loaded(output),
            (Programmer::QuartusPgm, _) => r"Successfully performed operation",
        };
        matches(evidence, output) && !output.contains("was unsuccessful")
    }

    fn loader_has_loaded(&self, output: &str) -> bool {
        // The `Done` of a chip that has started says nothing of the reading back before it.
        let (loading, start) = output.rsplit_once(ICE40_START).unwrap_or((output, ""));
        matches(self.loading.loader_evidence, loading)
            && !matches("Verification failed|Failed to read flash", loading)
            && (self.loading.route != Route::Spi || matches(r"(?i)^:?\s*(done|fail)", start))
    }

    /// Whether `output` says that the FPGA's "done" pin stayed low.
    pub fn failed_to_start(&self, output: &str) -> bool {
        match (self.programmer, self.load) {
            // It is low while the FPGA is held in reset, so only the last reading counts.
            (Programmer::Iceprog, _) => {
                output.rsplit_once("cdone: ").is_some_and(|(_, level)| level.starts_with("low"))
            }
            (Programmer::OpenFpgaLoader, _) => {
                let failure = format!(r"({ICE40_START}|Refresh):?\s*(?i:fail)|(?m)^ir: .* done 0$");
                matches(&failure, output)
            }
            (Programmer::QuartusPgm, _) => false,
        }
    }

    /// What a failed programmer's `output` means, and the remedy. `seen` is the listed board.
    pub fn diagnose(&self, output: &str, seen: Option<&Device>, system: &str) -> Option<String> {
        let says = |texts: &[&str]| texts.iter().any(|text| output.contains(text));
        let access = access_remedy(self.usb_ids(), system);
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
        } else if says(&["CRC check : FAIL", "SRAM Flash: FAIL"]) {
            "the FPGA does not report the bitstream's checksum\n\
             try again, on another cable or port and without a hub"
                .to_owned()
        } else if says(&["mismatch between target's idcode"]) {
            "the attached FPGA is not the part that the bitstream is for\n\
             check --board, and the `device` in its file"
                .to_owned()
        } else if says(&["block protection is set"]) {
            "the flash is protected against writing\n\
             lift that once with `openFPGALoader --unprotect-flash` and the board's `-b` option"
                .to_owned()
        } else if says(&["Read ID failed", "wait: Error"]) {
            "the flash chip does not answer\n\
             check that --board names this board, then switch it off and on again"
                .to_owned()
        } else if says(&["CONF_DONE pin failed to go high"]) {
            "the FPGA did not start\ncheck that --board names this board".to_owned()
        } else {
            return None;
        })
    }
}

fn matches(pattern: &str, output: &str) -> bool {
    Regex::new(pattern).expect("a valid pattern").is_match(output)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;
    use crate::flow::programmer::tests::job;
    use crate::flow::usb::tests::device;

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
