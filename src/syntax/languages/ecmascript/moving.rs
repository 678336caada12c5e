//! The imports of JavaScript and TypeScript, when a file or a definition moves.

use super::modules::locate;
use crate::syntax::check::Source;
use crate::syntax::lexis::{TokenKind, is_listed};
use crate::syntax::moving::{
    Carrier, Form, Imports, Linking, Mending, Moving, Relocation, Taken, after_line, relative,
};
use crate::syntax::program::paths::{ancestors, file_name, join, parent};
use crate::syntax::program::{Located, Project};

pub static MOVING: Moving =
    Moving { mend, names_folders: false, carrier: Carrier::Imports(&Modules) };

/// The calls whose first argument is a specifier.
const LOADERS: &str =
    "import require mock doMock unmock doUnmock importActual importMock requireActual requireMock";
/// The suffix of a source file, and that of what it is compiled to.
const SUFFIXES: [(&str, &str); 9] = [
    (".d.ts", ".js"),
    (".ts", ".js"),
    (".tsx", ".js"),
    (".mts", ".mjs"),
    (".cts", ".cjs"),
    (".js", ".js"),
    (".jsx", ".jsx"),
    (".mjs", ".mjs"),
    (".cjs", ".cjs"),
];

fn mend(moved: &Relocation, file: &mut Mending) {
    let source = file.source;
    for index in 1..source.tokens.len() {
        let Some(bytes) = source.quoted(index) else { continue };
        let callee = source.at(index.wrapping_sub(2));
        let is_specifier = match source.before(index) {
            "from" | "import" | "module" => true,
            "(" if callee == "URL" => source.joined(index + 1..index + 5) == ",import.meta",
            "(" if callee == "resolve" => {
                matches!(source.at(index.wrapping_sub(4)), "require" | "meta")
            }
            "(" => is_listed(callee, LOADERS) || (callee == ">" && source.at(index).contains("./")),
            _ => false,
        };
        let old = source.text[bytes.clone()].split('?').next().unwrap_or_default();
        let range = bytes.start..bytes.start + old.len();
        let named = join(parent(file.path), old);
        match is_specifier.then(|| locate(moved.before, file.path, old)) {
            Some(Located::File(target)) => {
                let new_target = moved.new_path(&target);
                if locate(moved, &file.new_path, old) != Located::File(new_target.clone()) {
                    match spell(moved, &file.new_path, &new_target, (&target, old)) {
                        Some(new) => file.replace(range, new),
                        None => file.leave_import(range.start, old),
                    }
                }
            }
            // A file that walks skip, such as a built one, is followed by its path alone.
            Some(_)
                if old.starts_with('.')
                    && callee != ">"
                    && join(parent(&file.new_path), old) != moved.new_path(&named) =>
            {
                let slash = if old.ends_with('/') { "/" } else { "" };
                file.replace(range, from_folder(&file.new_path, &moved.new_path(&named)) + slash)
            }
            _ => {}
        }
    }
}

/// How the file at `from` names `target`, in the style in which `like.1` names the file `like.0`.
fn spell(project: &dyn Project, from: &str, target: &str, like: (&str, &str)) -> Option<String> {
    let (model, written) = like;
    let [(stem, compiled), (model_stem, _)] = [target, model].map(|path| {
        SUFFIXES
            .iter()
            .find_map(|(own, compiled)| Some((path.strip_suffix(own)?, *compiled)))
            .unwrap_or((path, ""))
    });
    let (new, old) = match file_name(written) {
        name if name == file_name(model) => (target.to_owned(), model.to_owned()),
        name => match name.strip_prefix(file_name(model_stem)).filter(|it| it.starts_with('.')) {
            Some(suffix) => ([stem, compiled].concat(), [model_stem, suffix].concat()),
            None => {
                let short = |stem: &str| match file_name(stem) == "index" && name != "index" {
                    true => parent(stem).to_owned(),
                    false => stem.to_owned(),
                };
                (short(stem), short(model_stem))
            }
        },
    };
    // An alias stands for a folder: what precedes the parts that specifier and path share.
    let cuts = [0].into_iter().chain(written.match_indices('/').map(|(at, _)| at + 1));
    let aliased = cuts.filter(|_| !written.starts_with('.')).filter_map(|cut| {
        let folder = old.strip_suffix(&written[cut..])?;
        Some([&written[..cut], new.strip_prefix(folder)?].concat())
    });
    let package = |path| ancestors(path).find(|it| project.is_file(&join(it, "package.json")));
    let may_be_relative = written.starts_with('.') || package(from) == package(target);
    let near = [new.as_str(), stem, target]
        .map(|path| from_folder(from, path))
        .into_iter()
        .filter(|_| may_be_relative);
    aliased.chain(near).find(|it| locate(project, from, it) == Located::File(target.to_owned()))
}

fn from_folder(file: &str, path: &str) -> String {
    match relative(parent(file), path) {
        way if way.is_empty() => ".".to_owned(),
        way if way == ".." || way.starts_with("../") => way,
        way => format!("./{way}"),
    }
}

struct Modules;

impl Imports for Modules {
    fn linking(&self) -> Linking {
        Linking::LazyImports
    }

    fn read(&self, source: &Source) -> Vec<Taken> {
        let starts = (0..source.tokens.len())
            .filter(|it| matches!(source.at(*it), "import" | "export") && source.is_free_word(*it));
        starts.filter_map(|first| statement(source, first)).flatten().collect()
    }

    fn write(&self, taken: &[&Taken], like: &Source) -> String {
        let Taken { form, specifier, is_type, is_export, .. } = taken[0];
        let model = (1..like.tokens.len())
            .find(|it| like.before(*it) == "from" && like.quoted(*it).is_some());
        let string =
            model.or((0..like.tokens.len()).find(|it| like.at(*it).starts_with(['"', '\''])));
        let quote = string.map_or("'", |it| &like.at(it)[..1]);
        let has_semicolons = model
            .map_or(like.text.contains(";\n") || like.text.contains(";\r"), |it| {
                like.at(it + 1) == ";"
            });
        let names = taken.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(", ");
        let names = if *form == Form::Named { format!("{{ {names} }}") } else { names };
        let (keyword, kind) =
            (if *is_export { "export" } else { "import" }, if *is_type { " type" } else { "" });
        format!(
            "{keyword}{kind} {names} from {quote}{specifier}{quote}{}",
            if has_semicolons { ";" } else { "" }
        )
    }

    /// Directives such as `"use client"` stay first.
    fn place(&self, source: &Source, after: Option<usize>) -> usize {
        let directive = source.quoted(0).map(|bytes| after_line(source.text, bytes.end));
        after.or(directive).unwrap_or_else(|| source.after_file_comments())
    }

    fn specifier(
        &self,
        project: &dyn Project,
        from: &str,
        target: &str,
        like: (&str, &str),
    ) -> Option<String> {
        match locate(project, like.0, like.1) {
            Located::File(model) => spell(project, from, target, (&model, like.1)),
            // With nothing to go by: Node needs a suffix, and bundlers need none.
            _ if target.ends_with("js") => spell(project, from, target, ("a.js", "./a.js")),
            _ => spell(project, from, target, ("a.ts", "./a")),
        }
    }

    fn export(&self, line: &str, name: &str, file: &Source) -> &'static str {
        let mut lists = (0..file.tokens.len()).filter(|it| {
            file.at(*it) == "export"
                && (file.at(it + 1) == "{" || file.joined(it + 1..it + 3) == "type{")
        });
        let is_listed = lists.any(|first| {
            (first..)
                .take_while(|it| !matches!(file.at(*it), "}" | ""))
                .any(|it| file.at(it) == name && file.at(it + 1) != "as")
        });
        if is_listed || line.split_whitespace().any(|word| word == "export") {
            ""
        } else {
            "export "
        }
    }

    fn obstacle(&self, code: &Source, file: &Source) -> Option<&'static str> {
        let has = |source: &Source, words: &str| {
            (0..source.tokens.len()).any(|it| {
                source.is_free_word(it)
                    && words.starts_with(source.at(it))
                    && source.joined(it..it + 3).starts_with(words)
            })
        };
        if has(code, "exportdefault") {
            return Some("it is its module's default export");
        }
        let is_module = [code, file].iter().any(|part| {
            (0..part.tokens.len())
                .any(|it| matches!(part.at(it), "import" | "export") && part.starts_line(it))
        });
        (!is_module).then_some("its file is a script or CommonJS, and no ES module")
    }
}

/// What the `import` or `export ... from` at token `first` takes.
fn statement(source: &Source, first: usize) -> Option<Vec<Taken>> {
    let is_type =
        source.at(first + 1) == "type" && !matches!(source.at(first + 2), "from" | "," | "=");
    let start = first + 1 + usize::from(is_type);
    let is_part = |index| {
        source.kind(index) == Some(TokenKind::Word)
            && !matches!(source.at(index), "import" | "export")
            || matches!(source.at(index), "{" | "}" | "," | "*")
    };
    let string =
        (start..).find(|index| !is_part(*index)).filter(|it| source.before(*it) == "from")?;
    let specifier = &source.text[source.quoted(string)?];
    let has_attributes =
        matches!(source.at(string + 1), "with" | "assert") && !source.starts_line(string + 1);
    let statement = source.span(first..string + 1 + usize::from(source.at(string + 1) == ";"));
    let (mut taken, mut is_in_braces, mut item) = (Vec::new(), false, start);
    for index in
        (start..string).filter(|it| *it == string - 1 || matches!(source.at(*it), "{" | "}" | ","))
    {
        if item < index {
            let (bytes, local) = (source.span(item..index), source.before(index));
            let name = source.at(if source.at(index.wrapping_sub(2)) == "as" {
                index - 3
            } else {
                index - 1
            });
            let form = if is_in_braces {
                Form::Named
            } else if local == "*" {
                Form::Everything
            } else {
                Form::Whole
            };
            taken.push(Taken {
                form,
                text: source.text[bytes.clone()].to_owned(),
                local: local.to_owned(),
                is_type,
                is_export: source.at(first) == "export",
                bytes,
                statement: statement.clone(),
                ..Taken::named(name, specifier.to_owned())
            });
        }
        is_in_braces = source.at(index) == "{" || (is_in_braces && source.at(index) == ",");
        item = index + 1;
    }
    (!has_attributes).then_some(taken)
}
