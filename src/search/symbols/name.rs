//! A symbol's name as a caller writes it, and which definitions it means.

use anyhow::{Result, ensure};

use crate::syntax::{Definition, Kind, Language};

const LONGEST: usize = 1000;
/// Callers copy these along with a name, from source or from an outline.
const KEYWORDS: [&str; 12] = [
    "class",
    "def",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "interface",
    "method",
    "struct",
    "trait",
    "type",
];
/// Parts of a scope that callers leave out.
const IMPLIED: [&str; 3] = ["Companion", "constructor", "prototype"];

/// `cost`, `Cart.cost`, `shop::Cart<T>::cost()`, or `Cart.cost@12` for the one named on line 12.
#[derive(Clone, Debug)]
pub struct Name {
    /// The last part.
    pub bare: String,
    qualifiers: Vec<String>,
    /// As given, for the rare name with a separator in it.
    written: String,
    line: Option<u32>,
}

impl Name {
    pub fn parse(given: &str) -> Result<Self> {
        let given = given.trim();
        ensure!(
            (1..=LONGEST).contains(&given.len()),
            "a name has 1 to {LONGEST} bytes. Give just the name, such as total or Cart.total."
        );
        let numbered =
            given.rsplit_once('@').and_then(|(name, line)| Some((name, line.parse().ok()?)));
        let (written, line) = numbered.map_or((given, None), |(name, line)| (name, Some(line)));
        let keyword = written.split_once(' ').filter(|(first, _)| KEYWORDS.contains(first));
        let (plain, operator) = split_operator(keyword.map_or(written, |(_, name)| name.trim()));
        let mut qualifiers: Vec<String> = without_brackets(&without_trait(plain))
            .replace("->", ".")
            .split(['.', ':', '\\', '/'])
            .flat_map(|part| match part.split_once('#') {
                Some(("r", raw)) => [raw, ""],
                Some((owner, member)) if !owner.is_empty() => [owner, member],
                _ => [part, ""],
            })
            .flat_map(nested_classes)
            .filter(|part| !matches!(*part, "" | "<locals>"))
            .map(str::to_owned)
            .collect();
        let bare = operator.map(str::to_owned).or_else(|| qualifiers.pop());
        if qualifiers.len() > 1 {
            qualifiers.pop_if(|last| last == "prototype");
        }
        Ok(Self {
            bare: bare.unwrap_or_else(|| written.into()),
            qualifiers,
            written: written.into(),
            line,
        })
    }

    /// A definition's own name, taken as it is.
    pub fn bare(name: &str) -> Self {
        Self { bare: name.into(), qualifiers: Vec::new(), written: name.into(), line: None }
    }

    pub fn written(&self) -> &str {
        &self.written
    }

    pub fn is_qualified(&self) -> bool {
        !self.qualifiers.is_empty()
    }

    /// The part before the last.
    pub fn qualifier(&self) -> Option<&str> {
        self.qualifiers.last().map(String::as_str)
    }

    pub fn unqualified(&self) -> Self {
        Self { qualifiers: Vec::new(), ..self.clone() }
    }

    /// What a definition's own name may be.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.bare).chain(Some(&*self.written).filter(|it| *it != self.bare))
    }

    /// Whether it is a trailing part of the definition's qualified name, after the modules of `path`.
    pub fn matches_in<T: AsRef<str>>(&self, definition: &Definition<T>, path: &str) -> bool {
        let name = definition.name.as_ref();
        self.line.is_none_or(|line| line == definition.name_line)
            && (name == self.written
                || (name == self.bare && self.qualifies(definition.scope.as_ref(), path)))
    }

    /// Whether the leading parts fit a definition in `scope`, in the file at `path`.
    pub fn qualifies(&self, scope: &str, path: &str) -> bool {
        let mut wanted = self.qualifiers.iter().rev().peekable();
        for owner in scope.rsplit('.').filter(|owner| !owner.is_empty()) {
            let is_named = wanted.next_if(|wanted| *wanted == owner).is_some();
            if !is_named && wanted.peek().is_some() && !IMPLIED.contains(&owner) {
                return false;
            }
        }
        let mut modules = path.rsplit(['/', '.']);
        let leading = &self.qualifiers[..wanted.len()];
        wanted.all(|wanted| wanted == "crate" || modules.any(|module| module == wanted))
            || (!scope.is_empty() && may_be_package(leading, path))
    }

    /// The definitions of one file that it means. A type stands for its `impl` blocks.
    pub fn select<'a>(&self, definitions: &'a [Definition], path: &str) -> Vec<&'a Definition> {
        let mut found: Vec<&Definition> =
            definitions.iter().filter(|it| self.matches_in(it, path)).collect();
        // A name given in full does not also mean the nested ones that end in it.
        let in_full = [&self.qualifiers[..], std::slice::from_ref(&self.bare)].concat().join(".");
        if self.is_qualified() && found.iter().any(|it| it.qualified_name() == in_full) {
            found.retain(|it| it.qualified_name() == in_full);
        }
        // A constructor or a block that bears the type's name is not what the name alone means.
        if found.iter().any(|it| it.kind.is_type()) {
            found.retain(|it| it.kind.is_type() || !(it.kind == Kind::Impl || it.is_constructor()));
        }
        found
    }
}

/// A JVM file may declare any package, unless its folders spell one: they then tell namesakes apart.
fn may_be_package(parts: &[String], path: &str) -> bool {
    let is_root = |folder: &str| {
        matches!(folder, "com" | "org") || parts.first().is_some_and(|first| first == folder)
    };
    parts.iter().all(|part| part.starts_with(char::is_lowercase))
        && Language::from_path(path).is_some_and(|it| it.conventions().declares_package)
        && !path.split('/').any(is_root)
}

/// The JVM's `Outer$Inner`. Any other `$` belongs to the name.
fn nested_classes(part: &str) -> impl Iterator<Item = &str> {
    let is_nested = part.split('$').all(|class| class.starts_with(char::is_uppercase));
    part.split(move |c| is_nested && c == '$')
}

/// Rust's `<Writer as Display>::fmt` becomes `Writer<Display>::fmt`, whose brackets are dropped next.
fn without_trait(name: &str) -> String {
    match name.strip_prefix('<').and_then(|rest| rest.split_once(" as ")) {
        Some((owner, rest)) => {
            format!("{}<{rest}", owner.trim_start_matches('&').trim_start_matches("mut "))
        }
        None => name.to_owned(),
    }
}

/// `Matrix::operator()` keeps its signs.
fn split_operator(name: &str) -> (&str, Option<&str>) {
    let is_operator = |(at, word): &(usize, &str)| {
        (*at == 0 || name[..*at].ends_with([':', '.']))
            && name[at + word.len()..]
                .starts_with(|c: char| !c.is_alphanumeric() && !"_.:".contains(c))
    };
    match name.match_indices("operator").find(is_operator) {
        Some((at, _)) => (&name[..at], Some(&name[at..])),
        None => (name, None),
    }
}

/// Drops type arguments and a parameter list, and the brackets of Go's `(*Server).Run`.
fn without_brackets(name: &str) -> String {
    let (mut kept, mut depth) = (String::new(), 0_u32);
    let name = name.strip_prefix('(').map_or(name, |rest| rest.trim_start_matches('*'));
    for character in name.chars() {
        match character {
            '<' | '(' | '[' if depth > 0 || kept.ends_with(char::is_alphanumeric) => depth += 1,
            '>' | ')' | ']' if depth > 0 => depth -= 1,
            ')' => {}
            _ if depth == 0 => kept.push(character),
            _ => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::definitions;

    #[test]
    fn qualified_names_are_read_as_each_language_writes_them() {
        let java = "class A { void g() {} class E { void h() {} } }";
        let kotlin = "class D {\n  companion object {\n    fun mk() {}\n  }\n}\n";
        let both = "class D {\n  fun mk() {}\n  companion object {\n    fun mk() {}\n  }\n}\n";
        let script = "class A { constructor() { this.h = () => {} } }\nF.prototype.b = () => {}";
        let rust = "mod m { fn r#try() {} }\nimpl<T> Display for W<T> { fn fmt() {} }";
        let cases = [
            ("a.js", script, "F.prototype.b", "F.b"),
            ("a.js", script, "A.h", "A.constructor.h"),
            ("a.js", script, "A.constructor.h", "A.constructor.h"),
            ("a.js", script, "B.h", ""),
            ("a.js", "class A { b$c() {} }", "A.b$c", "A.b$c"),
            ("a.js", "class A$B {}", "A$B", "A$B"),
            ("a.kt", kotlin, "D.mk", "D.Companion.mk"),
            ("a.kt", kotlin, "D$Companion.mk", "D.Companion.mk"),
            ("a.kt", kotlin, "E.mk", ""),
            ("a.kt", both, "D.mk", "D.mk"),
            ("a.rs", rust, "m::try", "m.try"),
            ("a.rs", rust, "m::r#try", "m.try"),
            ("a.rs", rust, "r#try", "m.try"),
            ("a.rs", rust, "<W as Display>::fmt", "W.fmt"),
            ("a.rs", rust, "<&W<T> as fmt::Display>::fmt", "W.fmt"),
            ("a.rs", rust, "<V as Display>::fmt", ""),
            ("a.py", "def f():\n    def g(): pass\n", "f.<locals>.g", "f.g"),
            ("a.py", "class A:\n    def g(): pass\n", "b.A.g", ""),
            ("A.java", java, "A$E", "A.E"),
            ("A.java", java, "com.x.A$E.h", "A.E.h"),
            ("src/A.java", java, "com.x.A.g", "A.g"),
            ("src/A.java", java, "com.x.B.A.g", ""),
            ("com/x/A.java", java, "com.x.A.g", "A.g"),
            ("com/y/A.java", java, "com.x.A.g", ""),
        ];
        for (path, text, given, expected) in cases {
            let all = definitions(Language::from_path(path).unwrap(), text);
            let meant = Name::parse(given).unwrap().select(&all, path);
            let names: Vec<String> = meant.iter().map(|it| it.qualified_name()).collect();
            assert_eq!(names.join(" "), expected, "{given} in {path}");
        }
    }
}
