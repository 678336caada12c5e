//! `trace_calls`.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::Project;

const STORE: &str = "\
class Store:
    def save(self): ...

class Disk(Store):
    def __init__(self):
        mount()

    def save(self):
        flush()

def mount(): ...

def flush():
    flush()
";

const APP: &str = "\
from store import Disk, Store, flush

def keep(store: Store, thing):
    store.save()
    thing.save()
    print(store)

def main():
    keep(Disk(), None)
    register(flush)

main()
";

fn project() -> Project {
    let test = "import { draw } from './ui'\nit('draws', () => { draw() })\n";
    Project::new(&[
        ("store.py", STORE),
        ("app.py", APP),
        ("ui.js", "export function draw() {}\n"),
        ("ui.test.js", test),
    ])
}

#[test]
fn callers_pass_through_overrides_and_mark_what_is_unsure() {
    assert_snapshot!(project().transcript(json!([
        ["trace_calls", {"name": "flush", "depth": 4}],
        ["trace_calls", {"name": "mount"}],
        ["trace_calls", {"name": "draw"}],
    ])));
}

#[test]
fn callees_pass_through_overrides_and_constructors() {
    assert_snapshot!(project().transcript(json!([
        ["trace_calls", {"name": "main", "direction": "callees", "depth": 5}],
        ["trace_calls", {"name": "mount", "direction": "callees"}],
    ])));
}

#[test]
fn chains_lead_from_one_definition_to_another() {
    assert_snapshot!(project().transcript(json!([
        ["trace_calls", {"name": "main", "to": "flush"}],
        ["trace_calls", {"name": "keep", "to": "mount"}],
        ["trace_calls", {"name": "main", "to": "missing"}],
        ["trace_calls", {"name": "main", "depth": 99}],
    ])));
}

#[test]
fn a_hub_is_cut_and_says_so() {
    let callers: String = (0..100).map(|it| format!("def f{it}():\n    hub()\n")).collect();
    let project = Project::new(&[("a.py", &format!("def hub(): ...\n{callers}"))]);
    let answer = project.serve().ok("trace_calls", json!({"name": "hub"}));
    assert!(answer.contains("a.py:81 f39\n  … and 60 more calls"), "{answer}");
}

#[test]
fn a_method_that_the_language_calls_may_run_wherever_its_type_is_used() {
    let text = "class Reader:\n    def __call__(self): ...\n\ndef main():\n    run(Reader)\n";
    let project = Project::new(&[("a.py", text)]);
    let answer = project.serve().ok("trace_calls", json!({"name": "Reader.__call__"}));
    assert_eq!(answer.trim_end(), "a.py:2 Reader.__call__\n  a.py:5 main ?");
}
