//! The hosted APIs' rules, and their ways of failing.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::mock::{Api, Reply};
use super::{BATCH, Rig, assert_has, build, status, wait_for_state};

fn bodies(rig: &Rig) -> Vec<Value> {
    rig.mock.with(|state| state.requests.drain(..).map(|request| request.body).collect())
}

#[test]
fn each_jina_family_gets_its_own_task() {
    let rig = Rig::new(Api::Jina);
    let mut server = rig.serve();
    for (model, task, dimensions) in [
        (None, "retrieval.passage", Some(1024)),
        (Some("jina-embeddings-v4"), "code.passage", Some(1024)),
        (Some("jina-code-embeddings-0.5b"), "nl2code.passage", None),
        (Some("jina-embeddings-v5-text-nano"), "retrieval.passage", None),
    ] {
        server.ok("build_vector_index", json!({"model": model}));
        let [body] = &bodies(&rig)[..] else { panic!("four chunks take one request") };
        assert_eq!(body["model"], model.unwrap_or("jina-embeddings-v3"));
        assert_eq!((body["task"].as_str(), body["dimensions"].as_u64()), (Some(task), dimensions));
    }
    server.ok("build_vector_index", json!({"model": "jina-embeddings-v4"}));
    assert!(bodies(&rig).is_empty(), "an earlier model's vectors are kept");
}

#[test]
fn huge_and_many_texts_stay_within_the_limits() {
    for api in [Api::OpenAi, Api::Jina] {
        let rig = Rig::new(api);
        rig.add_functions(8 * BATCH);
        // Enough short lines that the file is not taken for a generated one.
        let blank = "\n".repeat(20_000);
        rig.project.write("line.txt", format!("{blank}{}", "é word ".repeat(70_000)));
        for n in 0..40 {
            rig.project.write(&format!("long_{n}.txt"), format!("{blank}{}", "word ".repeat(2000)));
        }
        assert_has(&build(&mut rig.serve()), "coverage: 557 of 557 chunks");
        let sent: usize = rig.mock.with(|it| it.requests.iter().map(|it| it.texts().len()).sum());
        assert_eq!(sent, 557, "nothing was refused and sent again");
    }
}

#[test]
fn a_text_too_long_for_the_server_is_shortened_and_the_others_are_not() {
    let rig = Rig::new(Api::LlamaCpp);
    rig.project.write("long.txt", "many words here\n".repeat(50));
    assert_has(&build(&mut rig.serve()), "coverage: 5 of 5 chunks");
    let texts = rig.mock.take_embedded();
    assert!(texts.len() == 5 && texts.iter().any(|text| text.ends_with("vessel.tie()\n")));
}

#[test]
fn passing_failures_are_tried_again() {
    let rig = Rig::new(Api::OpenAi);
    rig.mock.with(|state| {
        state.next_replies.extend([
            Reply::error(503, "Busy"),
            Reply::error(429, "Slow down").with_headers("retry-after: 0\r\n"),
            Reply::error(429, "You exceeded your current quota. Please retry in 0.1s.")
                .with_headers("retry-after: 0\r\n"),
            Reply::error(500, "Oops").with_headers("retry-after-ms: 5\r\n"),
        ]);
    });
    assert_has(&build(&mut rig.serve()), "coverage: 4 of 4 chunks");
    assert_eq!(bodies(&rig).len(), 5);
}

#[test]
fn a_limit_of_two_requests_at_once_is_learnt() {
    let rig = Rig::new(Api::Jina);
    rig.add_functions(9 * BATCH);
    rig.mock.with(|state| state.most_at_once = Some(2));
    build(&mut rig.serve());
    assert_eq!(rig.mock.take_embedded().len(), 9 * BATCH + 4);
}

#[test]
#[cfg(target_os = "linux")]
fn only_https_needs_certificates() {
    let rig = Rig::new(Api::LlamaCpp);
    let index = |url: &str| {
        let mut command = rig.project.command();
        command
            .envs(["SSL_CERT_FILE", "SSL_CERT_DIR"].map(|name| (name, rig.project.path("none"))));
        rig.project.finish(command.args(["index", "--vectors", "--embedding-url", url]))
    };
    assert_has(&index(&rig.mock.url.replace("http", "https")).stderr, "set SSL_CERT_FILE");
    assert_has(&index(&rig.mock.url).ok(), "coverage: 4 of 4 chunks");
}

#[test]
fn lasting_failures_cost_one_request_and_say_what_to_do() {
    let rig = Rig::new(Api::OpenAi);
    rig.add_functions(3 * BATCH);
    let mut server = rig.serve();
    let success = |body| Reply { status: 200, headers: "", body };
    let causes = [
        Reply::error(401, "Bad key"),
        Reply::error(403, "AUTHZ_INSUFFICIENT_BALANCE"),
        Reply::error(429, "You exceeded your current quota"),
        Reply::error(429, "Slow down").with_headers("retry-after: 86400\r\n"),
        Reply::error(404, "No such model"),
        Reply::error(307, "Moved").with_headers("location: /elsewhere\r\n"),
        success(json!("<html>")),
        success(json!({"data": [{"index": 0, "embedding": [1.0]}]})),
    ]
    .map(|reply| {
        rig.mock.with(|state| state.outage = Some(reply));
        assert_has(&server.error("build_vector_index", json!({})), "works without vectors");
        assert_eq!(bodies(&rig).len(), 1);
        let answer = rig.masked(&status(&mut server));
        assert_has(&answer, "state: failed\n");
        answer.lines().last().unwrap().to_owned()
    });
    assert_snapshot!(causes.join("\n"), @r"
    cause: URL/embeddings answered 401 (Bad key); check the key (set MOATLESS_EMBEDDING_KEY)
    cause: URL/embeddings answered 403 (AUTHZ_INSUFFICIENT_BALANCE); top up the account
    cause: URL/embeddings answered 429 (You exceeded your current quota); top up the account
    cause: URL/embeddings answered 429 (Slow down); try again later
    cause: URL/embeddings answered 404 (No such model); check the model's name and --embedding-url
    cause: URL/embeddings answered 307 (Moved); check the model's name and --embedding-url
    cause: URL/embeddings did not answer with embeddings; check --embedding-url
    cause: URL/embeddings did not answer with one vector for each of 64 texts; check --embedding-url
    ");
    rig.mock.with(|state| state.outage = None);
    build(&mut server);
}

#[test]
fn a_model_that_changes_its_size_spoils_nothing() {
    let rig = Rig::built();
    let body = json!({"data": [{"index": 0, "embedding": [1.0, 0.0]}]});
    rig.mock.with(|state| state.next_replies.push_back(Reply { status: 200, headers: "", body }));
    rig.project.write("new.py", "def added():\n    pass\n");
    let mut server = rig.serve();
    assert_has(&wait_for_state(&mut server, "failed"), "2 dimensions where 32 are stored");
    assert_has(&build(&mut server), "embedded by this build: 1 chunk");
}
