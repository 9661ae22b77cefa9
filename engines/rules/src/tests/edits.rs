//! Hand edits of the party.

use loremesh_proto::rules::v1::edit_party_request::Change;
use loremesh_proto::rules::v1::{AbsorbRequest, EditPartyRequest, SheetEdit};
use serde_json::json;

use super::table::{FENLIGHT, Table, book, member, patched};
use crate::{absorb, edit_party};

#[test]
fn an_edit_leaves_the_same_party_at_once_as_when_it_is_absorbed_later() {
    let blank = |name| member(name, json!({}), json!({}));
    let Table { book, mut state, .. } =
        Table::new(book(&patched(FENLIGHT, json!({})), &[]), vec![blank("Ira")]);
    let build_patch_json = json!({"abilities": {"wits": 15}}).to_string();
    let patch = SheetEdit { who: "Oda".into(), build_patch_json, ..SheetEdit::default() };
    for change in [Change::Add(blank("Oda")), Change::Edit(patch), Change::Remove("Oda".into())] {
        let request =
            EditPartyRequest { ruleset: None, state: state.clone(), change: Some(change) };
        let edited = edit_party(Some(&book), request).unwrap();
        let request =
            AbsorbRequest { ruleset: None, state: state.clone(), edits: vec![edited.edit] };
        let later = absorb(Some(&book), request).unwrap();
        assert_eq!(edited.absorbed.as_ref(), Some(&later));
        assert_ne!(later.state, state);
        state = later.state;
    }
}
