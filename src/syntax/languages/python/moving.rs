//! Python's imports, when a module or a definition moves.

use super::modules::{locate, submodule};
use crate::syntax::check::Source;
use crate::syntax::lexis::TokenKind;
use crate::syntax::moving::{
    Carrier, Form, Imports, Linking, Mending, Moving, Relocation, Taken, after_line, below,
    change_statement, relative,
};
use crate::syntax::program::paths::{ancestors, file_name, join, parent};
use crate::syntax::program::{Import, Located, Project};

pub static MOVING: Moving =
    Moving { mend, names_folders: false, carrier: Carrier::Imports(&Python) };

struct Python;

impl Imports for Python {
    fn linking(&self) -> Linking {
        Linking::Imports
    }

    fn read(&self, source: &Source) -> Vec<Taken> {
        let (mut all, mut index, mut block) = (Vec::new(), 0, 0);
        while index < source.tokens.len() {
            let is_unindented = index == 0 || source.gap(index).ends_with('\n');
            block = if is_unindented && source.kind(index) == Some(TokenKind::Word) {
                index
            } else {
                block
            };
            let starts = source.starts_line(index) || matches!(source.before(index), ";" | ":");
            let Some((taken, end)) = starts.then(|| statement(source, index)).flatten() else {
                index += 1;
                continue;
            };
            let is_type = source.at(block) == "if"
                && source.at(source.dotted_end(block + 1) - 1) == "TYPE_CHECKING";
            let (statement, is_nested) = (source.span(index..end), !is_unindented && !is_type);
            all.extend(taken.into_iter().map(|it| Taken {
                statement: statement.clone(),
                is_type,
                is_nested,
                ..it
            }));
            index = end;
        }
        all
    }

    fn write(&self, taken: &[&Taken], _: &Source) -> String {
        let names = taken.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(", ");
        let statement = match taken[0] {
            Taken { form: Form::Whole, specifier, name, local, .. } if name != local => {
                format!("import {specifier} as {local}")
            }
            Taken { form: Form::Whole, specifier, .. } => format!("import {specifier}"),
            Taken { specifier, .. } => format!("from {specifier} import {names}"),
        };
        // One that is written beside its old statement is under the guard already.
        match taken[0].is_type && taken[0].statement.is_empty() {
            true => format!("if TYPE_CHECKING:\n    {statement}"),
            false => statement,
        }
    }

    fn type_guard(&self) -> Option<Taken> {
        Some(Taken::named("TYPE_CHECKING", "typing".to_owned()))
    }

    fn place(&self, source: &Source, after: Option<usize>) -> usize {
        let docstring = source.tokens.first().filter(|it| it.kind == TokenKind::String);
        after.unwrap_or_else(|| {
            docstring
                .map_or(source.after_file_comments(), |it| after_line(source.text, it.bytes.end))
        })
    }

    fn specifier(
        &self,
        project: &dyn Project,
        from: &str,
        target: &str,
        like: (&str, &str),
    ) -> Option<String> {
        spell(project, from, target, &Style::of(project, like.0, like.1))
    }

    fn obstacle(&self, code: &Source, file: &Source) -> Option<&'static str> {
        let names_globals = |index: usize| {
            code.at(index) == "global"
                || (code.is_free_word(index) && code.joined(index..index + 2) == "globals(")
        };
        if (0..code.tokens.len()).any(names_globals) {
            return Some("it uses its module's globals by name");
        }
        // An import copies a value, and would not see a later assignment.
        let statements = (0..file.tokens.len()).filter(|it| file.at(*it) == "global");
        let mut rebound = statements.flat_map(|keyword| {
            (keyword + 1..)
                .take_while(|it| !file.starts_line(*it))
                .filter(|it| file.is_free_word(*it))
        });
        let is_in_code = |name: &str| {
            (0..code.tokens.len()).any(|it| code.at(it) == name && code.is_free_word(it))
        };
        rebound
            .any(|it| is_in_code(file.at(it)))
            .then_some("it is, or uses, a variable that its module assigns through `global`")
    }
}

/// What the import statement at token `first` takes, and the token after it.
fn statement(source: &Source, first: usize) -> Option<(Vec<Taken>, usize)> {
    let is_word = |index| source.kind(index) == Some(TokenKind::Word);
    let (module, mut next) = match source.at(first) {
        "import" => (None, first + 1),
        "from" => {
            let mut end = (first + 1..).find(|index| source.at(*index) != ".")?;
            end = if source.at(end) == "import" { end } else { source.dotted_end(end) };
            let keyword = end + usize::from(source.at(end) == "\\");
            (source.at(keyword) == "import")
                .then(|| (Some(source.joined(first + 1..end)), keyword + 1))?
        }
        _ => return None,
    };
    let (mut taken, mut is_bracketed) = (Vec::new(), false);
    loop {
        while matches!(source.at(next), "(" | "\\") {
            is_bracketed |= source.at(next) == "(";
            next += 1;
        }
        if !is_word(next) && source.at(next) != "*" {
            break;
        }
        let path_end = source.dotted_end(next);
        let end = path_end + if source.at(path_end) == "as" { 2 } else { 0 };
        let (name, bytes) = (source.at(next), source.span(next..end));
        let form = match module.as_deref() {
            None => Form::Whole,
            Some("__future__") => Form::Pragma,
            Some(_) if name == "*" => Form::Everything,
            Some(_) => Form::Named,
        };
        taken.push(Taken {
            form,
            specifier: module.clone().unwrap_or_else(|| source.joined(next..path_end)),
            // `import a.b as a` has an alias too.
            name: if form == Form::Whole && end > path_end {
                String::new()
            } else {
                name.to_owned()
            },
            local: if end > path_end { source.at(end - 1) } else { name }.to_owned(),
            text: source.text[bytes.clone()].to_owned(),
            bytes,
            ..Taken::default()
        });
        next = end;
        if source.at(next) != "," {
            break;
        }
        next += 1;
    }
    (!taken.is_empty())
        .then_some((taken, next + usize::from(is_bracketed && source.at(next) == ")")))
}

fn mend(moved: &Relocation, file: &mut Mending) {
    let (source, all) = (file.source, Python.read(file.source));
    for statement in all.chunk_by(|a, b| a.statement == b.statement) {
        if statement[0].form == Form::Whole {
            statement.iter().for_each(|taken| mend_whole(moved, file, taken, &all));
            continue;
        }
        let (old, start) = (&statement[0].specifier, statement[0].statement.start);
        let changes: Vec<_> =
            statement.iter().map(|it| moved_submodule(moved, file, it).map(Some)).collect();
        for splice in change_statement(&Python, source, statement, &changes) {
            file.replace(splice.range, splice.text);
        }
        if changes.iter().any(Option::is_none)
            && let Some(new) = respell(moved, file, old, start)
        {
            let keyword = source.tokens.partition_point(|it| it.bytes.start < start);
            let end = (keyword..)
                .find(|it| matches!(source.at(*it), "import" | "\\" | ""))
                .unwrap_or(keyword);
            file.replace(source.span(keyword + 1..end), new);
        }
    }
}

/// `import a.b` is also written out wherever the module is used.
fn mend_whole(moved: &Relocation, file: &mut Mending, taken: &Taken, all: &[Taken]) {
    let (source, old) = (file.source, &taken.specifier);
    let Some(new) = respell(moved, file, old, taken.bytes.start) else { return };
    if taken.name.is_empty() {
        return file.replace(taken.bytes.clone(), format!("{new} as {}", taken.local));
    }
    let is_import = |index| all.iter().any(|it| it.statement.contains(&source.start(index)));
    let uses_of = |word: &str| -> Vec<usize> {
        (0..source.tokens.len())
            .filter(|it| source.at(*it) == word && source.is_free_word(*it) && !is_import(*it))
            .collect()
    };
    let (uses, head) = (uses_of(&taken.local), new.split('.').next().unwrap_or_default());
    // A name that also stands alone, or whose new form is taken, may mean something else here.
    let is_taken = uses_of(head).iter().any(|it| source.at(it + 1) != ".")
        || all.iter().any(|it| it.local == head && it.name != head);
    if !old.contains('.') && (is_taken || uses.iter().any(|it| source.at(it + 1) != ".")) {
        return file.replace(taken.bytes.clone(), format!("{new} as {old}"));
    }
    file.replace(taken.bytes.clone(), &new);
    let is_plain = |it: &&Taken| it.form == Form::Whole && !it.name.is_empty();
    for first in uses {
        // The longest imported path owns a use, and the first import of it writes it.
        let chain = source.joined(first..source.dotted_end(first)) + ".";
        let owners = all
            .iter()
            .filter(is_plain)
            .filter(|it| chain.starts_with(&format!("{}.", it.specifier)));
        if owners
            .rev()
            .max_by_key(|it| it.specifier.len())
            .is_some_and(|it| it.bytes == taken.bytes)
        {
            file.replace(source.span(first..first + 2 * old.matches('.').count() + 1), &new);
        }
    }
}

/// The import that replaces `from package import module`, if the module leaves its package or name.
fn moved_submodule(moved: &Relocation, file: &mut Mending, taken: &Taken) -> Option<Taken> {
    let package = path_of(locate(moved.before, file.path, &taken.specifier))?;
    let old = submodule(moved.before, &package, &taken.name);
    let new = moved.follow(&old);
    if old == new || submodule(moved, &moved.new_path(&package), &taken.name) == new {
        return None;
    }
    // After `from .run import run`, a package's `run` is no longer its module.
    let hides = |import: &Import| {
        import.names.iter().any(|name| *name == taken.name)
            && path_of(locate(moved.before, &package, &import.specifier)).as_ref() != Some(&package)
    };
    if moved.before.imports(&package).iter().any(hides) {
        return None;
    }
    let style = Style::of(moved.before, file.path, &taken.specifier);
    let Some(path) = spell(moved, &file.new_path, &path_of(new)?, &style) else {
        file.leave_import(taken.bytes.start, &taken.name);
        return None;
    };
    let (package, name) = path.split_at(path.rfind('.').map_or(0, |dot| dot + 1));
    let text =
        if name == taken.local { name.to_owned() } else { format!("{name} as {}", taken.local) };
    let (form, specifier) = match package.trim_matches('.') {
        _ if package.is_empty() => (Form::Whole, name),
        "" => (Form::Named, package),
        _ => (Form::Named, &package[..package.len() - 1]),
    };
    Some(Taken {
        form,
        specifier: specifier.to_owned(),
        name: name.to_owned(),
        text,
        ..taken.clone()
    })
}

/// `None` if `old` still leads where it did, or if nothing would.
fn respell(moved: &Relocation, file: &mut Mending, old: &str, at: usize) -> Option<String> {
    let wanted = moved.follow(&locate(moved.before, file.path, old));
    let target =
        path_of(wanted.clone()).filter(|_| locate(moved, &file.new_path, old) != wanted)?;
    let new = spell(moved, &file.new_path, &target, &Style::of(moved.before, file.path, old));
    if new.is_none() {
        file.leave_import(at, old);
    }
    new
}

/// How an import was written, for its replacement to follow.
struct Style {
    is_relative: bool,
    /// The file or folder, without a suffix, that the first name of an absolute import stood for.
    head: Option<String>,
}

impl Style {
    fn of(project: &dyn Project, from: &str, specifier: &str) -> Self {
        let is_relative = specifier.starts_with('.');
        let target = path_of(locate(project, from, specifier)).filter(|_| !is_relative);
        let head = target.map(|path| {
            specifier.matches('.').fold(module_of(&path), |inner, _| parent(inner)).to_owned()
        });
        Self { is_relative, head }
    }
}

/// A module's path without its suffix, or a package's folder.
fn module_of(path: &str) -> &str {
    let stem = path.strip_suffix(".py").or(path.strip_suffix(".pyi")).unwrap_or(path);
    if file_name(stem) == "__init__" { parent(stem) } else { stem }
}

/// How the file at `from` names a module's file or a package's folder.
fn spell(project: &dyn Project, from: &str, target: &str, style: &Style) -> Option<String> {
    let (module, head) = (module_of(target), style.head.as_deref());
    let is_package = |folder: &&str| project.is_file(&join(folder, "__init__.py"));
    // The folder above the outermost package is on the path. Without a package, any above may be.
    let top = ancestors(target).filter(|it| !it.is_empty()).filter(is_package).last();
    // The old import shows one that is, even where a package has no `__init__.py`.
    let same_head = head.filter(|it| below(module, it).is_some());
    let mut roots: Vec<&str> = same_head.into_iter().chain(top).map(parent).collect();
    roots.extend(ancestors(module).filter(|it| file_name(it) == "src"));
    roots.extend(head.map(parent));
    roots.extend(ancestors(module).filter(|it| ancestors(from).any(|own| own == *it)));
    roots.extend(ancestors(module));
    let absolute =
        roots.into_iter().filter_map(|root| Some(below(module, root)?.replace('/', ".")));
    let way = relative(parent(from), module);
    let down = way.trim_start_matches(['.', '/']);
    let dots = ".".repeat(way.matches("..").count() + 1);
    let shares_package = dots.len() == 1 || top.is_some_and(|top| below(from, top).is_some());
    let near = (style.is_relative && shares_package).then(|| dots + &down.replace('/', "."));
    let is_name = |part: &str| part.is_empty() || super::lexis::LEXIS.is_name(part);
    near.into_iter().chain(absolute).find(|specifier| {
        specifier.split('.').all(is_name)
            && path_of(locate(project, from, specifier)).as_deref() == Some(target)
    })
}

fn path_of(located: Located) -> Option<String> {
    match located {
        Located::File(path) | Located::Folder(path) => Some(path),
        _ => None,
    }
}
