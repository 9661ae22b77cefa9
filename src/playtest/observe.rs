//! A game as a playtest's expectations name it.

use std::collections::BTreeMap;

use anyhow::Result;
use loremesh_proto::rules::v1::Stack;
use prost_types::value::Kind;
use serde_json::{Value, json};

use super::expect::Expect;
use super::table::Table;
use super::{fights, maps};
use crate::views::{number, object, sheet};

/// Everything that `expect` could look at. What is absent is null.
pub async fn observe(table: &mut Table, expect: &Expect) -> Result<Value> {
    let (turn, prompt) = table.latest_turn().await?;
    let members = if expect.names("sheets") || expect.names("bags") {
        table.party().await?
    } else {
        Vec::new()
    };
    let sheets = members.iter().filter_map(|member| Some((&member.name, member.sheet.clone()?)));
    let sheets = sheets.map(|(name, view)| Ok((name, sheet(view)?))).collect::<Result<Vec<_>>>()?;

    let fight = table.fight().await?;
    let game = table.game.clone();
    let (story, world) = (game.story.unwrap_or_default(), game.world.unwrap_or_default());
    let named = |id: String| Some(id).filter(|id| !id.is_empty());
    Ok(json!({
        "fired": turn.fired,
        "marked": turn.marked,
        "refused": turn.refusals.iter().map(|refusal| &refusal.code).collect::<Vec<_>>(),
        "knowledge": turn.knowledge,
        "prompt": format!("{}\n\n{}", prompt.standing, prompt.turn),
        "reply": turn.reply,
        "narration": turn.narration,
        "flags": object(game.flags, flag),
        "ending": story.ending.map(|ending| ending.id),
        "music": named(story.music),
        "heldGround": story.held_ground.map(|ground| ground.id),
        "quests": object(story.quests.iter().map(|quest| (&quest.id, quest)), |quest| {
            json!({ "done": quest.done, "progress": quest.progress.map(number), "goal": quest.goal })
        }),
        "clocks": object(story.clocks.iter().map(|clock| (&clock.id, clock.filled)), Value::from),
        "turn": game.turn_count,
        "clock": game.clock.map(|clock| format!("Day {}, {:02}:{:02}", clock.day, clock.hour, clock.minute)),
        "timeOfDay": world.time_of_day,
        "season": world.season,
        "weather": world.weather.map(|it| {
            json!({ "type": it.r#type, "temperature": it.temperature, "wind": it.wind, "visibility": it.visibility })
        }),
        "morale": world.morale.map(|morale| json!({ "score": morale.score, "tier": morale.tier })),
        "place": world.place.and_then(|place| named(place.id)),
        "map": world.map.map(maps::map),
        "sceneMap": world.scene_map.map(maps::scene_map),
        "party": game.party,
        "fight": fight.map(fights::observe),
        "sheets": object(sheets, |sheet| sheet),
        "bags": object(members.iter().map(|member| (&member.name, member.bag.as_slice())), bag),
    }))
}

pub fn flag(value: prost_types::Value) -> Value {
    match value.kind {
        Some(Kind::BoolValue(value)) => value.into(),
        Some(Kind::NumberValue(value)) => number(value),
        _ => Value::Null,
    }
}

/// One item may fill several stacks.
fn bag(stacks: &[Stack]) -> Value {
    let mut counts = BTreeMap::new();
    for stack in stacks {
        *counts.entry(&stack.label).or_insert(0u64) += u64::from(stack.count);
    }
    json!(counts)
}
