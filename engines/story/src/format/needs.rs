//! The Capability API level that a script or a people file needs.

use super::{
    Action, Condition, Creature, Document, Event, Exposure, Fight, PeopleFile, Scene, Trigger, Verb,
};

/// The newest feature that a file uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Need {
    /// The level is 1 and this.
    pub minor: u64,
    /// In an author's words, such as "an exposure".
    pub feature: &'static str,
}

/// Keeps the newest of the features noted.
#[derive(Default)]
struct Newest(Option<Need>);

impl Document {
    /// `None` if a reader of any level can play the script.
    pub fn need(&self) -> Option<Need> {
        let mut newest = Newest::default();
        newest.note(self.intro.is_some(), 339, "an intro");
        newest.note(!self.endings.is_empty(), 343, "an ending");
        newest.note(!self.knowledge.is_empty(), 348, "knowledge");
        newest.note(self.events.len() > 128, 349, "having over 128 events");
        newest.note(!self.seasons.is_empty(), 351, "a held season");
        newest.note(self.flags.len() > 64, 353, "having over 64 flags");
        for flag in &self.flags {
            newest.note(flag.clock.is_some(), 342, "a clock");
            newest.note(flag.min.or(flag.max).is_some(), 358, "a flag's min or max");
        }
        self.directions.iter().for_each(|it| newest.conditions(&it.conditions));
        self.knowledge.iter().for_each(|it| newest.conditions(&it.conditions));
        self.events.iter().for_each(|event| newest.event(event));
        self.fights.iter().for_each(|fight| newest.fight(fight));
        self.exposures.iter().for_each(|exposure| newest.exposure(exposure));
        for cutscene in &self.cutscenes {
            let Scene::Pages { pages, .. } = &cutscene.scene else { continue };
            for page in pages {
                newest.note(!page.conditions.is_empty(), 358, "a page's if");
                newest.conditions(&page.conditions);
            }
        }
        for ground in &self.held_ground {
            newest.note(true, 366, "Held Ground");
            newest.note(ground.release.is_some(), 369, "a release");
        }
        newest.0
    }
}

impl PeopleFile {
    /// The level that the file needs.
    pub fn need(&self) -> Need {
        let (minor, feature) = match self.companions().map(|(_, it)| it.noncombatant).max() {
            None => (346, "a people file"),
            Some(false) => (347, "a companion"),
            Some(true) => (360, "a noncombatant"),
        };
        Need { minor, feature }
    }
}

impl Newest {
    fn note(&mut self, is_used: bool, minor: u64, feature: &'static str) {
        if is_used && self.0.is_none_or(|newest| newest.minor < minor) {
            self.0 = Some(Need { minor, feature });
        }
    }

    fn conditions(&mut self, conditions: &[Condition]) {
        for condition in conditions {
            match condition {
                Condition::Flag { .. } => {}
                Condition::Party { .. } => self.note(true, 349, "a party condition"),
                Condition::PartySize(_) => self.note(true, 360, "a partySize condition"),
                Condition::Any(members) => {
                    self.note(true, 358, "an any condition");
                    self.conditions(members);
                }
            }
        }
    }

    fn event(&mut self, event: &Event) {
        match &event.when {
            Trigger::Broke { .. } => self.note(true, 316, "a broke trigger"),
            Trigger::Rest(_) => self.note(true, 349, "a rest trigger"),
            Trigger::Travel { .. } => self.note(true, 349, "a travel trigger"),
            Trigger::Idle { .. } => self.note(true, 349, "an idle trigger"),
            Trigger::Leave { .. } => self.note(true, 358, "a leave trigger"),
            Trigger::Fight { fight, .. } => {
                self.note(fight.is_some(), 358, "a trigger that names its fight");
            }
            _ => {}
        }
        self.note(event.priority.is_some(), 349, "an event's priority");
        self.conditions(&event.conditions);
        event.actions.iter().for_each(|action| self.action(action));
    }

    fn action(&mut self, action: &Action) {
        self.note(!action.conditions.is_empty(), 358, "an action's if");
        self.conditions(&action.conditions);
        let (minor, feature) = match &action.verb {
            Verb::Give(gift) if gift.item.is_list() => (370, "a gift with a list of items"),
            Verb::Give(_) => (343, "a gift"),
            Verb::Move(_) => (343, "a move"),
            Verb::Music(_) => (345, "a music cue"),
            Verb::Recruit(_) | Verb::Dismiss(_) => (347, "recruiting or dismissing"),
            Verb::Season(change) if change.over => (361, "a season held over all others"),
            Verb::Season(_) => (351, "a held season"),
            Verb::Sheet(_) => (368, "a sheet action"),
            // A fight or an ending is counted where it is declared.
            _ => return,
        };
        self.note(true, minor, feature);
    }

    fn fight(&mut self, fight: &Fight) {
        self.note(true, 343, "a fight");
        self.roster(&fight.creatures);
        let variants = fight.variants.as_deref().unwrap_or_default();
        self.note(variants.len() > 6, 360, "having over 6 variants");
        for variant in variants {
            self.note(true, 356, "a fight's variant");
            let is_large = variant.party.max.is_none_or(|max| max > 6);
            self.note(is_large, 360, "a variant for a party of over 6");
            self.roster(&variant.creatures);
        }
    }

    fn roster(&mut self, creatures: &[Creature]) {
        for adjust in creatures.iter().filter_map(|foe| foe.adjust.as_ref()) {
            self.note(true, 363, "an adjusted creature");
            let is_deep = adjust.calls.is_some() || !adjust.levels.is_empty();
            self.note(is_deep, 371, "an adjustment's calls or levels");
        }
    }

    fn exposure(&mut self, exposure: &Exposure) {
        self.note(true, 362, "an exposure");
        self.note(exposure.save.is_some(), 364, "an exposure's save");
        let stops = exposure.tracks.iter().flatten().any(|track| track.up_to.is_some());
        self.note(stops, 364, "an exposure's upTo");
        self.note(exposure.spared_by_shade, 365, "sparedByShade");
    }
}
