//! `explore`.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::{Project, Server};

fn indexed(project: &Project) -> Server {
    let mut server = project.serve();
    server.wait_for_index();
    server
}

fn courier() -> Project {
    let project = Project::new(&[]);
    project.unpack("ranking/tree.txt");
    project
}

/// A function of 600 lines, which calls `seal_envelope` deep inside.
fn long_function() -> Project {
    let filler = |from: usize| {
        (from..from + 300).map(|n| format!("    step_{n} = {n}\n")).collect::<String>()
    };
    let text = format!(
        "from wax import seal_envelope\n\n\ndef post_letter(letter):\n    \"\"\"Send it off.\"\"\"\n{}    \
         if letter.is_private:\n        seal_envelope(letter)\n{}",
        filler(0),
        filler(300)
    );
    Project::new(&[("post.py", &text), ("wax.py", "def seal_envelope(item):\n    item.close()\n")])
}

#[test]
fn an_answer_has_source_then_calls_and_tests() {
    assert_snapshot!(indexed(&courier()).transcript(json!([
        ["explore", {"query": "how does the worker deliver an event and retry it"}],
        ["explore", {"query": "Bucket.Allow", "file_pattern": "*.go"}],
        ["explore", {"query": "parse_duration"}],
        ["explore", {"query": "zebra"}],
    ])));
}

#[test]
fn a_callee_that_shares_no_word_with_the_question_is_reached() {
    let project = Project::new(&[
        (
            "a.ts",
            "import { tidy } from './b';\nexport function importInvoice(row: string) {\n  return tidy(row);\n}\n",
        ),
        ("b.ts", "export function tidy(text: string) {\n  return text.trim();\n}\n"),
        ("c.ts", "export function tidy(room: string) {\n  return room;\n}\n"),
        (
            "a.test.ts",
            "import { importInvoice } from './a';\nit('reads a row', () => {\n  importInvoice('x');\n});\n",
        ),
    ]);
    let answer = indexed(&project).ok("explore", json!({"query": "how is an invoice imported"}));
    assert!(answer.contains("b.ts:1-3 function tidy\n1\texport function tidy"), "{answer}");
    assert!(answer.contains("importInvoice\n  tidy at 3\n"), "{answer}");
    assert!(answer.contains("Tests:\na.test.ts:3 reads a row calls importInvoice\n"), "{answer}");
    assert!(!answer.contains("c.ts"), "{answer}");
}

#[test]
fn a_property_that_is_read_is_followed_and_each_given_name_is_shown() {
    let form = "class Form:\n    def is_valid(self):\n        return not self.faults\n\n    \
        @property\n    def faults(self):\n        return []\n";
    let project = courier();
    project.write("form.py", form);
    let answer = indexed(&project).ok("explore", json!({"query": "Form.is_valid prefersDarkMode"}));
    for part in ["Form.is_valid\n  Form.faults at 3\n", "function prefersDarkMode\n1\t"] {
        assert!(answer.contains(part), "no {part:?} in:\n{answer}");
    }
}

#[test]
fn a_long_body_keeps_its_signature_and_its_calls_and_says_that_it_was_trimmed() {
    let answer =
        indexed(&long_function()).ok("explore", json!({"query": "post_letter", "max_bytes": 1500}));
    let parts = [
        "post.py:4-607 function post_letter\n4\tdef post_letter(letter):\n5\t    \"\"\"Send it off.",
        "…\n306\t    if letter.is_private:\n307\t        seal_envelope(letter)\n…\n",
        "view_code with span_ids",
    ];
    for part in parts {
        assert!(answer.contains(part), "no {part:?} in:\n{answer}");
    }
}

#[test]
fn every_budget_is_kept_without_a_cut() {
    let (project, mut rng) = (long_function(), fastrand::Rng::with_seed(3));
    project.unpack("ranking/tree.txt");
    let mut server = indexed(&project);
    let queries = ["post a letter", "how is an event delivered", "EventQueue", "docs on retries"];
    for query in queries.repeat(8) {
        let limit = rng.usize(500..6000);
        let answer = server.ok("explore", json!({"query": query, "max_bytes": limit}));
        assert!(answer.len() <= limit && !answer.contains("Cut at"), "{limit}: {answer}");
        assert!(answer.lines().nth(1).is_some_and(|it| it.contains(['\t', '…'])), "{answer}");
    }
}

#[test]
fn cycles_of_calls_end_and_line_endings_change_nothing() {
    let text = "def ping(n):\n    return pong(n) + ping(n)\n\n\ndef pong(n):\n    return ping(n)\n";
    let [plain, windows] = [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))]
        .map(|text| {
            indexed(&Project::new(&[("game.py", &text)])).ok("explore", json!({"query": "ping"}))
        });
    assert!(plain.contains("pong at 2") || plain.contains("ping at 6"), "{plain}");
    assert_eq!(plain, windows);
}
