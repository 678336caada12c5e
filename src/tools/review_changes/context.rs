//! Who calls a changed definition, and which tests reach it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::search::Scope;
use crate::search::calls::{Caller, Calls};
use crate::search::changes::{DefinitionChange, Nature};
use crate::search::references::{self, Target, UseKind};
use crate::search::symbols::Symbol;
use crate::syntax::{Definition, Kind, is_test_file};
use crate::text::{clip, count, first_few};

/// How many searches for callers one review makes, and how long they may take.
const MOST_SEARCHES: usize = 400;
const PATIENCE: Duration = Duration::from_secs(8);
/// How many definitions are followed in looking for the tests of one.
const MOST_FOLLOWED: usize = 25;
const MOST_HITS: usize = 500;
const CALLERS_NAMED: usize = 6;
/// After a new signature or a removal, each use may have to be mended.
const USES_NAMED: usize = 20;
const TEST_FILES_NAMED: usize = 4;

pub struct Context<'a> {
    scope: Scope<'a>,
    calls: Calls<'a>,
    known: HashMap<(u32, usize), Rc<[Caller<'a>]>>,
    deadline: Instant,
    /// How many definitions got no lines, for lack of time.
    pub skipped: usize,
}

impl<'a> Context<'a> {
    pub fn new(scope: &Scope<'a>) -> Self {
        let deadline = scope.deadline.min(Instant::now() + PATIENCE);
        let scope = Scope { deadline, ..*scope };
        Self { scope, calls: Calls::new(&scope), known: HashMap::new(), deadline, skipped: 0 }
    }

    /// The lines that follow a change's diff. They describe the disk.
    pub fn lines(&mut self, path: &str, change: &DefinitionChange) -> Vec<String> {
        let Some(definition) = &change.definition else { return Vec::new() };
        let is_test = definition.is_test_code() || is_test_file(path);
        if matches!(definition.kind, Kind::Impl | Kind::Module) || is_test {
            return Vec::new();
        } else if self.is_spent() {
            self.skipped += 1;
            return Vec::new();
        }
        let mut lines = Vec::new();
        match &change.nature {
            Nature::Removed => return vec![self.leftovers(&definition.name)],
            Nature::Moved { name, .. } => {
                lines.push(self.leftovers(name.rsplit('.').next().unwrap_or(name)));
            }
            _ => {}
        }
        if let Some(symbol) = self.on_disk(path, definition) {
            lines.push(self.callers(&symbol, change.nature == Nature::NewSignature));
            lines.push(self.tests(symbol));
        }
        lines
    }

    pub fn is_partial(&self) -> bool {
        self.calls.is_partial
    }

    fn is_spent(&self) -> bool {
        self.known.len() >= MOST_SEARCHES
            || Instant::now() >= self.deadline
            || self.scope.must_stop()
    }

    /// The review may end at a commit, after which the definition has moved in its file.
    fn on_disk(&self, path: &str, definition: &Definition) -> Option<Symbol<'a>> {
        let file = self.scope.snapshot.find(path)?;
        let namesakes = file.read()?.definitions().into_iter().filter(|it| {
            (&it.name, &it.scope, it.kind) == (&definition.name, &definition.scope, definition.kind)
        });
        let definition = namesakes.min_by_key(|it| it.name_line.abs_diff(definition.name_line))?;
        Some(Symbol { file, definition })
    }

    fn callers_of(&mut self, symbol: &Symbol<'a>) -> Rc<[Caller<'a>]> {
        self.known.entry(symbol.key()).or_insert_with(|| self.calls.callers(symbol).into()).clone()
    }

    fn callers(&mut self, symbol: &Symbol<'a>, with_tests: bool) -> String {
        let all = self.callers_of(symbol);
        let shown = all.iter().filter(|it| with_tests || !is_in_test(it));
        let (sure, unsure): (Vec<_>, Vec<_>) = shown.partition(|it| it.is_sure);
        let list = |callers: &[&Caller], most| first_few(callers.iter().map(|it| place(it)), most);
        let label = if symbol.definition.kind.is_callable() { "callers" } else { "users" };
        let mut line = match sure[..] {
            [] if !unsure.is_empty() => format!("{label}: none that is sure"),
            [] if all.is_empty() => format!("{label}: none found"),
            [] => format!("{label}: only tests"),
            _ => format!(
                "{label}: {}",
                list(&sure, if with_tests { USES_NAMED } else { CALLERS_NAMED })
            ),
        };
        if !unsure.is_empty() {
            line += &format!("; unsure: {}", list(&unsure, CALLERS_NAMED / 2));
        }
        line
    }

    /// The nearest first, one for each file.
    fn tests(&mut self, symbol: Symbol<'a>) -> String {
        let mut seen = HashSet::from([symbol.key()]);
        // Each definition to follow comes with whether every call on the way to it is sure.
        let mut ahead = VecDeque::from([(symbol, true)]);
        let (mut sure, mut unsure) = (Vec::<(u32, String)>::new(), Vec::<(u32, String)>::new());
        let mut followed = 0;
        while followed < MOST_FOLLOWED
            && sure.len() < TEST_FILES_NAMED
            && (followed == 0 || !self.is_spent())
        {
            // An unsure way is tried only when no sure one leads to a test.
            let has_none = sure.is_empty() && unsure.is_empty();
            let at = ahead.iter().position(|it| it.1).or(has_none.then_some(0));
            let Some((next, is_sure_way)) = at.and_then(|at| ahead.remove(at)) else { break };
            let way = match followed {
                0 => String::new(),
                _ => format!(" (through {})", clip(&next.definition.qualified_name(), 80)),
            };
            followed += 1;
            for caller in self.callers_of(&next).iter() {
                let is_sure = is_sure_way && caller.is_sure;
                let found = if is_sure { &mut sure } else { &mut unsure };
                if !is_in_test(caller) {
                    let symbol = caller
                        .within
                        .clone()
                        .map(|definition| Symbol { file: caller.file, definition });
                    ahead.extend(symbol.filter(|it| seen.insert(it.key())).map(|it| (it, is_sure)));
                } else if !found.iter().any(|(file, _)| *file == caller.file.id) {
                    found.push((caller.file.id, place(caller) + &way));
                }
            }
        }
        let list =
            |tests: &[(u32, String)]| first_few(tests.iter().map(|it| &it.1), TEST_FILES_NAMED);
        match (&sure[..], &unsure[..]) {
            ([_, ..], _) => format!("tests: {}", list(&sure)),
            (_, [_, ..]) => format!("tests: none that is sure; unsure: {}", list(&unsure)),
            _ if ahead.is_empty() => "tests: none found that reach it".to_owned(),
            _ => format!(
                "tests: none found through its nearest {}; there are more",
                count(followed - 1, "caller")
            ),
        }
    }

    /// The places in code where a name that lost its definition now means nothing known.
    fn leftovers(&mut self, name: &str) -> String {
        let resolver = &mut self.calls.resolver;
        let mut target = Target::of_definitions(resolver, name, Vec::new());
        let found = references::find(&self.scope, resolver, &mut target, MOST_HITS);
        let uses = found.all.iter().filter(|it| it.kind.is_code() && it.kind > UseKind::Override);
        let unbound = uses.filter(|it| {
            let word =
                it.hit.occurrence.as_ref().filter(|word| !word.is_label && word.defines.is_none());
            word.is_some_and(|word| {
                word.meanings
                    .iter()
                    .all(|it| it.symbols.is_empty() && it.origin.is_none() && it.module.is_none())
            })
        });
        let mut places: Vec<String> =
            unbound.map(|it| format!("{}:{}", it.hit.file.path(), it.hit.line)).collect();
        places.dedup();
        let name = clip(name, 80);
        match (places.is_empty(), found.timed_out || found.unread > 0) {
            (false, _) => {
                format!("{name} may still be used at: {}", first_few(places.iter(), USES_NAMED))
            }
            (true, true) => format!("{name} is too common a name to find its remaining uses"),
            (true, false) => format!("no use of {name} was found left behind"),
        }
    }
}

fn is_in_test(caller: &Caller) -> bool {
    is_test_file(caller.file.path()) || caller.within.as_ref().is_some_and(Definition::is_test_code)
}

/// "shop/till.py:7 ring"
fn place(caller: &Caller) -> String {
    let place = format!("{}:{}", caller.file.path(), caller.line);
    let blocks = caller.file.facts().into_iter().flat_map(|it| it.test_blocks());
    let block = blocks
        .filter(|it| it.contains_line(caller.line))
        .last()
        .map(|it| format!("{:?}", clip(it.name, 60)));
    match block.or(caller.within.as_ref().map(Definition::qualified_name)) {
        Some(name) => format!("{place} {}", clip(&name, 80)),
        None => place,
    }
}
