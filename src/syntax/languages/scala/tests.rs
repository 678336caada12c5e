use crate::syntax::{Language, definitions};

#[test]
fn a_span_leaves_out_the_comment_of_the_next_definition() {
    let text = "object A {\n  def a =\n    1\n\n  /**\n   * B.\n   */\n  def b =\n    2\n  // C.\n  def c = 3\n}\n";
    let spans: Vec<_> = definitions(Language::Scala, text)
        .iter()
        .map(|it| (it.comment_line, it.end_line))
        .collect();
    assert_eq!(spans, [(1, 12), (2, 3), (5, 9), (10, 11)]);
}
