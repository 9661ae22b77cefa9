//! A client's own fight screen. Each step is an entry like a turn, and goes back like one.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::step_fight_request::Step;
use loremesh_proto::game::v1::*;
use loremesh_proto::limits::MOST_FOES;
use loremesh_proto::rules::v1::{DescribeFightRequest, Fight, Locale};
use loremesh_proto::turn::v1::{Board, Command, Origin, Record, segment};
use loremesh_runtime::{Error, Result};

use super::{LONGEST_FIELD, check_dice, within_limit};
use crate::Games;
use crate::moves::Moved;
use crate::store::{Entry, GameKey, GameRow, Once, Position};
use crate::turn::{Route, Stepped};

/// What a client asks of the fight.
struct Order<'r> {
    command: Command,
    dice: &'r [u32],
    language: &'r str,
}

impl Games {
    pub(crate) async fn get_fight(&self, request: GetFightRequest) -> Result<GetFightResponse> {
        let Position { game, entry, .. } =
            self.store.head(&GameKey::named(&request.game_id)?).await?;
        let (fight, locale) = self.show_fight(&game, &entry, &request.language).await?;
        Ok(GetFightResponse { fight, locale })
    }

    pub(crate) async fn start_fight(
        &self,
        request: StartFightRequest,
    ) -> Result<StartFightResponse> {
        let StartFightRequest { game_id, creatures, battlefield, dice, language, request_id } =
            &request;
        let key = GameKey::named(game_id)?;
        let once = Once::new(&key, "start fight", request_id, &request)?;
        let command = roster("start", creatures)?.with("battlefield", battlefield);
        let respond = |StepFightResponse { game, fight, locale, .. }| StartFightResponse {
            game,
            fight,
            locale,
        };
        self.take_step(&key, &once, Order { command, dice, language }, respond).await
    }

    pub(crate) async fn step_fight(&self, request: StepFightRequest) -> Result<StepFightResponse> {
        let StepFightRequest { game_id, step, dice, language, request_id } = &request;
        let key = GameKey::named(game_id)?;
        let once = Once::new(&key, "step fight", request_id, &request)?;
        let order = Order { command: command(step.as_ref())?, dice, language };
        self.take_step(&key, &once, order, std::convert::identity).await
    }

    async fn take_step<R: prost::Message + Default>(
        &self,
        key: &GameKey,
        once: &Once,
        Order { command, dice, language }: Order<'_>,
        respond: fn(StepFightResponse) -> R,
    ) -> Result<R> {
        for (field, text) in &command.attributes {
            within_limit(field, text, LONGEST_FIELD)?;
        }
        let attempt = async {
            let parent = self.store.head(key).await?;
            check_dice(&parent.game, dice)?;
            let Stepped { states, carry, records } =
                Route::step(&self.evaluators, &parent, command, dice.to_vec()).await?;
            let moved = Moved::to_child(parent, states, carry);
            let (fight, locale) = self.show_fight(&moved.game, &moved.entry, language).await?;
            let log = fight.as_ref().map(|fight| fight.log.as_slice()).unwrap_or_default();
            let written = records.iter().map(lines_written).sum();
            let lines = log.iter().skip(log.len().saturating_sub(written)).cloned().collect();
            self.store_move(moved, once, |game| {
                respond(StepFightResponse { game, fight, lines, locale })
            })
            .await
        };
        self.store.once(once, attempt).await
    }

    /// The rules' fight on the world's board, in a reader's language.
    async fn show_fight(
        &self,
        game: &GameRow,
        entry: &Entry,
        language: &str,
    ) -> Result<(Option<Fight>, Option<Locale>)> {
        let describe = DescribeFightRequest {
            ruleset: game.setup.ruleset.clone(),
            state: entry.states.rules.clone(),
        };
        let mut fight = self.evaluators.rules().describe_fight(describe).await?.into_inner().fight;
        if let Some(Fight { board: Some(board), round, .. }) = &mut fight {
            let painted = self.evaluators.board(game, &entry.states, &board.id, *round, 0).await?;
            if let Some(painted) = painted {
                *board = Board { props: std::mem::take(&mut board.props), ..painted };
            }
        }
        let locale = self.translate(&mut fight, game.setup.shown.clone(), language).await?;
        Ok((fight, locale))
    }
}

fn lines_written(record: &Record) -> usize {
    match record.segment.as_ref().and_then(|segment| segment.kind.as_ref()) {
        Some(segment::Kind::Fight(stepped)) => stepped.lines.len(),
        _ => 0,
    }
}

/// The tag that a GM would write for this step.
fn command(step: Option<&Step>) -> Result<Command> {
    let fight = |key, value: &str| Command::new("fight", Origin::Client).with(key, value);
    Ok(match step {
        Some(Step::Damage(Blow { target, amount, takes_life, critical, kind })) => {
            let blow = fight("target", target).with("damage", amount).with("kind", kind);
            blow.with("takes_life", takes_life).with("critical", critical)
        }
        Some(Step::Heal(Healing { target, amount })) => {
            fight("target", target).with("heal", amount)
        }
        Some(Step::Call(Summons { action, by })) => fight("call", action).with("by", by),
        Some(Step::BreakProp(prop)) => fight("break", prop),
        Some(Step::UseItem(ItemUse { item, who })) => fight("use", item).with("who", who),
        Some(Step::NextRound(true)) => fight("round", "next"),
        Some(Step::NextTurn(true)) => fight("turn", "next"),
        Some(Step::Resist(foe)) => fight("resist", foe),
        Some(Step::Condition(ConditionChange { target, condition, off })) => {
            fight("target", target).with("condition", condition).with("state", !off)
        }
        Some(Step::Join(Reinforcements { creatures })) => roster("join", creatures)?,
        Some(Step::Defeat(foe)) => fight("defeat", foe),
        Some(Step::Outcome(outcome)) => fight("outcome", outcome),
        Some(Step::NextRound(false) | Step::NextTurn(false)) | None => {
            return Err(Error::new(Code::InvalidArgument, "a step is required"));
        }
    })
}

/// Each creature is a word of its own, so that a name may hold a comma.
fn roster(verb: &str, creatures: &[String]) -> Result<Command> {
    if creatures.len() > MOST_FOES {
        return Err(Error::new(Code::Limit, format!("a fight holds at most {MOST_FOES} foes")));
    }
    creatures.iter().try_for_each(|name| within_limit("a creature", name, LONGEST_FIELD))?;
    let command = Command::new("fight", Origin::Client).with(verb, "");
    Ok(Command { words: creatures.to_vec(), ..command })
}
