//! The commands that only look: the sheet, the journal, the time and the GM's prompt.

use std::collections::BTreeMap;

use anyhow::Result;
use loremesh_proto::game::v1::{
    BeginTurnRequest, CancelTurnRequest, GetFightRequest, GetPartyRequest,
};
use loremesh_proto::rules::v1::Member;
use loremesh_proto::story::v1::StoryProgress;
use loremesh_text::fold;

use super::screen::Tone;
use super::seat::Seat;
use super::telling;
use crate::commands::client::ask;

impl Seat {
    pub async fn show_sheet(&mut self, who: &str) -> Result<()> {
        let (game_id, language) = (self.game.id.clone(), self.language.clone());
        let request = GetPartyRequest { game_id, language, ..Default::default() };
        let party = ask(self.games.get_party(request)).await?;
        let who = fold(if who.is_empty() { &self.speaker } else { who });
        let Some(member) = party.members.iter().find(|it| fold(&it.name).starts_with(&who)) else {
            let names = self.game.party.join(", ");
            return Ok(self.screen.line(Tone::Alarm, &format!("The party is {names}."))?);
        };
        self.screen.paragraph(Tone::Heading, &member.name)?;
        for (heading, values) in sheet(member, &party.labels) {
            if !values.is_empty() {
                self.screen.line(Tone::Plain, &format!("{heading:<12}{}", values.join(", ")))?;
            }
        }
        Ok(())
    }

    pub fn show_journal(&mut self) -> Result<()> {
        let StoryProgress { quests, clocks, ending, .. } =
            self.game.story.clone().unwrap_or_default();
        if quests.is_empty() && clocks.is_empty() && ending.is_none() {
            return Ok(self.screen.paragraph(Tone::Aside, "The journal is empty.")?);
        }
        self.screen.paragraph(Tone::Heading, "Journal")?;
        for quest in quests {
            let count =
                quest.progress.zip(quest.goal).map(|(done, goal)| format!(" ({done} of {goal})"));
            let (mark, count) = (if quest.done { 'x' } else { ' ' }, count.unwrap_or_default());
            let line = format!("[{mark}] {}{count}: {}", quest.title, quest.text);
            self.screen.line(Tone::Plain, line.trim_end_matches(": "))?;
        }
        for clock in clocks {
            let ring: String =
                (0..clock.segments).map(|at| if at < clock.filled { '●' } else { '○' }).collect();
            self.screen.line(Tone::Plain, &format!("{ring} {}", clock.title))?;
        }
        if let Some(ending) = ending {
            self.screen.paragraph(Tone::Heading, &format!("The end: {}", ending.title))?;
            self.screen.line(Tone::Plain, &ending.epilogue)?;
        }
        Ok(())
    }

    /// Who stands how, if a fight is on.
    pub async fn show_fight(&mut self) -> Result<()> {
        if self.game.fight.is_none() {
            return Ok(());
        }
        let request =
            GetFightRequest { game_id: self.game.id.clone(), language: self.language.clone() };
        let fight = ask(self.games.get_fight(request)).await?.fight.unwrap_or_default();
        self.screen.paragraph(Tone::Heading, &format!("Round {}", fight.round))?;
        for fighter in fight.fighters {
            let health = fighter.health.zip(fighter.max_health);
            let health = health.map(|(now, most)| format!("{now}/{most} ")).unwrap_or_default();
            self.screen
                .line(Tone::Plain, &format!("{:<20} {health}{}", fighter.label, fighter.status))?;
        }
        Ok(())
    }

    pub fn show_time(&mut self) -> Result<()> {
        let world = self.game.world.clone().unwrap_or_default();
        let clock = telling::clock(self.game.clock.unwrap_or_default());
        let place = telling::place(&self.game).map(|place| format!(", at {place}"));
        let when = format!("{clock}, {} in {}", world.time_of_day, world.season);
        self.screen.paragraph(Tone::Plain, &format!("{when}{}.", place.unwrap_or_default()))?;
        if let Some(weather) = world.weather {
            let line =
                format!("{} {} °C, {}.", weather.description, weather.temperature, weather.wind);
            self.screen.line(Tone::Plain, &line)?;
        }
        Ok(())
    }

    pub async fn show_prompt(&mut self) -> Result<()> {
        let game_id = self.game.id.clone();
        let begin = BeginTurnRequest { game_id: game_id.clone(), ..Default::default() };
        let begun = ask(self.games.begin_turn(begin)).await?;
        let cancel =
            CancelTurnRequest { game_id, turn_token: begun.turn_token, ..Default::default() };
        ask(self.games.cancel_turn(cancel)).await?;
        let prompt = begun.prompt.unwrap_or_default();
        for line in prompt.standing.lines().chain([""]).chain(prompt.turn.lines()) {
            match line.strip_prefix("## ") {
                Some(title) => self.screen.paragraph(Tone::Heading, title)?,
                None => self.screen.line(Tone::Plain, line)?,
            }
        }
        Ok(())
    }
}

/// Each part of a sheet under its heading. `labels` is keyed as "skills.climb" is.
fn sheet(member: &Member, labels: &BTreeMap<String, String>) -> [(&'static str, Vec<String>); 9] {
    let sheet = member.sheet.clone().unwrap_or_default();
    let label = |group: &str, id: &str| {
        labels.get(&format!("{group}.{id}")).map_or(id, String::as_str).to_owned()
    };
    let signed = |group: &str, values: &BTreeMap<String, f64>| -> Vec<String> {
        values.iter().map(|(id, value)| format!("{} {value:+}", label(group, id))).collect()
    };
    let pools = sheet
        .pools
        .iter()
        .map(|(id, it)| format!("{} {}/{}", label("pools", id), it.value, it.max));
    let tracks = sheet.tracks.iter().map(|(id, value)| format!("{} {value}", label("tracks", id)));
    let derived =
        sheet.derived.iter().map(|(id, value)| format!("{} {value}", label("derived", id)));
    let states = sheet.states.iter().map(|(id, value)| {
        format!("{} {}", label("states", id), label(&format!("states.{id}"), value))
    });
    let bag = member.bag.iter().map(|stack| {
        let count = if stack.count > 1 { format!(" × {}", stack.count) } else { String::new() };
        format!("{}{count}{}", stack.label, if stack.worn { " (worn)" } else { "" })
    });
    [
        ("Now", pools.chain(tracks).collect()),
        ("Conditions", sheet.conditions.iter().map(|id| label("conditions", id)).collect()),
        ("States", states.collect()),
        ("Abilities", signed("abilities", &sheet.ability_mods)),
        ("Skills", signed("skills", &sheet.skills)),
        ("Saves", signed("saves", &sheet.saves)),
        ("Also", derived.collect()),
        ("Bag", bag.collect()),
        ("Notes", member.notes.clone()),
    ]
}
