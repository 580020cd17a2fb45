//! Limits on the inputs, and on what a comparison can claim.

use std::time::Duration;

use gatecade::check::{Options, Outcome, ResetChoice};

use super::{COUNTER, Lab};

fn assuming(text: &str, condition: &str) -> gatecade::Result<Lab> {
    Lab::with(text, &Options::default().assuming(condition))
}

#[test]
fn only_the_inputs_that_the_task_allows_are_tried() {
    let text =
        "module m(input [31:0] a, input [8:1] b, output y); assign y = a < 10 && b[8]; endmodule";
    let lab = assuming(text, "(A <= 9 || a == 0xABCD1234) && b[8:7] != 2'b00").unwrap();
    lab.proves(&lab.changed("a < 10 && b[8]", "!a[31] && !b[7] || a < 10 && b[8]"));
    assert_eq!(
        lab.script_for("a < 10 && ", ""),
        "board none\nset port a 0xABCD1234\nset port b 128\nexpect port y 0\n"
    );

    let never_past_the_top = assuming(COUNTER, "!(en && top)").unwrap();
    never_past_the_top.proves(&COUNTER.replace("q == 9 ? 0 : ", ""));
    let no_second_reset = assuming(COUNTER, "!rst").unwrap();
    no_second_reset.proves(&COUNTER.replace("posedge clk", "posedge clk, posedge rst"));
}

#[test]
fn a_comparison_that_every_design_would_pass_is_refused() {
    let refusal = |lab: gatecade::Result<Lab>| lab.err().unwrap().to_string();
    for (condition, says) in [
        ("en && !en", "no inputs meet"),
        ("enn", "did you mean `en`?"),
        ("en &&", "cannot read the assumption `en &&`"),
        ("en); assign x = (1", "`;` has no place"),
    ] {
        let error = refusal(assuming(COUNTER, condition));
        assert!(error.contains(says), "{error}");
    }
    let unknown = Lab::with(&COUNTER.replace("top = q == 9", "top = 1'bx"), &Options::default());
    assert!(refusal(unknown).contains("`top` is always unknown"));
}

#[test]
fn the_reset_can_be_named_or_left_out() {
    let starts_elsewhere = COUNTER.replace("always", "initial q = 3; always");
    let lab = Lab::with(COUNTER, &Options::default().with_reset(ResetChoice::None)).unwrap();
    assert!(lab.refutes(&starts_elsewhere).to_string().starts_with("in cycle 0 after power-up"));
    let named = |name: &str| {
        Lab::with(COUNTER, &Options::default().with_reset(ResetChoice::Named(name.into())))
    };
    named("RST").unwrap().proves(&starts_elsewhere);
    assert!(named("clk").is_err());
}

#[test]
fn what_is_out_of_reach_is_not_called_proved() {
    let text = "module m(input clk, output tick); reg [25:0] n;
        always @(posedge clk) n <= tick ? 0 : n + 1; assign tick = n == 49999999; endmodule";
    let lab = Lab::with(text, &Options::default().with_proof_time(Duration::from_secs(1))).unwrap();
    let comparison = lab.compare(&lab.changed("49999999", "50000000")).unwrap();
    assert!(matches!(comparison.outputs[0].1, Outcome::Agreed { cycles: 1000.. }), "{comparison}");
    assert!(!comparison.proved());
}
