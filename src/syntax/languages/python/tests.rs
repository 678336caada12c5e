use crate::syntax::budget::Budget;
use crate::syntax::extract::layers::Layers;
use crate::syntax::extract::recover;
use crate::syntax::tests::fixture;
use crate::syntax::{Code, Kind, Language, definitions};

#[test]
fn pythons_skeleton_has_the_definitions_of_the_whole_text() {
    let extra = "def a(x=')'):\n    s = '''\ndef quoted(): pass\n'''\n# early\n    t = \\\n1\n    # late\n# next\ndef b():\n    f = lambda: 1\n    Pair = namedtuple('P', 'x')\nT = [\n  1,  # ]\n]\n";
    let text = fixture(Language::Python) + extra;
    let code = Code::plain(Language::Python, &text);
    let whole = recover::find(&code, &Budget::for_text(&text)).found;
    assert_eq!(definitions(Language::Python, &text), Layers::of(&code, whole).reported);
}

#[test]
fn the_first_assignment_to_an_undeclared_attribute_is_a_field() {
    let text = "class A:\n  size = 0\n  def reset(self):\n    self.a = self.size = 1\n    self.late: int = 2\n  \
        def __init__(self):\n    self.size = 1\n    if x:\n      self.a, self.b = f(\n1)\n    self.c == 1\n    self.d.e = 1\n\
        def free(self):\n  self.no = 1\n";
    let mut fields = definitions(Language::Python, text);
    fields.retain(|it| it.kind == Kind::Field);
    let fields: Vec<_> =
        fields.iter().map(|it| format!("{}@{}", it.qualified_name(), it.name_line)).collect();
    assert_eq!(fields, ["A.size@2", "A.late@5", "A.a@9", "A.b@9"]);
}
