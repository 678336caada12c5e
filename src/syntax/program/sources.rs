//! The ways from a text to a program: outlines, excerpts and preludes.

use std::sync::{Arc, OnceLock};

use tree_sitter::Tree;

use super::lowering::State;
use super::{Focus, Import, OutlineFrom, Program, Semantics, outline};
use crate::syntax::budget::Budget;
use crate::syntax::parse::parse;
use crate::syntax::rewritten::Rewritten;
use crate::syntax::{Code, Definition, Language};
use crate::text::{head, without_lone_cr};

/// The outline that the index keeps. `tree` is that of the whole code, if it parsed without errors.
/// Where a whole outline would cost too much, it holds only the imports.
pub(in crate::syntax) fn stored_outline(
    code: &Code,
    tree: Option<&Tree>,
    definitions: &[Definition],
    is_cut: bool,
) -> Program {
    let imports = match code.language.semantics().outline {
        OutlineFrom::Demand { imports, .. } => imports(code.text()),
        _ if is_cut => imports_in_head(code),
        _ => return outline_of(code, tree, definitions),
    };
    Program { imports, is_partial: true, ..Program::default() }
}

/// The outline of a file whose stored one is partial.
pub fn whole_outline(code: &Code, definitions: &[Definition]) -> Program {
    outline_of(code, None, definitions)
}

fn outline_of(code: &Code, tree: Option<&Tree>, definitions: &[Definition]) -> Program {
    let (semantics, text) = (code.language.semantics(), code.text());
    let budget = &Budget::for_text(text);
    let whole = match (semantics.outline, tree) {
        (OutlineFrom::Tree(_), Some(tree)) => {
            let mut state = State::new(code.language, semantics, true);
            state.add(tree.root_node(), text, &|at| code.to_file(at..at).start, budget);
            Lowered { program: state.program, is_broken: false }
        }
        (OutlineFrom::Tree(_), None) => lowered(code, None, true, budget),
        (OutlineFrom::Signatures(reduce), _) => lowered(code, reduce(text).as_ref(), true, budget),
        (OutlineFrom::Demand { imports, signatures }, _) => {
            let whole = lowered(code, Some(&signatures(text, definitions)), true, budget);
            return Program { imports: imports(text), ..whole.outline(definitions) };
        }
    };
    whole.outline(definitions)
}

/// A second parse of a file that was cut short would run into the same limits, so only its head is read.
fn imports_in_head(code: &Code) -> Vec<Import> {
    const HEAD_BYTES: usize = 16 << 10;
    let (text, mut start) = (head(code.text(), HEAD_BYTES), Rewritten::default());
    start.push(text, 0..text.len());
    lowered(code, Some(&start), true, &Budget::for_text(text)).program.imports
}

pub fn excerpt(code: &Code, focus: &Focus) -> Program {
    // A focus has the file's offsets, and embedded code is short.
    let kept = (!code.is_embedded()).then(|| focus.apply(code.text()));
    let program =
        lowered(code, kept.as_ref(), false, &Budget::for_text(code.text())).program.indexed();
    match code.template() {
        Some(template) => program.with_template(template),
        None => program,
    }
}

/// `language` is that in which the prelude is written. A language without one gets an empty program.
pub fn prelude(language: Language) -> Arc<Program> {
    static PRELUDES: [OnceLock<Arc<Program>>; Language::ALL.len()] =
        [const { OnceLock::new() }; Language::ALL.len()];
    let lower = || {
        Arc::new(match language.semantics().prelude {
            Some((_, text)) => excerpt(&Code::plain(language, text), &Focus::default()),
            None => Program::default().indexed(),
        })
    };
    PRELUDES[language as usize].get_or_init(lower).clone()
}

struct Lowered {
    program: Program,
    is_broken: bool,
}

impl Lowered {
    fn outline(self, definitions: &[Definition]) -> Program {
        let mut outline = outline::reduced(&self.program);
        let is_hidden = self.is_broken || outline.bindings.is_empty();
        outline::adopt(&mut outline, definitions, is_hidden);
        outline.indexed()
    }
}

/// Parses and lowers `reduced`, or else all of the code.
fn lowered(code: &Code, reduced: Option<&Rewritten>, is_outline: bool, budget: &Budget) -> Lowered {
    let semantics: &Semantics = code.language.semantics();
    let text = reduced.map_or(code.text(), Rewritten::text);
    let with_lf = without_lone_cr(text);
    let text = with_lf.as_deref().unwrap_or(text);
    let prepared = semantics.prepare.map(|prepare| prepare(text));
    let text = prepared.as_deref().unwrap_or(text);
    let place = |at: usize| {
        let at = reduced.map_or(at, |reduced| reduced.to_original(at..at).start);
        code.to_file(at..at).start
    };
    let mut state = State::new(code.language, semantics, is_outline);
    let Some(parsed) = parse(code.language, text, budget) else {
        return Lowered { program: state.program, is_broken: true };
    };
    let root = parsed.tree.root_node();
    state.add(root, text, &place, budget);
    Lowered { program: state.program, is_broken: parsed.is_cut || root.has_error() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_prelude_parses() {
        for (language, text) in Language::ALL.into_iter().filter_map(|it| it.semantics().prelude) {
            let code = Code::plain(language, text);
            let whole = lowered(&code, None, false, &Budget::for_text(code.text()));
            assert!(!whole.is_broken, "{}: {:?}", language.name(), whole.program.broken);
        }
    }
}
