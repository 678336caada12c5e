use crate::syntax::budget::Budget;
use crate::syntax::extract::{nesting, recover};
use crate::syntax::tests::fixture;
use crate::syntax::{Code, Language, definitions};

#[test]
fn pythons_skeleton_has_the_definitions_of_the_whole_text() {
    let extra = "def a(x=')'):\n    s = '''\ndef quoted(): pass\n'''\n# early\n    t = \\\n1\n    # late\n# next\ndef b():\n    f = lambda: 1\n    Pair = namedtuple('P', 'x')\nT = [\n  1,  # ]\n]\n";
    let text = fixture(Language::Python) + extra;
    let whole =
        recover::find(&Code::plain(Language::Python, &text), &Budget::for_text(&text)).found;
    assert_eq!(
        definitions(Language::Python, &text),
        nesting::arrange(Language::Python, &text, whole)
    );
}
