//! A golden set that fails when search gets worse. The questions and their answers are model-labelled.

use serde_json::json;

use crate::harness::Project;

/// The mean reciprocal rank of the right file. Raise it when search gets better.
const LEAST_SCORE: f64 = 0.93;

const QUESTIONS: [(&str, &str); 22] = [
    ("EventQueue", "courier/queue.py"),
    ("verify_signature", "courier/signing.py"),
    ("too many events are waiting", "courier/queue.py"),
    ("exponential backoff", "courier/backoff.py"),
    ("how are payloads signed", "courier/signing.py"),
    ("what happens when a delivery fails", "courier/worker.py"),
    ("how is the rate limited", "gateway/limiter.go"),
    ("how does the gateway limit the rate of requests for each endpoint", "gateway/limiter.go"),
    ("graceful shutdown", "gateway/server.go"),
    ("remove old undeliverable events", "courier/dead_letters.py"),
    ("crash recovery", "store/src/journal.rs"),
    ("log compaction", "store/src/journal.rs"),
    ("pagination", "console/src/paging.ts"),
    ("dark theme", "console/src/theme.ts"),
    ("read configuration from env", "courier/config.py"),
    ("where is the session token generated", "courier/session.py"),
    ("tests for the rate limiter", "gateway/limiter_test.go"),
    ("documentation on retries", "docs/retries.md"),
    ("example of sending an event", "examples/send_event.py"),
    (
        "Durations with a fraction are refused\n\nI set the timeout to `1.5h` in the settings \
         file, and the worker does not start:\n\nValueError: invalid literal for int() with base \
         10: '1.5'\n\n`parse_duration(\"90m\")` works. I would expect both to give 5400.",
        "courier/config.py",
    ),
    (
        "Webhooks are lost when the receiver has moved\n\nOur endpoint answers with a 301 \
         redirect to its new address. The redirect is not followed, although the Location header \
         is set, and the delivery is counted as failed.\n\nVersion: 2.1\nOS: Linux",
        "courier/transport.py",
    ),
    (
        "The bucket lets a burst through after a quiet hour\n\n### Steps\n\n1. Leave an endpoint \
         idle.\n2. Send a thousand events at once.\n\n### Expected\n\nTokens should stop \
         accumulating at some capacity, so that the rate limit holds.",
        "gateway/limiter.go",
    ),
];

#[test]
fn the_right_file_comes_first_or_nearly() {
    let project = Project::new(&[]);
    project.unpack("ranking/tree.txt");
    let mut server = project.serve();
    server.wait_for_index();
    let (mut sum, mut misses) = (0.0, String::new());
    for (query, wanted) in QUESTIONS {
        let answer = server.ok("semantic_search", json!({"query": query}));
        let mut hits = answer.lines().filter(|line| !line.starts_with([' ', '[']));
        let rank = hits.position(|hit| hit.starts_with(wanted)).map(|at| at + 1);
        let rank = rank.filter(|rank| *rank <= 5);
        let rank = rank.unwrap_or_else(|| panic!("{query}: no {wanted} in five hits\n{answer}"));
        sum += 1.0 / rank as f64;
        if rank > 1 {
            misses += &format!("\nrank {rank}: {query}");
        }
    }
    let score = sum / QUESTIONS.len() as f64;
    assert!(score >= LEAST_SCORE, "the score fell to {score:.3}{misses}");
}

fn search(files: &[(&str, &str)], query: &str) -> String {
    let project = Project::new(files);
    let mut server = project.serve();
    server.wait_for_index();
    server.ok("semantic_search", json!({"query": query}))
}

#[test]
fn a_name_with_accents_finds_its_definition_before_its_uses() {
    let files = [
        ("a.py", "def größe_prüfen(x):\n    return x\n"),
        ("größe.py", "def prüfen():\n    größe_prüfen(1)\n    größe_prüfen(2)\n"),
    ];
    let answer = search(&files, "größe_prüfen");
    assert!(answer.starts_with("a.py:1-2 function größe_prüfen"), "{answer}");
}

#[test]
fn quoted_code_tells_apart_two_files_with_the_same_words() {
    let files = [
        ("a.py", "def aa():\n    return offset - width * scale\n"),
        ("b.py", "def bb():\r\n    return WIDTH - OFFSET * SCALE\r\n"),
    ];
    let answer =
        search(&files, "Columns drift\n\nI think that `width-offset*scale` is not rounded.");
    assert!(answer.starts_with("b.py:"), "{answer}");
}

#[test]
fn a_manual_that_holds_all_of_a_report_stays_below_the_source() {
    let report = "Exported invoices lose their currency\n\nWhenever our accountant downloads the \
        monthly spreadsheet from the dashboard, every amount appears without a symbol, although \
        the browser shows euros and dollars correctly on screen.";
    let files = [("guide.md", report), ("a.py", "def aa(row):\n    return row.currency\n")];
    let answer = search(&files, report);
    assert!(answer.starts_with("a.py:"), "{answer}");
}

#[test]
fn a_function_named_for_a_question_beats_one_that_repeats_its_words() {
    let text = "def drain(pool):\n    for parrot in pool.members:\n        if parrot.feathers:\n            \
        return parrot.close(parrot.owner, parrot.cage)\n\n\ndef trim_feathers(pool):\n    \
        for bird in pool.members:\n        if bird.backlog:\n            return bird.backlog.pop()\n";
    let answer = search(&[("pool.py", text)], "parrot trim feathers");
    assert!(answer.starts_with("pool.py:7-10 function trim_feathers"), "{answer}");
}
