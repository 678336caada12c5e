//! What a model is told before it has seen any tool.

/// Claude Code defers every other tool until the model searches for it.
pub const LOADED_AT_ONCE: [&str; 5] =
    ["explore", "semantic_search", "find_symbol", "find_references", "view_code"];

/// An occasion, then each tool for it with a hint.
type Line = (&'static str, &'static [(&'static str, &'static str)]);

/// Codex shows nothing else of a server, and only 250 characters of this.
const FIRST_LINE: Line = (
    "Indexed tools for this codebase, to use before grep or reading whole files",
    &[
        ("explore", "how code works, or where a bug is"),
        ("semantic_search", ""),
        ("find_symbol", ""),
        ("find_references", ""),
        ("trace_calls", ""),
        ("edit_symbol", ""),
        ("rename_symbol", ""),
        ("review_changes", ""),
        ("run_tests", ""),
    ],
);

const LINES: &[Line] = &[
    (
        "For a question or a bug report",
        &[
            ("explore", "start here: the relevant source with its callers and tests, in one call"),
            ("semantic_search", "a ranked list of places"),
        ],
    ),
    (
        "For a name",
        &[
            (
                "find_symbol",
                "any definition, even by a guess; with file_path and line, what the name means there",
            ),
            ("find_function", ""),
            ("find_class", ""),
            ("find_references", "every use, with the sure ones apart"),
            ("trace_calls", "callers, callees, or the chain between two"),
        ],
    ),
    ("For exact text or file names", &[("grep", ""), ("find_files", ""), ("list_files", "")]),
    (
        "To read",
        &[
            ("view_code", "definitions by span_ids, a file's outline or a folder's map"),
            ("read_file", "raw text"),
            ("workspace_info", "languages, folders and git state"),
        ],
    ),
    (
        "To edit, with a diff and any new syntax error in the answer, so no need to read again",
        &[
            ("string_replace", "a few lines"),
            ("edit_files", "several such, all or none"),
            ("edit_symbol", "a whole definition"),
            ("rename_symbol", "a definition and its uses"),
            ("replace_in_files", "text everywhere"),
            ("write_file", ""),
            ("move_file", "mends imports"),
            ("delete_file", ""),
            ("undo_edit", "takes these back"),
        ],
    ),
    (
        "To check a change",
        &[
            ("run_checks", "compiler, types and lint"),
            ("run_tests", "changed=true picks the tests"),
            ("review_changes", "the diff by definition, with callers and tests"),
        ],
    ),
    ("For why code is as it is", &[("file_history", "")]),
];

const CLOSING: &str = "\
Answers match the disk and need no set-up. Paths are relative to the workspace's root, as in answers. In a git worktree of your \
own, give its absolute path as `workspace`; workspace=package:NAME reads an installed dependency. A last line in [brackets] says \
what was left out and how to get it.";

/// It names only tools that are `offered`.
pub fn text(offered: &[&str]) -> String {
    let sentence = |(occasion, tools): &Line| {
        let tools = tools.iter().filter(|(name, _)| offered.contains(name));
        let tools: Vec<String> = tools
            .map(
                |(name, hint)| {
                    if hint.is_empty() { (*name).into() } else { format!("{name} ({hint})") }
                },
            )
            .collect();
        (!tools.is_empty()).then(|| format!("{occasion}: {}.\n", tools.join(", ")))
    };
    let first = sentence(&FIRST_LINE).unwrap_or_else(|| format!("{}.\n", FIRST_LINE.0));
    let others = LINES.iter().filter_map(sentence).map(|line| format!("- {line}"));
    first + &others.collect::<String>() + CLOSING
}
