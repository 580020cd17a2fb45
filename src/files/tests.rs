use super::*;

const HEAD: &str = "$version Gatecade $end\n";

#[test]
fn an_output_is_sealed_after_every_write_and_any_changed_byte_breaks_the_seal() {
    let folder = tempfile::tempdir().unwrap();
    let [path, copy] = ["a.vcd", "b.vcd"].map(|name| folder.path().join(name));
    let is_ours = |contents: &[u8]| {
        fs::write(&copy, contents).unwrap();
        check(&copy, &Kind::WAVEFORM).is_ok()
    };
    let (mut output, mut written) = (create(&path, &Kind::WAVEFORM).unwrap(), String::new());
    for piece in [HEAD, "#0", "\n", "", "1", "!\n"] {
        output.write_all(piece.as_bytes()).unwrap();
        written += piece;
        let text = fs::read_to_string(&path).unwrap();
        assert_eq!(text.rsplit_once("\n$comment").unwrap().0, written.trim_end());
        assert!(is_ours(text.as_bytes()), "{text}");
    }

    let text = fs::read_to_string(&path).unwrap();
    for at in 0..text.len() {
        let mut changed = text.clone().into_bytes();
        changed[at] ^= 1;
        assert!(!is_ours(&changed), "byte {at}");
    }
    assert!(!is_ours(format!("{text}#5\n").as_bytes()) && !is_ours(written.as_bytes()));
    assert!(is_ours(format!("\u{FEFF}{}", text.replace('\n', "\r\n")).as_bytes()));
}

#[test]
fn a_file_has_one_writer() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.vcd");
    let mut first = create(&path, &Kind::WAVEFORM).unwrap();
    for text in ["", HEAD] {
        first.write_all(text.as_bytes()).unwrap();
        for refusal in [create(&path, &Kind::WAVEFORM).err(), check(&path, &Kind::WAVEFORM).err()] {
            assert!(refusal.unwrap().to_string().starts_with("another run is writing"));
        }
    }
    drop(first);
    assert!(fs::read_to_string(&path).unwrap().starts_with(HEAD));
    assert!(create(&path, &Kind::WAVEFORM).is_ok());
}
