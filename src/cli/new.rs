//! `gatecade new`: a project that plays, with its checks and a workflow that runs them.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::arguments::{forced, target};
use super::output::{misuse, note, print};
use crate::files;
use crate::hardware::Variant;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder. It may exist, but no file in it is ever replaced
    folder: PathBuf,
    /// What the design is written in
    #[arg(long, value_enum, ignore_case = true)]
    template: Template,
    /// Leave the controller empty but for its ports, for students to write
    #[arg(long)]
    handout: bool,
    /// The score that wins, in every command of the project [default: 15]
    #[arg(long, value_name = "N", value_parser = target, allow_negative_numbers = true)]
    target: Option<u8>,
    /// The face that is added without asking, likewise [default: 6]
    #[arg(long, value_name = "FACE", value_parser = forced, allow_negative_numbers = true)]
    forced: Option<u8>,
    /// A Git repository with Gatecade's source, for the workflow and for a Rust project
    #[arg(long, value_name = "URL", value_parser = url)]
    git: Option<String>,
    /// Gatecade's source, for a Rust project [default: the folder that this was built from]
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Template {
    /// A small game for the stack CPU
    Whyp,
    /// Fifteen's controller in rust-hdl, in a crate that has every command
    Rust,
    /// Fifteen's controller
    Verilog,
    /// Fifteen's controller
    Vhdl,
}

const SCRIPT: &str = "game.txt";

/// These characters mean nothing to YAML, to a workflow's expressions or to TOML.
fn url(text: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:/@%+".contains(c);
    let is_url = text.starts_with(char::is_alphabetic) && text.contains("://");
    match is_url && text.chars().all(is_plain) {
        true => Ok(text.to_owned()),
        false => Err("write a URL such as https://HOST/OWNER/gatecade.git, with %20 for a space"),
    }
}

impl Template {
    /// The design's file, and its text.
    fn design(self) -> (&'static str, &'static str) {
        match self {
            Self::Whyp => ("game.whyp", include_str!("../../templates/game.whyp")),
            Self::Rust => ("src/main.rs", include_str!("../../examples/lab.rs")),
            Self::Verilog => ("controller.v", include_str!("../../templates/controller.v")),
            Self::Vhdl => ("controller.vhd", include_str!("../../templates/controller.vhd")),
        }
    }

    /// The design with its ports, and with every output low.
    fn handout(self) -> String {
        let (end_of_ports, rest) = match self {
            Self::Verilog => (");\n", include_str!("../../templates/handout/controller.v")),
            Self::Vhdl => ("end entity;\n", include_str!("../../templates/handout/controller.vhd")),
            _ => return include_str!("../../templates/handout/main.rs.in").to_owned(),
        };
        let ports = self.design().1.split_inclusive(end_of_ports).next().unwrap_or_default();
        ports.replace(", as a Moore machine", "") + rest
    }

    fn script(self) -> String {
        if self == Self::Whyp {
            return include_str!("../../templates/game.txt").to_owned();
        }
        // The die is the datapath's, so every right controller draws these faces.
        let game = include_str!("../../examples/scripts/fifteen.txt");
        let moves = game.split_once('\n').map_or(game, |(_, moves)| moves);
        format!("# One game to 15, with the six forced. Record another for a variant.\n{moves}")
    }
}

impl Args {
    /// The flags of the variant, unless it is the usual game.
    fn variant(&self) -> Option<String> {
        let usual = Variant::default();
        let variant =
            [self.target.unwrap_or(usual.target()), self.forced.unwrap_or(usual.forced())];
        (variant != [usual.target(), usual.forced()])
            .then(|| format!("--target {} --forced {}", variant[0], variant[1]))
    }

    /// The command line that runs `verb` on the design.
    fn command(&self, verb: &str, flags: &str) -> String {
        let start = match self.template {
            Template::Rust => format!("cargo run -- {verb}"),
            template => format!("gatecade {verb} {}", template.design().0),
        };
        let variant = self.variant().filter(|_| verb != "diagram").unwrap_or_default();
        let parts = [&start, flags, &variant].into_iter().filter(|part| !part.is_empty());
        Vec::from_iter(parts).join(" ")
    }

    /// A variant has no script, since ours is a game to 15.
    fn checks(&self) -> Vec<String> {
        let sim =
            self.variant().is_none().then(|| self.command("sim", &format!("--script {SCRIPT}")));
        let referee = Some(self.command("check", "--rules fifteen"));
        let checks = match self.template {
            Template::Whyp => [Some(self.command("test", "")), sim, None],
            Template::Rust => [Some("cargo test".into()), sim, referee],
            Template::Verilog | Template::Vhdl => [None, sim, referee],
        };
        checks.into_iter().flatten().collect()
    }

    fn readme(&self) -> String {
        let (template, has_git) = (self.template, self.git.is_some());
        let is_lab = template != Template::Whyp;
        let state = match self.handout {
            true => {
                "It has only its ports, so the checks fail until you have written the controller."
            }
            false => "It works as it stands, so change it a step at a time.",
        };
        let mut commands = [vec![self.command("play", "")], self.checks()].concat();
        commands.extend(is_lab.then(|| self.command("diagram", "--format svg > states.svg")));
        commands.push(self.command("flash", "--board alchitry-cu"));
        let otherwise = if has_git { "or else from the one that it names" } else { "so set that" };
        include_str!("../../templates/README.md")
            .replace("{{title}}", if is_lab { "Fifteen" } else { "Binary" })
            .replace("{{file}}", template.design().0)
            .replace("{{state}}", state)
            .replace("{{commands}}", &commands.join("\n"))
            .replace(
                "{{gatecade}}",
                if template == Template::Rust { "cargo run --" } else { "gatecade" },
            )
            .replace("{{otherwise}}", otherwise)
    }

    fn workflow(&self) -> String {
        let install = r#"cargo install --locked --git "$GATECADE_GIT" gatecade"#;
        let setup: &[&str] = match self.template {
            Template::Whyp => &[install],
            // A folder that Cargo.toml names is not on the runner, and `cargo add` would need it.
            Template::Rust => {
                &[r#"sed -i "/^.dependencies.gatecade/{n;s|.*|git = '$GATECADE_GIT'|}" Cargo.toml"#]
            }
            Template::Verilog => &["apt-get update && apt-get install -y yosys", install],
            Template::Vhdl => &["apt-get update && apt-get install -y yosys ghdl-mcode", install],
        };
        let steps = setup.iter().map(|line| line.to_string()).chain(self.checks());
        let steps = Vec::from_iter(steps.map(|line| format!("      - run: {line}")));
        let default = self.git.as_ref().map_or(String::new(), |url| format!(" || '{url}'"));
        include_str!("../../templates/check.yml")
            .replace("{{steps}}", &steps.join("\n"))
            .replace("{{git}}", &format!("${{{{ vars.GATECADE_GIT{default} }}}}"))
    }
}

/// Where Cargo is to find Gatecade, as a key and a value.
fn source(args: &Args) -> anyhow::Result<String> {
    if let (Some(url), None) = (&args.git, &args.path) {
        return Ok(format!("git = \"{url}\""));
    }
    let folder = args.path.as_deref().unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")));
    if !folder.join("src/hardware/fifteen").is_dir() {
        bail!(
            "a Rust project is built against Gatecade's source, which is not in `{}`\n\
             give its folder with `--path`, or its repository with `--git`",
            folder.display()
        );
    }
    let folder = std::path::absolute(folder)?;
    let folder = folder.to_str().context("Cargo cannot name a folder whose path is not UTF-8")?;
    Ok(format!("path = {}", toml::Value::from(folder)))
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (template, (file, design)) = (args.template, args.template.design());
    if template == Template::Whyp && (args.handout || args.target.or(args.forced).is_some()) {
        misuse(
            "`--handout`, `--target` and `--forced` are for Fifteen's controller, in Verilog, VHDL or Rust",
        );
    }
    let mut texts = vec![
        (file, if args.handout { template.handout() } else { design.to_owned() }),
        ("README.md", args.readme()),
        (".gitignore", "/build\n/target\n*.vcd\n".to_owned()),
        (".github/workflows/check.yml", args.workflow()),
    ];
    if args.variant().is_none() {
        texts.insert(1, (SCRIPT, template.script()));
    }
    if template == Template::Rust {
        let manifest = include_str!("../../templates/Cargo.toml.in");
        texts.push(("Cargo.toml", manifest.replace("{{source}}", &source(&args)?)));
        // The versions that Gatecade was tested with. Cargo drops those that go unused.
        texts.push(("Cargo.lock", include_str!("../../Cargo.lock").to_owned()));
    } else if args.path.is_some() {
        bail!("only a Rust project is built against Gatecade's source\nleave out `--path`");
    }
    files::write_new(&args.folder, &texts)?.iter().for_each(|path| print(path.to_string_lossy()));
    note(format_args!("to play it, in that folder: {}", args.command("play", "")));
    Ok(())
}
