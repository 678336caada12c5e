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
