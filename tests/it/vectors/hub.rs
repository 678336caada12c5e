//! A toy ONNX model, and a Hugging Face hub on loopback that serves it under any name.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

pub type Files = Vec<(&'static str, Vec<u8>)>;

/// Each token, and the one axis that its vector lies on.
const TOKENS: [(&str, usize); 7] = [
    ("[UNK]", 0),
    ("[CLS]", 0),
    ("[SEP]", 0),
    ("car", 1),
    ("automobile", 1),
    ("ship", 2),
    ("vessel", 2),
];
const DIMENSIONS: usize = 3;

pub struct Hub {
    pub url: String,
    /// The first line of each request, and its range if it has one.
    pub requests: Arc<Mutex<Vec<String>>>,
}

pub enum Fault {
    Status(u16),
    /// The connection ends after this many bytes of the body.
    Cut(usize),
}

impl Hub {
    pub fn start(files: Files) -> Self {
        Self::with_faults(files, &[])
    }

    /// Each download of the network meets the next of `faults`.
    pub fn with_faults(files: Files, faults: &'static [Fault]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let own = requests.clone();
        std::thread::spawn(move || {
            let mut faults = faults.iter();
            for stream in listener.incoming().flatten() {
                serve(&stream, &files, &own, &mut faults);
            }
        });
        Self { url, requests }
    }
}

/// A model that only looks up each token's vector.
pub fn toy_model() -> Files {
    let vocab: Map<String, Value> =
        TOKENS.iter().enumerate().map(|(id, (token, _))| (token.to_string(), id.into())).collect();
    let tokenizer = json!({
        "normalizer": {"lowercase": true},
        "model": {"continuing_subword_prefix": "##", "vocab": vocab},
    });
    vec![("tokenizer.json", tokenizer.to_string().into()), ("onnx/model.onnx", network())]
}

/// A `ModelProto` with one `Gather`. The numbers are the fields of onnx.proto.
fn network() -> Vec<u8> {
    let number = |field: u8, value: usize| vec![field << 3, value as u8];
    let bytes = |field: u8, parts: &[&[u8]]| {
        let body = parts.concat();
        let length = [body.len() as u8 | 0x80, (body.len() >> 7) as u8];
        [&[field << 3 | 2][..], &length, &body].concat()
    };
    let text = |field, text: &str| bytes(field, &[text.as_bytes()]);
    let row = |&(_, axis): &(&str, usize)| (0..DIMENSIONS).map(move |at| f32::from(at == axis));
    let values: Vec<u8> = TOKENS.iter().flat_map(row).flat_map(f32::to_le_bytes).collect();
    let shape = [number(1, TOKENS.len()), number(1, DIMENSIONS)].concat();
    let graph = [
        bytes(1, &[&text(1, "table"), &text(1, "input_ids"), &text(2, "out"), &text(4, "Gather")]),
        bytes(5, &[&shape, &number(2, 1), &text(8, "table"), &bytes(9, &[&values])]),
        bytes(11, &[&text(1, "input_ids")]),
        bytes(12, &[&text(1, "out")]),
    ];
    [number(1, 8), bytes(7, &[&graph.concat()]), bytes(8, &[&number(2, 17)])].concat()
}

fn serve(
    mut stream: &TcpStream,
    files: &Files,
    requests: &Mutex<Vec<String>>,
    faults: &mut std::slice::Iter<Fault>,
) -> Option<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let request = head.first()?;
    let range = head.iter().find_map(|line| line.strip_prefix("range: bytes="));
    requests.lock().push(format!("{request} {}", range.unwrap_or_default()));
    let file = files.iter().find(|(name, _)| request.contains(&format!("/{name} ")));
    let (mut status, mut body) = file.map_or((404, &[][..]), |(_, body)| (200, body));
    let etag: String = Sha256::digest(body).iter().map(|byte| format!("{byte:02x}")).collect();
    if let Some(range) = range {
        (status, body) = (206, &body[range.trim_end_matches('-').parse().ok()?..]);
    }
    let mut sent = if request.starts_with("GET") { body } else { &[] };
    if !sent.is_empty() && request.contains(".onnx ") {
        match faults.next() {
            Some(Fault::Status(code)) => status = *code,
            Some(Fault::Cut(length)) => sent = &sent[..*length],
            None => {}
        }
    }
    let headers = format!("x-repo-commit: abc123\r\netag: \"{etag}\"\r\nconnection: close");
    write!(stream, "HTTP/1.1 {status} -\r\n{headers}\r\ncontent-length: {}\r\n\r\n", body.len())
        .ok()?;
    stream.write_all(sent).ok()
}
