//! `find_class` and `find_function`, which differ in the kinds that they take and in what a lone match adds.

use anyhow::Result;

use super::{Answer, Call, Effect, FilePattern, Tool, arguments, render};
use crate::fs::parent;
use crate::index::{File, Source};
use crate::search::Scope;
use crate::search::symbols::{self, Name, Symbol, SymbolMatches};
use crate::syntax::{Definition, Kind, MethodsElsewhere};
use crate::text::{Lines, clip, count};

pub struct FindClass;
pub struct FindFunction;

arguments! {
    pub struct ClassArguments {
        /// Exact name, which may be qualified: Outer.Inner
        class_name: String,
        file_pattern: FilePattern,
    }
}

arguments! {
    pub struct FunctionArguments {
        /// Exact name, which may be qualified: Class.method
        function_name: String,
        file_pattern: FilePattern,
    }
}

const MOST_MATCHES: usize = 50;
const MOST_MEMBERS: usize = 120;
const MOST_SOURCE_LINES: u32 = 200;
const NEAR_NAMES: usize = 5;

/// What tells `find_class` from `find_function`.
struct Lookup {
    noun: &'static str,
    wanted: fn(Kind) -> bool,
    detail: fn(&mut Answer, &Scope, &Source, &Definition),
}

impl Tool for FindClass {
    const NAME: &str = "find_class";
    const DESCRIPTION: &str = "Find where a class, struct, enum, trait, interface or type is defined. A lone match lists its members.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = ClassArguments;

    fn call(call: &Call, args: ClassArguments) -> Result<Answer> {
        find(
            call,
            &args.class_name,
            &args.file_pattern,
            &Lookup { noun: "class", wanted: Kind::is_type, detail: members },
        )
    }
}

impl Tool for FindFunction {
    const NAME: &str = "find_function";
    const DESCRIPTION: &str =
        "Find where a function or method is defined. A lone match shows its source.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = FunctionArguments;

    fn call(call: &Call, args: FunctionArguments) -> Result<Answer> {
        let lookup = Lookup { noun: "function", wanted: Kind::is_callable, detail: source };
        find(call, &args.function_name, &args.file_pattern, &lookup)
    }
}

fn find(call: &Call, given: &str, files: &FilePattern, lookup: &Lookup) -> Result<Answer> {
    let name = Name::parse(given)?;
    call.search(files, |scope| {
        let (mut answer, mut found) = (call.answer(), symbols::exact(scope, &name, &lookup.wanted));
        let wants_class = (lookup.wanted)(Kind::Class);
        // In Ruby a module holds methods as a class does, and its uses look the same.
        if found.symbols.is_empty() && wants_class {
            let mut modules = symbols::exact(scope, &name, &|kind| kind == Kind::Module).symbols;
            modules.retain(|it| it.file.language().is_some_and(|it| it.conventions().modules_hold_methods));
            found.symbols = modules;
        }
        // A name often follows the package that exports it, which is not where it is written.
        let may_be_exported =
            name.qualifier().is_some_and(|it| wants_class || it.starts_with(char::is_lowercase));
        if found.symbols.is_empty() && may_be_exported {
            let is_free = |kind| (lookup.wanted)(kind) && kind != Kind::Method;
            found = symbols::exact(scope, &name.unqualified(), &is_free);
            if !found.symbols.is_empty() {
                let but = if wants_class { "" } else { " that is no method" };
                answer.note(format!("Nothing is nested as {given}, so this is every {}{but}.", name.bare));
            }
        }
        if found.symbols.is_empty() {
            answer.push(format!("No {} named {given} {}.", lookup.noun, render::searched(call, scope)));
            suggest(&mut answer, scope, &name, lookup);
            render::note_package(&mut answer, call, scope, &name);
        }
        list(&mut answer, scope, &found, lookup);
        note_gaps(&mut answer, scope, &name, &found);
        if !found.unparsed.is_empty() {
            let files = render::paths(&found.unparsed);
            answer.note(format!("The name may also be in {files}, too large to index. Name one in file_pattern to look there."));
        }
        render::note_code_passed_over(&mut answer, call, scope);
        if found.timed_out {
            render::note_timeout(&mut answer, call);
        }
        Ok(answer)
    })
}

/// Names the files in which a definition would have been missed.
pub(super) fn note_gaps(answer: &mut Answer, scope: &Scope, name: &Name, found: &SymbolMatches) {
    if !found.cut.is_empty() {
        let files = render::paths(&found.cut);
        answer.note(format!("Partial: the name is in {files}, too large or dense to parse whole. grep finds it there."));
    }
    let foreign =
        if found.symbols.is_empty() { symbols::foreign_files(scope, name) } else { Vec::new() };
    if !foreign.is_empty() {
        let files = render::paths(&foreign);
        answer.note(format!(
            "The name is in {files}, whose language is not parsed. grep finds it there."
        ));
    }
}

fn list(answer: &mut Answer, scope: &Scope, found: &SymbolMatches, lookup: &Lookup) {
    let all = &found.symbols;
    // Bodies come first, so a lone one with its prototypes is at the front.
    let is_lone = all
        .iter()
        .skip(1)
        .all(|it| it.definition.is_declaration && !all[0].definition.is_declaration);
    let mut shown = 0;
    for same_file in all[..all.len().min(MOST_MATCHES)].chunk_by(|a, b| a.file.id == b.file.id) {
        let Some(source) = same_file[0].file.read() else { continue };
        source.verify();
        let text = source.readable();
        let lines = Lines::new(&text);
        for Symbol { file, definition } in same_file {
            let is_detailed = is_lone && shown == 0;
            let mut entry = render::located(file.path(), definition);
            if !(is_detailed && definition.kind.is_callable()) {
                entry += &format!("\n  {}", render::signature(&lines, definition, file.language()));
            }
            shown += usize::from(answer.push(entry));
            if is_detailed {
                (lookup.detail)(answer, scope, &source, definition);
            }
        }
    }
    if shown < all.len() && !is_lone {
        let total = count(all.len(), "match");
        answer.cut(format!("Showing {shown} of {total}. Qualify the name, or set file_pattern."));
    }
}

fn source(answer: &mut Answer, _: &Scope, source: &Source, function: &Definition) {
    let last = function.end_line.min(function.start_line + MOST_SOURCE_LINES - 1);
    let text = source.readable();
    let lines = Lines::new(&text);
    render::comment_above(answer, &lines, function);
    let next = render::numbered(answer, &lines, function.start_line..=last);
    if next <= function.end_line {
        let end = function.end_line;
        answer.cut(format!("For the rest: view_code start_line={next} end_line={end}"));
    }
}

fn members(answer: &mut Answer, scope: &Scope, source: &Source, class: &Definition) {
    let text = source.readable();
    let (owner, lines, language) =
        (class.qualified_name(), Lines::new(&text), source.file.language());
    let is_member = |it: &Definition| it.scope == owner && it.kind != Kind::Impl;
    let mut members = Vec::new();
    for member in source.definitions().iter().filter(|it| is_member(it)) {
        let signature = render::signature(&lines, member, language);
        members.push(format!(
            "    {}-{} {}",
            member.start_line,
            member.end_line,
            clip(&signature, 120)
        ));
    }
    for file in extending_files(scope, source.file, class) {
        let definitions = file.read().map(|other| other.definitions()).unwrap_or_default();
        // If a file defines its own type of this name, its methods belong to that type.
        if !definitions.iter().any(|it| it.kind.is_type() && it.name == class.name) {
            let theirs =
                definitions.iter().filter(|it| it.scope == class.name && it.kind.is_callable());
            members.extend(theirs.map(|member| render::located(file.path(), member)));
        }
    }
    let shown = answer.extend(members.iter().take(MOST_MEMBERS));
    if shown < members.len() {
        answer.cut(format!(
            "Showing {shown} of {} members. view_code gives the file's outline.",
            members.len()
        ));
    }
}

/// Other files that may give a type methods: Go's package, Rust's `impl`, Swift's `extension`.
fn extending_files<'a>(scope: &Scope<'a>, home: File, class: &Definition) -> Vec<File<'a>> {
    let folder = parent(home.path());
    let mut files: Vec<File> = match home.language().map(|it| it.conventions().methods_elsewhere) {
        Some(MethodsElsewhere::SameFolder) => {
            scope.snapshot.within(folder).filter(|it| parent(it.path()) == folder).collect()
        }
        Some(MethodsElsewhere::ImplBlocks) => {
            symbols::exact(scope, &Name::bare(&class.name), &|kind| kind == Kind::Impl)
                .symbols
                .iter()
                .map(|block| block.file)
                .collect()
        }
        _ => Vec::new(),
    };
    files.retain(|file| {
        file.id != home.id && file.language() == home.language() && scope.includes(file)
    });
    files.dedup_by_key(|file| file.id);
    files
}

/// Suggests other names after a miss. It gives no locations, which would be taken for matches.
fn suggest(answer: &mut Answer, scope: &Scope, name: &Name, lookup: &Lookup) {
    let others = symbols::exact(scope, name, &|kind| !(lookup.wanted)(kind) && kind != Kind::Impl);
    if let Some(other) = others.symbols.first() {
        answer.push(format!(
            "There is a {} of that name; find_symbol shows it.",
            other.definition.kind.name()
        ));
    }
    let mut near: Vec<String> = Vec::new();
    for (_, Symbol { definition, .. }) in
        symbols::similar(scope, name, &lookup.wanted, 10 * NEAR_NAMES).0
    {
        let spelled =
            if name.is_qualified() { definition.qualified_name() } else { definition.name };
        if near.len() < NEAR_NAMES && !near.contains(&spelled) {
            near.push(spelled);
        }
    }
    if !near.is_empty() {
        answer.push(format!("Near names: {}.", near.join(", ")));
    } else if others.symbols.is_empty() {
        answer
            .push("Try semantic_search for what it does, or grep if it is generated or imported.");
    }
}
