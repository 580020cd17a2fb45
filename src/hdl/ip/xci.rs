//! Writes the Verilog of a Vivado core from its `.xci`, which is JSON from 2022 on and XML before.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

/// The core and the setting that have no model, as in "the core `fifo_generator`".
type Result<T> = std::result::Result<T, String>;

/// A core's settings, by their names in upper case.
struct Core {
    name: String,
    kind: String,
    settings: HashMap<String, String>,
}

/// A module as it is written.
#[derive(Default)]
struct Text {
    ports: Vec<String>,
    body: String,
}

pub fn to_verilog(xci: &str) -> Result<String> {
    let core = of_json(xci).or_else(|| of_xml(xci)).ok_or("a core whose `.xci` cannot be read")?;
    let Text { ports, body } = match &*core.kind {
        "clk_wiz" => clocking_wizard(&core)?,
        "blk_mem_gen" => block_memory(&core)?,
        "dist_mem_gen" => distributed_memory(&core)?,
        other => return Err(format!("the core `{}`", crate::tools::harmless(other))),
    };
    Ok(format!("module {} (\n    {}\n);\n{body}endmodule\n", core.name, ports.join(",\n    ")))
}

fn of_json(text: &str) -> Option<Core> {
    let json: serde_json::Value = serde_json::from_str(text).ok()?;
    let core = &json["ip_inst"];
    let groups = ["component_parameters", "model_parameters"].map(|it| &core["parameters"][it]);
    let settings = (groups.into_iter().filter_map(|it| it.as_object()).flatten())
        .filter_map(|(key, it)| Some((key.to_uppercase(), it[0]["value"].as_str()?.to_owned())));
    Some(Core {
        name: core["xci_name"].as_str()?.to_owned(),
        kind: core["component_reference"].as_str()?.split(':').nth(2)?.to_owned(),
        settings: settings.collect(),
    })
}

fn of_xml(text: &str) -> Option<Core> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"instanceName>(\w+)<",
            r#"spirit:name="(\w+)""#,
            r#""(?:MODEL)?PARAM_VALUE\.(\w+)">([^<]*)<"#,
        ]
        .map(|it| Regex::new(it).expect("the pattern is right"))
    });
    let [name, kind, setting] = &*PATTERNS;
    let settings = setting.captures_iter(text).map(|it| (it[1].to_uppercase(), it[2].to_owned()));
    let (name, kind) = (name.captures(text)?[1].to_owned(), kind.captures(text)?[1].to_owned());
    Some(Core { name, kind, settings: settings.collect() })
}

impl Core {
    fn get(&self, key: &str) -> &str {
        self.settings.get(key).map_or("", |it| it.trim())
    }

    fn is_on(&self, key: &str) -> bool {
        matches!(self.get(key), "1" | "true" | "TRUE")
    }

    fn number(&self, key: &str) -> u64 {
        self.get(key).parse::<u32>().unwrap_or(0).into()
    }

    fn unsupported(&self, what: &str) -> String {
        format!("a `{}` with {what}", self.kind)
    }

    /// Refuses it if any of the settings in `keys`, which spaces part, is on.
    fn refuse_any(&self, keys: &str) -> Result<()> {
        let found = keys.split_whitespace().find(|key| self.is_on(key));
        found.map_or(Ok(()), |key| Err(self.unsupported(&format!("`{key}`"))))
    }

    /// The parameters of a `gatecade_array` that load the file in the setting `key`.
    fn contents(&self, key: &str, width: u64, fill: &str) -> String {
        let file = Some(self.get(key)).filter(|it| *it != "no_coe_file_loaded").unwrap_or("");
        let [file, fill] = [file, fill].map(|it| super::Setting::Text(it.to_owned()));
        format!(".FILE({file}), .FILE_WIDTH({width}), .FILL({fill})")
    }
}

impl Text {
    /// Adds a port if it `exists`, and returns its name; or else returns `otherwise`.
    fn port(
        &mut self,
        exists: bool,
        direction: &str,
        width: u64,
        name: &str,
        otherwise: &str,
    ) -> String {
        if !exists {
            return otherwise.to_owned();
        }
        let range = if width == 0 { String::new() } else { format!("[{}:0] ", width - 1) };
        self.ports.push(format!("{direction} {range}{name}"));
        name.to_owned()
    }
}

fn clocking_wizard(core: &Core) -> Result<Text> {
    core.refuse_any(
        "USE_DYN_RECONFIG USE_DYN_PHASE_SHIFT USE_INCLK_SWITCHOVER USE_SPREAD_SPECTRUM USE_STATUS \
         USE_INCLK_STOPPED USE_CLKFB_STOPPED ENABLE_CLOCK_MONITOR USE_CLOCK_SEQUENCING",
    )?;
    if core.get("PRIM_SOURCE").starts_with("Differential") {
        return Err(core.unsupported("a differential input"));
    } else if !matches!(core.get("FEEDBACK_SOURCE"), "FDBK_AUTO" | "") {
        return Err(core.unsupported("feedback from outside"));
    }
    // A PLL's counters are kept under the MMCM's names too.
    let is_pll = core.get("PRIMITIVE") == "PLL";
    let (primitive, fraction) = if is_pll { ("PLLE2_BASE", "") } else { ("MMCME2_BASE", "_F") };
    let setting = |name: &str, key: &str| {
        let value = core.get(&format!("C_MMCM_{key}"));
        let is_whole =
            !name.ends_with("_F") && (name.ends_with("MULT") || name.ends_with("DIVIDE"));
        let number = value.parse::<f64>().map_err(|_| core.unsupported(&format!("no `{key}`")))?;
        Ok(if is_whole { format!(".{name}({number})") } else { format!(".{name}({number:?})") })
    };
    let mut settings: Vec<Result<String>> = vec![
        setting("CLKIN1_PERIOD", "CLKIN1_PERIOD"),
        setting("DIVCLK_DIVIDE", "DIVCLK_DIVIDE"),
        setting(&format!("CLKFBOUT_MULT{fraction}"), "CLKFBOUT_MULT_F"),
    ];
    let (mut text, mut links) = (Text::default(), String::new());
    for output in (0..7).filter(|it| *it == 0 || core.is_on(&format!("CLKOUT{}_USED", it + 1))) {
        if core.get(&format!("CLKOUT{}_DRIVES", output + 1)).ends_with("CE")
            && !core.is_on("USE_SAFE_CLOCK_STARTUP")
        {
            return Err(core.unsupported("a clock enable"));
        }
        let [own, stored] = if output == 0 { [fraction, "_F"] } else { [""; 2] };
        let name = format!("CLKOUT{output}");
        settings.push(setting(&format!("{name}_DIVIDE{own}"), &format!("{name}_DIVIDE{stored}")));
        settings.extend(
            ["PHASE", "DUTY_CYCLE"].map(|it| format!("{name}_{it}")).map(|it| setting(&it, &it)),
        );
        let port =
            text.port(true, "output", 0, core.get(&format!("CLK_OUT{}_PORT", output + 1)), "");
        links += &format!(".{name}({port}), ");
    }
    let reset = text.port(core.is_on("USE_RESET"), "input", 0, core.get("RESET_PORT"), "1'b0");
    let not =
        if core.is_on("USE_RESET") && core.get("RESET_TYPE") == "ACTIVE_LOW" { "!" } else { "" };
    let off =
        text.port(core.is_on("USE_POWER_DOWN"), "input", 0, core.get("POWER_DOWN_PORT"), "1'b0");
    let locked = text.port(core.is_on("USE_LOCKED"), "output", 0, core.get("LOCKED_PORT"), "");
    let input = text.port(true, "input", 0, core.get("PRIMARY_PORT"), "");
    text.body = format!(
        "wire own_feedback;\n{primitive} #(\n    {}\n) core (\n    {links}.CLKIN1({input}), \
         .RST({not}{reset}), .PWRDWN({off}), .LOCKED({locked}),\n    \
         .CLKFBOUT(own_feedback), .CLKFBIN(own_feedback)\n);\n",
        settings.into_iter().collect::<Result<Vec<_>>>()?.join(",\n    ")
    );
    Ok(text)
}

fn block_memory(core: &Core) -> Result<Text> {
    core.refuse_any(
        "C_INTERFACE_TYPE C_USE_ECC C_USE_SOFTECC C_ENABLE_32BIT_ADDRESS C_EN_SLEEP_PIN \
         C_EN_DEEPSLEEP_PIN C_EN_SHUTDOWN_PIN",
    )?;
    // Whether ports A and B read and write, for a RAM with one port, one of each and two; and for
    // a ROM with one and two.
    let (reads, writes) = match core.number("C_MEM_TYPE") {
        0 => ([true, false], [true, false]),
        1 => ([false, true], [true, false]),
        2 => ([true, true], [true, true]),
        3 => ([true, false], [false, false]),
        _ => ([true, true], [false, false]),
    };
    let (mut text, mut array, mut links) = (Text::default(), String::new(), Vec::new());
    let width_a = core.number("C_WRITE_WIDTH_A");
    array += &format!(
        ".WORDS_A({}), .WRITES_B({}), ",
        core.number("C_WRITE_DEPTH_A"),
        u8::from(writes[1])
    );
    for (side, p) in ["a", "b"].into_iter().enumerate() {
        let (reads, writes, upper) = (reads[side], writes[side], p.to_uppercase());
        let key = |pattern: &str| pattern.replace('#', &upper);
        if !reads && !writes {
            array += &format!(".WIDTH_B({width_a}), ");
            continue;
        }
        let width = core.number(&key(if writes { "C_WRITE_WIDTH_#" } else { "C_READ_WIDTH_#" }));
        let (narrow, wide) = (width.min(width_a).max(1), width.max(width_a));
        if reads && width != core.number(&key("C_READ_WIDTH_#")) || wide % narrow != 0 {
            return Err(core.unsupported("one port that reads and writes at different widths"));
        }
        let has_reset = reads && core.is_on(&key("C_HAS_RST#"));
        if has_reset && core.get("RESET_TYPE") == "ASYNC" {
            return Err(core.unsupported("an asynchronous reset"));
        }
        let [address_width, lanes] =
            ["C_ADDR#_WIDTH", "C_WE#_WIDTH"].map(|it| core.number(&key(it)).max(1));
        let mut port = |exists, direction, width, name: &str, otherwise: &str| {
            text.port(exists, direction, width, &format!("{name}{p}"), otherwise)
        };
        port(true, "input", 0, "clk", "");
        let reset = port(has_reset, "input", 0, "rst", "1'b0");
        let enable = port(core.is_on(&key("C_HAS_EN#")), "input", 0, "en", "1'b1");
        let last_enable = port(core.is_on(&key("C_HAS_REGCE#")), "input", 0, "regce", &enable);
        let write = port(writes, "input", lanes, "we", &format!("{lanes}'d0"));
        port(true, "input", address_width, "addr", "");
        let data = port(writes, "input", width, "din", &format!("{width}'d0"));
        port(reads, "output", width, "dout", "");
        array +=
            &key(&format!(".WIDTH_#({width}), .ADDRESS_#({address_width}), .LANES_#({lanes}), "));
        links.push(format!(
            ".clock_{p}(clk{p}), .address_{p}(addr{p}), .write_{p}({enable} ? {write} : {lanes}'d0), \
             .data_{p}({data}), .word_{p}(word_{p}), .merged_{p}(merged_{p})"
        ));
        text.body += &format!("wire [{width} - 1:0] word_{p}, merged_{p};\n");
        if reads {
            let stages =
                ["C_HAS_MEM_OUTPUT_REGS_#", "C_HAS_MUX_OUTPUT_REGS_#", "C_MUX_PIPELINE_STAGES"];
            let stages: u64 = stages.iter().map(|it| core.number(&key(it))).sum();
            let mode = super::Setting::Text(core.get(&key("C_WRITE_MODE_#")).to_owned());
            let reset_first = u8::from(core.get(&key("C_RST_PRIORITY_#")) == "SR");
            let (latch, initial) = (core.number(&key("C_RSTRAM_#")), core.get(&key("C_INIT#_VAL")));
            text.body += &format!(
                "gatecade_block_output #({width}, {mode}, {stages}, {reset_first}, {latch}, {width}'h0{initial}) \
                 port_{p} (\n    clk{p}, {enable}, {last_enable}, {reset}, |{write}, word_{p}, merged_{p}, dout{p});\n"
            );
        }
    }
    // The safety circuit is never busy here.
    for p in ["a", "b"].into_iter().take(if reads[1] { 2 } else { 1 }) {
        if core.is_on("C_EN_SAFETY_CKT") {
            text.port(true, "output", 0, &format!("rst{p}_busy"), "");
            text.body += &format!("assign rst{p}_busy = 1'b0;\n");
        }
    }
    let fill = if core.is_on("C_USE_DEFAULT_DATA") { core.get("C_DEFAULT_DATA") } else { "0" };
    let contents =
        core.contents(if core.is_on("LOAD_INIT_FILE") { "COE_FILE" } else { "" }, width_a, fill);
    text.body += &format!(
        "gatecade_array #(\n    {array}{contents}\n) array (\n    {}\n);\n",
        links.join(",\n    ")
    );
    Ok(text)
}

fn distributed_memory(core: &Core) -> Result<Text> {
    core.refuse_any(
        "C_REG_A_D_INPUTS C_REG_DPRA_INPUT C_HAS_I_CE C_HAS_QSPO_CE C_HAS_QDPO_CE C_HAS_QDPO_CLK \
         C_HAS_QSPO_RST C_HAS_QDPO_RST C_HAS_QSPO_SRST C_HAS_QDPO_SRST C_PIPELINE_STAGES",
    )?;
    let [width, address, words] = ["C_WIDTH", "C_ADDR_WIDTH", "C_DEPTH"].map(|it| core.number(it));
    let mut text = Text::default();
    text.port(true, "input", address, "a", "");
    let mut port = |direction, width, name: &str| {
        text.port(core.is_on(&format!("C_HAS_{}", name.to_uppercase())), direction, width, name, "")
    };
    let [data, second] = [(width, "d"), (address, "dpra")].map(|it| port("input", it.0, it.1));
    let [clock, write] = ["clk", "we"].map(|name| port("input", 0, name));
    let outputs = ["spo", "dpo", "qspo", "qdpo"].map(|name| port("output", width, name));
    // Its default is in binary.
    let fill = format!("{:x}", crate::hdl::json::binary(core.get("C_DEFAULT_DATA")));
    text.body = format!(
        "wire [{width} - 1:0] word_s, word_d;\ngatecade_array #(\n    .WIDTH_A({width}), .WIDTH_B({width}), \
         .ADDRESS_A({address}), .ADDRESS_B({address}), .WORDS_A({words}), {}\n) array (\n    \
         .clock_a({clock}), .address_a(a), .write_a({write}), .data_a({data}), .word_a(word_s), \
         .address_b({second}), .word_b(word_d)\n);\n",
        core.contents("COEFFICIENT_FILE", width, &fill)
    );
    for name in outputs.iter().filter(|it| !it.is_empty()) {
        let (stages, word) = (name.len() - 3, if name.contains('s') { "word_s" } else { "word_d" });
        text.body += &format!(
            "gatecade_pipeline #({width}, {stages}) to_{name} (.clock({clock}), .d({word}), .q({name}));\n"
        );
    }
    Ok(text)
}
