//! Hand edits of the party: making one, and applying stored ones to any state.

use loremesh_diagnostics::{Checked, Code, Fault, Source};
use loremesh_proto::rules::v1::edit_party_request::Change;
use loremesh_proto::rules::v1::stored_edit::Kind;
use loremesh_proto::rules::v1::{
    AbsorbRequest, AbsorbResponse, EditPartyRequest, EditPartyResponse, MemberState, NewMember,
    SheetEdit, SheetPatch, StoredEdit,
};
use loremesh_proto::state;
use loremesh_text::name_key;
use serde_json::{Value, json};

use super::{MOST_MEMBERS, Member, Party, is_everyone, merge_patch};
use crate::Rulebook;
use crate::ruleset::damaged;
use crate::sheet::{Sheet, read_given};

const EDIT_FORMAT: u64 = 1;

/// Checks a change against the party as it stands and applies it, and answers with the edit to store.
pub fn edit_party(
    book: Option<&Rulebook>,
    request: EditPartyRequest,
) -> Result<EditPartyResponse, Fault> {
    let mut party = Party::load(book, &request.state)?;
    let edit = match &request.change {
        Some(Change::Add(given)) => party.plan_add(book, given)?,
        Some(Change::Edit(edit)) => party.plan_patch(with_sheets(book)?, edit)?,
        Some(Change::Remove(who)) => party.plan_remove(who)?,
        None => return Err(Fault::new(Code::InvalidArgument, "no change was given")),
    };
    let stored = state::encode(EDIT_FORMAT, &edit);
    let who = edit.who.clone();
    party.absorb(book, edit)?;
    let member = party.place_of(&who).and_then(|place| party.members.get(place));
    let member = member.map(|member| member.view(book));
    Ok(EditPartyResponse { edit: stored, member, absorbed: Some(party.absorbed(book)) })
}

/// Applies stored edits in order. None can be refused, since any state may meet them: one whose
/// member is not there does nothing.
pub fn absorb(book: Option<&Rulebook>, request: AbsorbRequest) -> Result<AbsorbResponse, Fault> {
    let mut party = Party::load(book, &request.state)?;
    for edit in &request.edits {
        party.absorb(book, state::decode(EDIT_FORMAT, edit)?)?;
    }
    Ok(party.absorbed(book))
}

pub(super) fn with_sheets(book: Option<&Rulebook>) -> Result<&Rulebook, Fault> {
    book.ok_or_else(|| invalid("a game with no ruleset has no sheets"))
}

fn invalid(why: impl Into<String>) -> Fault {
    Fault::new(Code::InvalidParty, why)
}

impl Party {
    /// The member that a client names; the player if it names nobody.
    pub(super) fn named(&self, who: &str) -> Result<&Member, Fault> {
        let found = self.find(Some(who.trim()).filter(|who| !who.is_empty()));
        found.and_then(|place| self.member(place)).map_err(|refusal| invalid(refusal.note()))
    }

    fn absorbed(self, book: Option<&Rulebook>) -> AbsorbResponse {
        AbsorbResponse { party: Some(self.facts(book)), state: self.store() }
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.members.iter().position(|member| name_key(member.name()) == name_key(name))
    }

    fn plan_add(&self, book: Option<&Rulebook>, given: &NewMember) -> Result<StoredEdit, Fault> {
        let member = Member::new(book, given)?;
        let who = member.name().to_owned();
        if self.place_of(&who).is_some() || is_everyone(&who) {
            return Err(invalid(format!("the name {who:?} is taken")));
        }
        if self.members.len() >= MOST_MEMBERS {
            return Err(Fault::new(
                Code::Limit,
                format!("a party has at most {MOST_MEMBERS} members"),
            ));
        }
        Ok(StoredEdit { who, kind: Some(Kind::Add(member.store())) })
    }

    fn plan_remove(&self, who: &str) -> Result<StoredEdit, Fault> {
        let who = self.named(who)?.name().to_owned();
        if self.place_of(&who) == Some(0) {
            return Err(invalid("the player cannot leave the party"));
        }
        Ok(StoredEdit { who, kind: Some(Kind::Remove(true)) })
    }

    fn plan_patch(&self, book: &Rulebook, edit: &SheetEdit) -> Result<StoredEdit, Fault> {
        let member = self.named(&edit.who)?;
        let mut sheet = match edit.sheet_json.trim() {
            "" => member.sheet().clone(),
            whole => checked(book, whole)?,
        };
        if !edit.build_patch_json.trim().is_empty() {
            let patch = parsed(&edit.build_patch_json, "the patch")?;
            if !patch.value().is_object() {
                return Err(invalid("the patch must be a JSON object"));
            }
            let mut patched = to_json(&sheet)?;
            merge_patch::apply(&mut patched, &json!({ "build": patch.value() }));
            sheet = checked(book, &patched.to_string())?;
        }
        for reference in &edit.pick {
            sheet.pick(book, reference)?;
        }
        sheet.follow_edit(&member.read(book));
        let after = to_json(&sheet)?;
        // Picked rows may have taken it past a sheet's size.
        checked(book, &after.to_string())?;

        let json = merge_patch::between(&to_json(member.sheet())?, &after).to_string().into_bytes();
        let patch = SheetPatch { layout: book.rules.sheet.version, json };
        Ok(StoredEdit { who: member.name().to_owned(), kind: Some(Kind::Patch(patch)) })
    }

    fn absorb(&mut self, book: Option<&Rulebook>, edit: StoredEdit) -> Result<(), Fault> {
        match (edit.kind, self.place_of(&edit.who), book) {
            (Some(Kind::Add(stored)), None, _) if self.members.len() < MOST_MEMBERS => {
                self.state
                    .departed
                    .retain(|departed| name_key(&departed.name) != name_key(&edit.who));
                self.members.push(Member::load(book, stored)?);
            }
            (Some(Kind::Remove(_)), Some(place @ 1..), _) => {
                self.dismiss(place).map_err(|refusal| invalid(refusal.note()))?;
            }
            (Some(Kind::Patch(patch)), Some(place), Some(book)) => {
                let member = patched(book, self.members.remove(place).store(), &patch)?;
                self.members.insert(place, member);
            }
            _ => {}
        }
        Ok(())
    }
}

/// A patch speaks of the layout that it was written for, so the sheet is brought that far, then
/// patched, and only then migrated the rest of the way.
fn patched(book: &Rulebook, stored: MemberState, patch: &SheetPatch) -> Result<Member, Fault> {
    let mut sheet: Sheet = serde_json::from_slice(&stored.sheet).map_err(damaged)?;
    sheet.migrate_to(&book.rules.sheet, patch.layout);
    let mut json = to_json(&sheet)?;
    merge_patch::apply(&mut json, &serde_json::from_slice(&patch.json).map_err(damaged)?);
    if patch.layout < book.rules.sheet.version {
        return Member::load(Some(book), MemberState { sheet: json.to_string().into(), ..stored });
    }
    let mut member = Member::load(Some(book), stored)?;
    let mut sheet: Sheet = serde_json::from_value(json).map_err(damaged)?;
    sheet.follow_edit(&member.read(book));
    member.set_sheet(sheet);
    Ok(member)
}

fn parsed(json: &str, what: &str) -> Result<Source, Fault> {
    let source = Source::parse(json.as_bytes()).map_or_else(Checked::refused, Checked::accepted);
    Ok(source.accept(Code::InvalidParty, what)?.0)
}

fn checked(book: &Rulebook, json: &str) -> Result<Sheet, Fault> {
    let read = read_given(book, Some(&parsed(json, "the sheet")?), None);
    Ok(read.map(|(sheet, _)| sheet).accept(Code::InvalidParty, "the sheet")?.0)
}

fn to_json(sheet: &Sheet) -> Result<Value, Fault> {
    serde_json::to_value(sheet).map_err(damaged)
}
