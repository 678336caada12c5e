//! The shell's blocks. A word opens one only where a command starts, and most brackets are text.

use crate::syntax::check::{Check, Fault, Mark, Source};
use crate::syntax::lexis::TokenKind;

pub const CHECK: Check =
    Check { parser: Some(other_shell), marks, guesses: true, ..Check::BRACKETS };

/// Zsh has forms of its own, so nothing is said of it.
fn other_shell(path: &str, text: &str) -> Option<Vec<Fault>> {
    let first_line = text.lines().next().unwrap_or_default();
    let is_zsh = path.ends_with("zsh") || path.ends_with("zshrc") || first_line.contains("zsh");
    is_zsh.then(Vec::new)
}

/// What the tokens are part of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    /// Commands between brackets.
    Subshell,
    /// Commands whose output is part of a word, as in `$(a)` and `<(a)`.
    Substitution,
    Array,
    Arithmetic,
    /// `[[ a ]]`, where brackets may be part of a regular expression.
    Condition,
    /// Brackets in a condition. Bash wants each `(` closed there, but lets a lone `)` pass.
    Group,
    /// `[ a ]`.
    Test,
    /// Between `case` and `in`.
    Subject,
    /// Where a pattern or `esac` must come.
    Arms,
    Pattern,
    /// The commands after a pattern.
    Arm,
}

struct Reader<'a, 'b> {
    source: &'b Source<'a>,
    marks: Vec<Mark<'a>>,
    within: Vec<Within>,
    expects_command: bool,
}

fn marks<'a>(source: &Source<'a>) -> Vec<Mark<'a>> {
    let mut reader =
        Reader { source, marks: Vec::new(), within: Vec::new(), expects_command: true };
    let mut index = 0;
    while index < source.tokens.len() {
        reader.expects_command |= source.starts_line(index) && source.before(index) != "\\";
        index += reader.read(index);
    }
    reader.marks
}

impl Reader<'_, '_> {
    /// Returns how many tokens it took.
    fn read(&mut self, index: usize) -> usize {
        let source = self.source;
        let (word, is_command) = (source.at(index), std::mem::take(&mut self.expects_command));
        let is_doubled = source.is_attached(index + 1) && source.at(index + 1) == word;
        let is_alone = self.starts_word(index) && self.ends_word(index);
        let is_double_alone = is_doubled && self.starts_word(index) && self.ends_word(index + 1);
        match (self.within.last().copied(), word) {
            (Some(Within::Condition), "]") if is_double_alone => {
                self.leave(index);
                self.expects_command = true;
                return 2;
            }
            // The `]]` is read again for the condition, and the group's `(` stays open.
            (Some(Within::Group), "]") if is_double_alone => {
                self.within.pop();
                return 0;
            }
            (Some(Within::Condition | Within::Group), "(") => {
                let is_output = source.is_attached(index) && source.before(index) == "$";
                let inner = if is_output { Within::Substitution } else { Within::Group };
                self.enter(inner, index, ")");
            }
            (Some(Within::Group), ")") => self.leave(index),
            (Some(Within::Condition | Within::Group), _) => {}
            // What cannot go on is left open, so that the `)` of a later pattern does not close it.
            (Some(Within::Pattern), _) if self.breaks_pattern(index) => {
                self.within.pop();
                return 0;
            }
            (Some(Within::Array | Within::Subshell | Within::Substitution), ";") if is_doubled => {
                self.within.pop();
                return 0;
            }
            (Some(Within::Test), "]") if self.ends_word(index) && !source.is_attached(index) => {
                self.leave(index)
            }
            (Some(Within::Subject), "in") if is_alone => self.switch(Within::Arms),
            (Some(Within::Arms | Within::Arm), "esac") if is_alone && is_command => {
                self.leave(index);
                self.expects_command = true;
            }
            (Some(Within::Arms), _) => {
                self.switch(Within::Arm);
                self.enter(Within::Pattern, index, ")");
            }
            (Some(Within::Arm), ";")
                if is_doubled || (source.is_attached(index + 1) && source.at(index + 1) == "&") =>
            {
                self.switch(Within::Arms);
                self.expects_command = true;
                return if is_doubled && source.at(index + 2) == "&" { 3 } else { 2 };
            }
            (within, "(") => {
                let before = if source.is_attached(index) { source.before(index) } else { "" };
                let inner = match before {
                    "$" | "<" | ">" => Within::Substitution,
                    "=" => Within::Array,
                    _ if matches!(within, Some(Within::Arithmetic | Within::Array))
                        || before == "("
                        || before.ends_with("$(") =>
                    {
                        Within::Arithmetic
                    }
                    _ => Within::Subshell,
                };
                self.enter(inner, index, ")");
                self.expects_command = true;
            }
            (_, ")") => {
                let left = self.within.pop_if(|it| {
                    matches!(
                        it,
                        Within::Subshell
                            | Within::Substitution
                            | Within::Array
                            | Within::Arithmetic
                            | Within::Pattern
                    )
                });
                self.marks.push(Mark::close(source, index));
                self.expects_command = left != Some(Within::Substitution);
            }
            (Some(Within::Array | Within::Arithmetic | Within::Pattern), _) => {}
            (_, "[") if is_command && is_doubled && self.ends_word(index + 1) => {
                self.enter(Within::Condition, index, "]");
                return 2;
            }
            (_, "[") if is_command && is_alone => self.enter(Within::Test, index, "]"),
            (_, "{") if is_alone && (is_command || self.names_function(index)) => {
                self.open(index, "}")
            }
            (_, "do") if is_alone && source.at(index.wrapping_sub(2)) == "for" => {
                self.open(index, "done")
            }
            _ if is_command && is_alone && self.read_keyword(index) => {}
            _ => {
                self.expects_command = matches!(word, ";" | "&" | "|" | "`")
                    || (source.kind(index) == Some(TokenKind::String) && word.ends_with(['(', '`']))
            }
        }
        1
    }

    fn read_keyword(&mut self, index: usize) -> bool {
        match self.source.at(index) {
            "if" => self.open(index, "fi"),
            "do" => self.open(index, "done"),
            "case" => self.enter(Within::Subject, index, "esac"),
            "fi" | "done" | "esac" | "}" => {
                self.marks.push(Mark::close(self.source, index));
                self.expects_command = true;
            }
            "then" | "else" | "elif" | "while" | "until" | "time" | "!" => {
                self.expects_command = true
            }
            _ => return false,
        }
        true
    }

    /// The words of a pattern have `|` between them.
    fn breaks_pattern(&self, index: usize) -> bool {
        let (before, word) = (self.source.before(index), self.source.at(index));
        !self.source.is_attached(index)
            && !matches!(before, "|" | "(" | "\\")
            && !matches!(word, "|" | ")" | "\\")
    }

    /// Whether the `{` at `index` follows `function name`.
    fn names_function(&self, index: usize) -> bool {
        let start = (0..index).rev().find(|token| !self.source.is_attached(*token)).unwrap_or(0);
        matches!(self.source.before(start), "function" | "coproc")
            || self.source.at(start) == "coproc"
    }

    fn starts_word(&self, index: usize) -> bool {
        !self.source.is_attached(index)
            || self.source.before(index).ends_with([';', '&', '|', '(', ')', '`'])
    }

    fn ends_word(&self, index: usize) -> bool {
        let next = self.source.at(index + 1);
        !self.source.is_attached(index + 1)
            || next == "\\"
            || next.starts_with([';', '&', '|', '(', ')', '<', '>', '`'])
    }

    fn open(&mut self, index: usize, closer: &'static str) {
        self.marks.push(Mark::open(self.source, index, closer));
        self.expects_command = true;
    }

    fn enter(&mut self, within: Within, index: usize, closer: &'static str) {
        self.marks.push(Mark::open(self.source, index, closer));
        self.within.push(within);
    }

    fn switch(&mut self, within: Within) {
        self.within.pop();
        self.within.push(within);
        self.expects_command = true;
    }

    fn leave(&mut self, index: usize) {
        self.within.pop();
        self.marks.push(Mark::close(self.source, index));
    }
}
