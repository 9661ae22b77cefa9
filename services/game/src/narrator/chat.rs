//! What the model is sent: the standing prompt, the recent turns, and then this turn.
//!
//! There is one system message, and the rest alternate, since many chat templates take no other.

use loremesh_narrator::Message;
use loremesh_proto::game::v1::{Draft, Prompt, StoredTurn};
use loremesh_runtime::Result;

use crate::Games;
use crate::store::{GameKey, TurnRow};
use crate::turn::{is_blank, spoken_text};

/// No tokenizer is at hand. English runs to about four, and most other scripts to fewer.
const BYTES_PER_TOKEN: usize = 3;
/// About eight tokens of a chat template go round each of a turn's two messages.
const FRAMING_BYTES: usize = 16 * BYTES_PER_TOKEN;
/// The players are heard even if the two prompts alone fill the budget.
const LEAST_SAID_BYTES: usize = 2048;
const CUT: &str = " (cut short)";
const TURNS_AT_A_TIME: usize = 32;

impl Games {
    /// `player` is who speaks in a message that names nobody.
    pub(super) async fn chat(
        &self,
        key: &GameKey,
        draft: &Draft,
        prompt: Prompt,
        player: &str,
    ) -> Result<Vec<Message>> {
        let budget = self.narrator.prompt_tokens as usize * BYTES_PER_TOKEN;
        let spare = budget.saturating_sub(prompt.standing.len() + prompt.turn.len());
        let share = (spare / 2).max(LEAST_SAID_BYTES);
        let request = match draft.turn.as_ref().and_then(|turn| said(turn, player, share)) {
            Some(said) => format!("{said}\n\n{}", prompt.turn),
            None => prompt.turn,
        };
        let mut room = budget.saturating_sub(prompt.standing.len() + request.len() + FRAMING_BYTES);
        let mut newest_first = vec![Message::User(request)];

        let (mut from, mut already_read) = (draft.lineage.unwrap_or_default().previous_turn, 0);
        'history: while from != 0 && room > 0 {
            let rows = self.store.turns(key, from, TURNS_AT_A_TIME).await?;
            for TurnRow { turn, .. } in
                rows.iter().skip(already_read).filter(|it| !is_blank(&it.turn))
            {
                let said = said(turn, player, share).unwrap_or_else(|| "Go on.".to_owned());
                let reply = spoken_text(turn);
                let Some(left) = room.checked_sub(said.len() + reply.len() + FRAMING_BYTES) else {
                    break 'history;
                };
                room = left;
                newest_first.extend([Message::Assistant(reply), Message::User(said)]);
            }
            let oldest = rows.last().filter(|oldest| oldest.number > 1 && oldest.id != from);
            (from, already_read) = (oldest.map_or(0, |oldest| oldest.id), 1);
        }
        newest_first.push(Message::System(prompt.standing));
        newest_first.reverse();
        Ok(newest_first)
    }
}

/// A turn's messages in about `bytes`. The longest are cut first, so none crowds another out.
fn said(turn: &StoredTurn, player: &str, bytes: usize) -> Option<String> {
    let moved = [(player, turn.move_line.as_str())];
    let messages = turn.messages.iter().map(|it| (it.speaker.as_str(), it.text.as_str()));
    let quote = |(speaker, text)| quoted([speaker, player], text);
    let mut quotes: Vec<_> = moved.into_iter().chain(messages).map(quote).collect();

    let mut shortest_first: Vec<_> = quotes.iter_mut().collect();
    shortest_first.sort_by_key(|quote| quote.len());
    let (mut room, count) = (bytes, shortest_first.len());
    for (done, quote) in shortest_first.into_iter().enumerate() {
        let share = room / (count - done);
        if quote.len() > share {
            quote.truncate(quote.floor_char_boundary(share.saturating_sub(CUT.len())));
            quote.push_str(CUT);
        }
        room = room.saturating_sub(quote.len());
    }
    let lines = quotes.concat();
    (!lines.is_empty()).then(|| format!("## The players say{lines}"))
}

/// Every line goes under the first of `names` that is not empty, so that no player can write as
/// another, or as the engine.
fn quoted(names: [&str; 2], text: &str) -> String {
    let speaker = names.into_iter().find(|name| !name.is_empty()).unwrap_or("Player");
    let lines = text.split(loremesh_text::is_control).filter(|line| !line.trim().is_empty());
    lines.flat_map(|line| ["\n> ", speaker, ": ", line]).collect()
}
