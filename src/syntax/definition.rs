//! What a definition is, in every language.

use std::ops::Range;

use super::{Testing, is_test_file};

/// A named piece of source. Lines count from 1, and only LF ends a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition<Text = String> {
    pub name: Text,
    /// What the name belongs to, outermost first and joined by `.`: the enclosing definitions,
    /// then any owner written in place (`Pump::rate`, a Go receiver). Empty at the top level.
    pub scope: Text,
    pub kind: Kind,
    /// The index of the nearest definition whose text encloses this one.
    pub parent: Option<u32>,
    /// The whole definition, decorators, attributes and `export` included.
    pub bytes: Range<usize>,
    /// The name as it is written. Empty for one that is only implied, such as `default`.
    pub name_bytes: Range<usize>,
    /// The first line of the comment directly above, or `start_line` without one.
    pub comment_line: u32,
    pub start_line: u32,
    pub name_line: u32,
    pub end_line: u32,
    /// A prototype or signature whose body is written elsewhere.
    pub is_declaration: bool,
    pub testing: Testing,
}

impl<Text: AsRef<str>> Definition<Text> {
    pub fn qualified_name(&self) -> String {
        match self.scope.as_ref() {
            "" => self.name.as_ref().to_owned(),
            scope => [scope, self.name.as_ref()].join("."),
        }
    }

    /// The last part of its scope. Empty at the top level.
    pub fn owner(&self) -> &str {
        self.scope.as_ref().rsplit('.').next().unwrap_or_default()
    }

    pub fn is_constructor(&self) -> bool {
        self.owner() == self.name.as_ref()
    }

    /// Whether a runner would run it as a test, given the path of its file.
    pub fn is_test(&self, path: &str) -> bool {
        self.testing == Testing::Case || (self.testing == Testing::Named && is_test_file(path))
    }

    /// Whether its own text shows that it is a test, or exists only for tests.
    pub fn is_test_code(&self) -> bool {
        matches!(self.testing, Testing::Case | Testing::Support)
    }

    pub fn contains_line(&self, line: u32) -> bool {
        (self.start_line..=self.end_line).contains(&line)
    }

    fn with_text<Other>(&self, name: Other, scope: Other) -> Definition<Other> {
        Definition {
            name,
            scope,
            kind: self.kind,
            parent: self.parent,
            bytes: self.bytes.clone(),
            name_bytes: self.name_bytes.clone(),
            comment_line: self.comment_line,
            start_line: self.start_line,
            name_line: self.name_line,
            end_line: self.end_line,
            is_declaration: self.is_declaration,
            testing: self.testing,
        }
    }
}

impl Definition {
    pub fn as_borrowed(&self) -> Definition<&str> {
        self.with_text(&self.name, &self.scope)
    }
}

impl Definition<&str> {
    pub fn into_owned(self) -> Definition {
        self.with_text(self.name.to_owned(), self.scope.to_owned())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Kind {
    Class,
    Struct,
    Enum,
    Union,
    Trait,
    Interface,
    Record,
    Object,
    Type,
    Function,
    Method,
    Macro,
    Constant,
    Variable,
    Field,
    Variant,
    Module,
    /// A block that adds to a type defined elsewhere: Rust's `impl`, Swift's `extension`.
    Impl,
}

impl Kind {
    /// Every kind, at the index of its discriminant.
    pub const ALL: [Self; 18] = [
        Self::Class,
        Self::Struct,
        Self::Enum,
        Self::Union,
        Self::Trait,
        Self::Interface,
        Self::Record,
        Self::Object,
        Self::Type,
        Self::Function,
        Self::Method,
        Self::Macro,
        Self::Constant,
        Self::Variable,
        Self::Field,
        Self::Variant,
        Self::Module,
        Self::Impl,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Union => "union",
            Self::Trait => "trait",
            Self::Interface => "interface",
            Self::Record => "record",
            Self::Object => "object",
            Self::Type => "type",
            Self::Function => "function",
            Self::Method => "method",
            Self::Macro => "macro",
            Self::Constant => "constant",
            Self::Variable => "variable",
            Self::Field => "field",
            Self::Variant => "variant",
            Self::Module => "module",
            Self::Impl => "impl",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// Whether `find_class` reports it.
    pub fn is_type(self) -> bool {
        self as u8 <= Self::Type as u8
    }

    /// Whether `find_function` reports it.
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }
}
