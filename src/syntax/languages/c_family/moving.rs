//! `#include` lines, when a file or a definition moves.

use super::includes::{includes, locate};
use crate::syntax::check::Source;
use crate::syntax::moving::{
    Carrier, Form, Imports, Linking, Mending, Moving, Relocation, Taken, after_line, below,
    relative,
};
use crate::syntax::program::paths::{join, parent};
use crate::syntax::program::{Located, Project};

pub static MOVING: Moving =
    Moving { mend, names_folders: false, carrier: Carrier::Imports(&Includes) };

fn mend(moved: &Relocation, file: &mut Mending) {
    for import in includes(file.source.text) {
        let range = import.bytes.start as usize..import.bytes.end as usize;
        let old = &file.source.text[range.clone()];
        let target = match locate(moved.before, file.path, &import.specifier) {
            Located::File(target) => target,
            Located::OneOf(targets) if targets.iter().any(|it| moved.new_path(it) != *it) => {
                file.leave(
                    range.start,
                    format!("{old} may mean the moved file or another of its name"),
                );
                continue;
            }
            _ => continue,
        };
        let (new_target, is_quoted) = (moved.new_path(&target), !import.specifier.starts_with('<'));
        if new_target == target && !file.has_moved() {
            continue;
        }
        // What precedes the written path is on the build's search path, or is the file's own folder.
        let searched = target.strip_suffix(old).map(|it| it.trim_end_matches('/'));
        let is_beside = is_quoted && join(parent(file.path), old) == target;
        let searched = searched.filter(|_| !is_beside).map(|folder| moved.new_path(folder));
        match searched.and_then(|folder| below(&new_target, &folder)) {
            Some(new) => file.replace(range, new),
            None if is_quoted => file.replace(range, relative(parent(&file.new_path), &new_target)),
            None => file.leave_import(range.start, old),
        }
    }
}

struct Includes;

impl Imports for Includes {
    fn linking(&self) -> Linking {
        Linking::Declarations
    }

    fn read(&self, source: &Source) -> Vec<Taken> {
        let (mut depth, mut least, mut read) = (0, None, 0);
        let taken = includes(source.text).into_iter().map(|import| {
            let end = import.bytes.end as usize + 1;
            let start = source.text[..end].rfind('\n').map_or(0, |at| at + 1);
            for line in
                source.text[read..start].lines().filter_map(|it| it.trim_start().strip_prefix('#'))
            {
                depth += i32::from(line.trim_start().starts_with("if"))
                    - i32::from(line.trim_start().starts_with("endif"));
            }
            read = start;
            // A header's guard surrounds its first include.
            let is_nested = depth > *least.get_or_insert(depth);
            let specifier = import.specifier.to_string();
            Taken {
                form: Form::Everything,
                specifier,
                is_nested,
                statement: start..end,
                ..Taken::default()
            }
        });
        taken.collect()
    }

    fn write(&self, taken: &[&Taken], _: &Source) -> String {
        match taken[0].specifier.as_str() {
            system if system.starts_with('<') => format!("#include {system}>"),
            path => format!("#include \"{path}\""),
        }
    }

    fn place(&self, source: &Source, after: Option<usize>) -> usize {
        let guard = ["#pragmaonce", "#define"]
            .into_iter()
            .zip([0..3, 3..5])
            .find(|it| source.joined(it.1.clone()) == it.0);
        let guard = guard.map(|(_, tokens)| after_line(source.text, source.start(tokens.start)));
        after.or(guard).unwrap_or_else(|| source.after_file_comments())
    }

    fn specifier(
        &self,
        _: &dyn Project,
        from: &str,
        target: &str,
        like: (&str, &str),
    ) -> Option<String> {
        (join(parent(like.0), like.1) == target).then(|| relative(parent(from), target))
    }
}
