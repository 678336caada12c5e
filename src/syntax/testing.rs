//! Which files and definitions are tests, by the rules in each language's spec.

use super::names::is_word;
use super::{Definition, Language};
use crate::text::words;

/// What a definition's own text says about testing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Testing {
    No,
    /// Named as a test, which makes it one only in a test file.
    Named,
    /// Marked as a test, wherever it is.
    Case,
    /// A suite, a module of tests, or anything else inside one of these or inside a test.
    Support,
}

/// For a file in none of our languages.
const COMMON_FILES: &[&str] = &[
    "test_*", "test-*", "*_test", "*_tests", "*-test", "*.test", "*_spec", "*.spec", "*Test",
    "*Tests", "*Spec",
];
const TEST_FOLDERS: &[&str] = &["__tests__", "spec", "e2e"];
/// Inside a folder of tests, these hold what the tests use.
const SUPPORT_FOLDERS: &[&str] = &["fixtures", "support", "helpers", "testdata", "common"];

impl Testing {
    /// Each value, at the index of its discriminant.
    pub const ALL: [Self; 4] = [Self::No, Self::Named, Self::Case, Self::Support];

    pub(super) fn of(
        language: Language,
        text: &str,
        own: &Definition,
        parent: Option<&Definition>,
    ) -> Self {
        let head = text.get(own.bytes.start..own.name_bytes.start).unwrap_or_default();
        match language.spec().tests.recognise.map_or(Self::No, |recognise| recognise(own, head)) {
            Self::No if parent.is_some_and(Definition::is_test_code) => Self::Support,
            // No runner collects a function that is local to another.
            Self::Named if parent.is_some_and(|it| it.kind.is_callable()) => Self::No,
            testing => testing,
        }
    }

    /// `Case` for a function with one of these annotations or attributes in its `head`.
    pub(super) fn by_mark(definition: &Definition, head: &str, marks: &[&str]) -> Self {
        let is_mark = |(at, mark): (usize, &str)| {
            let (before, after) = (&head[..at], &head[at + mark.len()..]);
            let opener = before.trim_end_matches(|c| is_word(c) || matches!(c, '.' | ':' | '\\'));
            let is_listed =
                opener.trim_end().ends_with(',') && opener.rfind('[') > opener.rfind([']', '(']);
            !before.ends_with(is_word)
                && !after.starts_with(is_word)
                && (opener.ends_with(['@', '[']) || is_listed)
        };
        let is_marked = definition.kind.is_callable()
            && head.contains(['@', '['])
            && marks.iter().any(|mark| head.match_indices(mark).take(8).any(is_mark));
        if is_marked { Self::Case } else { Self::No }
    }

    /// `Named` for a function whose name starts with one of the `prefixes`.
    pub(super) fn by_name(definition: &Definition, prefixes: &[&str]) -> Self {
        let is_named = prefixes.iter().any(|prefix| definition.name.starts_with(prefix));
        if is_named && definition.kind.is_callable() { Self::Named } else { Self::No }
    }

    pub(super) fn or(self, other: Self) -> Self {
        if self == Self::No { other } else { self }
    }
}

/// Whether a runner would look for tests in this file, going by its language's naming rules.
pub fn is_test_file(path: &str) -> bool {
    let (folders, stem) = split(path);
    let (anywhere, in_folders) = patterns(path);
    let fits = |patterns: &[&str]| patterns.iter().any(|pattern| subject(pattern, stem).is_some());
    let is_in_test_folder = || {
        let mut inwards = folders.split('/').skip_while(|folder| !is_test_folder(folder));
        // A name that says nothing counts only outside the folders of helpers.
        inwards.next().is_some()
            && (in_folders != ["*"] || !inwards.any(|folder| SUPPORT_FOLDERS.contains(&folder)))
    };
    fits(anywhere) || (fits(in_folders) && is_in_test_folder())
}

/// `tests`, `Shop.Tests`, `commonTest`, `test_suite`, `spec`.
pub fn is_test_folder(name: &str) -> bool {
    let is_test =
        |part: &str| part.eq_ignore_ascii_case("test") || part.eq_ignore_ascii_case("tests");
    TEST_FOLDERS.contains(&name) || (name.contains("est") && words::parts(name).any(is_test))
}

/// A file's stem without what marks it as a test: `cart` for `test_cart.py` and `cart.spec.ts`.
pub fn tested_name(path: &str) -> &str {
    let ((_, stem), (anywhere, in_folders)) = (split(path), patterns(path));
    let mut subjects = anywhere.iter().chain(in_folders).filter_map(|it| subject(it, stem));
    subjects.find(|subject| !subject.is_empty()).unwrap_or(stem)
}

fn patterns(path: &str) -> (&'static [&'static str], &'static [&'static str]) {
    let tests = Language::from_path(path).map(|language| &language.spec().tests);
    tests.map_or((COMMON_FILES, &[]), |tests| (tests.files, tests.files_in_test_folders))
}

/// The folders and the stem.
fn split(path: &str) -> (&str, &str) {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    (folders, name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

/// What `*` stands for, if the stem fits the pattern.
fn subject<'a>(pattern: &str, stem: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((start, end)) => stem.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == stem).then_some(""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::FileFacts;

    #[test]
    fn each_language_names_its_test_files_in_its_own_way() {
        let tests = "test_cart.py a/tests.py cart_test.go cart.spec.ts test/cart.js tests/cart.rs \
            src/test/java/common/TestCart.java CartTests.cs spec/cart_spec.rb cart_unittest.cc CartSpec.groovy";
        for path in tests.split(' ') {
            assert!(is_test_file(path), "{path}");
            assert!(matches!(tested_name(path), "cart" | "Cart" | "tests"), "{path}");
        }
        let others = "contest.py tests/conftest.py test_helpers.go test/helpers/a.js tests/common/mod.rs \
            src/main/TypeSpec.java src/main/TestKit.java api_spec.py";
        for path in others.split(' ') {
            assert!(!is_test_file(path), "{path}");
        }
    }

    #[test]
    fn tests_are_told_by_their_marks_names_and_calls() {
        let cases = [
            (
                "a.rs",
                "fn test_no() {}\n#[cfg(test)]\nmod unit {\n#[tokio::test]\nasync fn a() {}\nfn help() {}\n}",
                "a",
            ),
            (
                "test_a.py",
                "class T:\n  def test_a(self):\n    def test_no(): pass\n  def help(self): pass",
                "test_a",
            ),
            ("a.py", "def test_connection(): pass", ""),
            (
                "a_test.go",
                "func TestA(t *testing.T) {}\nfunc Testify() {}\nfunc FuzzB(f *testing.F) {}",
                "TestA FuzzB",
            ),
            ("A.java", "class A { @org.junit.Test void a() {} @Override Test no() {} }", "a"),
            ("A.cs", "class A { [Slow, Fact] void a() {} [Obsolete] Test no() {} }", "a"),
            ("A.kt", "class A {\n  @Test\n  fun `a b`() {}\n  fun no() {}\n}\n", "a b"),
            ("a.cc", "TEST(Cart, Totals) {}\nvoid no() {}\n", "Totals"),
            (
                "ATest.php",
                "<?php class A { function testA() {} #[Test] function b() {} function no() {} }",
                "testA b",
            ),
            ("ATests.swift", "class A {\n  func testA() {}\n  @Test func b() {}\n}\n", "testA b"),
            (
                "a.ts",
                "describe('s', () => { it.each([1])(`a %d`, () => {}); test.only(\"b\", f); /x/.test('no') })",
                "a %d b",
            ),
            ("a.rb", "RSpec.describe Cart do\n  it 'a' do\n  end\nend\n", "a"),
            ("a.scala", "class A extends S {\n  test(\"a\") {\n    1\n  }\n}\n", "a"),
        ];
        for (path, text, expected) in cases {
            let facts = FileFacts::of_file(path, text);
            let all = facts.definitions.iter().chain(&facts.test_blocks);
            let tests: Vec<&str> = all.filter(|it| it.is_test(path)).map(|it| &*it.name).collect();
            assert_eq!(tests.join(" "), expected, "{path}");
        }
    }

    #[test]
    fn what_lies_in_a_module_of_tests_is_test_code() {
        let facts =
            FileFacts::of_file("a.rs", "fn a() {}\n#[cfg(test)]\nmod unit {\n  fn help() {}\n}\n");
        let flags: Vec<bool> = facts.definitions.iter().map(Definition::is_test_code).collect();
        assert_eq!(flags, [false, true, true]);
    }
}
