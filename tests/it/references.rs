//! `find_references`.

mod samples;

use std::collections::BTreeSet;
use std::fmt::Write;

use insta::assert_snapshot;
use samples::SAMPLES;
use serde_json::json;

use crate::harness::{Project, Server};

#[test]
fn every_language_has_its_main_forms_told_apart() {
    let mut failures = String::new();
    for (path, sample) in SAMPLES {
        let lines = sample.lines().map(|line| line.rsplit_once("  => ").unwrap_or((line, "")));
        let (code, kinds): (Vec<&str>, Vec<&str>) = lines.unzip();
        let project = Project::new(&[(path, &(code.join("\n") + "\n"))]);
        let mut server = project.serve();
        let answers =
            ["Base", "run"].map(|name| server.ok("find_references", json!({"name": name})));
        for (number, (code, kind)) in (1..).zip(code.iter().zip(kinds)) {
            let answer = &answers[usize::from(code.contains("run"))];
            let entry =
                answer.lines().find_map(|line| line.strip_prefix(&format!("{path}:{number}: [")));
            let found =
                entry.unwrap_or_default().split(['?', ']']).next().unwrap().split(" in ").next();
            if found != Some(kind) {
                writeln!(failures, "{path}: `{code}` should be {kind}, not {found:?}").unwrap();
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

fn shop() -> Project {
    Project::new(&[
        (
            "shop/base.py",
            "class Storage:\n    def clean(self):\n        pass\n\n    def save(self):\n        self.clean()\n",
        ),
        ("shop/disk.py", "from .base import Storage\n\nclass Disk(Storage):\n    pass\n"),
        (
            "shop/forms.py",
            "class Form:\n    def clean(self):\n        pass\n\n    def check(self):\n        self.clean()\n",
        ),
        ("shop/text.py", "def clean(text):\n    return text\n"),
        (
            "shop/views.py",
            "from shop import text\nfrom shop.disk import Disk\nfrom shop.text import clean\n\n\
             def show(thing, form: Form):\n    target = Disk()\n    target.clean()\n    form.clean()\n    \
             thing.storage.clean()\n    thing.clean()\n    text.clean('a')\n    clean('b')\n\n\
             def hide(clean):\n    clean()\n",
        ),
        (
            "tests/test_disk.py",
            "from shop.disk import Disk\n\nclass Fake(Disk):\n    def clean(self):\n        super().clean()  # clean\n",
        ),
        ("web/app.js", "page.clean();\n"),
        ("README.md", "Call `clean`, not cleanup or re_clean.\n"),
    ])
}

#[test]
fn a_method_takes_its_overrides_and_leaves_its_namesakes() {
    let project = shop();
    let mut server = project.serve();
    let answer =
        server.ok("find_references", json!({"name": "clean", "file_path": "shop/base.py"}));
    assert_snapshot!(answer);
    assert_eq!(server.ok("find_references", json!({"name": "Storage.clean"})), answer);
}

#[test]
fn an_inherited_method_may_be_named_by_its_heir() {
    let project = shop();
    let mut server = project.serve();
    let [heir, owner] = ["Disk.clean", "Storage.clean"]
        .map(|name| server.ok("find_references", json!({"name": name})));
    assert_eq!(heir, owner);
}

#[test]
fn a_go_method_implements_an_interface_without_naming_it() {
    let text =
        "package a\ntype Job interface { Run() }\ntype Task struct{}\nfunc (Task) Run() {}\n";
    let project = Project::new(&[("a.go", text)]);
    let answer = project.serve().ok("find_references", json!({"name": "Job.Run"}));
    assert!(answer.contains("a.go:4: [override in Task]"), "{answer}");
}

#[test]
fn a_function_is_followed_through_imports_and_modules() {
    let project = shop();
    let arguments =
        json!({"name": "clean", "file_path": "shop/text.py", "file_pattern": "views.py"});
    assert_snapshot!(project.serve().ok("find_references", arguments));
}

#[test]
fn limits_filters_and_misses_say_what_they_left_out() {
    let project = shop();
    let mut server = project.serve();
    let answers = [
        json!({"name": "clean", "max_results": 2}),
        json!({"name": "Storage.clean", "kind": "override"}),
        json!({"name": "clean", "kind": "inherits"}),
        json!({"name": "Disk", "file_path": "README.md", "kind": "inherits"}),
        json!({"name": "page"}),
        json!({"name": "missing"}),
    ];
    assert_snapshot!(answers.map(|arguments| server.ok("find_references", arguments)).join("\n"));
    server.error("find_references", json!({"name": "clean", "file_path": "../outside.py"}));
    server.error("find_references", json!({"name": "clean", "file_path": "gone.py"}));
}

#[test]
fn unsure_rows_are_grouped_by_receiver_and_can_be_paged() {
    let uses =
        "def use(a, b, c):\n    a.send()\n    b.send()  # send\n    c.send()\n    b.send()\n";
    let project = Project::new(&[
        ("mail.py", "class Mail:\n    def send(self): ...\n# send\n"),
        ("use.py", uses),
    ]);
    assert_snapshot!(project.transcript(json!([
        ["find_references", {"name": "Mail.send", "uses_only": true}],
        ["find_references", {"name": "Mail.send", "offset": 3, "max_results": 2}],
        ["find_references", {"name": "Mail.send", "offset": 30}],
    ])));
}

#[test]
fn a_name_goes_to_the_definition_that_it_means_there() {
    let at = |name, line| json!(["find_symbol", {"name": name, "file_path": "shop/views.py", "line": line}]);
    let project = shop();
    project.write("shop/net.py", "import requests\nrequests.get('a')\n");
    assert_snapshot!(project.transcript(json!([
        at("clean", 7),
        at("clean", 10),
        at("text", 11),
        at("clean", 15),
        at("clean", 6),
        ["find_symbol", {"name": "get", "file_path": "shop/net.py:2"}],
    ])));
}

#[test]
fn a_name_is_what_its_language_says_it_is() {
    let project =
        Project::new(&[("a.js", "const name$ = 1, name = 2;\nlog(name$);\nlog(name);\n")]);
    let mut server = project.serve();
    assert_eq!(places(&mut server, "name$"), ["a.js:1", "a.js:2"].map(String::from).into());
    assert_eq!(places(&mut server, "name"), ["a.js:1", "a.js:3"].map(String::from).into());
}

#[test]
fn overloads_that_are_not_told_apart_are_named() {
    let text = "class A {\n  void put(int a) {}\n  void put(String a) {}\n  void put() {}\n}\n";
    let project = Project::new(&[("A.java", text)]);
    let mut server = project.serve();
    let mut at = |line| {
        server.ok("find_references", json!({"name": "put", "file_path": "A.java", "line": line}))
    };
    assert!(at(2).contains("[2 overloads take as many arguments"));
    assert!(!at(4).contains("overloads"));
}

#[test]
fn cycles_of_imports_bases_and_aliases_end() {
    let project = Project::new(&[
        (
            "a.py",
            "from b import *\nfrom b import run, B\nclass A(B):\n    x = y\n    y = x\nA().x.run()\nrun()\n",
        ),
        ("b.py", "from a import *\nfrom a import run, A\nclass B(A): ...\nB().run()\n"),
        ("c.py", "class C:\n    def run(self): ...\n"),
        (
            "d.ts",
            "type T<X> = T<T<X>>; interface I extends I {}\nlet t: T<I>, i: I; t.run(); i.run()\nclass D { run() {} }\n",
        ),
        (
            "e.rs",
            "use self::a as b; use self::b as a;\nstruct E; impl Deref for E { fn deref(&self) -> &E {} }\nfn run() { E.run(); a::run(); }\n",
        ),
    ]);
    let answer = project.serve().ok("find_references", json!({"name": "run"}));
    assert!(answer.starts_with("run: 9 lines in 5 files. Sure: 3 definition."), "{answer}");
}

#[test]
fn a_long_chain_of_subclasses_or_calls_is_followed() {
    let classes = (1..=1500).map(|it| format!("class C{it} extends C{} {{}}\n", it - 1));
    let chain = ".me()".repeat(200);
    let text = format!(
        "class C0 {{ C0 me() {{}} void run() {{}} }}\n{}class U {{ void f(C1500 c) {{ c{chain}.run(); }} }}\n",
        classes.collect::<String>()
    );
    let deep = format!(
        "class Deep {{ int f() {{ return {}run(){}; }} }}",
        "(".repeat(20_000),
        ")".repeat(20_000)
    );
    let project = Project::new(&[("A.java", &text), ("Deep.java", &deep)]);
    let answer = project.serve().ok("find_references", json!({"name": "C0.run"}));
    assert!(
        answer.contains("A.java:1502: [call in U.f]") && answer.contains("1 unsure"),
        "{answer}"
    );
}

#[test]
fn namesakes_are_told_apart_in_other_languages() {
    // The file that is meant, then the others. Only lines that hold `yes` mean it.
    let projects: [&[(&str, &str)]; 6] = [
        &[
            ("a/jobs.ts", "export function run() {} // yes\n"),
            ("b/jobs.ts", "export function run() {}\n"),
            ("a/main.ts", "import { run } from './jobs'; // yes\nrun(); // yes\n"),
            ("b/main.ts", "import { run } from './jobs';\nrun();\n"),
            ("main.ts", "import * as first from './a/jobs';\nfirst.run(); // yes\n"),
        ],
        &[
            ("src/jobs.rs", "pub fn run() {} // yes\n"),
            ("src/tasks.rs", "pub fn run() {}\nfn again() { run() }\n"),
            (
                "src/main.rs",
                "mod jobs;\nmod tasks;\nuse crate::jobs::run; // yes\nfn main() {\n  let run = run(); // yes\n  drop(run);\n  tasks::run();\n}\n",
            ),
        ],
        &[
            (
                "jobs/job.go",
                "package jobs\ntype Job struct{}\nfunc (j *Job) run() {} // yes\nfunc (j *Job) again() { j.run() } // yes\n",
            ),
            (
                "jobs/task.go",
                "package jobs\ntype Task struct{}\nfunc (t Task) run() {}\nfunc both(a *Job, b Task) {\n\ta.run() // yes\n\tb.run()\n}\n",
            ),
        ],
        &[
            ("Job.java", "class Job { void run() {} } // yes\n"),
            (
                "Quick.java",
                "class Quick {\n  Job job = new Job() {\n    void run() {} // yes\n  };\n}\n",
            ),
            ("Task.java", "class Task { void run() {}\n  void again() { run(); } }\n"),
            (
                "Late.java",
                "class Late extends Job {\n  Task other;\n  void again() {\n    run(); // yes\n    other.run();\n  }\n}\n",
            ),
        ],
        &[
            ("job.c", "int run(void) { return 0; } // yes\n"),
            ("job.h", "int run(void); // yes\n"),
            ("main.c", "#include \"job.h\"\nint main(void) { return run(); } // yes\n"),
            (
                "own.c",
                "static int run(void);\nstatic int run(void) { return 1; }\nint again(void) { return run(); }\n",
            ),
        ],
        &[
            ("job.rb", "class Job\n  def run; end # yes\nend\n"),
            (
                "task.rb",
                "class Task\n  def run; end\n  def again\n    run\n    a = Job.new\n    a.run # yes\n  end\nend\n",
            ),
        ],
    ];
    for files in projects {
        let project = Project::new(files);
        let answer =
            project.serve().ok("find_references", json!({"name": "run", "file_path": files[0].0}));
        let (likely, other) = answer.split_once("Probably another of that name:\n").expect(&answer);
        assert!(
            likely.lines().skip(1).all(|line| line.contains("yes") && !line.contains('?')),
            "{answer}"
        );
        assert!(other.lines().all(|line| !line.contains("yes") && line.contains('?')), "{answer}");
    }
}

#[test]
fn no_line_is_dropped_however_broken_the_code() {
    let mut random = fastrand::Rng::with_seed(11);
    let project = Project::new(&[]);
    let mut server = project.serve_with(&[("MOATLESS_MAX_OUTPUT", "200000")]);
    for _ in 0..6 {
        let mut expected = BTreeSet::new();
        for (path, sample) in SAMPLES {
            let mut text = sample.replace("  => ", " ").replace(" other code", "");
            for _ in 0..random.usize(..6) {
                let at = text.floor_char_boundary(random.usize(..text.len()));
                let scrap =
                    random.choice(["\"", "(", "}", "/*", "\r\n", " run ", "é", "\n  "]).unwrap();
                text.replace_range(at..text.floor_char_boundary(at + random.usize(..12)), scrap);
            }
            let holds = |line: &str| {
                line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "run")
            };
            let lines = (1..).zip(text.split('\n')).filter(|(_, line)| holds(line));
            expected.extend(lines.map(|(number, _)| format!("{path}:{number}")));
            project.write(path, text);
        }
        assert_eq!(places(&mut server, "run"), expected);
    }
}

#[test]
fn lines_past_the_limit_are_counted() {
    let project = Project::new(&[("a.txt", &"run\n".repeat(20_005))]);
    let answer = project.serve().ok("find_references", json!({"name": "run", "max_results": 1}));
    assert!(
        answer.contains("Showing 1 of 20000 lines, and 5 more uses were not examined."),
        "{answer}"
    );
}

fn places(server: &mut Server, name: &str) -> BTreeSet<String> {
    let answer = server.ok("find_references", json!({"name": name, "max_results": 1000}));
    answer.lines().filter_map(|line| Some(line.split_once(": [")?.0.to_owned())).collect()
}
