//! A definition's move in a language where more than lists of imports must change.

use super::Carrier;
use crate::syntax::Language;
use crate::syntax::program::Project;
use crate::text::Splice;

/// A definition that has left the file `from`, and now ends the file `to`.
#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    /// The workspace, with the destination in it.
    pub project: &'a dyn Project,
    pub from: &'a str,
    pub to: &'a str,
    pub name: &'a str,
    pub code: &'a str,
    /// The other files that may use it.
    pub users: &'a [&'a str],
}

/// The workspace's files as the move has left them so far.
pub trait Texts {
    /// Empty for a file that cannot be read.
    fn text(&mut self, path: &str) -> String;

    /// The text of the splices ends lines with LF.
    fn splice(&mut self, path: &str, splices: Vec<Splice>);
}

pub enum Transferred {
    /// With remarks for the answer.
    Mended(Vec<String>),
    /// Nothing was changed, since the files' places in the program are not known.
    NotMended,
    /// Why the definition cannot go there.
    Refused(String),
}

impl Transfer<'_> {
    /// Whether the language mends a move by [`Self::mend`].
    pub fn is_needed_in(language: Language) -> bool {
        language.editing().moving.is_some_and(|it| matches!(it.carrier, Carrier::Transfer(_)))
    }

    pub fn mend(&self, language: Language, texts: &mut dyn Texts) -> Transferred {
        match language.editing().moving.map(|it| &it.carrier) {
            Some(Carrier::Transfer(mend)) => mend(self, texts),
            _ => Transferred::NotMended,
        }
    }
}
