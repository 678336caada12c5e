//! The list of languages. Each has a folder with all that is known of it.

// Shared by several languages.
mod c_family;
mod ecmascript;

// These stand outside the macro, where rustfmt would not find them.
mod bash;
mod c;
mod cpp;
mod csharp;
mod dart;
mod elixir;
mod flow;
mod go;
mod hcl;
mod java;
mod javascript;
mod kotlin;
mod lua;
mod php;
mod powershell;
mod protobuf;
mod python;
mod r;
mod ruby;
mod rust;
mod scala;
mod solidity;
mod sql;
mod swift;
mod tsx;
mod typescript;
mod zig;

use super::spec::Spec;

macro_rules! languages {
    ($($variant:ident in $folder:ident,)+) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[repr(u8)]
        pub enum Language {
            $($variant),+
        }

        impl Language {
            /// Every language, at the index of its discriminant.
            pub const ALL: [Self; [$(Self::$variant),+].len()] = [$(Self::$variant),+];

            pub(super) fn spec(self) -> &'static Spec {
                match self {
                    $(Self::$variant => &$folder::SPEC),+
                }
            }

            #[cfg(test)]
            pub(super) fn folder(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($folder)),+
                }
            }
        }
    };
}

languages! {
    Python in python,
    Rust in rust,
    JavaScript in javascript,
    TypeScript in typescript,
    Tsx in tsx,
    Java in java,
    Go in go,
    C in c,
    Cpp in cpp,
    CSharp in csharp,
    Ruby in ruby,
    Php in php,
    Kotlin in kotlin,
    Swift in swift,
    Scala in scala,
    Bash in bash,
    Flow in flow,
    Lua in lua,
    Dart in dart,
    Elixir in elixir,
    Zig in zig,
    R in r,
    PowerShell in powershell,
    Solidity in solidity,
    Hcl in hcl,
    Protobuf in protobuf,
    Sql in sql,
}
