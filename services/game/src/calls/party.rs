//! Hand edits of the party.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::*;
use loremesh_proto::rules::v1::edit_party_request::Change as Wanted;
use loremesh_proto::rules::v1::{self as rules, Member};
use loremesh_runtime::{Error, Page, Result};
use prost::Message;

use crate::Games;
use crate::store::{GameKey, Once, Position};

impl Games {
    pub(crate) async fn add_member(&self, request: AddMemberRequest) -> Result<AddMemberResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "add member", &request.request_id, &request)?;
        let wanted = Wanted::Add(request.member.ok_or_else(|| required("member"))?);
        self.edit_party(&key, wanted, &once, |game, member| AddMemberResponse { game, member })
            .await
    }

    pub(crate) async fn edit_member(
        &self,
        request: EditMemberRequest,
    ) -> Result<EditMemberResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "edit member", &request.request_id, &request)?;
        let wanted = Wanted::Edit(request.edit.ok_or_else(|| required("edit"))?);
        self.edit_party(&key, wanted, &once, |game, member| EditMemberResponse { game, member })
            .await
    }

    pub(crate) async fn remove_member(
        &self,
        request: RemoveMemberRequest,
    ) -> Result<RemoveMemberResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "remove member", &request.request_id, &request)?;
        self.edit_party(&key, Wanted::Remove(request.who), &once, |game, _| RemoveMemberResponse {
            game,
        })
        .await
    }

    async fn edit_party<R: Message + Default>(
        &self,
        key: &GameKey,
        wanted: Wanted,
        once: &Once,
        respond: impl FnOnce(Option<Game>, Option<Member>) -> R,
    ) -> Result<R> {
        let attempt = async {
            let head = self.store.head(key).await?;
            let request = rules::EditPartyRequest {
                ruleset: head.game.setup.ruleset.clone(),
                state: head.entry.states.rules.clone(),
                change: Some(wanted),
            };
            let rules::EditPartyResponse { edit, member, absorbed } =
                self.evaluators.rules().edit_party(request).await?.into_inner();
            let absorbed = absorbed.ok_or_else(|| Error::internal("the rules gave no state"))?;
            self.append_edit(head, &edit, absorbed, once, |game| respond(game, member)).await
        };
        self.store.once(once, attempt).await
    }

    pub(crate) async fn export_sheet(
        &self,
        request: ExportSheetRequest,
    ) -> Result<ExportSheetResponse> {
        let Position { game, entry, .. } =
            self.store.head(&GameKey::named(&request.game_id)?).await?;
        let read = rules::ReadSheetRequest {
            ruleset: game.setup.ruleset,
            state: entry.states.rules,
            who: request.who,
        };
        let rules::ReadSheetResponse { sheet_json, live_json } =
            self.evaluators.rules().read_sheet(read).await?.into_inner();
        Ok(ExportSheetResponse { sheet_json, live_json })
    }

    pub(crate) async fn list_catalog_entries(
        &self,
        request: ListCatalogEntriesRequest,
    ) -> Result<ListCatalogEntriesResponse> {
        let game = self.store.head(&GameKey::named(&request.game_id)?).await?.game;
        let page = Page::new(request.page_size, &request.page_token)?;
        let list = rules::ListEntriesRequest {
            ruleset: game.setup.ruleset,
            catalog: request.catalog,
            after: page.after.clone(),
            limit: page.rows_to_read() as u32,
        };
        let rules::ListEntriesResponse { catalogs, mut entries } =
            self.evaluators.rules().list_entries(list).await?.into_inner();
        let next_page_token = page.end(&mut entries, |entry| entry.r#ref.clone());
        let mut listed =
            ListCatalogEntriesResponse { catalogs, entries, next_page_token, locale: None };
        listed.locale = self.translate(&mut listed, game.setup.shown, &request.language).await?;
        Ok(listed)
    }
}

fn required(field: &str) -> Error {
    Error::new(Code::InvalidArgument, format!("{field} is required"))
}
