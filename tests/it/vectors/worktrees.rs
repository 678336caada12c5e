//! The worktrees of a repository share one store.

use serde_json::json;

use super::Rig;

#[test]
fn a_worktree_embeds_only_what_differs_and_cannot_delete_the_rest() {
    let rig = Rig::built();
    rig.project.commit();
    rig.project.git(&["worktree", "add", "../side"]);
    rig.project.write("../side/port.py", "def sail(vessel):\n    return vessel.leave()\n");
    let (mut server, side) = (rig.serve(), json!({"workspace": "side"}));
    assert!(server.ok("build_vector_index", side.clone()).starts_with("state: ready"));
    let embedded = rig.mock.take_embedded();
    assert!(matches!(&embedded[..], [only] if only.contains("sail")), "{embedded:?}");

    let refusal = server.error("clear_vector_index", json!({"workspace": "side", "confirm": true}));
    assert!(refusal.contains("shares the vectors"), "{refusal}");
    assert!(server.ok("build_vector_index", json!({})).starts_with("state: ready"));
    assert_eq!(rig.mock.take_embedded(), [""; 0]);
    server.ok("clear_vector_index", json!({"confirm": true}));
    assert!(server.ok("vector_index_status", side).starts_with("state: none"));
}
