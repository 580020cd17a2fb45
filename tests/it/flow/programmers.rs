//! What the programmers print when all goes well, in the order of their sources.

use super::Desk;

pub const ICEPROG: &str = "init..\ncdone: high\nreset..\ncdone: low\nflash ID: 0xEF 0x40 0x16 0x00
file size: 135100\nerase 64kB sector at 0x000000..\nprogramming..\naddr 0x000100   0%\rdone.
reading..\naddr 0x000100   0%\rVERIFY OK\ncdone: high\nBye.\n";

/// openFPGALoader loads a bridge into a Xilinx FPGA before it can reach the flash.
pub const SRAM: &str =
    "load program\n\rLoad SRAM: [==  ] 50.00%\rLoad SRAM: [====] 100.00%\nDone\n";
pub const WRITE: &str = "\rErasing: [====] 100.00%\nDone\n\rWriting: [====] 100.00%\nDone\n";
pub const VERIFY: &str = "Verifying write (May take time)\n\rRead flash : [====] 100.00%\nDone\n";

/// What `--detect` prints for an XC7A35T.
pub const DETECTED: &str = "index 0:\n\tidcode 0x362d093\n\tmanufacturer xilinx
\tfamily artix a7 35t\n\tmodel  xc7a35\n\tirlength 6\n";

pub const QUARTUS_PGM: &str = "Info (209060): Started Programmer operation
Info (209011): Successfully performed operation(s)\nInfo (209061): Ended Programmer operation
Info: Quartus II 64-Bit Programmer was successful. 0 errors, 0 warnings\n";

impl Desk {
    /// A programmer that needs the file in its last argument, prints `said` and exits with 0.
    pub(super) fn programmer_says(&self, name: &str, said: &str) {
        self.programmer_finds(name, DETECTED, said);
    }

    /// The same, with what it prints for `--detect`.
    pub(super) fn programmer_finds(&self, name: &str, detected: &str, said: &str) {
        let [detected, said] = [detected, said].map(|text| shlex::try_quote(text).unwrap());
        let detect = format!(r#"case "$*" in *--detect) printf %s {detected}; exit; esac"#);
        let check = r#"for last; do :; done; last=${last%@2}; test -s "${last#p;}" || exit 1"#;
        self.stand_in(name, &format!("{detect}\n{check}\nprintf %s {said}"));
    }

    pub(super) fn working_programmer(&self, name: &str, arguments: &str) {
        let said = match name {
            "iceprog" => ICEPROG.to_owned(),
            "quartus_pgm" => QUARTUS_PGM.to_owned(),
            _ if arguments.contains("ice40") => [WRITE, VERIFY, "Wait for CDONE DONE\n"].concat(),
            _ if arguments.contains("--verify") => [SRAM, WRITE, VERIFY].concat(),
            _ => SRAM.to_owned(),
        };
        self.programmer_says(name, &said);
    }
}
