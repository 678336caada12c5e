//! What the two files of a moved definition must import afterwards.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::pieces::{self, Piece};
use super::users::Users;
use crate::syntax::moving::{Form, ImportList, Linking, Taken};
use crate::syntax::program::{Located, Project};
use crate::syntax::{self, Definition, Kind, Language};
use crate::text::{Lines, Splice, clip};

/// The file that a definition leaves, already without it, and the one that it goes to.
pub(super) struct Ends<'a> {
    pub language: Language,
    /// The workspace, with the destination in it.
    pub project: &'a dyn Project,
    pub from: &'a str,
    pub to: &'a str,
    pub source: &'a ImportList<'a>,
    pub destination: &'a ImportList<'a>,
    pub name: &'a str,
    pub pieces: &'a [Piece],
    /// Other files could import it.
    pub was_exported: bool,
}

pub(super) struct Needs {
    /// The definition, exported if it now has to be.
    pub code: String,
    pub source: ImportChanges,
    pub destination: ImportChanges,
    pub remarks: Vec<String>,
}

#[derive(Default)]
pub(super) struct ImportChanges {
    /// The words that let the other file import a definition.
    pub exports: Vec<Splice>,
    pub added: Vec<Taken>,
    pub removed: Vec<Taken>,
}

/// The names that some code may use.
struct Usage<'a> {
    bare: BTreeSet<&'a str>,
    quoted: BTreeSet<&'a str>,
}

struct Move<'a> {
    ends: &'a Ends<'a>,
    users: &'a Users,
    /// The moved code.
    own: &'a ImportList<'a>,
    moved: Usage<'a>,
    staying: Usage<'a>,
}

impl Ends<'_> {
    pub fn linking(&self) -> Linking {
        self.source.rules.linking()
    }

    pub fn locate(&self, from: &str, specifier: &str) -> Located {
        (self.language.semantics().locate)(self.project, from, specifier)
    }

    pub fn leads_to(&self, from: &str, taken: &Taken, path: &str) -> bool {
        matches!(self.locate(from, &taken.specifier), Located::File(found) if found == path)
    }

    /// How `from` names `target`, in the style in which the file `like.0` writes `like.1`.
    pub fn specifier(&self, from: &str, target: &str, like: (&str, &str)) -> Result<String> {
        self.source.rules.specifier(self.project, from, target, like).with_context(|| {
            format!(
                "{from} has no way to import {target}. Nothing was changed. Choose another to_file."
            )
        })
    }

    /// Whether a definition of this kind is gone once the code is compiled.
    pub fn is_erased(&self, kind: Kind) -> bool {
        self.linking() == Linking::LazyImports && matches!(kind, Kind::Interface | Kind::Type)
    }

    /// A `function` exists before any module's code runs, and a type never does.
    pub fn exists_before_loading(&self, definition: &Definition, first_line: &str) -> bool {
        let head = first_line.split(['(', '=']).next().unwrap_or_default();
        self.is_erased(definition.kind)
            || (self.linking() == Linking::LazyImports
                && head.split([' ', '*']).any(|word| word == "function"))
    }

    /// Whether only a type checker sees the moved definition.
    pub fn moves_a_type(&self) -> bool {
        self.pieces.iter().all(|it| self.is_erased(it.definition.kind))
    }

    /// One of the source's imports, as the destination must write it.
    fn carried(&self, taken: &Taken) -> Result<Taken> {
        let (here, there) =
            (self.locate(self.from, &taken.specifier), self.locate(self.to, &taken.specifier));
        let specifier = match &here {
            Located::File(path) | Located::Folder(path) if here != there => {
                self.specifier(self.to, path, (self.from, &taken.specifier))?
            }
            _ => taken.specifier.clone(),
        };
        Ok(Taken { specifier, statement: 0..0, ..taken.clone() })
    }

    fn are_alike(&self, a: &Taken, b: &Taken) -> bool {
        let located = self.locate(self.to, &a.specifier);
        let is_one_module = a.specifier == b.specifier
            || (matches!(located, Located::File(_))
                && located == self.locate(self.to, &b.specifier));
        is_one_module && (a.form, &a.name, &a.local) == (b.form, &b.name, &b.local)
    }
}

impl<'a> Usage<'a> {
    fn of(code: &ImportList<'a>) -> Self {
        Self { bare: code.used_names(), quoted: code.quoted_names() }
    }
}

impl Needs {
    pub fn of(ends: &Ends, users: &Users) -> Result<Self> {
        let code = pieces::joined(ends.pieces);
        let own = &ImportList::of(ends.language, &code).context("no rules for imports")?;
        let name = clip(ends.name, 100);
        if let Some(why) = ends.source.obstacle(own) {
            bail!(
                "{name} cannot be moved: {why}. Nothing was changed. Use insert_after and delete."
            );
        }
        let it = Move { ends, users, own, moved: Usage::of(own), staying: Usage::of(ends.source) };
        let (mut source, mut remarks) = (ImportChanges::default(), Vec::new());
        let mut wanted = it.carried_imports()?;
        if ends.linking().is_by_name() {
            it.import_from_source(&mut wanted, &mut source.exports)?;
            source.added = it.imports_of_target(&mut remarks)?;
        }
        source.removed =
            ends.source.taken.iter().filter(|one| it.is_unused(one)).cloned().collect();
        if ends.linking() == Linking::Declarations {
            remarks.push(format!(
                "Declarations are not changed. Check that {name} and the static names that it uses are declared where they are used, and that {} is built.",
                ends.to
            ));
        }
        let mut pieces = ends.pieces.to_vec();
        if !source.added.is_empty() || users.is_imported {
            for piece in &mut pieces {
                let word = own.export(piece.first_line(), ends.name);
                piece.code.insert_str(0, word);
            }
        }
        let destination = it.at_destination(wanted)?;
        Ok(Self { code: pieces::joined(&pieces), source, destination, remarks })
    }
}

impl Move<'_> {
    /// Whether the moved code needs one of the source's imports.
    fn is_needed(&self, taken: &Taken) -> bool {
        let is_named = self.moved.bare.contains(&*taken.local)
            || (taken.is_type && self.moved.quoted.contains(&*taken.local));
        !taken.is_export
            && !taken.is_nested
            && (is_named || matches!(taken.form, Form::Everything | Form::Pragma))
    }

    /// Whether the source had an import for the moved code alone.
    fn is_unused(&self, taken: &Taken) -> bool {
        let is_passed_on = self.is_quoted_in_source(&taken.local)
            || self.users.taken_from_source.contains(&taken.local);
        self.is_needed(taken)
            && matches!(taken.form, Form::Named | Form::Whole)
            && !taken.is_type_guarded(self.ends.source.text())
            && !self.staying.bare.contains(&*taken.local)
            && !(self.ends.linking().is_by_name() && is_passed_on)
    }

    /// Python's annotations and its list of exports may name things in strings.
    fn is_quoted_in_source(&self, name: &str) -> bool {
        self.ends.linking() == Linking::Imports && self.staying.quoted.contains(name)
    }

    fn carried_imports(&self) -> Result<Vec<Taken>> {
        let Ends { from, to, source, .. } = *self.ends;
        let is_defined_there = |it: &Taken| self.ends.leads_to(from, it, to) && it.name == it.local;
        let needed = source.taken.iter().filter(|it| self.is_needed(it) && !is_defined_there(it));
        let mut carried = needed.map(|it| self.ends.carried(it)).collect::<Result<Vec<_>>>()?;
        if carried.iter().any(|it| it.is_type) {
            carried.splice(..0, source.rules.type_guard());
        }
        Ok(carried)
    }

    /// Imports what the code uses of its old file: definitions, and imports under a condition.
    fn import_from_source(&self, wanted: &mut Vec<Taken>, exports: &mut Vec<Splice>) -> Result<()> {
        let Ends { from, to, source, name, language, .. } = *self.ends;
        let (definitions, lines) =
            (syntax::definitions(language, source.text()), Lines::new(source.text()));
        let siblings = || definitions.iter().filter(|it| is_top_level(it));
        let is_used = |word: &str| word != name && self.moved.bare.contains(word);
        let is_wanted = |all: &[Taken], word: &str| all.iter().any(|it| it.local == word);
        for sibling in siblings().filter(|it| is_used(&it.name)) {
            ensure!(
                self.ends.linking() != Linking::LazyImports
                    || sibling.kind != Kind::Variable
                    || !self.own.assigns(&sibling.name),
                "{} assigns to {}, which an import cannot. Nothing was changed. Use insert_after and delete.",
                clip(name, 100),
                clip(&sibling.name, 100)
            );
            let start = lines.range(sibling.start_line, sibling.start_line).start;
            let word = source.export(lines.get(sibling.start_line), &sibling.name);
            let export = Splice { range: start..start, text: word.to_owned() };
            if !word.is_empty() && !exports.contains(&export) {
                exports.push(export);
            }
            if !is_wanted(wanted, &sibling.name) {
                let mut namesakes = siblings().filter(|it| it.name == sibling.name);
                let is_type = namesakes.all(|it| self.ends.is_erased(it.kind));
                wanted.push(Taken { is_type, ..self.import(to, &sibling.name, from)? });
            }
        }
        let is_in_definition = |at: usize| definitions.iter().any(|it| it.bytes.contains(&at));
        for taken in source.taken.iter().filter(|it| it.is_nested && is_used(&it.local)) {
            if !is_in_definition(taken.statement.start) && !is_wanted(wanted, &taken.local) {
                wanted.push(self.import(to, &taken.local, from)?);
            }
        }
        Ok(())
    }

    /// What the source must import of the definition, to use it or to pass it on.
    fn imports_of_target(&self, remarks: &mut Vec<String>) -> Result<Vec<Taken>> {
        let Ends { from, to, source, name, pieces, .. } = *self.ends;
        let is_lazy = self.ends.linking() == Linking::LazyImports;
        let shown = clip(name, 100);
        ensure!(
            !(pieces.iter().any(|it| it.definition.kind == Kind::Variable) && source.assigns(name)),
            "{from} assigns to {shown}, which it could not do through an import. Nothing was changed. Use insert_after and delete."
        );
        let import = || {
            anyhow::Ok(Taken { is_type: self.ends.moves_a_type(), ..self.import(from, name, to)? })
        };
        let mut imports = Vec::new();
        if self.staying.bare.contains(name) || self.is_quoted_in_source(name) {
            imports.push(import()?);
        }
        // A file with no export left would be a script, which `export *` cannot name.
        let is_bare_of_exports = is_lazy && !source.text().contains("export");
        let passer = self.users.passing_all_on.as_ref().filter(|_| is_bare_of_exports);
        if let Some(user) = self.users.indirect.as_ref().or(passer) {
            if !is_lazy && !self.is_quoted_in_source(name) {
                // Without `__all__`, type checkers take only this form for an export.
                imports = vec![Taken { text: format!("{name} as {name}"), ..import()? }];
            } else if imports.is_empty() || !source.export("", name).is_empty() {
                imports.push(Taken { is_export: is_lazy, ..import()? });
            }
            remarks.push(format!(
                "{from} passes {shown} on, since {user} reaches it through the whole module."
            ));
        }
        Ok(imports)
    }

    /// Adds those of `wanted` that the destination lacks, and drops its import of the definition.
    fn at_destination(&self, wanted: Vec<Taken>) -> Result<ImportChanges> {
        let Ends { from, to, destination, name, language, .. } = *self.ends;
        let (removed, mut kept): (Vec<Taken>, Vec<Taken>) =
            destination.taken.iter().cloned().partition(|it| {
                it.form == Form::Named && it.name == name && self.ends.leads_to(to, it, from)
            });
        kept.retain(|it| !it.is_nested && !it.is_export);
        let (shown, definitions) =
            (clip(name, 100), syntax::definitions(language, destination.text()));
        ensure!(
            !self.ends.linking().is_by_name()
                || (kept.iter().all(|it| it.local != name)
                    && removed.iter().all(|it| it.local == name)),
            "{to} imports something as {shown}, or imports it under another name. Nothing was changed. Mend that import first."
        );
        let mut added: Vec<Taken> = Vec::new();
        for taken in wanted {
            let is_there = |other: &Taken| {
                self.ends.are_alike(other, &taken) && (taken.is_type || !other.is_type)
            };
            if kept.iter().chain(&added).any(is_there) {
                continue;
            }
            // `import a.b` and `import a.c` bind one package.
            let clashes = |other: &Taken| {
                let is_one_package = self.ends.linking() == Linking::Imports
                    && other.form == Form::Whole
                    && taken.form == Form::Whole
                    && other.name == other.local;
                other.local == taken.local && !is_one_package
            };
            let is_defined =
                definitions.iter().any(|it| is_top_level(it) && it.name == taken.local);
            ensure!(
                matches!(taken.form, Form::Everything | Form::Pragma)
                    || !(is_defined || kept.iter().any(clashes)),
                "{shown} uses {}, which means something else in {to}. Nothing was changed. Rename one of them first.",
                clip(&taken.local, 100)
            );
            added.push(taken);
        }
        Ok(ImportChanges { exports: Vec::new(), added, removed })
    }

    /// How one of the two files imports `name` from the other, in the style of the imports nearby.
    fn import(&self, importer: &str, name: &str, target: &str) -> Result<Taken> {
        let Ends { from, to, source, destination, .. } = *self.ends;
        let lists = [(from, source), (to, destination)];
        let all = lists
            .iter()
            .flat_map(|(path, list)| list.taken.iter().map(|it| (*path, &*it.specifier)));
        let models = all
            .chain(self.users.model.iter().map(|(path, specifier)| (&**path, &**specifier)))
            .filter(|(path, it)| matches!(self.ends.locate(path, it), Located::File(_)));
        let like = models.min_by_key(|(path, specifier)| {
            let is_same_import = *path == importer
                && self.ends.locate(path, specifier) == Located::File(target.to_owned());
            (!is_same_import, ![from, to].contains(path), !specifier.starts_with('.'))
        });
        Ok(Taken::named(name, self.ends.specifier(importer, target, like.unwrap_or_default())?))
    }
}

fn is_top_level(definition: &Definition) -> bool {
    definition.parent.is_none() && definition.scope.is_empty()
}
