//! Vendors' memories, and the files that fill them.

use super::{Bench, IEEE, on_icarus, read, xci};

const ROM: &str =
    "module top #(parameter FILE = \"NAME\") (input clk, input [2:0] address, output [11:0] q);
    altsyncram rom(.clock0(clk), .address_a(address), .q_a(q));
    defparam rom.operation_mode = \"ROM\", rom.WIDTH_A = 12, rom.widthad_a = 3, rom.numwords_a = 6,
      rom.init_file = FILE, rom.lpm_hint = \"ENABLE_RUNTIME_MOD=NO\"; endmodule";
const MIF: &str = "-- six words\r\nWIDTH=12; DEPTH=6; % a note;\r\nover lines %\r\nADDRESS_RADIX=BIN;\r\n\
    DATA_RADIX=dec;\r\nCONTENT BEGIN\r\n[0..101] : 7 8;\r\n\t01:-1 291; -- two\r\nEND;\r\n";
const WORDS: [u64; 6] = [7, 0xFFF, 0x123, 8, 7, 8];

fn contents(files: &[(&str, &str)], latency: u64) -> Vec<u64> {
    let module = read(files).unwrap();
    assert_eq!(module.warnings, []);
    let mut bench = Bench::new(&module, &[("clk", 1)]);
    (0..6).map(|address| bench.set(&[("address", address)]).tick(latency).get("q")).collect()
}

#[test]
fn a_rom_is_filled_from_each_kind_of_file() {
    let hex = ":020000000007F7\n:040001000FFF0123C9\n:020000020000FC\n:06000300000800070008E0\n:00000001FF\n";
    for (name, text) in [("words.mif", MIF), ("words.hex", hex)] {
        let top = ROM.replace("NAME", &format!("../old/{}", name.to_uppercase()));
        assert_eq!(contents(&[("a.v", &top), (name, text)], 1), WORDS, "{name}");
    }
    let lpm = "module top(input clk, input [2:0] address, output [11:0] q);
        lpm_rom #(.lpm_width(12), .lpm_widthad(3), .lpm_file(\"words.mif\")) rom(address, clk, clk, 1'b1, q); endmodule";
    assert_eq!(contents(&[("a.v", lpm), ("words.mif", MIF)], 2), WORDS);
    let vhdl = format!(
        "{IEEE} library altera_mf; use altera_mf.altera_mf_components.all;
         entity top is port (clk : in std_logic; address : in std_logic_vector(2 downto 0);
           q : out std_logic_vector(11 downto 0)); end;
         architecture a of top is begin rom : altsyncram generic map (operation_mode => \"ROM\", width_a => 12,
           widthad_a => 3, init_file => \"words.mif\", outdata_reg_a => \"CLOCK0\", lpm_type => \"altsyncram\")
           port map (clock0 => clk, address_a => address, q_a => q); end;"
    );
    let files = [("a.vhd", &*vhdl), ("words.mif", MIF)];
    assert_eq!((contents(&files, 2), &contents(&files, 1)[1..]), (WORDS.to_vec(), &WORDS[..5]));

    let coe = "; a picture\nmemory_initialization_radix = 16;\nMEMORY_INITIALIZATION_VECTOR=\n7, fff\n123,8 7;\n";
    let block = "C_MEM_TYPE=3 C_WRITE_WIDTH_A=12 C_READ_WIDTH_A=12 C_WRITE_DEPTH_A=6 C_ADDRA_WIDTH=3 \
        C_HAS_MEM_OUTPUT_REGS_A=1 C_USE_DEFAULT_DATA=1 C_DEFAULT_DATA=8 Load_Init_File=true Coe_File=../../a.coe";
    let spread = "C_WIDTH=12 C_DEPTH=6 C_ADDR_WIDTH=3 C_HAS_CLK=1 C_HAS_QSPO=1 C_DEFAULT_DATA=1000 coefficient_file=a.coe";
    for (kind, settings, ports, latency) in [
        ("blk_mem_gen", block, "clk, address, q", 2),
        ("dist_mem_gen", spread, "address, clk, q", 1),
    ] {
        let top = format!(
            "module top(input clk, input [2:0] address, output [11:0] q); core u({ports}); endmodule"
        );
        let files = [("a.v", &*top), ("core.xci", &xci(kind, settings)[0]), ("a.coe", coe)];
        assert_eq!(contents(&files, latency), WORDS, "{kind}");
    }
}

#[test]
fn a_file_that_is_wrong_or_missing_is_named() {
    let cases = [
        ("a.mif", "CONTENT BEGIN\n0 : 1;\n1 : G;\nEND;", "a.mif:3"),
        ("a.mif", "CONTENT BEGIN\n[0..] : 1;", "a.mif:2"),
        ("a.hex", ":020000000007F7\n:020001000007F7\n", "a.hex:2"),
        ("a.hex", "é7\n", "a.hex:1"),
    ];
    for (name, text, place) in cases {
        let error = read(&[("a.v", &ROM.replace("NAME", name)), (name, text)]).err().unwrap();
        assert!(error.to_string().contains(place), "{error}");
    }
    let module = read(&[("a.v", &ROM.replace("NAME", "gone.mif"))]).unwrap();
    assert!(module.warnings[0].message().contains("`gone.mif` is not in"));
}

/// Holds `instance` against `plain`, which says the same in everyday Verilog and runs on Icarus.
fn hold(instance: &str, plain: &str, others: &[(&str, &str)]) {
    let top = |body: &str| {
        format!(
            "module top(input clk, input [31:0] n, output [23:0] q); wire [15:0] data = n[31:16];
             wire [1:0] a = n[15:14], lanes = n[10:9]; wire [2:0] b = n[13:11]; wire write = n[8], on = |n[7:6];
             {body} endmodule"
        )
    };
    let on_bench = |design: &str| {
        on_icarus(&format!(
            "{design} module bench; reg clk = 0; reg [31:0] n = 1; wire [23:0] q; top dut(.clk(clk), .n(n), .q(q));
             initial repeat (200) begin n = n * 1664525 + 1013904223; #1 clk = 1; #1 clk = 0; $display(q); end endmodule"
        ))
    };
    let wanted = on_bench(&top(plain));
    assert_eq!(wanted.len(), 200);
    let module = read(&[&[("a.v", &*top(instance))], others].concat()).unwrap();
    let (mut bench, mut n) = (Bench::new(&module, &[("clk", 1)]), 1_u32);
    let step = |_| {
        n = n.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        bench.set(&[("n", n.into())]).tick(1).get("q")
    };
    assert_eq!(Vec::from_iter((0..200).map(step)), wanted, "{instance}");
    assert_eq!(on_bench(&module.verilog("top")), wanted, "{instance}");
}

#[test]
fn a_ram_has_byte_enables_and_ports_of_two_widths() {
    // Port A is 16 bits wide and shows what it writes. Port B is 8 bits wide and has a register.
    let plain = "reg [63:0] bits = 0; reg [15:0] from_a = 0; reg [7:0] latch = 0, from_b = 0;
        assign q = {from_a, from_b};
        always @(posedge clk) begin
          from_b <= latch; latch <= bits[8 * b +: 8];
          if (on && write && lanes[0]) bits[16 * a +: 8] = data[7:0];
          if (on && write && lanes[1]) bits[16 * a + 8 +: 8] = data[15:8];
          if (on) from_a <= bits[16 * a +: 16];
        end";
    let intel = "altsyncram #(.width_a(16), .widthad_a(2), .width_byteena_a(2), .width_b(8), .widthad_b(3),
          .address_reg_b(\"CLOCK1\"), .outdata_reg_b(\"CLOCK1\"))
        ram(.clock0(clk), .clock1(clk), .clocken0(on), .wren_a(write), .byteena_a(lanes), .address_a(a),
          .data_a(data), .q_a(q[23:8]), .address_b(b), .q_b(q[7:0]));";
    hold(intel, plain, &[]);
    let settings = "C_MEM_TYPE=2 C_WRITE_WIDTH_A=16 C_READ_WIDTH_A=16 C_WRITE_DEPTH_A=4 C_ADDRA_WIDTH=2 \
        C_WEA_WIDTH=2 C_HAS_ENA=1 C_WRITE_MODE_A=WRITE_FIRST C_WRITE_WIDTH_B=8 C_READ_WIDTH_B=8 \
        C_ADDRB_WIDTH=3 C_WRITE_MODE_B=READ_FIRST C_HAS_MEM_OUTPUT_REGS_B=1";
    let amd =
        "core ram(clk, on, write ? lanes : 2'b0, a, data, q[23:8], clk, 1'b0, b, 8'b0, q[7:0]);";
    hold(amd, plain, &[("core.xci", &xci("blk_mem_gen", settings)[1])]);
}

#[test]
fn the_lpm_counts_shifts_and_works_out_sums() {
    let instances = "LPM_COUNTER #(.lpm_width(4), .lpm_modulus(10), .lpm_svalue(\"7\"))
          c(.clock(clk), .cnt_en(on), .updown(write), .sset(b == 0), .q(q[3:0]), .cout(q[4]));
        lpm_shiftreg #(.lpm_width(4), .lpm_direction(\"RIGHT\"))
          s(.clock(clk), .load(b == 1), .data(data[3:0]), .shiftin(write), .sclr(b == 2), .q(q[8:5]));
        lpm_add_sub #(.lpm_width(4), .lpm_pipeline(1))
          d(.clock(clk), .add_sub(write), .dataa(data[3:0]), .datab(data[7:4]), .result(q[12:9]), .overflow(q[13]));
        lpm_mult #(.lpm_widtha(4), .lpm_widthb(3), .lpm_widthp(5), .lpm_representation(\"SIGNED\"))
          m(.dataa(data[3:0]), .datab(b), .result(q[18:14]));
        lpm_compare #(.lpm_width(4)) k(.dataa(data[3:0]), .datab(data[7:4]), .ageb(q[19]));
        lpm_mux #(.lpm_width(4), .lpm_size(4), .lpm_widths(2)) x(.data(data), .sel(a), .result(q[23:20]));";
    let plain = "reg [3:0] count = 0, shifted = 0; reg signed [4:0] sum = 0;
        wire signed [3:0] x = data[3:0], y = data[7:4]; wire signed [6:0] product = x * $signed(b);
        always @(posedge clk) begin
          if (b == 0) count <= 7; else if (on) count <= (count + (write ? 1 : 9)) % 10;
          shifted <= b == 2 ? 0 : b == 1 ? data[3:0] : {write, shifted[3:1]};
          sum <= write ? x + y : x - y;
        end
        assign q = {data[4 * a +: 4], data[3:0] >= data[7:4], product[6:2], sum > 7 || sum < -8, sum[3:0],
          shifted, count == (write ? 9 : 0), count};";
    hold(instances, plain, &[]);

    let instances = "lpm_divide #(.lpm_widthn(8), .lpm_widthd(4), .lpm_nrepresentation(\"SIGNED\"))
          d(.numer(data[7:0]), .denom({1'b1, b}), .quotient(q[7:0]), .remain(q[11:8]));
        lpm_decode #(.lpm_width(2), .lpm_decodes(4)) e(.data(a), .enable(on), .eq(q[15:12]));
        lpm_ff #(.lpm_width(2)) f(.clock(clk), .enable(on), .aclr(b == 0), .data(a), .q(q[17:16]));
        lpm_constant #(.lpm_width(2), .lpm_cvalue(2)) k(.result(q[19:18]));
        lpm_ram_dq #(.lpm_width(4), .lpm_widthad(2), .lpm_outdata(\"UNREGISTERED\"))
          r(.inclock(clk), .we(write), .address(a), .data(data[3:0]), .q(q[23:20]));";
    let plain = "wire signed [15:0] x = $signed(data[7:0]), y = 8 + b, rest = (x % y + y) % y, times = (x - rest) / y;
        reg [1:0] held = 0; reg [15:0] bits = 0; reg [1:0] at = 0;
        always @(posedge clk) begin
          if (b == 0) held <= 0; else if (on) held <= a;
          at <= a; if (write) bits[4 * a +: 4] <= data[3:0];
        end
        assign q = {bits[4 * at +: 4], 2'd2, held, {3'b0, on} << a, rest[3:0], times[7:0]};";
    hold(instances, plain, &[]);
}
