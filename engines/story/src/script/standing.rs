//! The standing prompt: the events and flags that are the GM's, and nothing else of the script.

use std::sync::Arc;

use loremesh_proto::turn::v1::Section;

use super::{Effect, Event, Flag, List, Scene};
use crate::format::FlagKind;

pub(super) fn sections(
    events: &List<Event>,
    flags: &List<Arc<Flag>>,
) -> impl Iterator<Item = Section> + use<> {
    [event_section(events), flag_section(flags)].into_iter().flatten()
}

fn event_section(events: &List<Event>) -> Option<Section> {
    let lines: Vec<_> = events.iter().filter(|event| event.gm).flat_map(event_lines).collect();
    let how = "When one of these events happens in your reply, mark it with \
               [story: event=\"<id>\"] and narrate its beats, if it has any, in order. \
               Never mention the ids to the players.";
    (!lines.is_empty())
        .then(|| Section::new("Story events", format!("{how}\n{}", lines.join("\n"))))
}

fn event_lines(event: &Event) -> Vec<String> {
    let mut lines = vec![noted(format!("- {}", event.id), event.note.as_deref())];
    let mut listed: Vec<&Arc<Scene>> = Vec::new();
    for action in &event.actions {
        if let Effect::Play(scene) = &action.effect
            && let Scene::Beats(beats) = &**scene
            && !listed.iter().any(|earlier| Arc::ptr_eq(earlier, scene))
        {
            listed.push(scene);
            lines.extend(beats.iter().map(|beat| format!("  - Beat: {beat}")));
        }
    }
    lines
}

fn flag_section(flags: &List<Arc<Flag>>) -> Option<Section> {
    let flags: Vec<_> = flags.iter().map(|flag| &flag.declared).filter(|flag| flag.gm).collect();
    let has = |kind| flags.iter().any(|flag| flag.kind == kind);
    let mut lines = vec!["When your reply changes one of these flags, write its tag.".to_owned()];
    if has(FlagKind::Bool) {
        lines.push(r#"A bool: [story: flag="<id>" value="true"], or "false"."#.to_owned());
    }
    if has(FlagKind::Number) {
        let tags =
            r#"[story: flag="<id>" value="<number>"], or [story: flag="<id>" add="<number>"]"#;
        lines.push(format!("A number: {tags}, which may be negative."));
    }
    lines.extend(flags.iter().map(|flag| {
        let kind = if flag.kind == FlagKind::Bool { "bool" } else { "number" };
        noted(format!("- {} ({kind})", flag.id), flag.note.as_deref())
    }));
    (!flags.is_empty()).then(|| Section::new("Story flags", lines.join("\n")))
}

fn noted(line: String, note: Option<&str>) -> String {
    match note {
        Some(note) => format!("{line}: {note}"),
        None => line,
    }
}
