//! PLLs, clock managers and oscillators.

use super::{Bench, IEEE, folder, read, run};
use crate::hdl::{Family, Module};

/// A design that counts the edges of `made`, which `instance` makes of `clk`.
fn counting(instance: &str) -> String {
    format!(
        "module top(input clk, rst, output locked, output reg [31:0] count);
         wire made, back; wire [4:0] bus; {instance} always @(posedge made) count <= count + 1; endmodule"
    )
}

fn counting_in_vhdl(libraries: &str, declarations: &str, instance: &str) -> String {
    format!(
        "{IEEE} {libraries} entity top is port (clk, rst : in std_logic; locked : out std_logic;
           count : buffer unsigned(31 downto 0)); end;
         architecture a of top is signal made, back : std_logic; {declarations}
         begin {instance} count <= count + 1 when rising_edge(made); end;"
    )
}

/// The rate of the clock that is counted, once it has been seen to lock, and to stop at a reset.
fn rate(module: &Module, reference: u64) -> u64 {
    let mut bench = Bench::new(module, &[("clk", reference)]);
    assert_eq!(bench.get("locked"), 0);
    assert_eq!([bench.tick(100).get("count"), bench.get("locked")], [100, 1]);
    assert_eq!([bench.set(&[("rst", 1)]).tick(50).get("count"), bench.get("locked")], [100, 0]);
    bench.hertz
}

const ALTPLL: &str = "
    altpll pll(.inclk({1'b0, clk}), .areset(rst), .clk(bus), .locked(locked), .clkena({6{1'b1}}), .fbout());
    defparam pll.CLK0_MULTIPLY_BY = 4, pll.clk1_multiply_by = 1007, pll.clk1_divide_by = 2000,
      pll.inclk0_input_frequency = 20000, pll.width_clock = 5, pll.clk1_phase_shift = \"0\";
    assign made = bus[1];";
const MMCM: &str = "
    wire raw; BUFG buffer(.I(raw), .O(made));
    MMCME2_BASE #(.CLKIN1_PERIOD(10.0), .CLKFBOUT_MULT_F(36.375), .DIVCLK_DIVIDE(4), .CLKOUT0_DIVIDE_F(36.125))
      pll(.CLKIN1(clk), .RST(rst), .CLKOUT0(raw), .LOCKED(locked), .CLKFBOUT(back), .CLKFBIN(back));";
const ICE40: &str = "
    SB_PLL40_CORE #(.FEEDBACK_PATH(\"SIMPLE\"), .DIVR(4'b0000), .DIVF(7'b1000010), .DIVQ(3'b101), .FILTER_RANGE(3'b001))
      pll(.REFERENCECLK(clk), .PLLOUTCORE(made), .LOCK(locked), .RESETB(!rst), .BYPASS(1'b0));";

#[test]
fn each_pll_runs_at_its_rate_and_is_written_again_with_it() {
    let cases = [
        (ALTPLL, 50_000_000, 25_175_000, Family::Intel),
        (
            "altera_pll #(.reference_clock_frequency(\"50.0 MHz\"), .number_of_clocks(1),
               .output_clock_frequency0(\"108.000000 MHz\"), .phase_shift0(\"0 ps\"))
             pll(.rst(rst), .outclk({made}), .locked(locked), .fboutclk(), .fbclk(1'b0), .refclk(clk));",
            50_000_000,
            108_000_000,
            Family::Intel,
        ),
        (MMCM, 100_000_000, 25_173_010, Family::Series7),
        (
            "PLLE2_ADV #(.CLKFBOUT_MULT(13), .DIVCLK_DIVIDE(1), .CLKOUT2_DIVIDE(20)) pll(.CLKIN1(clk),
               .RST(rst), .CLKOUT2(made), .LOCKED(locked), .CLKFBOUT(back), .CLKFBIN(back));",
            100_000_000,
            65_000_000,
            Family::Series7,
        ),
        (ICE40, 12_000_000, 25_125_000, Family::Ice40),
        (
            "SB_PLL40_2F_PAD #(.DIVF(63), .DIVQ(4), .PLLOUT_SELECT_PORTB(\"GENCLK_HALF\"))
               pll(.PACKAGEPIN(clk), .PLLOUTGLOBALB(made), .LOCK(locked), .RESETB(!rst));",
            12_000_000,
            24_000_000,
            Family::Ice40,
        ),
    ];
    for (instance, reference, made, family) in cases {
        let module = read(&[("a.v", &counting(instance))]).unwrap();
        assert!(
            module.ports[0].is_clock && !module.ports[1].is_clock && module.warnings.is_empty()
        );
        assert_eq!(rate(&module, reference), made, "{instance}");
        assert_eq!(rate(&read(&[("a.v", &module.verilog("top"))]).unwrap(), reference), made);
        module.check_family(Some(family)).unwrap();
        assert!(module.check_family(None).unwrap_err().to_string().contains("--> "));
    }
}

#[test]
fn what_is_written_fits_yosyss_own_declarations() {
    let scripts = [
        (
            ICE40,
            "synth_ice40 -top top; select -assert-count 1 t:SB_PLL40_CORE r:DIVF=7'b1000010 %i",
        ),
        (
            MMCM,
            "read_verilog -lib +/xilinx/cells_sim.v +/xilinx/cells_xtra.v; hierarchy -check -top top",
        ),
    ];
    for (instance, script) in scripts {
        let text = read(&[("a.v", &counting(instance))]).unwrap().verilog("top");
        run(
            &folder(&[("a.v", &text)]),
            "yosys",
            &["-q", "-p", &format!("read_verilog a.v; {script}")],
        );
    }
}

#[test]
fn vhdl_has_them_with_a_component_or_from_a_library() {
    let unisim = counting_in_vhdl(
        "library unisim; use unisim.vcomponents.all;",
        "constant times : real := 10.125; signal raw : std_logic;",
        "pll : MMCME2_BASE generic map (CLKFBOUT_MULT_F => times, CLKOUT1_DIVIDE => 25, STARTUP_WAIT => false,
           CLKIN1_PERIOD => 10.0, BANDWIDTH => \"OPTIMIZED\")
           port map (CLKIN1 => clk, RST => rst, PWRDWN => '0', CLKOUT0 => open, CLKOUT1 => raw,
             LOCKED => locked, CLKFBOUT => back, CLKFBIN => back);
         b : unisim.vcomponents.BUFG port map (I => raw, O => made);",
    );
    let module = read(&[("a.vhd", &unisim)]).unwrap();
    assert_eq!(rate(&module, 100_000_000), 40_500_000);
    assert!(module.verilog("top").contains(".STARTUP_WAIT(\"FALSE\")"));
    let altera = counting_in_vhdl(
        "library altera_mf; use altera_mf.all;",
        "signal ins : std_logic_vector(1 downto 0); signal outs : std_logic_vector(4 downto 0);
         component altpll generic (clk0_divide_by : natural; clk0_phase_shift : string; width_clock : natural);
           port (areset : in std_logic; inclk : in std_logic_vector(1 downto 0);
             clk : out std_logic_vector(4 downto 0); locked : out std_logic); end component;",
        "ins <= '0' & clk; made <= outs(0);
         pll : altpll generic map (clk0_divide_by => 5, clk0_phase_shift => \"0\", width_clock => 5)
           port map (areset => rst, inclk => ins, clk => outs, locked => locked);",
    );
    assert_eq!(rate(&read(&[("a.vhd", &altera)]).unwrap(), 50_000_000), 10_000_000);
}

#[test]
fn a_wizards_settings_stand_for_its_missing_verilog() {
    let settings = "PRIMITIVE=MMCM PRIMARY_PORT=fast CLK_OUT1_PORT=slow USE_RESET=true RESET_PORT=resetn \
        RESET_TYPE=ACTIVE_LOW USE_LOCKED=true LOCKED_PORT=locked C_MMCM_CLKIN1_PERIOD=10.000 \
        C_MMCM_DIVCLK_DIVIDE=1 C_MMCM_CLKFBOUT_MULT_F=10.125 C_MMCM_CLKOUT0_DIVIDE_F=9.375 \
        C_MMCM_CLKOUT0_PHASE=0.000 C_MMCM_CLKOUT0_DUTY_CYCLE=0.500";
    let stub = "module core(output slow, input resetn, output locked, input fast); endmodule";
    for xci in super::xci("clk_wiz", settings) {
        let top = counting("core u(made, !rst, locked, clk);");
        let module = read(&[("a.v", &top), ("core.xci", &xci), ("core_stub.v", stub)]).unwrap();
        assert_eq!(rate(&module, 100_000_000), 108_000_000);
    }
    let notes = [
        "CONSTANT: CLK0_DIVIDE_BY NUMERIC \"2\"",
        "CONNECT: @areset 0 0 0 0 areset 0 0 0 0",
        "CONNECT: @inclk 0 0 1 1 GND 0 0 0 0",
        "CONNECT: @inclk 0 0 1 0 inclk0 0 0 0 0",
        "CONNECT: c0 0 0 0 0 @clk 0 0 1 0",
        "CONNECT: locked 0 0 0 0 @locked 0 0 0 0",
    ];
    let black_box = format!(
        "// MODULE: altpll \nmodule core(areset, inclk0, c0, locked); input areset, inclk0; output c0, locked;\n\
         endmodule\n// Retrieval info: {}\n",
        notes.join("\n// Retrieval info: ")
    );
    let module =
        read(&[("a.v", &counting("core u(rst, clk, made, locked);")), ("core_bb.v", &black_box)]);
    assert_eq!(rate(&module.unwrap(), 50_000_000), 25_000_000);
}

#[test]
fn an_oscillator_needs_no_clock_and_a_shifted_clock_comes_later() {
    let oscillator = counting(
        "SB_HFOSC #(.CLKHF_DIV(\"0b10\")) o(.CLKHFPU(1'b1), .CLKHFEN(1'b1), .CLKHF(made));",
    );
    let mut bench = Bench::new(&read(&[("a.v", &oscillator)]).unwrap(), &[]);
    assert_eq!([bench.tick(9).get("count"), bench.hertz], [9, 12_000_000]);

    let slow = counting("SB_LFOSC o(.CLKLFPU(1'b1), .CLKLFEN(1'b1), .CLKLF(made));");
    let mut bench = Bench::new(&read(&[("a.v", &slow)]).unwrap(), &[]);
    assert_eq!([bench.tick(300).get("count"), bench.hertz], [100, 30_000]);

    let shifted = "module top(input clk, output reg [7:0] early, late); wire a, b, back;
        PLLE2_BASE #(.CLKFBOUT_MULT(10), .CLKOUT0_DIVIDE(10), .CLKOUT1_DIVIDE(10), .CLKOUT1_PHASE(90.0))
          pll(.CLKIN1(clk), .CLKOUT0(a), .CLKOUT1(b), .CLKFBOUT(back), .CLKFBIN(back));
        always @(posedge a) early <= early + 1; always @(posedge b) late <= early; endmodule";
    let mut bench = Bench::new(&read(&[("a.v", shifted)]).unwrap(), &[("clk", 1000)]);
    let seen = [(); 6].map(|()| [bench.tick(1).get("early"), bench.get("late")]);
    assert_eq!((bench.hertz, seen), (4000, [[1, 0], [1, 1], [1, 1], [1, 1], [2, 1], [2, 2]]));
}

#[test]
fn other_ip_is_refused_by_name() {
    let [fifo, _] = super::xci("fifo_generator", "C_DEPTH=4");
    let reconfigured = "MMCME2_ADV pll(.CLKIN1(clk), .CLKOUT0(made), .DEN(rst));";
    let cases = [
        (
            ("a.v", counting("core u(clk, made);")),
            ("core.xci", &*fifo),
            "`core` is the core `fifo_generator`",
        ),
        (("a.v", counting("core u(clk, made);")), ("core.bdf", ""), "`core` is a schematic"),
        (
            ("a.v", counting("XADC u(.DCLK(clk));")),
            ("a.txt", ""),
            "no model of the vendor's part `XADC`",
        ),
        (("a.v", counting(reconfigured)), ("a.txt", ""), "lacks the input `DEN`"),
        (
            ("a.vhd", counting_in_vhdl("", "", "u : scfifo port map (clk);")),
            ("a.txt", ""),
            "part `scfifo`",
        ),
    ];
    for ((name, top), other, words) in cases {
        let error = read(&[(name, &top), other]).err().unwrap().to_string();
        assert!(error.contains(words) && error.contains(&format!("{name}:")), "{error}");
    }
}
