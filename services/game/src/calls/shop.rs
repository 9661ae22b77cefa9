//! A client's own shop and bag screens. Each change is an entry like a turn, and goes back like one.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::*;
use loremesh_proto::rules::v1::{ApplyRequest, DescribeMarketRequest, Phase};
use loremesh_proto::turn::v1::{Answer, Command, ItemChange, Origin, piece, segment};
use loremesh_runtime::{Error, Result};

use super::{LONGEST_FIELD, within_limit};
use crate::Games;
use crate::moves::Moved;
use crate::store::{GameKey, Once, Position};

impl Games {
    pub(crate) async fn get_market(&self, request: GetMarketRequest) -> Result<GetMarketResponse> {
        within_limit("who", &request.who, LONGEST_FIELD)?;
        let Position { game, entry, .. } =
            self.store.head(&GameKey::named(&request.game_id)?).await?;
        let describe = DescribeMarketRequest {
            ruleset: game.setup.ruleset,
            state: entry.states.rules,
            venue: entry.carry.venue,
            game_seed: game.setup.seed,
            who: request.who,
        };
        let mut market =
            self.evaluators.rules().describe_market(describe).await?.into_inner().market;
        let locale = self.translate(&mut market, game.setup.shown, &request.language).await?;
        Ok(GetMarketResponse { market, locale })
    }

    pub(crate) async fn buy_item(&self, request: BuyItemRequest) -> Result<BuyItemResponse> {
        let BuyItemRequest { game_id, who, item, count, seller, request_id } = &request;
        let key = GameKey::named(game_id)?;
        let once = Once::new(&key, "buy item", request_id, &request)?;
        let command = inventory("buy", who, item).with("count", count).with("seller", seller);
        self.handle_item(&key, &once, command, |game, change| BuyItemResponse { game, change })
            .await
    }

    pub(crate) async fn sell_item(&self, request: SellItemRequest) -> Result<SellItemResponse> {
        let SellItemRequest { game_id, who, item, count, seller, request_id } = &request;
        let key = GameKey::named(game_id)?;
        let once = Once::new(&key, "sell item", request_id, &request)?;
        let command = inventory("sell", who, item).with("count", count).with("seller", seller);
        self.handle_item(&key, &once, command, |game, change| SellItemResponse { game, change })
            .await
    }

    pub(crate) async fn move_item(&self, request: MoveItemRequest) -> Result<MoveItemResponse> {
        let action = match request.action() {
            ItemAction::Equip => "equip",
            ItemAction::Unequip => "unequip",
            ItemAction::Bind => "bind",
            ItemAction::Unbind => "unbind",
            ItemAction::Give => "give",
            ItemAction::Drop => "remove",
            ItemAction::Unspecified => {
                return Err(Error::new(Code::InvalidArgument, "action is required"));
            }
        };
        let MoveItemRequest { game_id, who, item, count, to, request_id, .. } = &request;
        if !to.is_empty() && request.action() != ItemAction::Give {
            return Err(Error::new(Code::InvalidArgument, "to goes only with ITEM_ACTION_GIVE"));
        }
        let key = GameKey::named(game_id)?;
        let once = Once::new(&key, "move item", request_id, &request)?;
        let command = inventory(action, who, item).with("count", count).with("to", to);
        self.handle_item(&key, &once, command, |game, change| MoveItemResponse { game, change })
            .await
    }

    pub(crate) async fn switch_item(
        &self,
        request: SwitchItemRequest,
    ) -> Result<SwitchItemResponse> {
        let SwitchItemRequest { game_id, who, item, on, request_id } = &request;
        let key = GameKey::named(game_id)?;
        let once = Once::new(&key, "switch item", request_id, &request)?;
        let command = inventory("switch", who, item).with("state", if *on { "on" } else { "off" });
        self.handle_item(&key, &once, command, |game, change| SwitchItemResponse { game, change })
            .await
    }

    /// Has the rules answer one command at the head, and stores the entry if they accept it.
    async fn handle_item<R: prost::Message + Default>(
        &self,
        key: &GameKey,
        once: &Once,
        command: Command,
        respond: fn(Option<Game>, Option<ItemChange>) -> R,
    ) -> Result<R> {
        for (field, text) in &command.attributes {
            within_limit(field, text, LONGEST_FIELD)?;
        }
        if command.text("item").is_none() {
            return Err(Error::new(Code::InvalidArgument, "item is required"));
        }
        let attempt = async {
            let parent = self.store.head(key).await?;
            let switch = (command.get("action") == Some("switch")).then(|| PlayedSwitch {
                who: command.get("who").unwrap_or_default().to_owned(),
                item: command.get("item").unwrap_or_default().to_owned(),
                on: command.get("state") == Some("on"),
            });
            let mut carry = parent.child_carry_by(switch.map(played::Kind::SwitchItem));
            let apply = ApplyRequest {
                ruleset: parent.game.setup.ruleset.clone(),
                state: parent.entry.states.rules.clone(),
                phase: Phase::Reply.into(),
                commands: vec![command],
                venue: carry.venue.clone(),
                seed: carry.seed,
                game_seed: parent.game.setup.seed,
                ..ApplyRequest::default()
            };
            let applied = self.evaluators.rules().apply(apply).await?.into_inner();
            let change = accepted(applied.answers)?;
            carry.party = applied.party;
            carry.signals.extend(applied.signals);

            let states = States { rules: applied.state, ..parent.entry.states.clone() };
            self.store_move(Moved::to_child(parent, states, carry), once, |game| {
                respond(game, change)
            })
            .await
        };
        self.store.once(once, attempt).await
    }
}

fn inventory(action: &str, who: &str, item: &str) -> Command {
    Command::new("inventory", Origin::Client)
        .with("action", action)
        .with("who", who)
        .with("item", item)
}

/// What the command changed, or its refusal as an error.
fn accepted(answers: Vec<Answer>) -> Result<Option<ItemChange>> {
    let mut pieces = answers.into_iter().flat_map(|answer| answer.pieces);
    let Some(piece::Kind::Record(record)) = pieces.next().and_then(|piece| piece.kind) else {
        return Err(Error::new(Code::Internal, "the rules did not answer an inventory command"));
    };
    if !record.refusal.is_empty() {
        return Err(Error::new(Code::ItemRefused, format!("{}: {}", record.refusal, record.note)));
    }
    Ok(match record.segment.and_then(|segment| segment.kind) {
        Some(segment::Kind::Item(change)) => Some(change),
        _ => None,
    })
}
