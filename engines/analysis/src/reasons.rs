//! What can never happen, and why.

use loremesh_story_engine::format::{Condition, Ending, FlagKind, Trigger, Verb};
use loremesh_text::number;

use crate::facts::Facts;
use crate::model::{Clause, Goal, Model, Rule, Subject, Var};
use crate::reach::Reach;
use crate::values::Values;
use crate::words::listed;
use crate::{Kind, Unreachable};

pub(crate) struct Reasons<'m> {
    pub model: &'m Model<'m>,
    pub reach: &'m Reach,
}

impl Reasons<'_> {
    /// By kind, and then in script order.
    pub fn unreachable(&self) -> Vec<Unreachable> {
        let (story, possible) = (&self.model.campaign.story, &self.reach.bounds.possible);
        let mut found = Vec::new();
        let mut add = |kind, id: &str, why: Option<String>| {
            found.extend(why.map(|why| Unreachable { kind, id: id.to_owned(), why }));
        };
        for (index, rule) in self.model.rules.iter().enumerate() {
            let why = (!possible.events.contains(&index)).then(|| self.event(index, rule));
            add(Kind::Event, &rule.event.id, why);
        }
        story.endings.iter().for_each(|it| add(Kind::Ending, &it.id, self.ending(it)));
        story.cutscenes.iter().for_each(|it| add(Kind::Cutscene, &it.id, self.cutscene(&it.id)));
        for fight in &story.fights {
            let why =
                self.action("starts it", |verb| matches!(verb, Verb::Fight(id) if *id == fight.id));
            add(Kind::Fight, &fight.id, why);
        }
        for (id, why) in self.missed_goals(true) {
            add(Kind::Quest, id, Some(why));
        }
        found
    }

    /// The flags whose quests cannot be completed, or else whose clocks cannot fill.
    pub fn missed_goals(&self, of_quests: bool) -> impl Iterator<Item = (&str, String)> {
        let goals = self.model.goals.iter().enumerate().filter(move |(index, goal)| {
            goal.is_quest == of_quests && !self.reach.bounds.possible.goals.contains(index)
        });
        goals.filter_map(|(_, Goal { var, least, .. })| {
            let flag = self.model.campaign.story.flags.get(*var)?;
            let needs = match flag.kind {
                FlagKind::Bool => format!("it needs {} = true", flag.id),
                FlagKind::Number => format!("it needs {} >= {}", flag.id, number(*least)),
            };
            Some(if self.reach.bounds.facts().get(*var).most() < *least {
                (flag.id.as_str(), format!("{needs}, but {}", self.limits(*var)))
            } else {
                (flag.id.as_str(), format!("{needs}, and no order of events brings that about"))
            })
        })
    }

    /// Why conditions can never hold, if the order of events has no part in it.
    pub fn never_hold(&self, conditions: &[Condition], clauses: &[Clause]) -> Option<String> {
        let (facts, campaign) = (self.reach.bounds.facts(), self.model.campaign);
        if facts.given(clauses).is_some() {
            return None;
        }
        let mut each = conditions.iter().zip(clauses);
        if let Some((condition, clause)) =
            each.find(|(_, it)| facts.given(&[it.to_vec()]).is_none())
        {
            let mut limits: Vec<_> = clause.iter().map(|test| self.limits(test.var)).collect();
            limits.dedup();
            let wanted = campaign.condition_words(condition);
            return Some(format!("it needs {wanted}, but {}", limits.join("; and ")));
        }
        let ranges: Vec<_> = self.model.variables.iter().map(|it| it.range.clone()).collect();
        let wanted = campaign.conditions_words(conditions);
        Some(match Facts::new(&ranges).given(clauses) {
            None => format!("its conditions contradict each other: {wanted}"),
            Some(_) => format!("it needs {wanted}, and no value that play gives meets them all"),
        })
    }

    fn event(&self, index: usize, rule: &Rule) -> String {
        let (campaign, event) = (self.model.campaign, rule.event);
        if let Some(why) = self.never_hold(&event.conditions, &rule.conditions) {
            return why;
        }
        if let Some(why) = campaign.never_triggers(event).filter(|_| !event.gm) {
            return why;
        }
        if let Trigger::Fight { fight: Some(id), .. } = &event.when
            && !event.gm
            && self.action("", |verb| matches!(verb, Verb::Fight(it) if it == id)).is_some()
        {
            return format!("it waits for the fight {id:?}, which never starts");
        }
        if let Some(rival) = self.reach.rivals.get(&index).and_then(|it| self.model.rules.get(*it))
        {
            let ends = rival.event.actions.iter().any(|it| matches!(it.verb, Verb::Ending(_)));
            let then = if ends { "ends the story" } else { "leaves it no chance" };
            return format!("when it is ready, {:?} fires first and {then}", rival.event.id);
        }
        let wanted = campaign.conditions_words(&event.conditions);
        match (&event.when, event.gm, event.conditions.is_empty()) {
            (_, _, true) => "the story always ends before it can happen".to_owned(),
            (Trigger::Start, false, _) => {
                format!("it needs {wanted} on the first turn, and that comes only later, if at all")
            }
            _ => format!(
                "it needs {wanted}, and no order of events gives it that before the story ends"
            ),
        }
    }

    pub fn ending(&self, ending: &Ending) -> Option<String> {
        self.action(
            "ends the story with it",
            |verb| matches!(verb, Verb::Ending(id) if *id == ending.id),
        )
    }

    pub fn cutscene(&self, id: &str) -> Option<String> {
        let is_played = |verb: &Verb| matches!(verb, Verb::Cutscene(it) if it == id);
        let why = self.action("plays it", is_played)?;
        let endings = self.model.campaign.story.endings.iter();
        let endings: Vec<_> = endings.filter(|it| it.cutscene.as_deref() == Some(id)).collect();
        if endings.iter().any(|ending| self.ending(ending).is_none()) {
            return None;
        }
        Some(match listed(endings.iter().map(|it| it.id.as_str())).as_str() {
            "" => why,
            endings => format!("it is the scene of {endings}, which cannot be reached, and {why}"),
        })
    }

    /// Why no action that `is_it` picks is ever done, or `None` if one may be.
    pub fn action(&self, does: &str, is_it: impl Fn(&Verb) -> bool) -> Option<String> {
        let possible = &self.reach.bounds.possible;
        let (mut dead, mut skipping) = (Vec::new(), Vec::new());
        for (index, rule) in self.model.rules.iter().enumerate() {
            let actions = rule.event.actions.iter().zip(rule.act_numbers.clone());
            for (_, act) in actions.filter(|(action, _)| is_it(&action.verb)) {
                if possible.acts.contains(&act) {
                    return None;
                }
                let list = if possible.events.contains(&index) { &mut skipping } else { &mut dead };
                list.push(rule.event.id.as_str());
            }
        }
        Some(match (listed(dead).as_str(), listed(skipping).as_str()) {
            ("", "") => format!("no event {does}"),
            (dead, "") => format!("all that {does} is {dead}, which can never happen"),
            ("", skipping) => format!("the action in {skipping} that {does} is always skipped"),
            (dead, skipping) => {
                format!("{dead} can never happen, and the action in {skipping} is always skipped")
            }
        })
    }

    /// What a variable holds, and what fails to change it.
    fn limits(&self, var: Var) -> String {
        let Some(flag) = self.model.campaign.story.flags.get(var) else {
            let is_size = self.model.find(&Subject::PartySize) == Some(var);
            return if is_size { "a party has 1 to 32 members" } else { "that is never so" }.into();
        };
        let (id, values) = (&flag.id, self.reach.bounds.facts().get(var));
        let holds = match flag.kind {
            FlagKind::Bool => format!("{id} stays {}", flag.initial),
            FlagKind::Number => format!("{id} {}", spread(&values)),
        };
        let possible = &self.reach.bounds.possible.acts;
        let dead = self.model.writers(var).filter(|(.., act)| !possible.contains(&act.number));
        let dead = dead.map(|(_, rule, _)| rule.event.id.as_str());
        match listed(dead).as_str() {
            _ if values == self.model.range(var) => format!("{holds}, by its bounds"),
            "" if self.model.writers(var).next().is_none() && values.least() == values.most() => {
                format!("{holds}: nothing sets it")
            }
            "" => format!("{holds}, whatever happens"),
            dead => format!("{holds}: {dead} would change it, and never can"),
        }
    }
}

fn spread(values: &Values) -> String {
    // Rounded, because a bound allows for the rounding of sums.
    let shown = |it: f64| number(if it.abs() < 1e9 { (it * 1e6).round() / 1e6 } else { it });
    let (least, most) = (shown(values.least()), shown(values.most()));
    if least == most {
        format!("stays {least}")
    } else if values.spans().all(|(least, most)| least == most) {
        let each: Vec<_> = values.spans().map(|(value, _)| shown(value)).collect();
        format!("is only ever {}", each.join(" or "))
    } else if values.least() == f64::MIN {
        format!("is at most {most}")
    } else if values.most() == f64::MAX {
        format!("is at least {least}")
    } else {
        format!("is only ever from {least} to {most}")
    }
}
