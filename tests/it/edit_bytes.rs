//! For any encoding and mix of line endings, an edit changes no byte outside its match.

use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, KOI8_R, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE,
    WINDOWS_1251, WINDOWS_1252,
};
use fastrand::Rng;
use serde_json::json;

use crate::harness::Project;

/// An encoding, its byte order mark, and letters that it can hold.
const FORMS: [(&Encoding, &[u8], &str); 12] = [
    (UTF_8, b"", "é語🙂\u{fffd}\u{2028}\u{feff}"),
    (UTF_8, b"\xef\xbb\xbf", "é語🙂\u{feff}"),
    (UTF_16LE, b"\xff\xfe", "é語🙂\u{0a0d}"),
    (UTF_16BE, b"\xfe\xff", "é語🙂\u{0d0a}"),
    (WINDOWS_1252, b"", "éüß€’"),
    (WINDOWS_1251, b"", "приветЖ"),
    (KOI8_R, b"", "приветЖ"),
    (GBK, b"", "配置文件"),
    (BIG5, b"", "功能測試"),
    (SHIFT_JIS, b"", "表示ソの"),
    (EUC_JP, b"", "表示ソの"),
    (EUC_KR, b"", "설정파일"),
];

fn encode(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    match encoding.name() {
        "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    }
}

fn noise(rng: &mut Rng, letters: &str) -> String {
    let piece = |_| match rng.u8(..3) {
        0 => rng.choice(letters.chars().collect::<Vec<_>>()).unwrap().to_string(),
        _ => rng
            .choice(["\n", "\r\n", "\r", "\r\r\n", "\t", " ", "\x0c", "ab", "\\"])
            .unwrap()
            .into(),
    };
    // The blanks keep the match clear of a mark's look-alike and of a two-byte character's end.
    format!(" {} ", (0..40).map(piece).collect::<String>())
}

/// Lines between `<` and `>`, each with an ending of its own.
fn passage(rng: &mut Rng, letters: &str) -> String {
    let (count, mut text) = (rng.usize(..4), String::from("<"));
    for _ in 0..count {
        text.extend(rng.choice(letters.chars().chain("xy".chars()).collect::<Vec<_>>()));
        text.push_str(rng.choice(["", "\n", "\r\n"]).unwrap());
    }
    text + ">"
}

#[test]
fn an_edit_changes_no_byte_outside_its_match() {
    let project = Project::new(&[]);
    let mut server = project.serve();
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let (encoding, mark, letters) = FORMS[seed as usize % FORMS.len()];
        let is_legacy = !encoding.name().starts_with("UTF");
        let is_damaged = encoding == UTF_8 && seed % 5 == 0;
        // Without a mark, the encoding may be guessed wrongly. Edits in ASCII must be exact even then.
        let own_letters = if is_legacy || (is_damaged && mark.is_empty()) { "" } else { letters };
        let mut head = [mark, &encode(encoding, &noise(rng, letters))].concat();
        let tail = encode(encoding, &noise(rng, letters));
        if is_damaged {
            head.extend(b"\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9 \xe8\xaa \xff ");
        }
        let (old, new) = (passage(rng, own_letters), passage(rng, own_letters).replace('>', "!>"));
        project.write("a.txt", [&head[..], &encode(encoding, &old), &tail].concat());

        let unified = |text: &str| text.replace("\r\n", "\n");
        let old = if rng.bool() { unified(&old) } else { old };
        let reply = server
            .call("string_replace", json!({"file_path": "a.txt", "old_str": old, "new_str": new}));
        assert!(!reply.is_error, "seed {seed}: {}", reply.text);
        let after = project.bytes("a.txt");
        let middle = after.strip_prefix(&head[..]).and_then(|rest| rest.strip_suffix(&tail[..]));
        let middle =
            middle.unwrap_or_else(|| panic!("seed {seed} changed bytes outside the match"));
        assert_eq!(
            unified(&encoding.decode_without_bom_handling(middle).0),
            unified(&new),
            "seed {seed}"
        );
    }
}
