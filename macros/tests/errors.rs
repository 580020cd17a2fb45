//! What has no meaning in hardware does not compile, and the error is at the user's own token.

#[test]
fn each_error_says_what_to_write() {
    trybuild::TestCases::new().compile_fail("tests/errors/*.rs");
}
