//! Several clocks on the engine's one.

use super::{Bench, on_icarus, read};

const TWO_CLOCKS: &str = "
    module top(input fast, slow, idle, output [31:0] all);
      reg [7:0] count = 0, rose = 0, fell = 0, gated = 0, words [0:1];
      reg open = 0;
      wire pulses = slow & open;
      initial {words[0], words[1]} = 0;
      always @(posedge fast) count <= count + rose + 1;
      always @(posedge slow) begin rose <= rose ^ count; words[count[3]] <= fell; end
      always @(negedge slow) begin fell <= fell + rose; open <= rose[1]; end
      always @(posedge pulses) gated <= gated + rose;
      assign all = {count, words[rose[0]], fell, gated};
    endmodule";

#[test]
fn a_slower_clock_has_both_edges_and_may_be_gated() {
    let module = read(&[("a.v", TWO_CLOCKS)]).unwrap();
    for ratio in [1, 2, 4, 6] {
        let wanted = on_icarus(&format!(
            "{TWO_CLOCKS} module bench; reg fast = 0, slow; wire [31:0] all; integer half;
             top dut(fast, slow, 1'b0, all);
             initial for (half = 0; half < 400; half = half + 1) begin
               #1 {{fast, slow}} = {{half % 2 == 0, half / {ratio} % 2 == 0}};
               #1 if (half % 2) $display(all);
             end endmodule"
        ));
        let mut bench = Bench::new(&module, &[("slow", 1000), ("fast", 1000 * ratio)]);
        assert_eq!(Vec::from_iter((0..200).map(|_| bench.tick(1).get("all"))), wanted, "{ratio}");
    }
}

#[test]
fn clocks_at_any_ratio_never_drift() {
    let text = "module top(input a, b, idle, output reg [19:0] rose, fell, own);
                always @(posedge a) own <= own + 1;
                always @(posedge b) rose <= rose + 1;
                always @(negedge b) fell <= fell + 1; endmodule";
    let module = read(&[("a.v", text)]).unwrap();
    for hertz in [7, 499, 500, 501, 999] {
        let mut bench = Bench::new(&module, &[("idle", 9000), ("a", 1000), ("b", hertz)]);
        bench.tick(3000);
        assert_eq!([bench.hertz, bench.get("own"), bench.get("rose")], [1000, 3000, 3 * hertz]);
        assert!((3 * hertz).abs_diff(bench.get("fell")) <= 1, "{hertz}");
    }
    let mut by_hand = Bench::new(&module, &[]);
    assert_eq!(by_hand.tick(5).set(&[("b", 1)]).tick(5).get("rose"), 1);
}
