//! `package:NAME`: dependencies as each ecosystem installs them, and nothing beyond them.

use insta::assert_snapshot;
use serde_json::json;

use crate::harness::{Project, Server};

const SITE: &str = ".venv/lib/python3.11/site-packages";

fn install_wheel(project: &Project, name_and_version: &str, files: &[(&str, &str)]) {
    project.write(".venv/pyvenv.cfg", "home = /usr/bin\n");
    // uv writes this rule.
    project.write(".venv/.gitignore", "*\n");
    files.iter().for_each(|(path, text)| project.write(&format!("{SITE}/{path}"), text));
    let record: String = files.iter().map(|(path, _)| format!("{path},,\n")).collect();
    project.write(&format!("{SITE}/{name_and_version}.dist-info/RECORD"), record);
}

fn python_project() -> Project {
    let project = Project::new(&[
        ("app.py", "import glaze\nfrom ns.sand import sift\nsift()\n"),
        ("../secret/key.py", "hidden = 1\n"),
    ]);
    install_wheel(
        &project,
        "Py_Glaze-2.4.1",
        &[("glaze/__init__.py", "def mix():\n    return 1\n")],
    );
    install_wheel(&project, "solo-1.0", &[("solo.py", "def mix(): pass\n")]);
    install_wheel(
        &project,
        "kiln-3",
        &[("kiln/__init__.py", ""), ("_kiln/__init__.py", "mix = 1\n")],
    );
    install_wheel(&project, "ns_clay-0.1", &[("ns/clay/__init__.py", "def mix(): pass\n")]);
    install_wheel(&project, "ns_sand-0.2", &[("ns/sand/__init__.py", "def sift(): pass\n")]);
    project
}

/// The package's files, and the note that names it.
fn listing(server: &mut Server, name: &str) -> String {
    let workspace = format!("package:{name}");
    server.call("find_files", json!({"pattern": "*", "workspace": workspace})).text
}

fn listings(project: &Project, names: &[&str]) -> String {
    let mut server = project.serve();
    names
        .iter()
        .map(|name| format!("> {name}\n{}\n", listing(&mut server, name).trim_end()))
        .collect()
}

#[test]
fn python_packages_are_found_by_distribution_or_import_name() {
    let project = python_project();
    project.write("libs/own/src/own/__init__.py", "");
    let source = project.path("libs/own/src");
    install_wheel(&project, "own-0.0.1", &[("_own.pth", source.to_str().unwrap())]);
    let names = ["glaze", "py-glaze", "solo", "kiln", "ns.sand.fine", "own", "glaze@1", "absent"];
    assert_snapshot!(listings(&project, &names));
}

#[test]
fn a_package_is_read_by_every_tool_and_changed_by_none() {
    let project = python_project();
    assert_snapshot!(project.transcript(json!([
        ["find_function", {"function_name": "mix", "workspace": "package:glaze"}],
        ["view_code", {"file_path": "glaze/__init__.py:1-2", "workspace": "package:glaze"}],
        ["grep", {"pattern": "mix", "workspace": "package:kiln"}],
        ["read_file", {"file_path": "glaze/__init__.py", "workspace": "package:solo"}],
        ["read_file", {"file_path": format!("{SITE}/glaze/__init__.py")}],
        ["find_function", {"function_name": "glaze.mix"}],
        ["find_function", {"function_name": "sift"}],
        ["find_symbol", {"name": "sift", "file_path": "app.py:3"}],
    ])));
    let mut server = project.serve();
    let listed = server.request("tools/list", json!({}));
    for tool in listed["result"]["tools"].as_array().unwrap() {
        if tool["annotations"]["readOnlyHint"] != true {
            let arguments = json!({"workspace": "package:glaze", "file_path": "__init__.py"});
            let error = server.error(tool["name"].as_str().unwrap(), arguments);
            assert!(error.contains("a package is only read"), "{error}");
        }
    }
    let mut closed = project.serve_with(&[("MOATLESS_PACKAGES", "false")]);
    assert!(listing(&mut closed, "glaze").contains("MOATLESS_PACKAGES"));
}

#[test]
#[cfg(unix)]
fn npm_packages_are_found_through_links_and_in_subprojects() {
    let store = "node_modules/.pnpm/left-pad@1.3.0/node_modules/left-pad";
    let project = Project::new(&[
        ("package.json", "{}"),
        (".gitignore", "dist/\nnode_modules/\n"),
        (&format!("{store}/package.json"), r#"{"version": "1.3.0"}"#),
        (&format!("{store}/.gitignore"), "dist\n"),
        (&format!("{store}/dist/index.js"), ""),
        ("node_modules/@types/left-pad/package.json", r#"{"version": "1.2.0"}"#),
        ("node_modules/@types/my__ui/package.json", r#"{"version": "4.0.0"}"#),
        ("web/package.json", "{}"),
        ("web/node_modules/left-pad/package.json", r#"{"version": "0.9.0"}"#),
    ]);
    project.link("node_modules/left-pad", store.trim_start_matches("node_modules/"));
    assert_snapshot!(listings(&project, &["left-pad/dist/index.js", "left-pad@0.9.0", "@my/ui"]));
}

#[test]
fn crates_are_found_at_the_locked_version() {
    let entry = |name: &str, version: &str, source: &str| {
        format!("[[package]]\nname = '{name}'\nversion = '{version}'\nsource = '{source}'\n")
    };
    let lock = [
        "[[package]]\nname = 'app'\nversion = '1.0.0'\ndependencies = ['pot-lid 1.0.0']\n".into(),
        entry("pot-lid", "1.0.0", "registry+x"),
        entry("pot-lid", "2.0.0", "registry+x"),
        entry("kept", "0.3.0", "registry+x"),
        entry("forked", "0.1.0", "git+x#abc1234def"),
        entry("unfetched", "0.1.0", "registry+x"),
    ];
    let registry = "../home/.cargo/registry/src/index-0";
    let project = Project::new(&[
        ("Cargo.toml", "[dependencies]\nlid = { package = 'pot-lid' }\n"),
        ("Cargo.lock", &lock.concat()),
        (&format!("{registry}/pot-lid-1.0.0/one.rs"), ""),
        (&format!("{registry}/pot-lid-2.0.0/two.rs"), ""),
        (&format!("{registry}/unused-1.0.0/lib.rs"), ""),
        ("vendor/kept/Cargo.toml", "[package]\nversion = '0.3.0'\n"),
        ("../home/.cargo/git/checkouts/x-0/abc1234/forked/Cargo.toml", "package.name = 'forked'\n"),
    ]);
    let names = ["pot_lid", "lid@2.0.0", "kept", "forked", "unfetched", "unused"];
    // Windows has its home folder from elsewhere than `HOME`.
    let home = project.home().join(".cargo");
    let mut server = project.serve_with(&[("CARGO_HOME", home.to_str().unwrap())]);
    assert_snapshot!(names.map(|name| listing(&mut server, name).trim_end().to_owned()).join("\n"));
}

#[test]
fn go_modules_are_found_at_the_required_version() {
    let manifest = "module app\n\nrequire example.com/Pots/lid/v2 v2.1.0\nrequire (\n\
        \texample.com/old v1.0.0 // indirect\n\texample.com/kept v0.1.0\n\texample.com/out v0.1.0\n)\n\
        replace example.com/old => example.com/new v1.1.0\nreplace example.com/out => ../secret\n";
    let project = Project::new(&[
        ("go.mod", manifest),
        ("../go/pkg/mod/example.com/!pots/lid/v2@v2.1.0/knob/knob.go", ""),
        ("../go/pkg/mod/example.com/new@v1.1.0/new.go", ""),
        ("vendor/example.com/kept/kept.go", ""),
        ("../secret/key.go", ""),
    ]);
    let names = ["example.com/Pots/lid/v2/knob", "lid", "old", "kept", "out"];
    let mut server = project.serve_with(&[("GOPATH", project.path("../go").to_str().unwrap())]);
    assert_snapshot!(names.map(|name| listing(&mut server, name).trim_end().to_owned()).join("\n"));
}

#[test]
#[cfg(unix)]
fn no_name_link_or_path_file_leads_outside() {
    let project = python_project();
    let (secret, base) = (project.path("../secret"), project.path(".."));
    let (secret, base) = (secret.to_str().unwrap(), base.to_str().unwrap());
    project.write("package.json", "{}");
    project.write("node_modules/plain/index.js", "");
    project.write(".git/hidden.py", "hidden = 1\n");
    project.link("node_modules/linked", secret);
    project.link("node_modules/history", "../.git");
    project.link("node_modules/plain/door", secret);
    project.link(&format!("{SITE}/door"), secret);
    project.write("web/package.json", "{}");
    project.link("web/node_modules", base);
    install_wheel(&project, "secret-1", &[("secret.pth", base), ("key.pth", secret)]);
    install_wheel(&project, "climber-1", &[("../../../../../secret/key.py", "hidden = 1\n")]);
    install_wheel(&project, "mixed-1", &[("door/key.py", "hidden = 1\n"), ("mixed.py", "")]);
    let lock =
        "[[package]]\nname = 'far'\nversion = '1/../../../../../../secret'\nsource = 'registry+x'";
    project.write("Cargo.lock", lock);

    let mut server = project.serve_with(&[("MOATLESS_ALLOW_VERSION_CONTROL", "false")]);
    let paths = ["", "..", "../../secret", secret, "plain/../../../secret", "..\\secret", "\0"];
    let names = ["linked", "history", "door", "secret", "key", "climber", "far"];
    for name in paths.into_iter().chain(names) {
        assert!(listing(&mut server, name).starts_with("Error:"), "{name}");
    }
    for workspace in ["package:plain", "package:mixed", "package:solo"] {
        let found = server.ok("grep", json!({"pattern": "hidden =", "workspace": workspace}));
        assert!(found.starts_with("No match"), "{found}");
        for path in ["door/key.py", "../linked/key.py", "../../app.py", "glaze/__init__.py"] {
            server.error("read_file", json!({"file_path": path, "workspace": workspace}));
        }
    }
}
