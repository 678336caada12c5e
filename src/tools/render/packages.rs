//! Pointing to the dependency that a name comes from.

use crate::index::grams::Requirement;
use crate::resolve::Resolver;
use crate::search::Scope;
use crate::search::references::hits_in;
use crate::search::symbols::Name;
use crate::tools::{Answer, Call};

/// A miss must stay quick, so only a few small files that hold the name are resolved.
const MOST_FILES: usize = 6;
const LARGEST_FILE: u64 = 100_000;

/// For a name that the workspace does not define: names the package that its code takes it from.
pub fn note_package(answer: &mut Answer, call: &Call, scope: &Scope, name: &Name) {
    let mut resolver = Resolver::new(scope.snapshot);
    for word in [Some(&*name.bare), name.qualifier()].into_iter().flatten() {
        let mut files = scope.candidates(&Requirement::literal(word));
        files.retain(|file| file.language().is_some() && file.size() <= LARGEST_FILE);
        for file in files.into_iter().take(MOST_FILES).take_while(|_| !scope.must_stop()) {
            let hits = hits_in(&mut resolver, file, word, |_| true);
            let meanings =
                hits.into_iter().filter_map(|hit| hit.occurrence).flat_map(|it| it.meanings);
            let origin = meanings.filter_map(|meaning| meaning.origin).next();
            if let Some(package) =
                origin.and_then(|it| call.workspace.package_hint(file.path(), &it))
            {
                answer.note(format!(
                    "The code takes {word} from a dependency. Ask again with workspace={package}."
                ));
                return;
            }
        }
    }
}
