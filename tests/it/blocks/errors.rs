//! What has no meaning in hardware does not compile, and the error is at the user's own token.

use serde_json::Value;

use super::rustc;

/// One of rustc's errors: its place, the text there, its message, and the advice that is ours.
fn spelt(error: &Value) -> Option<String> {
    let span = error["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
    let (line, column) =
        (&span["text"][0], |key: &str| span["text"][0][key].as_u64().unwrap() as usize - 1);
    let token = &line["text"].as_str()?[column("highlight_start")..column("highlight_end")];
    let notes = error["children"]
        .as_array()?
        .iter()
        .filter(|it| it["level"] == "note" && it["spans"][0].is_null());
    let advice =
        [&error["message"], &span["label"]].into_iter().chain(notes.map(|it| &it["message"]));
    let advice =
        String::from_iter(advice.filter_map(Value::as_str).map(|text| format!("    {text}\n")));
    Some(format!("line {}, at `{token}`\n{advice}", span["line_start"]))
}

#[test]
fn each_error_says_what_to_write() {
    for name in ["calls", "derives", "operators", "statements"] {
        let (folder, source) =
            (tempfile::tempdir().unwrap(), format!("tests/it/blocks/errors/{name}.rs"));
        let done = rustc()
            .args(["--emit=metadata", "--error-format=json", &source, "--out-dir"])
            .arg(folder.path())
            .output();
        let messages = serde_json::Deserializer::from_slice(&done.as_ref().unwrap().stderr)
            .into_iter::<Value>();
        let errors = String::from_iter(messages.filter_map(|message| spelt(&message.unwrap())));
        insta::assert_snapshot!(name, errors);
    }
}
