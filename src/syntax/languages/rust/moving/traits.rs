//! Which traits some code may need in scope, although it never names them.

use super::items::{Item, Module};
use super::privacy::Words;
use super::uses::Import;

/// The standard library's traits that are outside its prelude, with the words that call on them.
const STANDARD: [(&str, &str); 22] = [
    ("Any", "type_id"),
    ("Borrow", "borrow"),
    ("BorrowMut", "borrow_mut"),
    ("BufRead", "consume fill_buf lines read_line read_until split"),
    ("BuildHasher", "build_hasher hash_one"),
    ("CommandExt", "arg0 creation_flags exec pre_exec process_group raw_arg"),
    ("Debug", "fmt"),
    ("Deref", "deref"),
    ("DerefMut", "deref_mut"),
    ("Display", "fmt"),
    ("Error", "source"),
    ("FromStr", "from_str"),
    ("Future", "poll"),
    ("Hash", "hash"),
    ("Hasher", "finish write write_u8 write_u32 write_u64 write_usize"),
    ("IsTerminal", "is_terminal"),
    ("MetadataExt", "ctime dev file_attributes gid ino mode mtime nlink uid"),
    ("OsStrExt", "as_bytes encode_wide from_bytes"),
    ("PermissionsExt", "from_mode mode set_mode"),
    ("Read", "by_ref bytes chain read read_exact read_to_end read_to_string take"),
    ("Seek", "rewind seek stream_position"),
    ("Write", "flush write write_all write_char write_fmt write_str writeln"),
];

impl Words {
    /// Whether the code may call a method of a trait of the workspace.
    pub fn call_on(&self, home: &Module, item: &Item) -> bool {
        let body = item.body.filter(|_| item.keyword == "trait");
        let mut methods = body.into_iter().flat_map(|it| home.items_in(home.inside(it)));
        methods.any(|it| self.members.contains(it.name))
    }

    /// The same for an import from another crate. `original` is the file that has it, with the code.
    pub fn call_on_foreign(&self, import: &Import, original: &Module) -> bool {
        let name = import.path[import.path.len() - 1];
        let is_standard = matches!(import.path[0], "std" | "core" | "alloc");
        if let Some((_, words)) = STANDARD.iter().find(|it| is_standard && it.0 == name) {
            let is_called = |word: &str| {
                self.members.contains(word)
                    || (word.starts_with("write") && self.all.contains(word))
            };
            return words.split(' ').any(is_called);
        }
        // An import that nothing names is there for its methods, and so may one that is implemented.
        let source = &original.source;
        let is_in_code = |index: &usize| {
            !original.items.iter().any(|it| it.keyword == "use" && it.tokens.contains(index))
        };
        let mut uses = (0..source.tokens.len())
            .filter(|it| source.at(*it) == import.local && import.local != "_")
            .filter(is_in_code)
            .peekable();
        let is_trait =
            uses.peek().is_none() || (!is_standard && uses.any(|it| source.at(it + 1) == "for"));
        is_trait && name.starts_with(char::is_uppercase) && !self.members.is_empty()
    }
}
