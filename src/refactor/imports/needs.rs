//! What the two files of a moved definition must import afterwards.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::users::Users;
use crate::syntax::moving::{Form, ImportList, Linking, Taken};
use crate::syntax::program::{Located, Project};
use crate::syntax::{Definition, Kind, Language};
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
    pub target: &'a Definition,
    /// Other files could import it.
    pub was_exported: bool,
}

pub(super) struct Needs {
    /// The definition, exported if it now has to be.
    pub code: String,
    pub at_source: Vec<Splice>,
    pub at_destination: Vec<Splice>,
    pub remarks: Vec<String>,
}

impl Ends<'_> {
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
    pub fn is_type(&self, kind: Option<Kind>) -> bool {
        self.source.rules.linking() == Linking::LazyImports
            && matches!(kind, Some(Kind::Interface | Kind::Type))
    }

    /// An import of a definition that is in `target`, for the other of the two files.
    fn import_of(&self, name: &str, kind: Option<Kind>, target: &str) -> Result<Taken> {
        let is_own =
            |path, taken: &&Taken| matches!(self.locate(path, &taken.specifier), Located::File(_));
        let model = |path, list: &'_ ImportList| {
            let all = || list.taken.iter().filter(|it| is_own(path, it));
            all()
                .find(|it| it.specifier.starts_with('.'))
                .or(all().next())
                .map(|it| (path, it.specifier.clone()))
        };
        let like =
            model(self.from, self.source).or(model(self.to, self.destination)).unwrap_or_default();
        let from = if target == self.to { self.from } else { self.to };
        Ok(Taken {
            is_type: self.is_type(kind),
            ..Taken::named(name, self.specifier(from, target, (like.0, &like.1))?)
        })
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

impl Needs {
    /// `definitions` are those of the source, whose text is `rest`, and of the destination.
    pub fn of(
        ends: &Ends,
        code: &str,
        rest: &str,
        definitions: [&[Definition]; 2],
        users: &Users,
    ) -> Result<Self> {
        let Ends { from, to, source, destination, target, .. } = *ends;
        let (name, linking) = (clip(&target.name, 100), source.rules.linking());
        let own = ImportList::of(ends.language, code).context("no rules for imports")?;
        if let Some(why) = source.obstacle(&own) {
            bail!(
                "{name} cannot be moved: {why}. Nothing was changed. Use insert_after and delete."
            );
        }
        let (used, quoted) = (own.used_names(), own.quoted_names());
        let is_linked = matches!(linking, Linking::Imports | Linking::LazyImports);
        let is_needed = |it: &&Taken| {
            let is_named = used.contains(&*it.local) || (it.is_type && quoted.contains(&*it.local));
            !it.is_export
                && !it.is_nested
                && (is_named || matches!(it.form, Form::Everything | Form::Pragma))
        };
        let carried = source
            .taken
            .iter()
            .filter(is_needed)
            .filter(|it| !ends.leads_to(from, it, to) || it.name != it.local);
        let mut wanted: Vec<Taken> = carried.map(|it| ends.carried(it)).collect::<Result<_>>()?;
        if wanted.iter().any(|it| it.is_type) {
            wanted.splice(..0, source.rules.type_guard());
        }

        // What it uses of its old file is imported from there, as is an import under a condition.
        let (mut at_source, lines, mut seen) = (Vec::new(), Lines::new(rest), BTreeSet::new());
        let is_used = |word: &str| {
            is_linked
                && used.contains(word)
                && word != target.name
                && !own.taken.iter().any(|it| it.local == word)
        };
        for sibling in definitions[0]
            .iter()
            .filter(|it| it.parent.is_none() && it.scope.is_empty() && is_used(&it.name))
        {
            ensure!(
                linking != Linking::LazyImports
                    || sibling.kind != Kind::Variable
                    || !own.assigns(&sibling.name),
                "{name} assigns to {}, which an import cannot. Nothing was changed. Move that first.",
                clip(&sibling.name, 100)
            );
            let start = lines.range(sibling.start_line, sibling.start_line).start;
            let word = source.export(lines.get(sibling.start_line), &sibling.name);
            let splice = Splice { range: start..start, text: word.to_owned() };
            if !word.is_empty() && !at_source.contains(&splice) {
                at_source.push(splice);
            }
            if seen.insert(&sibling.name) {
                let mut twins = definitions[0]
                    .iter()
                    .filter(|it| it.name == sibling.name && it.kind != sibling.kind);
                wanted.push(ends.import_of(
                    &sibling.name,
                    twins.next().is_none().then_some(sibling.kind),
                    from,
                )?);
            }
        }
        let is_in_definition = |at: usize| definitions[0].iter().any(|it| it.bytes.contains(&at));
        for taken in source.taken.iter().filter(|it| {
            it.is_nested && is_used(&it.local) && !is_in_definition(it.statement.start)
        }) {
            if seen.insert(&taken.local) && !wanted.iter().any(|it| it.local == taken.local) {
                wanted.push(ends.import_of(&taken.local, None, from)?);
            }
        }

        let is_target = |it: &Taken| {
            it.form == Form::Named && it.name == target.name && ends.leads_to(to, it, from)
        };
        let kept: Vec<&Taken> = destination
            .taken
            .iter()
            .filter(|it| !is_target(it) && !it.is_nested && !it.is_export)
            .collect();
        let mut added: Vec<Taken> = Vec::new();
        for taken in wanted {
            let is_there =
                |other: &Taken| ends.are_alike(other, &taken) && (taken.is_type || !other.is_type);
            if kept.iter().copied().chain(&added).any(is_there) {
                continue;
            }
            // `import a.b` and `import a.c` bind one package.
            let clashes = |other: &&Taken| {
                let is_one_package = linking == Linking::Imports
                    && other.form == Form::Whole
                    && taken.form == Form::Whole
                    && other.name == other.local;
                other.local == taken.local && !is_one_package
            };
            let is_defined = definitions[1]
                .iter()
                .any(|it| it.parent.is_none() && it.scope.is_empty() && it.name == taken.local);
            ensure!(
                matches!(taken.form, Form::Everything | Form::Pragma)
                    || !(is_defined || kept.iter().any(clashes)),
                "{name} uses {}, which means something else in {to}. Nothing was changed. Rename one of them first.",
                clip(&taken.local, 100)
            );
            added.push(taken);
        }
        ensure!(
            !is_linked
                || (!kept.iter().any(|it| it.local == target.name)
                    && destination
                        .taken
                        .iter()
                        .filter(|it| is_target(it))
                        .all(|it| it.local == it.name)),
            "{to} imports something as {name}, or imports it under another name. Nothing was changed. Mend that import first."
        );

        let (still_used, still_quoted) = (source.used_names(), source.quoted_names());
        let is_still_used = still_used.contains(&*target.name)
            || (linking == Linking::Imports && still_quoted.contains(&*target.name));
        let (mut back, mut remarks) = (Vec::new(), Vec::new());
        let first_line = code
            .lines()
            .nth(code.lines().count() - (target.end_line - target.start_line + 1) as usize)
            .unwrap_or_default();
        if is_linked && is_still_used {
            back.push(ends.import_of(&target.name, Some(target.kind), to)?);
        }
        if let Some(user) = users.indirect.as_ref().filter(|_| is_linked) {
            let is_export = linking == Linking::LazyImports;
            if (is_export && source.export("", &target.name) == "export ") || back.is_empty() {
                back.push(Taken {
                    is_export,
                    ..ends.import_of(&target.name, Some(target.kind), to)?
                });
            }
            remarks.push(format!(
                "{from} passes {name} on, since {user} reaches it through the whole module."
            ));
        }
        let is_unused = |it: &Taken| {
            is_needed(&it)
                && matches!(it.form, Form::Named | Form::Whole)
                && !it.is_type_guarded(rest)
                && !still_used.contains(&*it.local)
                && !(is_linked
                    && (still_quoted.contains(&*it.local)
                        || users.taken_from_source.contains(&it.local)))
        };
        let goes_back = back
            .iter()
            .chain(source.taken.iter().filter(|it| !it.is_nested && !is_unused(it)))
            .any(|it| !it.is_type && ends.leads_to(from, it, to));
        let comes_back = added
            .iter()
            .chain(kept.iter().copied())
            .any(|it| !it.is_type && ends.leads_to(to, it, from));
        let is_new = back.iter().any(|it| !it.is_type)
            || added.iter().any(|it| !it.is_type && ends.leads_to(to, it, from));
        if is_linked && goes_back && comes_back && is_new {
            let shared: Vec<&str> = added
                .iter()
                .chain(kept.iter().copied())
                .filter(|it| ends.leads_to(to, it, from))
                .map(|it| &*it.local)
                .take(8)
                .collect();
            ensure!(
                linking == Linking::LazyImports
                    && first_line.contains("function")
                    && definitions[1].is_empty(),
                "{from} and {to} would import each other, since {to} needs {}. Nothing was changed. Move those first.",
                clip(&shared.join(", "), 200)
            );
            remarks.push(format!("{from} and {to} now import each other."));
        }
        if linking == Linking::Declarations {
            remarks.push(format!("Declarations are not changed. Check that {name} and the static names that it uses are declared where they are used, and that {to} is built."));
        }

        at_source.extend(source.changing(|it| is_unused(it).then_some(None)));
        at_source.splice(..0, source.adding(&back, definitions[0], destination));
        let mut at_destination = destination.adding(&added, definitions[1], source);
        at_destination.extend(destination.changing(|it| is_target(it).then_some(None)));
        let word = if is_linked && (!back.is_empty() || users.is_imported) {
            own.export(first_line, &target.name)
        } else {
            ""
        };
        let code = code.replacen(first_line, &[word, first_line].concat(), 1);
        Ok(Self { code, at_source, at_destination, remarks })
    }
}
