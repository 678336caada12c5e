//! `semantic_search` without vectors.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::harness::{Project, Server};

const CART: &str = r#"from shop.tax import tax_rate

MOST_ITEMS = 40


class Cart:
    """The goods that a customer is about to buy."""

    def total(self, country):
        """Sum the prices and add sales tax."""
        net = sum(item.price for item in self.items)
        return net * (1 + tax_rate(country))

    def add(self, item):
        if len(self.items) >= MOST_ITEMS:
            raise ValueError("there is no room for another article")
        self.items.append(item)
"#;

fn shop() -> Project {
    Project::new(&[
        ("shop/cart.py", CART),
        (
            "shop/tax.py",
            "def tax_rate(country):\n    # 按国家查找税率\n    return RATES[country]\n",
        ),
        (
            "shop/mail.py",
            "def send_receipt(order):\n    # 領収書をメールで送信する\n    smtp.send(order)\n",
        ),
        ("shop/session.py", "def delete_expired(store):\n    store.drop(older_than=cfg.ttl)\n"),
        (
            "tests/test_cart.py",
            "def test_total_adds_sales_tax():\n    assert Cart().total('de') == 0\n",
        ),
        (
            "docs/taxes.md",
            "# Taxes\n\nThe total of a cart includes sales tax. Reverse charge is explained here.\n",
        ),
        ("deploy.yaml", "replicas: 3\nreadiness_probe: /alive\n"),
        ("vendor/money/round.py", "def bankers_rounding(total):\n    return round(total)\n"),
        ("api_pb2.py", "class ShipmentManifest:\n    pass\n"),
    ])
}

/// The first line of each hit.
fn hits(server: &mut Server, arguments: Value) -> Vec<String> {
    let answer = server.ok("semantic_search", arguments);
    answer.lines().filter(|line| !line.starts_with([' ', '['])).map(str::to_owned).collect()
}

#[test]
fn hits_show_their_definition_and_telling_lines() {
    assert_snapshot!(shop().transcript(json!([
        ["semantic_search", {"query": "how is sales tax added to the total", "max_results": 4}],
        ["semantic_search", {"query": "quantum entanglement of the cart wheels", "max_results": 1}],
        ["semantic_search", {"query": "zebra"}],
        ["semantic_search", {"query": "cart", "file_pattern": "*.go"}],
    ])));
}

#[test]
fn each_kind_of_query_finds_its_target_first() {
    let report = "Crash at checkout\n\nIt worked last week.\n\nTraceback (most recent call last):\n  \
        File \"/usr/lib/web/server.py\", line 80, in serve\n  File \"/srv/app/shop/tax.py\", line 3, in tax_rate\n\
        KeyError: 'xx'\n\nrequests: 2.31.0\nI would expect a helpful message for a country that is unknown.";
    let expected = [
        ("Cart", "shop/cart.py:6-17 class Cart"),
        ("Cart.add", "shop/cart.py:14-17 method Cart.add"),
        ("MOST_ITEMS", "shop/cart.py:3-3 constant MOST_ITEMS"),
        ("shop/mail.py", "shop/mail.py:1-3"),
        ("there is no room for another article", "shop/cart.py:14-17 method Cart.add"),
        ("remove stale entries", "shop/session.py:1-2 function delete_expired"),
        (report, "shop/tax.py:1-3 function tax_rate"),
        ("查找税率", "shop/tax.py"),
        ("領収書の送信", "shop/mail.py"),
        ("tests for the cart total", "tests/test_cart.py"),
        ("documentation on sales tax", "docs/taxes.md"),
        ("reverse charge", "docs/taxes.md"),
        ("readiness probe", "deploy.yaml"),
        ("bankers rounding", "vendor/money/round.py"),
        ("ShipmentManifest", "api_pb2.py"),
    ];
    let project = shop();
    let mut server = project.serve();
    for (query, wanted) in expected {
        let found = hits(&mut server, json!({"query": query}));
        assert!(found[0].starts_with(wanted), "{query}: {found:?}");
    }
}

#[test]
fn filters_apply_before_the_cut() {
    let project = shop();
    for number in 0..400 {
        project.write(
            &format!("shop/total_{number}.py"),
            "def cart_total(cart):\n    return cart.total\n",
        );
    }
    let mut server = project.serve();
    server.wait_for_index();
    let expected = [
        ("category", "test", "tests/test_cart.py:1-2 function test_total_adds_sales_tax"),
        ("category", "docs", "docs/taxes.md:1-3 text"),
        ("filter_type", "class", "shop/cart.py:6-17 class Cart"),
        ("filter_type", "class_header", "shop/cart.py:6-17 class Cart"),
        ("filter_type", "method", "shop/cart.py:9-12 method Cart.total"),
        ("filter_type", "context", "shop/cart.py:1-3 context"),
        ("file_pattern", "vendor", "vendor/money/round.py:1-2 function bankers_rounding"),
    ];
    for (name, value, wanted) in expected {
        let found =
            hits(&mut server, json!({"query": "cart total", name: value, "max_results": 2}));
        assert!(found.iter().any(|hit| hit == wanted), "{name}={value}: {found:?}");
    }
    let code = hits(&mut server, json!({"query": "sales tax", "category": "implementation"}));
    assert!(code.iter().all(|hit| hit.starts_with("shop/")), "{code:?}");
}

#[test]
fn tests_inside_a_source_file_count_as_tests() {
    let source =
        "pub fn checksum() {}\n\n#[cfg(test)]\nmod tests {\n    fn checksum_wraps() {}\n}\n";
    let project = Project::new(&[("src/lib.rs", source)]);
    let mut server = project.serve();
    let mut only = |category| hits(&mut server, json!({"query": "checksum", "category": category}));
    assert_eq!(only("implementation"), ["src/lib.rs:1-1 function checksum"]);
    assert_eq!(only("test"), ["src/lib.rs:5-5 function tests.checksum_wraps"]);
}

#[test]
fn hits_are_spread_over_files_before_any_file_repeats() {
    let many: String =
        (0..20).map(|n| format!("def parse_header_{n}():\n    return header\n\n")).collect();
    let project = Project::new(&[("header.py", &many)]);
    (0..4).for_each(|n| project.write(&format!("other{n}.py"), "def run():\n    print(header)\n"));
    let found = hits(&mut project.serve(), json!({"query": "parse header"}));
    let from_header: Vec<bool> = found.iter().map(|hit| hit.starts_with("header.py")).collect();
    assert_eq!(from_header, [true, false, false, false, false, true, true, true, true, true]);
}

/// The files of the hits, in order.
fn files(project: &Project, query: &str) -> Vec<String> {
    let mut server = project.serve();
    server.wait_for_index();
    let found = hits(&mut server, json!({"query": query}));
    found.iter().map(|hit| hit.split(':').next().unwrap().to_owned()).collect()
}

#[test]
fn a_file_that_joins_others_ranks_below_them() {
    let function = |topic: &str, size: usize| {
        let steps = "    total += weigh_parcel(parcel, scale);\n".repeat(5 + size);
        format!("int {topic}_{size}(int parcel) {{\n{steps}}}\n\n")
    };
    let (project, mut joined) = (Project::new(&[]), String::new());
    for (at, topic) in ["customs", "postage", "routing"].into_iter().enumerate() {
        let text: String = (4 * at..4 * at + 4).map(|size| function(topic, size)).collect();
        project.write(&format!("lib/part{at}.c"), &text);
        joined += &text;
    }
    project.write("parcel.c", joined);
    let report = "Parcels get the wrong weight\n\nThe total for customs and postage is too high \
        when the scale is used, and routing then sends the parcel by freight. It was right before.";
    let found = files(&project, report);
    assert_eq!(found.iter().position(|path| path == "parcel.c"), Some(3), "{found:?}");
}

#[test]
fn git_attributes_tell_a_role() {
    let text = "def parse_header(line):\n    return line\n";
    let project = Project::new(&[("a/header.py", text), ("b/header.py", text)]);
    assert_eq!(files(&project, "parse a header")[0], "a/header.py");
    for rules in
        ["a/** linguist-generated", "*.py linguist-vendored=true\r\nb/* -linguist-vendored"]
    {
        project.write(".gitattributes", rules);
        assert_eq!(files(&project, "parse a header")[0], "b/header.py", "{rules}");
    }
}

#[test]
fn a_test_folder_without_tests_is_a_library() {
    let project = Project::new(&[
        ("web/test/client.py", "def follow_redirect(reply):\n    return reply.redirect\n"),
        ("web/views.py", "def page(reply):\n    # May follow a redirect.\n    return reply\n"),
    ]);
    assert_eq!(files(&project, "follow a redirect")[0], "web/test/client.py");
    project.write("web/test/test_views.py", "def test_page():\n    assert page\n");
    assert_eq!(files(&project, "follow a redirect")[0], "web/views.py");
}

#[test]
fn a_fuller_question_finds_what_a_short_one_does() {
    let routine = |name| {
        format!(
            "def {name}(worker):\n    # An idle worker takes tasks from the scheduler.\n    worker.tasks.poll()\n\n"
        )
    };
    let mut text: String = ["run", "park", "wake", "drain", "close"].map(routine).concat();
    text += "def steal(worker):\n    return others(worker).pop()\n";
    let project = Project::new(&[("scheduler/worker.py", &text)]);
    let mut server = project.serve();
    server.wait_for_index();
    for query in [
        "how does stealing work",
        "how does an idle worker steal tasks from other workers in the scheduler",
    ] {
        let found = hits(&mut server, json!({"query": query}));
        assert!(found[0].ends_with("function steal"), "{query}: {found:?}");
    }
}

#[test]
fn odd_queries_get_an_answer() {
    let project = shop();
    let mut server = project.serve();
    let long = "é/ü. `a.b` \"x y z\" <!-- ".repeat(5000);
    let (unspaced, modules) = ("按国家查找税率".repeat(4600), "a::b ".repeat(8000));
    for query in [
        "the", "?", " ", "...", "::", "a.", "<!-- -->", "\n\n", "İ ǅ ß", "--", "v1/", &long,
        &unspaced, &modules,
    ] {
        server.ok("semantic_search", json!({"query": query}));
    }
    let refusal = server.error("semantic_search", json!({"query": "word ".repeat(50_000)}));
    assert!(refusal.contains("over the limit"), "{refusal}");
}
