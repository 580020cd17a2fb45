//! The less usual things that a program can say.

use super::{assert_leaves, on_panel, parse, refusal, wait};

#[test]
fn a_backslash_hides_a_quote_only_in_text_with_escapes() {
    assert_leaves(r#": MAIN S\" \q\"" SWAP DUP @ SWAP 1+ @ ;"#, &[2, 34, 34]);
    assert_leaves(r#": MAIN S" a\" NIP ;"#, &[2]);
}

#[test]
fn an_unknown_escape_is_pointed_at() {
    let said = refusal(r#": MAIN S\" ab\y" 2DROP ;"#);
    assert!(said.contains("test.whyp:1:14") && said.contains("unknown escape"), "{said}");
}

#[test]
fn a_prefix_with_no_digits_is_no_number() {
    for word in ["$", "%", "$-", "-."] {
        let said = refusal(&format!(": MAIN {word} ;"));
        assert!(said.contains(&format!("unknown word `{word}`")), "{said}");
    }
}

#[test]
fn a_word_that_moves_the_return_stack_has_no_token() {
    for word in [">R", "2>R", "2R>"] {
        assert!(refusal(&format!(": MAIN ['] {word} ;")).contains("has no execution token"));
    }
}

#[test]
fn bye_ends_a_file_but_not_inside_a_definition() {
    assert_leaves(": MAIN 1 ;  BYE  : MAIN 2 ;", &[1]);
    assert!(refusal(": MAIN 1 [ BYE ] ;").contains("`BYE`"));
}

#[test]
fn a_stack_comment_may_call_one_cell_d_but_a_lone_quote_is_a_cell() {
    let warnings =
        |comment: &str| parse(&format!(": A {comment} DROP ; : MAIN 1 A ;")).warnings().len();
    assert_eq!(["( d -- )", "( c <name> -- )", "( c n> -- )"].map(warnings), [0, 0, 1]);
}

#[test]
fn output_pins_are_low_until_they_are_written_and_again_after_reset() {
    let mut panel = on_panel(&parse("4 OUTPUTS LAMPS  : MAIN BEGIN BTN? UNTIL 15 LAMPS! ;"));
    let mut seen = vec![panel.pins("lamps").unwrap()];
    panel.press(1).unwrap();
    seen.push(panel.pins("lamps").unwrap());
    panel.reset().unwrap();
    wait(&mut panel, 10);
    seen.push(panel.pins("lamps").unwrap());
    assert_eq!(seen, [0, 15, 0]);
}
