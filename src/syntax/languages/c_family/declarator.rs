//! Tells the declarator in a declaration from the specifiers and macros around it.
//!
//! A declaration is given as units: its tokens outside brackets, a group standing as its opener.

use std::ops::Range;

use super::brackets::{LITERAL, WORD};
use super::lexer::{ARROW, SCOPE};
use super::source::{PairedTokens, Word, is_shouted};

pub(super) struct Declarator {
    /// The tokens of the name, with any qualifier.
    pub name: Range<usize>,
    pub shape: DeclaratorShape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DeclaratorShape {
    Value,
    Function,
    /// `TEST(Suite, Name)`, whose name is written as two arguments.
    Test,
}

#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    /// The type came earlier: before a `,`, or as a body in braces.
    pub has_type: bool,
    pub has_body: bool,
    pub is_typedef: bool,
    /// The name of the enclosing class, which its constructors share.
    pub class: Option<&'a str>,
}

pub(super) fn find(
    source: &PairedTokens,
    units: &[usize],
    context: Surroundings,
) -> Option<Declarator> {
    let end = units.iter().position(|unit| {
        matches!(source.kind(*unit), b'=' | b':' | ARROW)
            && !is_operator(source, unit.wrapping_sub(1))
    });
    let units = &units[..end.unwrap_or(units.len())];
    let mut best: Option<(Rank, Declarator)> = None;
    let mut has_type = context.has_type;
    // The name so far, if this turns out to declare no function.
    let mut value: Option<usize> = None;
    let mut at = 0;
    while let Some(&unit) = units.get(at) {
        let is_call = source.kind(unit + 1) == b'(' && !is_nested_declarator(source, unit + 1);
        match source.class(unit) {
            _ if is_operator(source, unit) => {
                let name = qualified(source, units, at).start..operator_end(source, unit);
                return Some(Declarator { name, shape: DeclaratorShape::Function });
            }
            Some(Word::Plain | Word::MacroLike) if is_call || is_template_call(source, unit) => {
                let name = qualified(source, units, at);
                let is_attribute = value
                    .is_some_and(|value| source.class(units[value]) == Some(Word::Plain))
                    && !context.has_body;
                let (rank, declarator) = call(source, name, has_type, is_attribute, context);
                if rank == Rank::Certain {
                    return Some(declarator);
                }
                if rank > best.as_ref().map_or(Rank::Attribute, |(rank, _)| *rank) {
                    best = Some((rank, declarator));
                }
                has_type = true;
                at += 1;
            }
            Some(Word::Plain | Word::MacroLike)
                if source.kind(source.next(unit + 1)) == SCOPE && source.kind(unit + 1) == b'<' => {
            }
            Some(Word::Plain | Word::MacroLike) if source.kind(unit + 1) == SCOPE => {}
            Some(Word::Plain | Word::MacroLike) => {
                if has_type && (value.is_none() || !is_trailing_macro(source.word(unit))) {
                    value = Some(at);
                }
                has_type = true;
            }
            Some(Word::Tag) => (has_type, value) = (false, None),
            Some(class) => {
                if class == Word::Primitive {
                    (has_type, value) = (true, None);
                }
                at += usize::from(is_call);
            }
            None => match source.kind(unit) {
                b'*' | b'&' if best.is_none() => value = None,
                b'(' if is_nested_declarator(source, unit) => return nested(source, unit),
                _ => {}
            },
        }
        at += 1;
    }
    match best {
        Some((rank, declarator)) if rank > Rank::Bare || context.has_body => Some(declarator),
        Some((_, declarator)) if value.is_none() => {
            defined_by_macro(source, declarator.name.start, context)
        }
        _ if context.has_body => None,
        _ => {
            let at = value?;
            // `} __packed;` declares nothing.
            let is_attribute = context.has_type
                && !context.is_typedef
                && is_trailing_macro(source.word(units[at]));
            (!is_attribute).then(|| Declarator {
                name: qualified(source, units, at),
                shape: DeclaratorShape::Value,
            })
        }
    }
}

pub(super) fn is_operator(source: &PairedTokens, index: usize) -> bool {
    source.is_cpp && source.word(index) == "operator"
}

/// The `(` of an operator's parameters.
pub(super) fn operator_end(source: &PairedTokens, operator: usize) -> usize {
    const MAX_TOKENS: usize = 32;
    (operator + 2..operator + MAX_TOKENS)
        .find(|index| matches!(source.kind(*index), b'(' | b';' | b'{' | 0))
        .unwrap_or(operator + 1)
        .min(source.tokens.len())
}

/// How likely a `name(...)` is to be the function that is declared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Attribute,
    /// Nothing precedes it, so it is a macro call.
    Bare,
    Typed,
    WithParameters,
    Certain,
}

fn call(
    source: &PairedTokens,
    name: Range<usize>,
    has_type: bool,
    follows_name: bool,
    context: Surroundings,
) -> (Rank, Declarator) {
    let (word, open) = (name.end - 1, name.end);
    let is_macro = source.class(word) == Some(Word::MacroLike);
    let is_special = name.len() > 1 || context.class == Some(source.word(word));
    let rank = if is_special || (has_type && !is_macro) {
        Rank::Certain
    } else if !has_type {
        Rank::Bare
    } else if source.has_parameters(open) && (!follows_name || source.word(word).starts_with("__"))
    {
        Rank::WithParameters
    } else if follows_name
        || source.kind(open + 1) == LITERAL
        || (context.has_type && !context.has_body)
    {
        Rank::Attribute
    } else {
        Rank::Typed
    };
    let argument = open + 1;
    let is_lone = |index| source.is_name(index) && matches!(source.kind(index + 1), b',' | b')');
    let is_built = is_macro && source.kind(source.next(open)) == b'(';
    let is_generated = rank == Rank::Bare && context.has_body && is_shouted(source.word(word));
    let (name, shape) = if is_generated
        && source.word(word).contains("TEST")
        && is_lone(argument)
        && source.kind(argument + 1) == b','
        && is_lone(argument + 2)
    {
        (argument..argument + 3, DeclaratorShape::Test)
    } else if (is_generated || is_built) && is_lone(argument) {
        // `SYSCALL_DEFINE1(close, ...) {` and `int PREFIXED(open)(void)`.
        (argument..argument + 1, DeclaratorShape::Function)
    } else {
        (name, DeclaratorShape::Function)
    };
    (rank, Declarator { name, shape })
}

fn is_template_call(source: &PairedTokens, word: usize) -> bool {
    let after = source.next(word + 1);
    source.kind(word + 1) == b'<'
        && source.kind(after) == b'('
        && !is_nested_declarator(source, after)
}

/// The name at `units[at]` with the `A<T>::B::~` before it.
fn qualified(source: &PairedTokens, units: &[usize], at: usize) -> Range<usize> {
    let kind_before = |at: usize, back| at.checked_sub(back).map_or(0, |at| source.kind(units[at]));
    let mut first = at - usize::from(kind_before(at, 1) == b'~');
    while kind_before(first, 1) == SCOPE {
        match (kind_before(first, 3), kind_before(first, 2)) {
            (_, WORD) if source.is_name(units[first - 2]) => first -= 2,
            (WORD, b'<') => first -= 3,
            _ => break,
        }
    }
    units[first]..units[at] + 1
}

/// Whether a group is the `(*name)` of `(*name)(int)`, or the `(name)` of `int (name)(int)`.
fn is_nested_declarator(source: &PairedTokens, open: usize) -> bool {
    let is_followed = matches!(source.kind(source.next(open)), b'(' | b'[');
    let is_pointer = |index| matches!(source.kind(index), b'*' | b'&' | b'^');
    let is_after_macro = || {
        source.class(open.wrapping_sub(1)) == Some(Word::MacroLike)
            && is_shouted(source.word(open - 1))
    };
    let is_after_keyword = matches!(
        source.word(open.wrapping_sub(1)),
        "decltype" | "typeof" | "__typeof__" | "__attribute__"
    );
    is_followed
        && !is_after_keyword
        && (source.inside(open).take(5).any(is_pointer)
            || (source.last(open) == open + 2 && !is_after_macro()))
}

fn nested(source: &PairedTokens, open: usize) -> Option<Declarator> {
    let name = source.inside(open).filter(|index| source.is_name(*index)).last()?;
    let is_function = source.kind(name + 1) == b'(' || source.last(open) == open + 2;
    Some(Declarator {
        name: name..name + 1,
        shape: if is_function { DeclaratorShape::Function } else { DeclaratorShape::Value },
    })
}

/// `DEFINE_MUTEX(lock);`, and `DECLARE_BITMAP(mask, 8);` among fields, define their first argument
/// that is not a type.
fn defined_by_macro(
    source: &PairedTokens,
    word: usize,
    context: Surroundings,
) -> Option<Declarator> {
    let prefix = if context.class.is_some() && !source.is_cpp { "DECLARE_" } else { "DEFINE_" };
    if !source.word(word).starts_with(prefix) {
        return None;
    }
    let name = source.inside(word + 1).find(|index| {
        let text = source.word(*index);
        let is_type = text == "bool"
            || text.ends_with("_t")
            || text.get(1..).is_some_and(|bits| bits.parse::<u8>().is_ok());
        source.class(*index) == Some(Word::Plain)
            && !is_type
            && matches!(source.kind(index - 1), b'(' | b',')
            && matches!(source.kind(index + 1), b')' | b',')
    })?;
    Some(Declarator { name: name..name + 1, shape: DeclaratorShape::Value })
}

fn is_trailing_macro(word: &str) -> bool {
    word.starts_with("__")
        || (is_shouted(word)
            && ["UNUSED", "ATTR", "PACKED", "ALIGNED", "DEPRECATED"]
                .iter()
                .any(|part| word.contains(part)))
}
