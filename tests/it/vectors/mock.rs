//! An embedding API on loopback that holds its callers to the providers' documented rules.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use serde_json::{Value, json};

pub const KEY: &str = "sk-made-up-4711";
const PATIENCE: Duration = Duration::from_secs(120);
const DIMENSIONS: usize = 32;
/// The mock's whole knowledge of language: the words of a group mean the same.
const SYNONYMS: [&[&str]; 4] =
    [&["car", "automobile"], &["dog", "hound"], &["ship", "vessel"], &["money", "cash"]];

#[derive(Clone, Copy, PartialEq)]
pub enum Api {
    Jina,
    OpenAi,
    /// Takes no key, and answers an input of over 512 bytes with 500.
    LlamaCpp,
}

pub struct Mock {
    pub url: String,
    shared: Arc<(Mutex<State>, Condvar)>,
}

#[derive(Default)]
pub struct State {
    pub requests: Vec<Request>,
    /// The texts that were answered with a vector, and so paid for.
    pub embedded: Vec<String>,
    /// Given in turn, instead of the next answers.
    pub next_replies: VecDeque<Reply>,
    /// Given instead of every answer.
    pub outage: Option<Reply>,
    /// Requests after this many wait until it is lifted, and are then dropped unanswered.
    pub stall_after: Option<usize>,
    /// More requests at once than this are answered with 429.
    pub most_at_once: Option<usize>,
    in_flight: usize,
}

#[derive(Clone)]
pub struct Request {
    pub key: Option<String>,
    pub body: Value,
}

#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub headers: &'static str,
    pub body: Value,
}

impl Mock {
    pub fn start(api: Api) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let shared = Arc::new((Mutex::default(), Condvar::new()));
        let own = shared.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = own.clone();
                std::thread::spawn(move || serve(api, &stream, &shared));
            }
        });
        Self { url, shared }
    }

    pub fn with<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.shared.0.lock());
        self.shared.1.notify_all();
        result
    }

    pub fn take_embedded(&self) -> Vec<String> {
        self.with(|state| std::mem::take(&mut state.embedded))
    }

    pub fn wait_until(&self, is_met: impl Fn(&State) -> bool) {
        let (state, changed) = &*self.shared;
        let waited = changed.wait_while_for(&mut state.lock(), |state| !is_met(state), PATIENCE);
        assert!(!waited.timed_out(), "the mock was never called as expected");
    }
}

impl Reply {
    pub fn error(status: u16, message: &str) -> Self {
        Self { status, headers: "", body: json!({"error": {"message": message}}) }
    }

    pub fn with_headers(self, headers: &'static str) -> Self {
        Self { headers, ..self }
    }
}

impl Request {
    pub fn texts(&self) -> Vec<&str> {
        self.body["input"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
    }
}

fn serve(
    api: Api,
    mut stream: &TcpStream,
    (state, changed): &(Mutex<State>, Condvar),
) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let header = |start: &str| head.iter().find_map(|line| line.strip_prefix(start));
    let mut body = vec![0; header("content-length: ").map_or(0, |n| n.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    let request = Request {
        key: header("authorization: Bearer ").map(str::to_owned),
        body: serde_json::from_slice(&body).unwrap_or_default(),
    };

    let mut locked = state.lock();
    locked.requests.push(request.clone());
    changed.notify_all();
    if locked.stall_after.is_some_and(|count| locked.requests.len() > count) {
        changed.wait_while_for(&mut locked, |state| state.stall_after.is_some(), PATIENCE);
        return None;
    }
    locked.in_flight += 1;
    let is_crowded = locked.in_flight > 5;
    let scripted = locked.outage.clone().or_else(|| locked.next_replies.pop_front());
    let is_over_limit = locked.most_at_once.map(|most| locked.in_flight > most);
    drop(locked);

    let reply = match scripted {
        None if is_over_limit == Some(true) => {
            Reply::error(429, "Concurrency limit exceeded").with_headers("retry-after: 0\r\n")
        }
        None if is_over_limit == Some(false) => {
            // Long enough for requests to overlap.
            std::thread::sleep(Duration::from_millis(150));
            answer(&request)
        }
        Some(reply) => reply,
        None if head.first()?.split([' ', '?']).take(2).ne(["POST", "/v1/embeddings"]) => {
            Reply::error(404, "Not found")
        }
        // A real provider says 429, which a client could hide by trying again.
        None if is_crowded => Reply::error(400, "Over five requests at once"),
        None => refusal(api, &request).unwrap_or_else(|| answer(&request)),
    };
    let mut locked = state.lock();
    locked.in_flight -= 1;
    if reply.status == 200 {
        locked.embedded.extend(request.texts().into_iter().map(str::to_owned));
    }
    changed.notify_all();
    drop(locked);
    let (Reply { status, headers, .. }, body) = (&reply, reply.body.to_string());
    let length = body.len();
    let head =
        format!("HTTP/1.1 {status} -\r\n{headers}connection: close\r\ncontent-length: {length}");
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).ok()
}

/// A byte counts as a token, which is the worst that a tokenizer can do.
fn refusal(api: Api, request: &Request) -> Option<Reply> {
    let (body, texts) = (&request.body, request.texts());
    let longest = texts.iter().map(|text| text.len()).max().unwrap_or(0);
    let tasks = match body["model"].as_str()? {
        "jina-embeddings-v4" => "code",
        model if model.starts_with("jina-code") => "nl2code",
        _ => "retrieval",
    };
    let is_task = |end: &&str| body["task"] == format!("{tasks}.{end}");
    let key = request.key.as_deref().unwrap_or_default();
    let (status, message) = match api {
        Api::LlamaCpp if longest > 512 => (500, "input is too large to process".to_owned()),
        Api::Jina | Api::OpenAi if key != KEY => (401, format!("Incorrect API key: {key}")),
        Api::Jina if !["query", "passage"].iter().any(is_task) => (422, "Bad task".to_owned()),
        Api::Jina if longest > 8192 && body["truncate"] != true => {
            (400, "INPUT_TOKEN_LIMIT_EXCEEDED".to_owned())
        }
        Api::OpenAi | Api::LlamaCpp if body.as_object()?.len() > 2 => {
            (400, "Unknown field".to_owned())
        }
        Api::OpenAi if longest > 8192 || texts.len() > 1000 || texts.concat().len() > 120_000 => {
            (400, "Over a documented limit".to_owned())
        }
        _ if texts.is_empty() || texts.contains(&"") => (400, "Empty input".to_owned()),
        _ => return None,
    };
    Some(Reply::error(status, &message))
}

/// Last text first, so that a client must read `index`.
fn answer(request: &Request) -> Reply {
    let item = |(index, text): (usize, &str)| json!({"index": index, "embedding": vector(text)});
    let data: Vec<Value> = request.texts().into_iter().enumerate().rev().map(item).collect();
    Reply { status: 200, headers: "", body: json!({"data": data}) }
}

fn vector(text: &str) -> [f32; DIMENSIONS] {
    let mut vector = [0.0; DIMENSIONS];
    for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        let others = DIMENSIONS - SYNONYMS.len();
        match SYNONYMS.iter().position(|group| group.contains(&word)) {
            Some(meaning) => vector[meaning] += 10.0,
            None => {
                vector[SYNONYMS.len() + word.bytes().map(usize::from).sum::<usize>() % others] +=
                    1.0
            }
        }
    }
    vector
}
