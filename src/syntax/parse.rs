//! Runs tree-sitter within a fixed budget, on a parser that each thread keeps.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::budget::Budget;
use super::{Language, memory};

/// A parse reads no further once it has allocated this much, which takes about 2 MB of ordinary
/// source.
const MAX_ALLOCATED_BYTES: usize = 160 << 20;

/// Finishing a parse takes memory too. At this much it is given up.
const FATAL_ALLOCATED_BYTES: usize = 240 << 20;

/// The budget is checked between reads, so they are kept short.
const READ_BYTES: usize = 4096;

pub(super) struct Parsed {
    /// It may end one byte past the text.
    pub tree: Tree,
    /// The limits ended the parse before the end of the text.
    pub is_cut: bool,
}

pub(super) fn parse(language: Language, text: &str, budget: &Budget) -> Option<Parsed> {
    if budget.is_spent() {
        return None;
    }
    thread_local! {
        static PARSERS: RefCell<[Option<Parser>; Language::ALL.len()]> = RefCell::default();
    }
    // Taken out while in use, so that a panic leaves no half-finished parser behind.
    let mut parser = match PARSERS.with_borrow_mut(|parsers| parsers[language as usize].take()) {
        Some(parser) => parser,
        None => {
            let grammar = language.grammar()?;
            let mut parser = Parser::new();
            parser.set_language(&grammar).ok()?;
            parser
        }
    };
    let parsed = parse_within(&mut parser, text, budget)?;
    PARSERS.with_borrow_mut(|parsers| parsers[language as usize] = Some(parser));
    Some(parsed)
}

fn parse_within(parser: &mut Parser, text: &str, budget: &Budget) -> Option<Parsed> {
    let before = memory::allocated();
    let allocated = || memory::allocated().wrapping_sub(before);
    let mut progress =
        |_: &ParseState| match allocated() > FATAL_ALLOCATED_BYTES || budget.is_overdrawn() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
    // Ending the input, unlike cancelling, keeps what has been parsed.
    let mut furthest = 0;
    let mut read = |offset: usize, _| {
        if furthest == 0 || (allocated() < MAX_ALLOCATED_BYTES && !budget.is_spent()) {
            furthest = furthest.max(text.ceil_char_boundary(offset + READ_BYTES));
        }
        match text.as_bytes().get(offset..furthest) {
            // Some grammars want a last line break, and Kotlin's loops for ever without one.
            Some([]) if !text.as_bytes()[..furthest].ends_with(b"\n") => b"\n",
            Some(bytes) => bytes,
            None => b"",
        }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let tree = parser.parse_with_options(&mut read, None, Some(options))?;
    Some(Parsed { tree, is_cut: furthest < text.len() })
}
