//! What a name means: modules, scopes, the types of receivers, and members.
//!
//! One engine serves every language, by the [`Semantics`](crate::syntax::program::Semantics) that
//! each states. It reads one snapshot, works out only what a question needs, and renders nothing.
//! No answer is stored, so none can go stale.

mod calls;
mod extension_functions;
mod extensions;
mod family;
mod globals;
mod imports;
mod infer;
mod lookup;
mod meaning;
mod members;
mod programs;
mod project;
mod receivers;
mod siblings;
mod structural;
mod types;
mod units;

use std::rc::Rc;

use foldhash::HashMap;

pub use family::Overridden;
pub use imports::ResolvedImport;
pub use meaning::{Meaning, Occurrence, Parameters, Symbol};
pub use programs::{Alias, Excerpt};

use crate::index::Snapshot;
use crate::syntax::Language;
use crate::syntax::program::{BindingId, ExprId, Text};
use lookup::{Lookup, Wanted};
use project::Tree;
use types::Ty;
use units::{In, ScopeKey, Site, Units};

/// How deeply one expression may depend on others. A chain of calls takes three levels a link.
const MAX_DEPTH: u32 = 900;
/// How many expressions one question may work out. Past either limit, a name is unknown.
const MAX_STEPS: u32 = 200_000;

/// Answers questions about one snapshot, and remembers what it has worked out.
pub struct Resolver<'a> {
    snapshot: &'a Snapshot,
    tree: Tree<'a>,
    units: Units,
    /// By unit and expression. An entry is unknown while it is being worked out, which ends cycles.
    types: HashMap<(u32, ExprId), Ty>,
    lookups: HashMap<(u32, ExprId), Lookup>,
    exports: HashMap<(ScopeKey, Wanted), Lookup>,
    members: HashMap<(ScopeKey, Wanted), members::Inherited>,
    bases: HashMap<ScopeKey, Rc<[Ty]>>,
    extensions: HashMap<(Text, Language, Option<Text>), Rc<extensions::BySubject>>,
    extension_functions: HashMap<(Text, Language), Rc<[In<BindingId>]>>,
    globals: globals::Memory,
    overridden: HashMap<Site, Rc<Overridden>>,
    /// The imports whose targets are being looked up.
    following: Vec<(Site, Text)>,
    depth: u32,
    steps: u32,
}

impl<'a> Resolver<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self {
            snapshot,
            tree: Tree::new(snapshot),
            units: Units::default(),
            types: HashMap::default(),
            lookups: HashMap::default(),
            exports: HashMap::default(),
            members: HashMap::default(),
            bases: HashMap::default(),
            extensions: HashMap::default(),
            extension_functions: HashMap::default(),
            globals: globals::Memory::default(),
            overridden: HashMap::default(),
            following: Vec::new(),
            depth: 0,
            steps: 0,
        }
    }

    pub fn snapshot(&self) -> &'a Snapshot {
        self.snapshot
    }

    /// Runs `work` one level deeper, unless the question has reached a limit.
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps = if self.depth == 0 { 0 } else { self.steps + 1 };
        if self.depth >= MAX_DEPTH || self.steps >= MAX_STEPS {
            return None;
        }
        self.depth += 1;
        let result = with_stack(|| work(self));
        self.depth -= 1;
        Some(result)
    }
}

fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 2 << 20, work)
}
