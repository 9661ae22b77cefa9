//! What to ask a language model, so that it writes a brief for a kit.

use loremesh_text::one_line;

use super::Extent;
use crate::file::kit::{Entry, Kit};

/// `premise` is what the players want of the world, and `guidance` what their ruleset asks of one.
pub fn brief_request(kit: &Kit, premise: &str, guidance: &str) -> String {
    let deepest = kit.deepest_in_brief().unwrap_or_default();
    let layers: Vec<_> =
        kit.layers.iter().take(deepest + 1).map(|layer| layer.id.as_str()).collect();
    let settled = kit.layers.iter().find(|layer| layer.settlements).map_or("", |layer| &layer.id);
    let kinds = kit.change.kinds.iter().filter(|(_, switch)| switch.on).map(|(id, _)| id.as_str());
    let cultures = kit.cultures.iter().map(|it| format!("\n- {}: {}", it.id, it.naming));

    let mut request = format!(
        "Write the brief for a game world. A generator adds the land, the roads, the people and any \
         places that you leave out.\n\nSetting: {}. {}\n",
        kit.label, kit.summary
    );
    for (heading, text) in [("The players want", premise), ("The rules ask", guidance)] {
        if !text.trim().is_empty() {
            request += &format!("{heading}: {}\n", one_line(text));
        }
    }
    request += &format!(
        r#"
Answer with one JSON object and nothing else. Only briefVersion and premise are required.
{{"briefVersion": 1, "premise": "up to 600 characters",
 "places": [{{"name", "layer", "parent", "size", "tags": [up to 4], "note", "start": true}}],
 "groups": [{{"name", "kind", "seat", "note", "allies": [names], "rivals": [names]}}],
 "events": [{{"yearsAgo": 1 to 5000, "kind", "text", "places": [up to 4], "groups": [up to 4]}}],
 "placeNames": [{{"culture", "names": [up to 30]}}],
 "peopleNames": [{{"culture", "given": [up to 60], "family": [up to 60]}}]}}

Names are unique and up to 60 characters, a person's 40. Notes and texts are up to 240. Use no line breaks or square brackets in them.
Refer to places and groups by name. A parent is one layer out. Mark one {settled} as the start.
Write at most 60 places, of which at most {most} in the layer {settled}; 24 groups; and 30 events.

Use only these ids.
layer, outermost first: {layers}
size, only in the layer {settled}, smallest first: {sizes}
tags: {tags}
kind of group: {groups}
kind of event: {kinds}
culture:{cultures}
"#,
        most = Extent::of(kit.scale).settlements.1.min(40),
        layers = layers.join(", "),
        sizes = ids(&kit.sizes),
        tags = ids(&kit.place_tags),
        groups = ids(&kit.group_kinds),
        kinds = kinds.collect::<Vec<_>>().join(", "),
        cultures = cultures.collect::<String>(),
    );
    request
}

fn ids<T: Entry>(list: &[T]) -> String {
    let ids: Vec<_> = list.iter().map(T::id).collect();
    if ids.is_empty() { "none".to_owned() } else { ids.join(", ") }
}
