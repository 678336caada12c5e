use std::collections::{HashMap, HashSet, VecDeque};

use anyhow::{Result, bail, ensure};

use super::{Answer, Call, Effect, FilePath, FilePattern, Tool, arguments, choices, render};
use crate::index::File;
use crate::search::Scope;
use crate::search::calls::{Callee, Calls, Step};
use crate::search::chains::Chains;
use crate::search::references::{Query, Target};
use crate::search::symbols::{Name, Symbol};
use crate::syntax::Definition;
use crate::text::{clip, count, echo};

pub struct TraceCalls;

choices! {
    pub enum Direction {
        Callers = "callers",
        Callees = "callees",
    }
}

arguments! {
    pub struct Arguments {
        /// May be qualified: Class.method
        name: String,
        /// The file that defines the one meant
        file_path: Option<FilePath>,
        /// A line there that defines or uses it
        line: Option<u32> => least(1),
        /// Default callers
        direction: Option<Direction>,
        /// Default 2
        depth: Option<usize> => least(1),
        /// Show the shortest chains of calls from name to this
        to: Option<String>,
    }
}

const DEFAULT_DEPTH: usize = 2;
const MAX_DEPTH: usize = 10;
/// How many definitions one tree follows.
const MOST_FOLLOWED: usize = 60;
const MOST_ROOTS: usize = 8;
const LISTED_NAMESAKES: usize = 30;
const MOST_CHAINS: usize = 5;
/// Below one definition: how many sure callers, and how many unsure ones.
const MOST_CALLERS: [usize; 2] = [40, 5];
const MOST_CALLEES: usize = 80;

/// A row of the tree, with the definition that its children come from.
struct Row<'a> {
    text: String,
    next: Option<Symbol<'a>>,
    children: Vec<usize>,
}

impl<'a> Row<'a> {
    fn new(text: String, next: Option<Symbol<'a>>) -> Self {
        Self { text, next, children: Vec::new() }
    }
}

impl Tool for TraceCalls {
    const NAME: &str = "trace_calls";
    const DESCRIPTION: &str = "A function's callers or callees as a tree, through overrides and interfaces, or the chains of calls to another. ? marks an unsure call.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = Arguments;

    fn call(call: &Call, args: Arguments) -> Result<Answer> {
        let (name, depth) = (Name::parse(&args.name)?, args.depth.unwrap_or(DEFAULT_DEPTH));
        ensure!(
            depth <= MAX_DEPTH,
            "depth is at most {MAX_DEPTH}. Lower it, or set `to` for the way to one function."
        );
        let goal = args.to.as_deref().map(Name::parse).transpose()?;
        let file = args.file_path.as_deref().map(|path| call.workspace.read(path)).transpose()?;
        let query = Query {
            name: &name,
            file: file.as_ref().map(|it| &*it.place.relative),
            line: args.line,
        };
        call.wait_for_index();
        call.search(&FilePattern::default(), |scope| {
            let (mut calls, mut answer) = (Calls::new(scope), call.answer());
            let roots = definitions(scope, &mut calls, &query)?;
            match &goal {
                Some(name) => {
                    let goal = Query { name, file: None, line: None };
                    let goals = definitions(scope, &mut calls, &goal)?;
                    list_chains(&mut answer, &Chains::find(scope, &mut calls, &roots, &goals));
                }
                None if roots.len() > MOST_ROOTS => list_namesakes(&mut answer, &roots),
                None => {
                    let direction = args.direction.unwrap_or(Direction::Callers);
                    tree(&mut answer, scope, &mut calls, roots, direction, depth);
                }
            }
            render::note_index(&mut answer, scope);
            render::note_code_passed_over(&mut answer, call, scope);
            if scope.must_stop() {
                render::note_timeout(&mut answer, call);
            } else if calls.is_partial {
                answer.note("A name has too many uses to examine them all, so callers may be missing. See find_references.");
            }
            Ok(answer)
        })
    }
}

/// The definitions that the query means, with bodies in place of their prototypes.
fn definitions<'a>(
    scope: &Scope<'a>,
    calls: &mut Calls<'a>,
    query: &Query,
) -> Result<Vec<Symbol<'a>>> {
    let target = Target::choose(scope, &mut calls.resolver, query);
    if target.definitions.is_empty() || target.is_widened {
        let place = query.file.map_or(String::new(), |path| format!(" in {path}"));
        bail!(
            "no {} is defined{place}. Look for it with find_symbol.",
            echo(query.name.written(), 200)
        );
    }
    let mut all: Vec<Symbol> = Vec::new();
    let mut seen = HashSet::new();
    for found in target.definitions {
        let symbol = calls.resolver.symbol_at(found.file, found.definition.name_bytes.start as u32);
        let body = symbol
            .filter(|_| found.definition.is_declaration)
            .and_then(|it| calls.body_of(&it))
            .unwrap_or(found);
        all.extend(seen.insert(body.key()).then_some(body));
    }
    // A type stands for its constructors, and a function for the variables of its name.
    if all.iter().any(|it| it.definition.kind.is_type()) {
        all.retain(|it| !it.definition.is_constructor());
    }
    if all.iter().any(|it| it.definition.kind.is_callable()) {
        all.retain(|it| it.definition.kind.is_callable() || it.definition.kind.is_type());
    }
    Ok(all)
}

fn place(symbol: &Symbol) -> String {
    format!("{}:{}", symbol.file.path(), symbol.definition.name_line)
}

fn title(symbol: &Symbol) -> String {
    clip(&symbol.definition.qualified_name(), 120).into_owned()
}

fn tree<'a>(
    answer: &mut Answer,
    scope: &Scope<'a>,
    calls: &mut Calls<'a>,
    roots: Vec<Symbol<'a>>,
    direction: Direction,
    depth: usize,
) {
    let row = |it: Symbol<'a>| Row::new(format!("{} {}", place(&it), title(&it)), Some(it));
    let mut rows: Vec<Row> = roots.into_iter().map(row).collect();
    let (tops, mut followed, mut unfollowed) = (rows.len(), HashSet::new(), 0);
    // Breadth first, so that a limit cuts the farthest calls.
    let mut pending: VecDeque<(usize, usize)> = (0..tops).map(|it| (it, 0)).collect();
    while let Some((index, level)) = pending.pop_front().filter(|_| !scope.must_stop()) {
        let Some(definition) =
            rows[index].next.take().filter(|it| level < depth && !followed.contains(&it.key()))
        else {
            continue;
        };
        if followed.len() == MOST_FOLLOWED
            || rows.iter().map(|it| it.text.len()).sum::<usize>() > answer.room()
        {
            unfollowed += 1;
            continue;
        }
        followed.insert(definition.key());
        let mut children = match direction {
            Direction::Callers => callers(calls, &definition),
            Direction::Callees => callees(calls, &definition),
        };
        if children.is_empty() && level == 0 {
            let what = if matches!(direction, Direction::Callers) {
                "No caller was found."
            } else {
                "It calls nothing in the workspace."
            };
            children.push(Row::new(what.to_owned(), None));
        }
        rows[index].children = (rows.len()..rows.len() + children.len()).collect();
        pending.extend(rows[index].children.iter().map(|it| (*it, level + 1)));
        rows.extend(children);
    }
    let (mut lines, mut pending): (Vec<String>, Vec<(usize, usize)>) =
        (Vec::new(), (0..tops).rev().map(|it| (it, 0)).collect());
    while let Some((index, level)) = pending.pop() {
        lines.push(format!("{}{}", "  ".repeat(level), rows[index].text));
        pending.extend(rows[index].children.iter().rev().map(|it| (*it, level + 1)));
    }
    let shown = answer.extend(&lines);
    if shown < lines.len() {
        answer.cut(format!(
            "Showing {shown} of {}. Lower depth, or trace one of these.",
            count(lines.len(), "row")
        ));
    } else if unfollowed > 0 {
        answer.cut(format!(
            "{} not followed further. Trace one of them by name.",
            count(unfollowed, "row")
        ));
    }
}

fn callers<'a>(calls: &mut Calls<'a>, of: &Symbol<'a>) -> Vec<Row<'a>> {
    let (sure, unsure): (Vec<_>, Vec<_>) = calls.callers(of).into_iter().partition(|it| it.is_sure);
    let (mut rows, mut test_blocks) = (Vec::new(), HashMap::new());
    for (all, most) in [sure, unsure].into_iter().zip(MOST_CALLERS) {
        let left = all.len().saturating_sub(most);
        let more =
            all.last().filter(|_| left > 0).map(|it| if it.is_sure { "" } else { "unsure " });
        for caller in all.into_iter().take(most) {
            let within = caller.within.map(|definition| Symbol { file: caller.file, definition });
            let name = within.as_ref().map_or_else(
                || outside_definitions(&mut test_blocks, caller.file, caller.line),
                title,
            );
            let mark = match (caller.is_sure, caller.is_call) {
                (false, _) => " ?",
                (_, false) => " (as a value)",
                _ => "",
            };
            let is_followed = |it: &Symbol| {
                caller.is_sure
                    && !it.definition.kind.is_type()
                    && !it.definition.is_test(it.file.path())
            };
            let text = format!("{}:{} {name}{mark}", caller.file.path(), caller.line);
            rows.push(Row::new(text, within.filter(is_followed)));
        }
        let text = more.map(|kind| format!("… and {left} more {kind}calls: see find_references"));
        rows.extend(text.map(|text| Row::new(text, None)));
    }
    rows
}

/// The title of the test block around a line, which is no definition.
fn outside_definitions(known: &mut HashMap<u32, Vec<Definition>>, file: File, line: u32) -> String {
    let blocks = known
        .entry(file.id)
        .or_insert_with(|| file.read().map(|it| it.test_blocks()).unwrap_or_default());
    match blocks.iter().rfind(|it| it.contains_line(line)) {
        Some(block) => format!("test {:?}", clip(&block.name, 80)),
        None => "(top level)".to_owned(),
    }
}

fn describe(step: &Step) -> String {
    match step {
        Step::Call(file, Callee { line, definition: Some(it), .. }) => {
            format!("{}:{line} {} ({})", file.path(), title(it), place(it))
        }
        Step::Call(file, Callee { line, name, .. }) => format!("{}:{line} {name} ?", file.path()),
        Step::Constructor(it) => format!("{} {} (constructor)", place(it), title(it)),
        Step::Override(it) => format!("{} {} (override)", place(it), title(it)),
    }
}

fn callees<'a>(calls: &mut Calls<'a>, of: &Symbol<'a>) -> Vec<Row<'a>> {
    let steps = calls.steps(of);
    let row = |step: &Step<'a>| Row::new(describe(step), step.destination().cloned());
    let mut rows: Vec<Row> = steps.iter().take(MOST_CALLEES).map(row).collect();
    if let left @ 1.. = steps.len() - rows.len() {
        rows.push(Row::new(format!("… and {left} more: see view_code and find_references"), None));
    }
    rows
}

fn list_chains(answer: &mut Answer, chains: &Chains) {
    for (start, steps) in chains.first(MOST_CHAINS) {
        answer.push(format!("{} {}", place(start), title(start)));
        let rows = steps.into_iter().map(describe).zip(1..);
        answer.extend(rows.map(|(row, level)| "  ".repeat(level) + &row));
    }
    if chains.count() == 0 {
        let reach = if chains.is_exhaustive { "all" } else { "the nearest" };
        answer.push(format!(
            "No chain of sure calls was found, in {reach} {} that it reaches. {} not followed; try the callers of the other end.",
            count(chains.definitions_reached(), "definition"),
            count(chains.unsure_calls, "unsure call")
        ));
    } else if let more @ 1.. = chains.count().saturating_sub(MOST_CHAINS as u64) {
        answer.note(format!("{more} more are as short. Trace a part of the way for them."));
    }
}

/// For a name that too many definitions share to trace them all.
fn list_namesakes(answer: &mut Answer, all: &[Symbol]) {
    let number = count(all.len(), "definition");
    answer.push(format!("{number} share this name. Qualify it, or set file_path:"));
    let listed = all.iter().take(LISTED_NAMESAKES);
    let shown = answer.extend(listed.map(|it| render::located(it.file.path(), &it.definition)));
    if shown < all.len() {
        answer.cut(format!("Showing {shown}. find_function lists them all."));
    }
}
