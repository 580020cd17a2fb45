//! Has GHDL translate VHDL into Verilog.

use std::fs::File;

use super::mend;
use crate::hdl::sources::{Sources, TRANSLATION};
use crate::hdl::text::{Copy, pattern};
use crate::hdl::{bounded, vhdl};
use crate::tools::{Scratch, Tool, Transcript};
use crate::{Diagnostic, Error, Result};

/// Courses teach `std_logic_unsigned`, which needs the first two.
const OPTIONS: [&str; 6] = [
    "-fsynopsys",
    "-fexplicit",
    "-frelaxed",
    "--latches",
    "--warn-error=binding",
    "-fno-caret-diagnostics",
];
/// VHDL-2008 takes nearly all older code, and the rest needs 1993's reserved words.
const STANDARDS: [&str; 2] = ["--std=08", "--std=93c"];

/// Writes the translation into `scratch`. Returns its file, and its top module's name.
pub fn translate(
    sources: &mut Sources,
    scratch: &Scratch,
    files: &[Copy],
    top: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Vec<String>, String)> {
    let rename = |file: &Copy| Copy { text: vhdl::with_verilog_names(&file.text), ..file.clone() };
    let (mut files, top): (Vec<Copy>, _) =
        (files.iter().map(rename).collect(), vhdl::with_verilog_names(top));
    let attempt = |standard| {
        Ghdl { sources, scratch, top: &top, standard }
            .run(&files, "verilog")
            .map(|made| (standard, made))
    };
    let (standard, (mut verilog, said)) =
        attempt(STANDARDS[0]).or_else(|newer| attempt(STANDARDS[1]).map_err(|_| newer))?;
    let ghdl = Ghdl { sources, scratch, top: &top, standard };

    warnings.extend(undriven(sources, &said));
    let lost = mend::lost_latches(&verilog);
    if !lost.is_empty() {
        // From the end, so that no insertion moves a place that is still to come.
        for (name, line, column) in lost.into_iter().rev() {
            for file in files.iter_mut().filter(|file| file.name == name) {
                file.text = vhdl::with_early_read(&file.text, offset(&file.text, line, column))
                    .unwrap_or(file.text.clone());
            }
        }
        verilog = ghdl.run(&files, "verilog")?.0;
    }
    let verilog = mend::mend(&verilog, &ghdl.run(&files, "vhdl")?.0);
    if let Some(place) = mend::stray_edge(&verilog) {
        let help = "it cannot follow `bits(i) <= x`; write a `for` loop over all the bits, with an `if` in it";
        return Err(sources.error(
            &format!("{place}: GHDL cannot make flip-flops of what this clock edge assigns"),
            help,
        ));
    }
    scratch.write(TRANSLATION, &verilog)?;
    // GHDL writes the top module last, in the letter case of its declaration.
    let module = pattern!(r"(?m)^module (\S+)")
        .captures_iter(&verilog)
        .last()
        .map_or(top.clone(), |it| it[1].to_owned());
    sources.translation = verilog;
    Ok((vec![TRANSLATION.to_owned()], module))
}

/// GHDL has given each of these signals a value, so only its own warning tells of them.
fn undriven(sources: &Sources, said: &Transcript) -> Vec<Diagnostic> {
    let warning = |line: &str| {
        let (source, at) = sources.places(line).into_iter().next()?;
        let message = format!("nothing drives this: {}", sources.in_users_terms(line));
        Some(source.warning(at, &message, "it reads as zero here; assign it, or leave it out"))
    };
    let tells = |line: &&str| pattern!("warning:.*(never assigned|no assignment)").is_match(line);
    said.lines().filter(tells).filter_map(warning).collect()
}

/// The offset of one of GHDL's places, for which a tab goes on to a multiple of eight.
fn offset(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let columns = text[start..].bytes().scan(1, |next, byte| {
        Some(std::mem::replace(
            next,
            if byte == b'\t' { usize::next_multiple_of(*next, 8) + 1 } else { *next + 1 },
        ))
    });
    start + columns.take_while(|&it| it < column).count()
}

struct Ghdl<'a> {
    sources: &'a Sources,
    scratch: &'a Scratch,
    top: &'a str,
    standard: &'a str,
}

impl Ghdl<'_> {
    /// The netlist in `language`, and what GHDL said.
    fn run(&self, files: &[Copy], language: &str) -> Result<(String, Transcript)> {
        files.iter().try_for_each(|file| self.scratch.write(&file.name, &file.text))?;
        let path = self.scratch.path().join("netlist.txt");
        let log = File::create(&path).map_err(Error::file("write", &path))?;
        let call = bounded(Tool::GHDL, self.scratch)?.arguments([
            "--synth",
            self.standard,
            &format!("--out={language}"),
        ]);
        let call = call
            .arguments(OPTIONS)
            .arguments(files.iter().map(|file| &file.name))
            .arguments(["-e", self.top]);
        let said = call.output_to(log).run()?;
        let netlist = self.scratch.read("netlist.txt")?;
        if said.exited_well() && !netlist.is_empty() {
            return Ok((netlist, said));
        }
        let is_error = |line: &&str| {
            pattern!(r"^f\d+\.vhd:\d+:\d+:").is_match(line)
                && !pattern!(r"^\S+:(warning|note):").is_match(line)
        };
        Err(match said.lines().find(is_error) {
            Some(line) => self.sources.error(line, "this is GHDL's message; mend the line, or write it in a plainer way"),
            None if said.lines().any(|line| line.contains("GHDL Bug occurred")) => Error::Tool(
                "GHDL stopped on a fault of its own\nan array that is written under an asynchronous reset is a known cause; give it a process of its own".to_owned(),
            ),
            None => Error::Tool(format!("{}{}", said.failure("write a netlist"), said.tail())),
        })
    }
}
