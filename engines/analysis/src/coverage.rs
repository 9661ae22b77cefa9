//! What the games played of a script have reached, and what they have not.

use std::collections::BTreeSet;

use loremesh_diagnostics::{Fault, load};
use loremesh_proto::turn::v1::Command;
use loremesh_story_engine::format::{Document, Verb};
use loremesh_tags::Token;

use crate::Kind;

/// A tally for one script.
pub struct Coverage {
    story: Document,
    reached: BTreeSet<(Kind, String)>,
}

impl Coverage {
    /// Reads a stored script.
    pub fn of(story: &[u8]) -> Result<Self, Fault> {
        Ok(Self { story: load(story)?, reached: BTreeSet::new() })
    }

    /// Counts what the records in an answered reply say was done.
    pub fn see_reply(&mut self, reply: &str) {
        for token in loremesh_tags::read(reply, |name| name == "story") {
            if let Token::Command(record) = token
                && record.get("result") == Some("ok")
            {
                self.see_record(&record);
            }
        }
    }

    /// Counts a quest as completed.
    pub fn see_quest(&mut self, id: &str) {
        self.reached.insert((Kind::Quest, id.to_owned()));
    }

    fn see_record(&mut self, record: &Command) {
        let Some(event) = self.story.events.iter().find(|it| record.get("event") == Some(&it.id))
        else {
            return;
        };
        let was_done = |nth: usize| {
            record.get("acts").is_none_or(|acts| acts.split(';').any(|it| it.parse() == Ok(nth)))
        };
        let scenes =
            event.actions.iter().enumerate().filter_map(|(nth, action)| match &action.verb {
                Verb::Cutscene(id) if was_done(nth) => Some(id),
                _ => None,
            });
        let ending = self.story.endings.iter().find(|it| record.get("ending") == Some(&it.id));
        let scenes = scenes.chain(ending.and_then(|ending| ending.cutscene.as_ref()));
        self.reached.extend(scenes.map(|id| (Kind::Cutscene, id.clone())));
        for (kind, key) in
            [(Kind::Event, "event"), (Kind::Ending, "ending"), (Kind::Fight, "fight")]
        {
            self.reached.extend(record.get(key).map(|id| (kind, id.to_owned())));
        }
    }

    /// All that the script has, by kind and then in its order, and whether each was reached.
    pub fn all(&self) -> impl Iterator<Item = (Kind, &str, bool)> {
        let story = &self.story;
        let quests = story.flags.iter().filter(|flag| flag.quest.is_some());
        let all = (story.events.iter().map(|it| (Kind::Event, &it.id)))
            .chain(story.endings.iter().map(|it| (Kind::Ending, &it.id)))
            .chain(story.cutscenes.iter().map(|it| (Kind::Cutscene, &it.id)))
            .chain(story.fights.iter().map(|it| (Kind::Fight, &it.id)))
            .chain(quests.map(|it| (Kind::Quest, &it.id)));
        all.map(|(kind, id)| (kind, id.as_str(), self.reached.contains(&(kind, id.clone()))))
    }
}
