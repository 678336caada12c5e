//! Names that files share without importing them: packages, namespaces and includes.

use std::collections::VecDeque;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Resolver;
use super::lookup::{Lookup, Wanted};
use super::types::{Module, Ty};
use super::units::{In, Unit};
use crate::fs;
use crate::syntax::program::{
    BindingId, BindingKind, Globals, ScopeId, ScopeKind, Space, Text, Traits,
};
use crate::syntax::{Kind, Language};

/// A name may be a namespace inside each of those in sight, and every glob of one doubles them.
const MOST_NAMESPACES: usize = 128;

#[derive(Default)]
pub(super) struct Memory {
    definers: HashMap<(Text, Language), Rc<[u32]>>,
    by_namespace: HashMap<(Text, Language), Rc<ByNamespace>>,
    includes: HashMap<u32, Rc<[u32]>>,
    reached: HashMap<u32, Reached>,
}

type ByNamespace = HashMap<Text, Vec<In<BindingId>>>;

/// A search through a file's includes, which goes on when more is asked of it.
#[derive(Default)]
struct Reached {
    seen: HashSet<u32>,
    pending: VecDeque<u32>,
}

impl In<ScopeId> {
    /// The dotted path under which other files see this scope's bindings, if they do.
    pub(super) fn namespace_path(&self) -> Option<Text> {
        if self.rules().globals == Globals::None || self.unit.is_prelude() {
            return None;
        }
        match self.kind {
            ScopeKind::File => Some(Text::default()),
            ScopeKind::Namespace => Some(joined(&self.outer()?.namespace_path()?, &self.name)),
            _ => None,
        }
    }
}

impl Resolver<'_> {
    /// The files in the language family of `from` that may define `name`, in order.
    pub(super) fn definers(&mut self, from: &Unit, name: &Text) -> Rc<[u32]> {
        let (family, snapshot) = (from.language.family(), self.snapshot);
        let find = || {
            let mut files = snapshot.definers(name);
            files.retain(|file| file.language().is_some_and(|it| it.family() == family));
            files.iter().map(|file| file.id).collect()
        };
        self.globals.definers.entry((name.clone(), family)).or_insert_with(find).clone()
    }

    /// The same, directly in one folder.
    pub(super) fn definers_in(&mut self, from: &Unit, name: &Text, folder: &str) -> Vec<u32> {
        let (all, snapshot) = (self.definers(from, name), self.snapshot);
        let below = snapshot.within(folder);
        let first = below.clone().next().map_or(0, |file| file.id);
        let from = |id: u32| all.partition_point(|other| *other < id);
        let within = all[from(first)..from(first + below.len() as u32)].iter().copied();
        within.filter(|id| fs::parent(snapshot.file(*id).path()) == folder).collect()
    }

    /// What the namespace at `path` has of that name, as far as the code of `from` can see.
    pub(super) fn global(&mut self, from: &Rc<Unit>, path: &Text, wanted: &Wanted) -> Lookup {
        if from.is_prelude() {
            return Lookup::default();
        }
        let own = self.snapshot.file(from.file).path();
        match from.rules.globals {
            Globals::None => Lookup::default(),
            Globals::Folder => self.in_folder(from, fs::parent(own), Some(path), wanted),
            Globals::Included => self.included(from, path, wanted),
            Globals::Namespaces => {
                let all = self.by_namespace(from, &wanted.name);
                let visible = all.get(path).into_iter().flatten().filter(|it| wanted.fits(it));
                let visible = visible.cloned().collect();
                self.nearest(own, visible, wanted)
            }
        }
    }

    /// A member of the package that is `folder`. Files that only test it declare another `path`.
    pub(super) fn in_folder(
        &mut self,
        from: &Rc<Unit>,
        folder: &str,
        path: Option<&Text>,
        wanted: &Wanted,
    ) -> Lookup {
        if from.rules.globals != Globals::Folder {
            return Lookup::default();
        }
        let files = self.definers_in(from, &wanted.name, folder);
        let mut found = self.shared_in(&files, &wanted.name);
        found.retain(|(_, it)| wanted.fits(it) && !it.has(Traits::PRIVATE));
        let shortest = found.iter().map(|(path, _)| path.clone()).min_by_key(|path| path.len());
        found.retain(|(other, _)| Some(other) == path.or(shortest.as_ref()));
        // Several are variants for different systems, and a use means each of them.
        self.followed(found.into_iter().map(|(_, it)| it).collect(), wanted)
    }

    /// A member of the first of these namespaces that has it, or else a namespace inside them.
    pub(super) fn in_namespaces(
        &mut self,
        from: &Rc<Unit>,
        paths: &[Text],
        wanted: &Wanted,
    ) -> Lookup {
        for path in paths {
            let found = self.global(from, path, wanted);
            if found.is_settled() {
                return found;
            }
        }
        self.beyond(from, paths, wanted)
    }

    /// A bare name that no scope around it binds. `namespaces` are those that were searched.
    pub(super) fn unbound(
        &mut self,
        from: &Rc<Unit>,
        wanted: &Wanted,
        namespaces: Vec<Text>,
    ) -> Lookup {
        if wanted.space == Space::Macro && !from.is_prelude() {
            // A macro is seen by all the code that is read after it, whatever the modules.
            let files = self.definers(from, &wanted.name);
            let mut macros = self.bindings_in_files(&files, &wanted.name);
            macros.retain(|it| it.kind == BindingKind::Macro);
            if !macros.is_empty() {
                return self.nearest(self.snapshot.file(from.file).path(), macros, wanted);
            }
        }
        match from.rules.globals {
            // Any code may have added such a method to all objects.
            _ if wanted.space == Space::Message => Lookup::unknown(),
            Globals::None if wanted.space == Space::Type && !from.is_prelude() => {
                match self.submodule(from, self.snapshot.file(from.file).path(), wanted) {
                    package if package.is_settled() => package,
                    _ => self.outside(from, wanted.name.clone(), wanted),
                }
            }
            Globals::None => self.outside(from, Text::default(), wanted),
            Globals::Folder => self.in_prelude(from, wanted),
            // It is inherited from a type outside the project, and may return anything.
            Globals::Namespaces if wanted.space == Space::Method => Lookup::of_value(Ty::Unknown),
            Globals::Namespaces | Globals::Included => self.beyond(from, &namespaces, wanted),
        }
    }

    /// Every binding of `name` that other files can see in `files`, with its namespace.
    pub(super) fn shared_in(&mut self, files: &[u32], name: &str) -> Vec<(Text, In<BindingId>)> {
        let shared = |binding: In<BindingId>| {
            let home = binding.home();
            let path = home.namespace_path().filter(|_| !home.traits.contains(Traits::CLOSED))?;
            Some((path, binding))
        };
        self.bindings_in_files(files, name).into_iter().filter_map(shared).collect()
    }

    pub(super) fn bindings_in_files(&mut self, files: &[u32], name: &str) -> Vec<In<BindingId>> {
        let mut found = Vec::new();
        for unit in files.iter().filter_map(|file| self.outline(*file)) {
            let ids = unit.program.bindings_called(name).iter();
            found.extend(ids.map(|id| unit.at(*id)));
        }
        found
    }

    /// Those of the sorted `files` that `from` is or includes. With `one`, the nearest will do.
    pub(super) fn reachable(&mut self, from: u32, files: &[u32], one: bool) -> Vec<u32> {
        let mut reached = self.globals.reached.remove(&from).unwrap_or_else(|| Reached {
            seen: [from].into_iter().collect(),
            pending: [from].into(),
        });
        let mut count = files.iter().filter(|file| reached.seen.contains(file)).count();
        while count < if one { files.len().min(1) } else { files.len() }
            && let Some(next) = reached.pending.pop_front()
        {
            for file in self.includes_of(next).iter().filter(|it| reached.seen.insert(**it)) {
                count += usize::from(files.binary_search(file).is_ok());
                reached.pending.push_back(*file);
            }
        }
        let found = files.iter().copied().filter(|file| reached.seen.contains(file)).collect();
        // One file's uses are resolved together, so older searches are seldom needed again.
        if self.globals.reached.len() > 256 {
            self.globals.reached.clear();
        }
        self.globals.reached.insert(from, reached);
        found
    }

    fn includes_of(&mut self, file: u32) -> Rc<[u32]> {
        if let Some(known) = self.globals.includes.get(&file) {
            return known.clone();
        }
        let imports = self.imports(self.snapshot.file(file));
        let files: Rc<[u32]> = imports.iter().flat_map(|it| &it.files).map(|it| it.id).collect();
        self.globals.includes.insert(file, files.clone());
        files
    }

    fn included(&mut self, from: &Rc<Unit>, path: &Text, wanted: &Wanted) -> Lookup {
        let definers = self.definers(from, &wanted.name);
        let mut attempt = |one: bool| {
            let files = self.reachable(from.file, &definers, one);
            let mut found = self.shared_in(&files, &wanted.name);
            found.retain(|(other, it)| other == path && wanted.fits(it));
            found
        };
        let mut found = attempt(!from.rules.has_overloads);
        if found.is_empty() && !from.rules.has_overloads {
            found = attempt(false);
        }
        let types = found.iter().filter(|(_, it)| it.kind == BindingKind::Type);
        let is_ambiguous = types.map(|(_, it)| it.unit.file).collect::<HashSet<_>>().len() > 1;
        let found = self.followed(found.into_iter().map(|(_, it)| it).collect(), wanted);
        Lookup { is_ambiguous, ..found }
    }

    /// A name that none of the namespaces at `paths` has in sight.
    fn beyond(&mut self, from: &Rc<Unit>, paths: &[Text], wanted: &Wanted) -> Lookup {
        if from.rules.globals == Globals::Included && !from.is_prelude() {
            let all = self.by_namespace(from, &wanted.name);
            let fitting = |path: &Text| {
                let found = all.get(path)?.iter().filter(|it| wanted.fits(it)).cloned();
                Some(found.collect::<Vec<_>>()).filter(|found| !found.is_empty())
            };
            // A type can be declared ahead anywhere. Anything else may be the system's namesake.
            if let Some(found) = paths.iter().find_map(fitting) {
                let is_type =
                    found.iter().all(|it| it.kind != BindingKind::Function && it.inner.is_some());
                let is_ambiguous =
                    !is_type || found.iter().any(|it| it.unit.file != found[0].unit.file);
                let is_namespace = found.iter().all(|it| it.kind == BindingKind::Module);
                return Lookup {
                    is_ambiguous: is_ambiguous && !is_namespace,
                    ..self.followed(found, wanted)
                };
            }
            // It may have come through a `using` in a header, or from a macro.
            let is_bare = paths.last().is_some_and(Text::is_empty);
            let is_defined = !self.definers(from, &wanted.name).is_empty();
            if is_bare && (!matches!(wanted.space, Space::Type | Space::Tag) || is_defined) {
                let standard = self.in_prelude(from, wanted);
                let is_standard = standard.is_settled() && all.is_empty();
                return if is_standard { standard } else { Lookup::unknown() };
            }
        }
        match self.in_prelude(from, wanted) {
            found if found.is_settled() => found,
            _ if !self.snapshot.is_ready() => Lookup::unknown(),
            _ => {
                let inner =
                    paths.iter().take(MOST_NAMESPACES).map(|path| joined(path, &wanted.name));
                Lookup::of_value(Ty::Module(Module::Namespace(inner.collect())))
            }
        }
    }

    fn by_namespace(&mut self, from: &Unit, name: &Text) -> Rc<ByNamespace> {
        let key = (name.clone(), from.language.family());
        if let Some(known) = self.globals.by_namespace.get(&key) {
            return known.clone();
        }
        let mut files = self.definers(from, name).to_vec();
        // Opening an outline can mean parsing, so the stored definitions are asked first.
        let has_packages = from.rules.globals == Globals::Namespaces;
        files.retain(|file| {
            self.snapshot.file(*file).facts().is_none_or(|facts| {
                facts.definitions().any(|it| match it.kind {
                    // The members of a package object are its package's.
                    Kind::Object => true,
                    // So is an extension function, which is stored as its receiver's method.
                    Kind::Method | Kind::Field => {
                        has_packages && it.parent.is_none() && it.name == name
                    }
                    _ => it.name == name,
                })
            })
        });
        let mut all = ByNamespace::default();
        for (path, binding) in self.shared_in(&files, name) {
            if !binding.has(Traits::PRIVATE) {
                all.entry(path).or_default().push(binding);
            }
        }
        self.globals.by_namespace.entry(key).or_insert(Rc::new(all)).clone()
    }

    /// Two builds in one workspace can each have a definition. A use means that of its own build,
    /// whose folder is nearer.
    fn nearest(&mut self, from: &str, mut found: Vec<In<BindingId>>, wanted: &Wanted) -> Lookup {
        let snapshot = self.snapshot;
        let shared = |it: &In<BindingId>| {
            let path = snapshot.file(it.unit.file).path();
            path.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count()
        };
        let is_spread = |it: &In<BindingId>| {
            it.has(Traits::PARTIAL | Traits::INTERFACE) && !it.rules().is_typed
                || it.has(Traits::PARTIAL)
                || it.kind == BindingKind::Module
                || (it.kind == BindingKind::Function && it.rules().has_overloads)
        };
        if !found.iter().all(is_spread) {
            let most = found.iter().map(shared).max();
            found.retain(|it| Some(shared(it)) == most);
        }
        let is_ambiguous =
            found.iter().any(|it| !is_spread(it) && it.unit.file != found[0].unit.file);
        Lookup { is_ambiguous, ..self.followed(found, wanted) }
    }
}

fn joined(path: &str, name: &str) -> Text {
    match (path, name) {
        ("", only) | (only, "") => only.into(),
        _ => [path, name].join(".").into(),
    }
}
