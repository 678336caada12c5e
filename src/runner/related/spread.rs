//! Follows a change outwards until it meets tests.
//!
//! It goes from a top-level definition to those that use it. A whole class is one step, so that no
//! call through an instance, an operator or a base class can be missed: whoever makes the instance
//! names the class. Where that is not enough (code that runs on import, a definition that is found
//! by reflection, or too much to follow), it goes from a whole file to all that import it.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};

use super::imports::Importers;
use crate::fs::{ancestors, file_name, is_within, module_stem, parent, stem};
use crate::index::File;
use crate::index::grams::Requirement;
use crate::resolve::Resolver;
use crate::runner::framework::Ecosystem;
use crate::search::Scope;
use crate::search::changes::{FileChange, Nature};
use crate::search::references::{self, Bearing, Target, UseKind};
use crate::search::symbols::Symbol;
use crate::syntax::{Kind, is_test_file, is_test_folder, tested_name};

/// After this many searches for uses, or this long, only imports are followed.
const MOST_SEARCHES: usize = 300;
const PATIENCE: Duration = Duration::from_secs(6);
const MOST_HITS: usize = 3000;

pub struct Spread<'a> {
    scope: Scope<'a>,
    resolver: Resolver<'a>,
    importers: Option<Rc<Importers<'a>>>,
    /// `None` where they could not all be found.
    uses: HashMap<(u32, usize), Option<Rc<[Use<'a>]>>>,
    test_files: Vec<File<'a>>,
    deadline: Instant,
}

struct Use<'a> {
    file: File<'a>,
    line: u32,
    is_sure: bool,
}

/// Something that may behave differently now.
enum Affected<'a> {
    Definition(Symbol<'a>),
    File(File<'a>),
    /// A file whose definitions cannot be followed, so that even what only passes them on counts.
    FileUnexamined(File<'a>),
}

impl<'a> Spread<'a> {
    pub fn new(scope: &Scope<'a>) -> Self {
        Self {
            scope: Scope { glob: None, ..*scope },
            resolver: Resolver::new(scope.snapshot),
            importers: None,
            uses: HashMap::default(),
            test_files: scope.snapshot.files().filter(|it| is_runnable(it.path())).collect(),
            deadline: Instant::now() + PATIENCE,
        }
    }

    pub fn tests_of(&mut self, change: &FileChange) -> Vec<&'a str> {
        let importers = self
            .importers
            .get_or_insert_with(|| Importers::read(&mut self.resolver).into())
            .clone();
        let file = self.scope.snapshot.find(&change.path);
        let mut ahead = self.starts(change, file, &importers);
        // The tests that import the file itself, or are named after it, cost little and are expected.
        let nearest =
            file.iter().flat_map(|file| importers.of(*file)).chain(&file).map(|it| it.path());
        let mut tests: BTreeSet<&str> = nearest.filter(|it| is_runnable(it)).collect();
        tests.extend(self.by_convention(&change.path));
        let in_reach = file.map(|file| importers.closure(file)).unwrap_or_default();
        let (mut seen, mut files_seen) = (HashSet::default(), HashSet::default());
        while let Some(affected) = ahead.pop() {
            let (file, key) = match &affected {
                Affected::Definition(symbol) => (symbol.file, (0, symbol.key().1)),
                Affected::File(file) => (*file, (1, 0)),
                Affected::FileUnexamined(file) => (*file, (2, 0)),
            };
            if !seen.insert((file.id, key)) {
                continue;
            }
            let path = file.path();
            tests.extend(is_runnable(path).then_some(path));
            if importers.of(file).is_empty() && files_seen.insert(file.id) {
                tests.extend(self.loaders_of(file));
            }
            match affected {
                // pytest hands out its fixtures by name, and runs its hooks unasked.
                _ if file_name(path) == "conftest.py" => tests.extend(self.by_convention(path)),
                Affected::Definition(symbol) if symbol.definition.is_test(path) => {}
                _ if is_runnable(path) && importers.of(file).is_empty() && !shares_names(path) => {}
                Affected::Definition(symbol) => {
                    ahead.extend(self.users(&symbol, path == change.path, &in_reach))
                }
                Affected::File(_) => {
                    let definitions = top_level(file);
                    // A package's index only passes names on, and their uses are found through it.
                    let is_followed =
                        |it: &&File| definitions.is_empty() || module_stem(it.path()).is_some();
                    ahead.extend(
                        importers.of(file).iter().filter(is_followed).map(|it| Affected::File(*it)),
                    );
                    let is_needed =
                        !importers.of(file).iter().all(|it| is_followed(&it)) || shares_names(path);
                    ahead.extend(
                        definitions.into_iter().filter(|_| is_needed).map(Affected::Definition),
                    );
                }
                Affected::FileUnexamined(_) => {
                    let users = importers.of(file).iter().copied().chain(self.package_of(path));
                    ahead.extend(users.map(Affected::FileUnexamined));
                }
            }
        }
        tests.into_iter().collect()
    }

    fn starts(
        &self,
        change: &FileChange,
        file: Option<File<'a>>,
        importers: &Importers<'a>,
    ) -> Vec<Affected<'a>> {
        let gone = change.moved_from.as_ref().or(file.is_none().then_some(&change.path));
        let bereft = gone
            .into_iter()
            .flat_map(|it| importers.of_deleted(it).iter().copied().chain(self.package_of(it)));
        let mut starts: Vec<Affected> =
            bereft.chain(self.naming_in_strings(&change.path)).map(Affected::File).collect();
        let Some(file) = file else { return starts };
        let definitions = change.definitions.iter().map(|it| {
            let is_in_place =
                matches!(it.nature, Nature::Added | Nature::Changed | Nature::NewSignature);
            around(file, it.definition.as_ref().filter(|_| is_in_place)?.name_line)
        });
        let definitions: Option<Vec<Symbol>> = definitions.collect();
        match definitions.filter(|it| !it.is_empty() && !change.has_lost_definitions) {
            Some(definitions) => starts.extend(definitions.into_iter().map(Affected::Definition)),
            // What used a definition that is gone can no longer be found by it.
            None if change.has_lost_definitions => starts.push(Affected::FileUnexamined(file)),
            None => starts.push(Affected::File(file)),
        }
        // Importing any module of a Python package first runs the package's own.
        if file_name(file.path()) == "__init__.py"
            && !matches!(starts.last(), Some(Affected::Definition(_)))
        {
            starts.extend(
                self.scope.snapshot.within(parent(file.path())).map(Affected::FileUnexamined),
            );
        }
        starts
    }

    fn users(
        &mut self,
        symbol: &Symbol<'a>,
        is_in_changed_file: bool,
        in_reach: &HashSet<u32>,
    ) -> Vec<Affected<'a>> {
        let Some(uses) = self.uses_of(symbol) else {
            return vec![Affected::FileUnexamined(symbol.file)];
        };
        let definition = &symbol.definition;
        let is_outside =
            |it: &&Use| it.file.id != symbol.file.id || !definition.contains_line(it.line);
        let counts = |it: &&Use| {
            it.is_sure || in_reach.contains(&it.file.id) || shares_names(it.file.path())
        };
        let uses = uses.iter().filter(is_outside).filter(counts);
        let mut users: Vec<Affected> = uses
            .map(|it| {
                around(it.file, it.line).map_or(Affected::File(it.file), Affected::Definition)
            })
            .collect();
        // A decorator or a base class may register what nothing names.
        let may_be_registered =
            definition.kind.is_type() || definition.start_line < definition.name_line;
        // In a test file, that is the runner finding a test.
        let is_in_test = is_runnable(symbol.file.path());
        if users.is_empty() && !is_in_test && (may_be_registered || is_in_changed_file) {
            users.push(Affected::FileUnexamined(symbol.file));
        }
        users
    }

    fn uses_of(&mut self, symbol: &Symbol<'a>) -> Option<Rc<[Use<'a>]>> {
        if let Some(known) = self.uses.get(&symbol.key()) {
            return known.clone();
        }
        if self.uses.len() >= MOST_SEARCHES || Instant::now() >= self.deadline {
            return None;
        }
        let mut target = Target::of_definitions(
            &mut self.resolver,
            &symbol.definition.name,
            vec![symbol.clone()],
        );
        let found = references::find(&self.scope, &mut self.resolver, &mut target, MOST_HITS);
        let is_use = |it: &&references::Reference| {
            it.bearing <= Bearing::Unsure
                && matches!(it.kind, UseKind::Call | UseKind::Inherits | UseKind::OtherCode)
        };
        let uses = found.all.iter().filter(is_use);
        let uses = uses.map(|it| Use {
            file: it.hit.file,
            line: it.hit.line,
            is_sure: it.bearing == Bearing::Sure,
        });
        let uses = (!found.timed_out && found.unread == 0).then(|| uses.collect());
        self.uses.entry(symbol.key()).or_insert(uses).clone()
    }

    /// The tests that go with a file by their name or place.
    fn by_convention(&self, source: &str) -> Vec<&'a str> {
        let (folder, name) = (parent(source), stem(source));
        let namesakes =
            self.scope.snapshot.files().filter(|it| file_name(it.path()) == file_name(source));
        let is_unique = namesakes.count() <= 1;
        let belongs = |test: &&str| match file_name(source) {
            _ if Ecosystem::of(test) != Ecosystem::of(source) || is_test_file(source) => false,
            "conftest.py" => is_within(test, folder),
            _ if parent(test) == folder
                && (source.ends_with(".go") || file_name(test) == "tests.py") =>
            {
                true
            }
            _ => {
                tested_name(test) == name
                    && (is_unique || ancestors(test).take(3).any(|it| it == folder))
            }
        };
        self.test_files.iter().map(|it| it.path()).filter(belongs).collect()
    }

    /// A file among the tests that has none itself, and that nothing imports, is loaded by its path.
    /// Its likeliest loaders are the tests in the nearest folder that has any.
    fn loaders_of(&self, file: File<'a>) -> Vec<&'a str> {
        let has_tests = |file: &File| {
            file.facts().is_none_or(|facts| {
                facts.test_blocks().next().is_some()
                    || facts.definitions().any(|it| it.is_test(file.path()))
            })
        };
        let mut folders = ancestors(parent(file.path()))
            .take_while(|folder| folder.split('/').any(is_test_folder))
            .filter(|_| !shares_names(file.path()) && !has_tests(&file));
        let tests_in = |folder: &str| {
            let beside = self.test_files.iter().filter(|it| parent(it.path()) == folder);
            let akin = beside.filter(|it| Ecosystem::of(it.path()) == Ecosystem::of(file.path()));
            Vec::from_iter(akin.filter(|it| has_tests(it)).map(|it| it.path()))
        };
        folders.find_map(|it| Some(tests_in(it)).filter(|it| !it.is_empty())).unwrap_or_default()
    }

    /// The files that see a file's names without importing it.
    fn package_of(&self, path: &str) -> Vec<File<'a>> {
        let package = |path: &str| {
            let folder = parent(path);
            let sources = ["/java/", "/kotlin/"].iter().find_map(|it| folder.split_once(it));
            sources.map_or(folder, |(_, package)| package).to_owned()
        };
        let files = self.scope.snapshot.files().filter(|_| shares_names(path));
        let own = package(path);
        files
            .filter(|it| {
                Ecosystem::of(it.path()) == Ecosystem::of(path)
                    && parent(it.path()).ends_with(&own)
                    && package(it.path()) == own
            })
            .collect()
    }

    /// Settings and mocks name a Python module in a string, by its packages.
    fn naming_in_strings(&self, path: &str) -> Vec<File<'a>> {
        let snapshot = self.scope.snapshot;
        let is_package = |folder: &&str| snapshot.find(&format!("{folder}/__init__.py")).is_some();
        let top = ancestors(parent(path)).take_while(is_package).last();
        let module = top
            .zip(path.strip_suffix(".py"))
            .and_then(|(top, it)| crate::fs::relative_to(it, parent(top)));
        let Some(dotted) = module.map(|it| it.replace('/', ".")) else { return Vec::new() };
        let is_named = |text: &str| {
            let mut places = crate::text::matching::whole_words(text, &dotted);
            places.any(|at| text[..at].ends_with(['"', '\'']))
        };
        let mut files = snapshot.candidates(&Requirement::literal(&dotted));
        files.retain(|it| {
            it.path().ends_with(".py") && it.read().is_some_and(|it| is_named(&it.text))
        });
        files
    }
}

fn is_runnable(path: &str) -> bool {
    is_test_file(path) && Ecosystem::of(path).is_some_and(|it| it != Ecosystem::Rust)
}

/// Whether the files of its package use each other without imports.
fn shares_names(path: &str) -> bool {
    matches!(Ecosystem::of(path), Some(Ecosystem::Go | Ecosystem::Jvm))
}

/// The definitions that are inside no other, but for a namespace.
fn top_level(file: File<'_>) -> Vec<Symbol<'_>> {
    let all: Vec<_> = file.facts().iter().flat_map(|it| it.definitions()).collect();
    let is_top =
        |parent: Option<u32>| parent.is_none_or(|it| all[it as usize].kind == Kind::Module);
    let tops = all.iter().filter(|it| it.kind != Kind::Module && is_top(it.parent));
    tops.map(|it| Symbol { file, definition: it.clone().into_owned() }).collect()
}

/// The top-level definition on a line. A method written outside its type stands for that type.
fn around(file: File<'_>, line: u32) -> Option<Symbol<'_>> {
    let all = top_level(file);
    let found = all.iter().find(|it| it.definition.contains_line(line))?;
    let is_member = found.definition.parent.is_none() && !found.definition.scope.is_empty();
    match is_member {
        true => all.iter().find(|it| it.definition.name == found.definition.owner()).cloned(),
        false => Some(found.clone()),
    }
}
