//! Jina's and OpenAI's embedding APIs, and servers that speak the latter.

use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, anyhow, bail, ensure};
use reqwest::blocking::Client;
use reqwest::header::HeaderMap;
use reqwest::{StatusCode, Url, redirect};
use serde::Deserialize;
use serde_json::{Value, json};

use super::model::{Key, Model, Provider};
use super::throttle::Throttle;
use super::{Batching, Embedder, http, normalized};
use crate::text::head;

/// A token is at least a byte, so this is within every provider's limit of 8,192 for an input.
const MAX_TEXT_BYTES: usize = 8000;
/// A server that calls so short a text too long is failing for another reason.
const MIN_TEXT_BYTES: usize = 64;
const QUERY_TIMEOUT: Duration = Duration::from_secs(3);
/// Long enough for a server that runs its model on a laptop's CPU.
const BATCH_TIMEOUT: Duration = Duration::from_secs(180);
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// Jina documents five requests at once. One is left free for a query.
const MOST_AT_ONCE: usize = 4;

pub struct Remote {
    client: Client,
    endpoint: Url,
    model: Model,
    key: Option<Key>,
    how_to_give_key: &'static str,
    throttle: Throttle,
}

impl Remote {
    pub fn new(
        model: &Model,
        mut url: Url,
        key: Option<Key>,
        how_to_give_key: &'static str,
    ) -> Result<Self> {
        let base = url.path().trim_end_matches('/').trim_end_matches("/embeddings");
        url.set_path(&format!("{base}/embeddings"));
        Ok(Self {
            // A redirect would send code to an address that the user did not choose.
            client: http::client(&url, |client| client.redirect(redirect::Policy::none()))?,
            endpoint: url,
            model: model.clone(),
            key,
            how_to_give_key,
            throttle: Throttle::new(MOST_AT_ONCE),
        })
    }

    /// Tries again after a passing failure. What is too long is halved: first the batch, then the text.
    fn embed(
        &self,
        texts: &[&str],
        purpose: Purpose,
        stopped: &dyn Fn() -> bool,
    ) -> Result<Vec<Vec<f32>>> {
        let mut retries = 0;
        loop {
            // Someone waits for a query, so it does not queue behind a build's batches.
            let turn = (purpose == Purpose::Document).then(|| self.throttle.wait(stopped));
            ensure!(!stopped(), "stopped");
            let outcome = self.request(texts, purpose);
            if let Some(turn) = turn {
                turn.end(outcome.as_ref().is_err_and(|failure| failure.is_rate_limit));
            }
            let failure = match outcome {
                Ok(vectors) => return Ok(vectors),
                Err(failure) => failure,
            };
            match (failure.remedy, texts) {
                (Remedy::Shorten, [text]) if text.len() > MIN_TEXT_BYTES => {
                    return self.embed(&[head(text, text.len() / 2)], purpose, stopped);
                }
                (Remedy::Shorten, [_, _, ..]) => {
                    let (left, right) = texts.split_at(texts.len() / 2);
                    let mut vectors = self.embed(left, purpose, stopped)?;
                    vectors.extend(self.embed(right, purpose, stopped)?);
                    return Ok(vectors);
                }
                (Remedy::Retry { times, after }, _)
                    if purpose == Purpose::Document && retries < times =>
                {
                    let wait = after.unwrap_or(FIRST_BACKOFF * (1 << retries));
                    tracing::debug!("{}; trying again in {wait:?}", failure.message);
                    sleep(wait, stopped);
                    retries += 1;
                }
                _ => bail!("{} {}", http::public(&self.endpoint), failure.message),
            }
        }
    }

    fn request(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Vec<f32>>, Failure> {
        let timeout = match purpose {
            Purpose::Query => QUERY_TIMEOUT,
            Purpose::Document => BATCH_TIMEOUT,
        };
        let body = request_body(&self.model, texts, purpose);
        let mut request = self.client.post(self.endpoint.clone()).timeout(timeout).json(&body);
        if let Some(key) = &self.key {
            request = request.bearer_auth(key.reveal());
        }
        let unanswered = |error: reqwest::Error| Failure {
            remedy: Remedy::Retry { times: 3, after: None },
            message: format!("did not answer: {}", http::cause(error)),
            is_rate_limit: false,
        };
        let response = request.send().map_err(unanswered)?;
        let (status, after) = (response.status(), retry_after(response.headers()));
        let body = response.bytes().map_err(unanswered)?;
        if !status.is_success() {
            return Err(self.refusal(status, after, &String::from_utf8_lossy(&body)));
        }
        vectors_in(&body, texts.len()).map_err(|error| Failure {
            remedy: Remedy::None,
            message: format!("{error}; check --embedding-url"),
            is_rate_limit: false,
        })
    }

    fn refusal(&self, status: StatusCode, after: Option<Duration>, body: &str) -> Failure {
        let lowercase = body.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| lowercase.contains(phrase));
        // Google words a limit by the minute as OpenAI words an empty account.
        let is_passing = says(&["resource_exhausted", "per minute", "perminute", "retry in"]);
        let is_unpaid = says(&["insufficient_quota", "insufficient_balance"])
            || (says(&["current quota"]) && !is_passing);
        let is_too_long = says(&[
            "too long",
            "too large",
            "token_limit",
            "context length",
            "context size",
            "tokens per",
            "max allowed",
            "maximum",
            "batch size",
        ]);
        let retry = |times| Remedy::Retry { times, after };
        let (remedy, advice) = match status.as_u16() {
            code if code == 402 || is_unpaid => (Remedy::None, "top up the account".to_owned()),
            401 | 403 => (Remedy::None, format!("check the key ({})", self.how_to_give_key)),
            // llama.cpp answers an input that is too long with 500.
            code @ (400 | 413 | 422 | 500) if code == 413 || is_too_long => {
                (Remedy::Shorten, "raise the server's input limit".to_owned())
            }
            408 | 409 | 429 | 500.. => {
                let remedy = match after {
                    Some(wait) if wait > LONGEST_WAIT => Remedy::None,
                    // Enough to outlast a limit that is counted by the minute.
                    _ if status == StatusCode::TOO_MANY_REQUESTS => retry(8),
                    _ => retry(4),
                };
                (remedy, "try again later".to_owned())
            }
            _ => (Remedy::None, "check the model's name and --embedding-url".to_owned()),
        };
        let reason = reason(body, self.key.as_ref());
        let message = format!("answered {} ({reason}); {advice}", status.as_u16());
        Failure { remedy, message, is_rate_limit: status == StatusCode::TOO_MANY_REQUESTS }
    }
}

impl Embedder for Remote {
    fn embed_documents(
        &self,
        texts: &[&str],
        stopped: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<Vec<f32>>> {
        let texts: Vec<&str> = texts.iter().map(|text| sendable(text)).collect();
        self.embed(&texts, Purpose::Document, stopped)
    }

    fn embed_query(&self, query: &str) -> Result<Vec<f32>> {
        let vectors = self.embed(&[sendable(query)], Purpose::Query, &|| false)?;
        Ok(vectors.concat())
    }

    /// Within Voyage's 120,000 tokens a request.
    fn batching(&self) -> Batching {
        Batching { max_texts: 64, max_bytes: 100_000, concurrency: MOST_AT_ONCE }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Query,
    Document,
}

struct Failure {
    remedy: Remedy,
    message: String,
    is_rate_limit: bool,
}

#[derive(Clone, Copy)]
enum Remedy {
    None,
    Shorten,
    Retry { times: u32, after: Option<Duration> },
}

/// OpenAI refuses an empty input.
fn sendable(text: &str) -> &str {
    if text.is_empty() { " " } else { head(text, MAX_TEXT_BYTES) }
}

/// Compatible servers disagree on every field but `model` and `input`, so they get no other.
fn request_body(model: &Model, texts: &[&str], purpose: Purpose) -> Value {
    let mut body = json!({"model": model.name, "input": texts});
    if model.provider != Provider::Jina {
        return body;
    }
    body["truncate"] = true.into();
    let is = |prefix| model.name.starts_with(prefix);
    if is("jina-embeddings-v3") || is("jina-embeddings-v4") {
        body["dimensions"] = 1024.into();
    }
    let family = if is("jina-code-embeddings") {
        "nl2code"
    } else if is("jina-embeddings-v4") {
        "code"
    } else if is("jina-embeddings-v2") || is("jina-clip") {
        return body;
    } else {
        "retrieval"
    };
    body["task"] = match purpose {
        Purpose::Query => format!("{family}.query").into(),
        Purpose::Document => format!("{family}.passage").into(),
    };
    body
}

/// The vectors of a reply in the order of the inputs, which need not be the reply's own.
fn vectors_in(body: &[u8], count: usize) -> Result<Vec<Vec<f32>>> {
    #[derive(Deserialize)]
    struct Reply {
        data: Vec<Item>,
    }
    #[derive(Deserialize)]
    struct Item {
        index: Option<usize>,
        embedding: Vec<f32>,
    }
    let Reply { mut data } =
        serde_json::from_slice(body).map_err(|_| anyhow!("did not answer with embeddings"))?;
    data.sort_by_key(|item| item.index);
    let is_in_place = |(place, item): (usize, &Item)| item.index.is_none_or(|index| index == place);
    ensure!(
        data.len() == count && data.iter().enumerate().all(is_in_place),
        "did not answer with one vector for each of {count} texts"
    );
    data.into_iter().map(|item| normalized(item.embedding)).collect()
}

/// The provider's own words on one short line, without the key that some of them quote.
fn reason(body: &str, key: Option<&Key>) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&json["error"]["message"], &json["error"], &json["detail"], &json["message"]];
    let text = places.into_iter().find_map(Value::as_str).unwrap_or(body);
    let text = key.map_or(text.to_owned(), |key| text.replace(key.reveal(), "***"));
    let words = text.split_whitespace();
    // OpenAI masks only the middle of the key.
    let words: Vec<&str> = words.map(|w| if w.contains("***") { "<key>" } else { w }).collect();
    head(&words.join(" "), 200).to_owned()
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |name, unit: f64| {
        Duration::try_from_secs_f64(header(name)?.trim().parse::<f64>().ok()? * unit).ok()
    };
    let until_date = || {
        let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
        date.duration_since(SystemTime::now()).ok()
    };
    seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0)).or_else(until_date)
}

fn sleep(duration: Duration, stopped: &dyn Fn() -> bool) {
    let end = Instant::now() + duration;
    while !stopped() && Instant::now() < end {
        let left = end.saturating_duration_since(Instant::now());
        std::thread::sleep(left.min(Duration::from_millis(100)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_must_hold_each_index_once() {
        let reply = |indexes: &[usize]| {
            let item = |&index: &usize| json!({"index": index, "embedding": [index, 0]});
            json!({"data": indexes.iter().map(item).collect::<Vec<_>>()}).to_string()
        };
        let vectors = vectors_in(reply(&[1, 0]).as_bytes(), 2).unwrap();
        assert_eq!(vectors, [[0.0, 0.0], [1.0, 0.0]]);
        for indexes in [&[0][..], &[0, 0], &[0, 2], &[0, 1, 2]] {
            assert!(vectors_in(reply(indexes).as_bytes(), 2).is_err(), "{indexes:?}");
        }
    }

    #[test]
    fn waits_are_read_in_each_documented_form() {
        let wait = |pairs: &[(&'static str, &str)]| {
            let header =
                |&(name, value): &(&str, &str)| (name.parse().unwrap(), value.parse().unwrap());
            retry_after(&pairs.iter().map(header).collect()).map(|wait| wait.as_secs_f64())
        };
        assert_eq!(wait(&[("retry-after", "2")]), Some(2.0));
        assert_eq!(wait(&[("retry-after", "2"), ("retry-after-ms", "250")]), Some(0.25));
        assert!(wait(&[("retry-after", "Fri, 31 Dec 9999 23:59:59 GMT")]) > Some(1e9));
        for nonsense in ["-1", "NaN", "1e400", "soon"] {
            assert_eq!(wait(&[("retry-after", nonsense)]), None);
        }
    }

    #[test]
    fn a_reason_quotes_no_part_of_the_key() {
        let key = Key::new("sk-secret");
        for body in [
            r#"{"error": {"message": "Wrong key: sk-se***et"}}"#,
            r#"{"detail": "Wrong key: sk-secret"}"#,
            r#"{"error": "Wrong key: 'sk-secret'"}"#,
            "Wrong\nkey: sk-secret",
        ] {
            assert_eq!(reason(body, key.as_ref()), "Wrong key: <key>");
        }
    }
}
