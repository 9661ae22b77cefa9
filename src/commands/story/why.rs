//! `loremesh story why`

use anyhow::{Result, bail};
use loremesh_proto::game::v1::ExplainEventsRequest;
use loremesh_proto::game::v1::game_service_client::GameServiceClient;
use loremesh_proto::story::v1::{Explanation, Verdict};
use loremesh_runtime::limits::MESSAGE_BYTES;
use serde_json::{Value, json};

use crate::commands::client::{Server, ask, print, print_table, warn};
use crate::commands::print_json;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's id, as `games list` shows it
    game: String,
    /// An event's id. By default, every event
    event: Option<String>,
    /// By default the latest. One more than the latest looks ahead to the next
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    turn: Option<u32>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: Server,
}

pub async fn run(Arguments { game, event, turn, json, server }: Arguments) -> Result<()> {
    let mut games =
        GameServiceClient::new(server.gateway()?).max_decoding_message_size(MESSAGE_BYTES);
    let (event_id, turn) = (event.clone().unwrap_or_default(), turn.unwrap_or_default());
    let answer =
        ask(games.explain_events(ExplainEventsRequest { game_id: game, turn, event_id })).await?;
    if json {
        let events: Vec<_> = answer.events.iter().map(to_json).collect();
        return print_json(
            &json!({ "turn": answer.turn, "differs": answer.differs, "events": events }),
        );
    }
    if answer.events.is_empty() {
        bail!("the game has no story, or its story has no events");
    }
    if answer.differs {
        warn("the game was edited after this turn, which then fired other events than it does now");
    }
    print(format!("Turn {}", answer.turn))?;
    let rows = answer
        .events
        .iter()
        .map(|it| [it.event_id.clone(), verdict(it).into(), it.summary.clone()]);
    print_table(&rows.collect::<Vec<_>>())?;
    for needed in answer.events.iter().filter(|_| event.is_some()).flat_map(|it| &it.requirements) {
        let met = if needed.met { "met  " } else { "UNMET" };
        print(format!("  {met}  {}: {}", needed.wanted, needed.found))?;
    }
    Ok(())
}

fn to_json(event: &Explanation) -> Value {
    let requirements = event
        .requirements
        .iter()
        .map(|it| json!({ "wanted": it.wanted, "found": it.found, "met": it.met }));
    let requirements: Vec<_> = requirements.collect();
    json!({ "id": event.event_id, "verdict": verdict(event), "summary": event.summary, "requirements": requirements })
}

fn verdict(event: &Explanation) -> &'static str {
    match event.verdict() {
        Verdict::Fired => "fired",
        Verdict::Marked => "marked",
        Verdict::Done => "done",
        Verdict::NotTriggered => "not triggered",
        Verdict::Blocked => "blocked",
        Verdict::Outranked => "outranked",
        Verdict::CutOff => "cut off",
        Verdict::Unspecified => "unknown",
    }
}
