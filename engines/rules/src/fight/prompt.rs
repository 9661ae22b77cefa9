//! What the GM is told of fights.

use loremesh_proto::rules::v1::{Fight, FightState, Fighter};
use loremesh_proto::turn::v1::{Prop, Section};
use loremesh_text::one_line;

use super::bestiary::Beast;
use super::roster::called_by;
use super::{log, view};
use crate::Rulebook;
use crate::party::Party;
use crate::prompt::listed;

/// The steps that only some fights have are taught with those fights.
pub(crate) const TEACHING: &str = r#"The engine keeps a fight's numbers, and you decide who hits. One step to a tag:
[fight: start="Name, Name x2"] starts one. Add health="8" for foes that the ruleset may lack. join= brings more.
[fight: target="Name" damage="2d6+1"] for a member or a foe, with critical="true" on a critical hit. Or heal="5".
[fight: target="Name" condition="id" state="on"] or state="off"
[fight: use="Item" who="Name"]
[fight: defeat="Name"] takes a foe out, whatever its health.
[fight: round="next"] when all have acted. The engine rolls for the dying.
[fight: outcome="victory"] or "defeat" or "flee" ends it. The engine hands out a victory's loot."#;

/// How the fight stands, and what has happened in it since the last turn began.
pub(crate) fn section(book: Option<&Rulebook>, party: &Party) -> Option<Section> {
    let fight = party.state.fight.as_ref()?;
    let news: Vec<_> = log::last(fight, fight.untold).map(|line| line.text).collect();
    let news = (!news.is_empty()).then(|| format!("Since the last turn began: {}", news.join(" ")));
    if !fight.outcome.is_empty() {
        return Some(Section::new("The fight is over", news?));
    }

    let shown = view::view(book, party, fight);
    let mut lines = heading(fight);
    lines.extend(news);
    lines.push(format!("Round {}. In turn order:", fight.round));
    for place in &shown.turn_order {
        let Some(fighter) = shown.fighters.get(*place as usize) else { continue };
        let turn = if *place == shown.acting { " (acts now)" } else { "" };
        let standing = standing(book, fight, fighter).join(", ");
        lines.push(format!("- {}{turn}: {}", fighter.name, one_line(&standing)));
    }
    let props = fight.board.iter().flat_map(|board| &board.props);
    lines.extend(listed("Props", props.map(prop)));
    lines.extend(further_steps(&shown).map(str::to_owned));
    Some(Section::new("The fight", lines.join("\n")))
}

fn heading(fight: &FightState) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(encounter) = &fight.encounter {
        let size = match encounter.party_size {
            0 => String::new(),
            size => format!(", set for a party of {size}"),
        };
        lines.push(format!("{}{size}. {}", encounter.name, encounter.note).trim_end().to_owned());
    }
    lines.extend(fight.board.as_ref().map(|board| format!("It is fought on {}.", board.name)));
    lines
}

fn standing(book: Option<&Rulebook>, fight: &FightState, fighter: &Fighter) -> Vec<String> {
    let mut parts = vec![if fighter.foe { "foe" } else { "party" }.to_owned()];
    parts.extend(Some(fighter.status.clone()).filter(|status| status != "up"));
    if fighter.status == "dead" {
        return parts;
    }
    parts.push(match fighter.health.zip(fighter.max_health) {
        Some((left, max)) => format!("health {left}/{max}"),
        None => "health yours to judge".into(),
    });
    parts.extend(fighter.defense.map(|defense| format!("defense {defense}")));
    parts.extend(fighter.conditions.iter().cloned());
    if fighter.max_legendary_resistance > 0 {
        let (left, max) = (fighter.legendary_resistance, fighter.max_legendary_resistance);
        parts.push(format!("Legendary Resistance {left}/{max}"));
    }
    let foe = fight.foes.iter().find(|foe| fighter.foe && foe.name == fighter.name);
    if let Some((foe, beast)) = foe.zip(Beast::at(book, &fighter.creature)) {
        let actions = beast.creature.actions.iter().map(|action| {
            let called =
                action.calls.as_ref().map(|it| called_by(foe, &action.id).unwrap_or(&it.creature));
            match called.and_then(|called| Beast::find(book, called)) {
                Some(called) => format!("{} (calls {})", action.name, called.label),
                None => action.name.clone(),
            }
        });
        parts.extend(listed("actions", actions));
    }
    parts
}

fn prop(Prop { label, health, max_health, .. }: &Prop) -> String {
    if *health == 0 {
        format!("{label} (broken)")
    } else {
        format!("{label} {health}/{max_health}")
    }
}

fn further_steps(fight: &Fight) -> impl Iterator<Item = &'static str> {
    let foes = || fight.fighters.iter().filter(|fighter| fighter.foe);
    let steps = [
        (foes().next().is_none(), r#"It has no foes yet. Pick them with [fight: join="Name"]."#),
        (
            foes().any(|foe| foe.actions.iter().any(|action| action.summons)),
            r#"For an action that calls others: [fight: call="Action" by="Name"]"#,
        ),
        (
            foes().any(|foe| foe.legendary_resistance > 0),
            r#"To turn a foe's failed save into a success: [fight: resist="Name"]"#,
        ),
        (
            fight.board.iter().flat_map(|board| &board.props).any(|prop| prop.health > 0),
            r#"A prop takes damage as a target does, or breaks at once: [fight: break="Prop"]"#,
        ),
        (
            !fight.held_ground.is_empty(),
            r#"Whoever loses all health here is felled, and rises when the fight ends. Add takes_life="true" to the damage of something that takes life."#,
        ),
    ];
    steps.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text)
}
