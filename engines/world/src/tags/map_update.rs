//! `[map_update: new_location="…" connected_to="…" node_emoji="…"]`: a move on a node map.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_tags::Tag;
use loremesh_text::cut;

use super::{Refusal, refusal, unsupported, value};
use crate::scene::Scene;
use crate::scene_map::{self, MOST_NODES, NODE};

const LONGEST_LABEL: usize = 120;
const LONGEST_EMOJI: usize = 16;

pub fn answer(scene: &mut Scene, command: &Command) -> Result<Record, Refusal> {
    let map = scene.scene_maps.last_mut().filter(|map| map.r#type == NODE);
    let map = map.ok_or_else(|| Box::new(unsupported(command)))?;
    let either = |key, alias| value(command, key).or_else(|| value(command, alias));
    let label = either("new_location", "location").ok_or_else(|| {
        refusal(command, "unreadable", r#"Name the place: [map_update: new_location="…"]."#)
    })?;
    let (via, emoji) = (either("connected_to", "connected"), either("node_emoji", "emoji"));
    let emoji = emoji.as_deref().map(|emoji| cut(emoji, LONGEST_EMOJI));
    let label = scene_map::reach(map, cut(&label, LONGEST_LABEL), via.as_deref(), emoji)
        .ok_or_else(|| {
            refusal(
                command,
                "limit",
                format!("A map holds {MOST_NODES} places. Use one that it has."),
            )
        })?;
    let record = Tag::new("map_update").with("new_location", label);
    Ok(record.maybe("connected_to", via).maybe("node_emoji", emoji).accepted())
}
