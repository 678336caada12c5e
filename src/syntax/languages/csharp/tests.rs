use crate::syntax::{Definition, Language, definitions};

#[test]
fn every_branch_of_a_csharp_condition_is_read() {
    let text = "#if A\nclass A : B\n#else\nclass A\n#endif\n{\n  int x;\n}\nclass C {\n#if A\n  void a() {}\n#elif B\n  void b() {}\n#else\n  void c() {}\n#endif\n}\n";
    let names: Vec<String> =
        definitions(Language::CSharp, text).iter().map(Definition::qualified_name).collect();
    assert_eq!(names, ["A", "A.x", "C", "C.a", "C.b", "C.c"]);
}
