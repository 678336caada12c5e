//! A language's rules for what a name means. `resolve` reads these, and knows no language itself.

use std::sync::Arc;

use tree_sitter::Node;

use super::{ExprId, Import, Lowering};
use crate::syntax::rewritten::Rewritten;
use crate::syntax::{Definition, Language};

/// Takes the path of a file, and a specifier or a name that is written in it.
type Locate = fn(&dyn Project, &str, &str) -> Located;

pub struct Semantics {
    /// Lowers one node. `None` leaves it to the default, which lowers its children.
    pub(in crate::syntax) lower: fn(&mut Lowering, Node) -> Option<ExprId>,
    /// Blanks out what would lead the grammar astray, keeping every offset.
    pub(in crate::syntax) prepare: Option<fn(&str) -> String>,
    pub(in crate::syntax) outline: OutlineFrom,
    /// Declarations, in this language or a relative, of the standard types that wrap or hold other values.
    /// A name from outside the project means the declaration here that has its last part.
    pub prelude: Option<(Language, &'static str)>,
    /// Finds the module that a specifier names in the file at a path.
    pub locate: Locate,
    /// Finds a module that the module at a path can name with no binding to say so: a child, or at
    /// the start of a path, a package.
    pub submodule: Option<Locate>,
    pub globals: Globals,
    pub extensions: Extensions,
    pub subtyping: Subtyping,
    pub bare_members: BareMembers,
    /// Functions of one name are different functions if their parameters differ.
    pub has_overloads: bool,
    /// Every value has a declared type, so code outside the project returns none of the project's
    /// types unless it is given one.
    pub is_typed: bool,
    /// The member that builds an instance.
    pub constructor: Option<&'static str>,
    /// The member that runs when an instance is called.
    pub call_member: Option<&'static str>,
    /// A lambda can stand for an interface that has one abstract method.
    pub has_functional_interfaces: bool,
    /// The method that gives the value in which missing members are looked for next.
    pub deref_member: Option<&'static str>,
    /// The prelude's type whose members every value has.
    pub root_type: Option<&'static str>,
    /// The prelude's type whose members a tuple has.
    pub tuple_type: Option<&'static str>,
    /// Other ways in which code writes a definition's name, such as `Audit` for `AuditAttribute`.
    pub spellings: Option<fn(&str) -> Vec<String>>,
    /// Whether the language itself calls or reads a name, as Python does `__len__`.
    pub is_special: fn(&str) -> bool,
    /// Only a name that starts with a capital is seen outside its package.
    pub exports_by_capital: bool,
}

impl Semantics {
    /// For a language that is not lowered, and has none of these features.
    pub(in crate::syntax) const PLAIN: Self = Self {
        lower: |_, _| Some(ExprId::UNKNOWN),
        prepare: None,
        outline: OutlineFrom::Tree(&[]),
        prelude: None,
        locate: |_, _, _| Located::Unknown,
        submodule: None,
        globals: Globals::None,
        extensions: Extensions::None,
        subtyping: Subtyping::Declared,
        bare_members: BareMembers::Nowhere,
        has_overloads: false,
        is_typed: false,
        constructor: None,
        call_member: None,
        has_functional_interfaces: false,
        deref_member: None,
        root_type: None,
        tuple_type: None,
        spellings: None,
        is_special: |_| false,
        exports_by_capital: false,
    };

    /// Whether a name's spelling keeps it inside its package.
    pub fn hides(&self, name: &str) -> bool {
        self.exports_by_capital && !name.starts_with(char::is_uppercase)
    }
}

/// How a file's outline is made.
#[derive(Clone, Copy)]
pub(in crate::syntax) enum OutlineFrom {
    /// From the tree that finds the definitions. The bodies of functions are skipped unless they
    /// hold one of these words, with which a body can add to the outline.
    Tree(&'static [&'static str]),
    /// From a text reduced to its signatures. `None` has the whole text parsed.
    Signatures(fn(&str) -> Option<Rewritten>),
    /// The same, but when a query needs it, since parsing every file would cost too much. Only the
    /// imports are stored.
    Demand { imports: fn(&str) -> Vec<Import>, signatures: fn(&str, &[Definition]) -> Rewritten },
}

/// Where a bare name can mean a member of the type around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BareMembers {
    Nowhere,
    /// Directly in the type's body, and not in its methods.
    InTypeBody,
    Everywhere,
}

/// Which top-level names of other files a file sees without importing them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Globals {
    None,
    /// Those in its namespaces, wherever their files are.
    Namespaces,
    /// Those in its namespace and its folder.
    Folder,
    /// Those in its namespaces and in the files that it includes, directly or not.
    Included,
}

/// Where members can be added to a type outside its definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extensions {
    /// Nowhere. An extension scope only holds the bodies of members that the type declares.
    None,
    Folder,
    Anywhere,
}

/// What makes one type's member stand in for another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subtyping {
    /// The type names its supertypes.
    Declared,
    /// The extension that holds the member names the interface.
    ByExtension,
    /// The type has all the methods of the interface. Its bases are only embedded.
    Structural,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    File(String),
    /// A package that is a folder.
    Folder(String),
    /// One of these files, depending on how the project is built.
    OneOf(Vec<String>),
    Outside,
    Unknown,
}

/// What module rules may ask about the workspace. Paths are relative to it, and its root is "".
pub trait Project {
    fn is_file(&self, path: &str) -> bool;
    fn is_folder(&self, path: &str) -> bool;
    /// The paths of the files directly in a folder.
    fn files_in(&self, folder: &str) -> Vec<String>;
    /// The paths of the files that have this name, in any folder.
    fn files_named(&self, name: &str) -> Vec<String>;
    fn imports(&self, path: &str) -> Vec<Import>;
    /// A manifest as `parse` reads it, which happens once for each file.
    fn manifest(
        &self,
        path: &str,
        parse: fn(&str) -> Option<serde_json::Value>,
    ) -> Option<Arc<serde_json::Value>>;
}
