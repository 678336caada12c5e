//! Whether a short query asks for a kind of file other than source.

use crate::index::Role;
use crate::text::words;

/// Each role has two lists. A noun of the first asks for the role only as the query's subject, as in
/// "tests for the cart" but not "the test runner". A wording of the second asks for it anywhere.
const SIGNS: [(Role, &str, &str); 6] = [
    (
        Role::Test,
        "test,tests,specs,test case,test cases,fixture,fixtures",
        "tested,which test,which tests,unit test,unit tests",
    ),
    (
        Role::Docs,
        "doc,docs,documentation,tutorial,guide,license",
        "documented,readme,changelog,release notes,faq",
    ),
    (Role::Example, "example,examples,demo,benchmark,benchmarks", "example code,sample code"),
    (
        Role::Config,
        "config file,configuration file,settings file,translations",
        "ci,dockerfile,makefile",
    ),
    (Role::Generated, "lockfile", "generated code,generated file,generated files,minified"),
    (Role::Vendored, "", "vendored,third party code"),
];
/// What may follow the noun that a query is about.
const LINKS: [&str; 9] =
    ["for", "of", "on", "about", "that", "which", "covering", "showing", "using"];

pub fn asked_roles(text: &str) -> Vec<Role> {
    let words: Vec<String> = words::parts(text).map(str::to_lowercase).collect();
    let spaced = format!(" {} ", words.join(" "));
    // "How are tests collected" asks about code that handles tests.
    let asks_how = words.first().is_some_and(|it| ["how", "why", "when"].contains(&it.as_str()));
    let has = |wording: &str| spaced.contains(&format!(" {wording} "));
    let is_subject = |noun: &str| {
        !asks_how
            && !noun.is_empty()
            && !has(&format!("for {noun}"))
            && (spaced.ends_with(&format!(" {noun} "))
                || LINKS.iter().any(|link| has(&format!("{noun} {link}"))))
    };
    let is_asked = |(_, nouns, wordings): &&(Role, &str, &str)| {
        nouns.split(',').any(is_subject) || wordings.split(',').any(has)
    };
    SIGNS.iter().filter(is_asked).map(|(role, ..)| *role).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_asks_for_a_role_only_as_the_subject() {
        let expected = [
            ("tests for the cart", Some(Role::Test)),
            ("cart total test", Some(Role::Test)),
            ("how is the cart tested", Some(Role::Test)),
            ("where are the docs on retries", Some(Role::Docs)),
            ("generated code for sessions", Some(Role::Generated)),
            ("where is the session token generated", None),
            ("how does the runner discover tests", None),
            ("test runner options", None),
            ("documentation generation for man pages", None),
            ("parse a date, for example with a time zone", None),
            ("start a workflow from its manifest", None),
        ];
        for (query, role) in expected {
            assert_eq!(asked_roles(query), Vec::from_iter(role), "{query}");
        }
    }
}
