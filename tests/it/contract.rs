//! Corners of the contract that lie between two tools' own tests.

use serde_json::{Value, json};

use crate::harness::Project;

fn notebook(source: &[&str]) -> String {
    let outputs = json!([{"output_type": "stream", "text": ["rate = 1\n"]}]);
    let cells = json!([
        {"cell_type": "code", "outputs": outputs, "source": source},
        {"cell_type": "code", "outputs": [], "source": ["print(1)"]},
    ]);
    serde_json::to_string_pretty(&json!({"cells": cells, "metadata": {"title": "rate"}})).unwrap()
}

#[test]
fn a_replacement_in_files_changes_only_a_notebooks_cells() {
    let before = notebook(&["rate = 1\n", "if ok:\n", "\trate"]);
    let project = Project::new(&[("a.ipynb", &before)]);
    let mut server = project.serve();
    let mut arguments = json!({"old_str": "rate", "new_str": "row[\"rate\"]", "whole_word": true});
    let preview = server.ok("replace_in_files", arguments.clone());
    let line = before.lines().position(|it| it.contains("\\trate")).unwrap() + 1;
    assert!(preview.contains(&format!("a.ipynb:{line}: row[\"rate\"]\n")), "{preview}");
    arguments["expected_count"] = json!(2);
    server.ok("replace_in_files", arguments);
    let after = notebook(&["row[\"rate\"] = 1\n", "if ok:\n", "\trow[\"rate\"]"]);
    assert_eq!(project.text("a.ipynb"), after);

    let across = json!({"old_str": "]\nprint", "new_str": ""});
    assert!(server.ok("replace_in_files", across).starts_with("No match"));
    let at_start =
        json!({"old_str": "^print", "new_str": "a\nb", "regex": true, "expected_count": 1});
    server.ok("replace_in_files", at_start);
    let written: Value = serde_json::from_str(&project.text("a.ipynb")).unwrap();
    assert_eq!(written["cells"][1]["source"], json!(["a\n", "b(1)"]));
}

#[test]
fn chains_that_meet_on_the_way_are_all_shown_or_counted() {
    let calls =
        |name: &str, callees: &[&str]| format!("def {name}():\n    {}()\n", callees.join("(); "));
    let text = [
        calls("top", &["a", "b", "c"]),
        ["a", "b", "c"].map(|it| calls(it, &["middle"])).concat(),
        calls("middle", &["x", "y", "z"]),
        ["x", "y", "z"].map(|it| calls(it, &["end"])).concat(),
        calls("end", &["print"]),
    ];
    let project = Project::new(&[("a.py", &text.concat())]);
    let mut server = project.serve();
    let three = server.ok("trace_calls", json!({"name": "top", "to": "x"}));
    assert_eq!(three.matches("a.py:1 top\n").count(), 3, "{three}");
    assert!(["a", "b", "c"].iter().all(|it| three.contains(&format!(":2 {it} ("))), "{three}");
    let nine = server.ok("trace_calls", json!({"name": "top", "to": "end"}));
    assert!(nine.contains("[4 more are as short."), "{nine}");
}

#[test]
fn a_part_of_a_document_has_a_history_and_is_no_definition() {
    let jobs =
        |lint: u8, test: u8| format!("jobs:\n  lint:\n    n: {lint}\n  test:\n    n: {test}\n");
    let project = Project::new(&[("ci.yml", &jobs(1, 1))]);
    project.commit();
    for (text, message) in [(jobs(1, 2), "Test more"), (jobs(2, 2), "Lint more")] {
        project.write("ci.yml", text);
        project.git(&["commit", "--all", "--message", message]);
    }
    let mut server = project.serve();
    let history = server.ok("file_history", json!({"file_path": "ci.yml", "span_id": "jobs.test"}));
    assert!(history.starts_with("ci.yml:4-5 key jobs.test: 2 commits"), "{history}");
    assert!(history.contains("Test more") && !history.contains("Lint more"), "{history}");
    let edit = json!({"file_path": "ci.yml", "span_id": "jobs.test", "action": "delete"});
    assert!(server.error("edit_symbol", edit).contains("Use string_replace"));
}

#[test]
fn a_large_folder_that_moved_is_paired_file_by_file() {
    let project = Project::new(&[]);
    for number in 0..120 {
        project.write(&format!("old/p{number}/index.txt"), "the\nsame\ntext\n");
    }
    project.commit();
    std::fs::rename(project.path("old"), project.path("new")).unwrap();
    let review = project.serve().ok("review_changes", json!({}));
    for number in 0..120 {
        let row = format!("new/p{number}/index.txt: moved from old/p{number}/index.txt");
        assert!(review.contains(&row), "{review}");
    }
}

#[test]
fn a_review_names_a_file_of_too_many_lines() {
    let project = Project::new(&[("a.py", "A = 1\n")]);
    project.commit();
    project.write("a.csv", "1\n".repeat(400_001));
    project.write("a.py", "A = 2\n");
    let review = project.serve().ok("review_changes", json!({}));
    assert!(review.contains("a.csv: new file; too long to compare"), "{review}");
    assert!(review.contains("+A = 2"), "{review}");
}

#[test]
fn a_lone_result_over_the_budget_says_that_it_is_cut() {
    let padding = format!("{}\n", "x".repeat(200)).repeat(20);
    let project = Project::new(&[("a.txt", &format!("needle\n{padding}"))]);
    let mut server = project.serve_with(&[("MOATLESS_MAX_OUTPUT", "2000")]);
    let answer = server.ok("grep", json!({"pattern": "needle", "context_lines": 20}));
    assert!(answer.lines().last().unwrap().starts_with("[Cut at the size limit"), "{answer}");
}

#[test]
fn a_cut_function_points_to_all_the_rest() {
    let project = Project::new(&[("a.py", &format!("def f():\n{}", "    step()\n".repeat(300)))]);
    let mut server = project.serve_with(&[("MOATLESS_MAX_OUTPUT", "2000")]);
    let answer = server.ok("find_function", json!({"function_name": "f"}));
    assert!(answer.ends_with("end_line=301]\n"), "{answer}");
}

#[test]
fn a_location_from_an_answer_names_a_decorated_definition() {
    let project = Project::new(&[("a.py", "@cache\ndef f():\n    pass\n")]);
    let answer = project.serve().ok("find_symbol", json!({"name": "f", "file_path": "a.py:1-3"}));
    assert!(answer.starts_with("a.py:1-3 function f"), "{answer}");
}

#[test]
fn a_path_in_a_list_sent_as_text_selects_its_worktree() {
    let project = Project::new(&[("a.txt", "old\n")]);
    project.commit();
    project.git(&["worktree", "add", "../other"]);
    let path = project.root.with_file_name("other").join("a.txt");
    let edits = json!([{"file_path": path, "old_str": "old", "new_str": "new"}]);
    project.serve().ok("edit_files", json!({"edits": edits.to_string()}));
    assert_eq!([project.text("a.txt"), project.text("../other/a.txt")], ["old\n", "new\n"]);
}

#[test]
fn an_exclusion_may_be_a_range_and_one_that_keeps_nothing_is_named() {
    let project = Project::new(&[("a.py", "def f(): pass\nf()\nf()\nf()\nf()\n")]);
    let exclude = ["a.py:2-3", "a.py:5:", "b.py"];
    let answer = project
        .serve()
        .ok("rename_symbol", json!({"name": "f", "new_name": "g", "exclude": exclude}));
    assert_eq!(project.text("a.py"), "def g(): pass\nf()\nf()\ng()\nf()\n");
    assert!(answer.contains("[exclude kept nothing in b.py.]"), "{answer}");
}

#[test]
fn a_folder_given_as_path_narrows_a_search() {
    let text = "def f(): pass\n";
    let project = Project::new(&[("a.py", text), ("src/x/b.py", text), ("src/c.txt", text)]);
    let mut server = project.serve();
    for (tool, arguments) in [
        ("grep", json!({"pattern": "def", "path": "src", "glob": "*.py"})),
        ("find_files", json!({"pattern": "*.py", "path": project.path("src")})),
        ("find_references", json!({"name": "f", "path": "src/x"})),
        ("find_function", json!({"name": "f", "file_path": "src/x/b.py"})),
    ] {
        let answer = server.ok(tool, arguments);
        assert!(answer.contains("src/x/b.py") && !answer.contains("Ignored"), "{answer}");
        assert!(!answer.contains("a.py") && !answer.contains("c.txt"), "{answer}");
    }
    let everywhere = json!({"pattern": "*.py", "path": "."});
    assert_eq!(server.ok("find_files", everywhere), "a.py\nsrc/x/b.py\n");
    server.error("write_file", json!({"file_path": "a.py", "content": "", "overwrite": false}));
    assert_eq!(project.text("a.py"), text);
}

#[test]
fn an_undo_without_a_workspace_never_passes_over_a_later_edit() {
    let project = Project::new(&[("a.txt", "old")]);
    project.commit();
    project.git(&["worktree", "add", "inner"]);
    let mut server = project.serve();
    let write = |workspace| json!({"file_path": "a.txt", "content": "new", "workspace": workspace});
    let texts = || [project.text("a.txt"), project.text("inner/a.txt")];
    server.ok("write_file", write(""));
    server.ok("write_file", write("inner"));
    assert!(server.error("undo_edit", json!({})).contains("Set workspace"));
    server.ok("undo_edit", json!({"workspace": "."}));
    assert_eq!(texts(), ["old", "new"]);
    server.ok("undo_edit", json!({}));
    assert_eq!(texts(), ["old", "old"]);
    let nested = server.ok("write_file", json!({"file_path": "inner/a.txt", "content": "new"}));
    assert!(nested.contains("(branch inner), reached from"), "{nested}");
}

#[test]
fn a_history_follows_a_move_that_is_not_committed() {
    let project = Project::new(&[("old/a.py", "def f():\n    return 1\n")]);
    project.commit();
    let mut server = project.serve();
    server.ok("move_file", json!({"file_path": "old", "new_path": "new"}));
    for span_id in ["", "f"] {
        let history =
            server.ok("file_history", json!({"file_path": "new/a.py", "span_id": span_id}));
        assert!(history.contains("1 commit") && history.contains("from old/a.py"), "{history}");
    }
}

#[test]
fn an_edit_of_a_cell_may_only_add_text() {
    let project = Project::new(&[("a.ipynb", &notebook(&["go()\n", "stop()"]))]);
    let mut server = project.serve();
    for (old, new) in [("go(", "go(\"x\""), ("stop()", "stop()\nend()")] {
        server
            .ok("string_replace", json!({"file_path": "a.ipynb", "old_str": old, "new_str": new}));
    }
    server.ok("replace_in_files", json!({"old_str": "go", "new_str": "ergo", "expected_count": 1}));
    assert_eq!(project.text("a.ipynb"), notebook(&["ergo(\"x\")\n", "stop()\n", "end()"]));
}

#[test]
fn a_notebook_over_the_size_limit_is_named_where_it_could_matter() {
    let large = notebook(&["from a import f\n"; 100]);
    let project = Project::new(&[("a.py", "def f(): pass\n"), ("n.ipynb", &large)]);
    let mut server = project.serve_with(&[("MOATLESS_MAX_FILE_SIZE", "2000")]);
    for (tool, arguments) in [
        ("find_function", json!({"function_name": "g"})),
        ("trace_calls", json!({"name": "f"})),
        ("move_file", json!({"file_path": "a.py", "new_path": "b.py"})),
        ("delete_file", json!({"file_path": "b.py"})),
    ] {
        let answer = server.ok(tool, arguments);
        assert!(answer.contains("unreadable: n.ipynb]"), "{answer}");
    }
}

#[test]
fn an_import_of_a_package_without_an_init_file_keeps_its_root() {
    let user = |package: &str, module: &str| {
        format!("from {package}.{module} import f\nfrom {package} import {module} as m\n")
    };
    let project = Project::new(&[
        ("shop/cart.py", "def f(): pass\n"),
        ("shop/till.py", &user("shop", "cart")),
    ]);
    let mut server = project.serve();
    server.ok("move_file", json!({"file_path": "shop/cart.py", "new_path": "shop/basket.py"}));
    assert_eq!(project.text("shop/till.py"), user("shop", "basket"));
    server.ok("move_file", json!({"file_path": "shop", "new_path": "store"}));
    assert_eq!(project.text("store/till.py"), user("store", "basket"));
    let to_file = "store/sums.py";
    let edit = json!({"file_path": "store/basket.py", "span_id": "f", "action": "move", "to_file": to_file});
    server.ok("edit_symbol", edit);
    assert!(project.text("store/till.py").contains("from store.sums import f\n"));
}
