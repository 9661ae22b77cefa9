//! A past that explains the present: who founded what, who keeps it, and who holds a grudge.

use std::collections::BTreeMap;

use super::nature::{Nature, Survey};
use super::plane::{around, best_first, cell, distance, point};
use super::words::Slots;
use super::{Chance, Names};
use crate::file::brief::{BriefEvent, Grounding, Group};
use crate::file::history::{History, Leader, LostPlace, PastEvent, PastEventKind as Kind};
use crate::file::kit::ChangeKind;
use crate::file::land::{Land, Place};

struct Chronicle<'a, 'n> {
    land: &'a Land,
    towns: Vec<&'a Place>,
    /// Each group, with its seat.
    groups: Vec<(&'a Group, &'a Place)>,
    names: &'a mut Names<'n>,
    chance: Chance,
    /// How long ago each settlement was founded, by its id.
    ages: BTreeMap<&'a str, i32>,
    history: History,
}

pub(super) fn recount(
    asked: &[BriefEvent],
    groups: &[Group],
    land: &Land,
    names: &mut Names,
    grounding: Grounding,
) -> History {
    let named = |name: &String| land.places.iter().find(|place| place.name == *name);
    let fixed = asked.iter().map(|event| PastEvent {
        years_ago: event.years_ago.into(),
        kind: past_kind(event.kind),
        text: event.text.clone(),
        places: event.places.iter().filter_map(named).map(|place| place.id.clone()).collect(),
        groups: event.groups.clone(),
        severe: false,
        brewing: false,
        fixed: true,
    });
    let mut chronicle = Chronicle {
        land,
        towns: land.places.iter().filter(|place| place.is_settlement()).collect(),
        groups: groups.iter().filter_map(|it| Some((it, named(it.seat.as_ref()?)?))).collect(),
        names,
        chance: Chance::new(land.seed, "history"),
        ages: BTreeMap::new(),
        history: History {
            span: 0.0,
            events: fixed.collect(),
            keepers: BTreeMap::new(),
            leaders: BTreeMap::new(),
            relations: BTreeMap::new(),
            lost: Vec::new(),
        },
    };
    chronicle.found_settlements();
    chronicle.raise_leaders();
    chronicle.settle_relations();
    chronicle.pass_the_years();
    if grounding == Grounding::Expand {
        chronicle.lose_places();
    }
    let mut history = chronicle.history;
    history.events.sort_by(|a, b| b.years_ago.total_cmp(&a.years_ago));
    history.span = history.events.first().map_or(0.0, |event| event.years_ago);
    history
}

fn past_kind(kind: ChangeKind) -> Kind {
    match kind {
        ChangeKind::Everyday => Kind::Everyday,
        ChangeKind::Lives => Kind::Lives,
        ChangeKind::Fortunes => Kind::Fortunes,
        ChangeKind::Rivalry => Kind::Rivalry,
        ChangeKind::Leadership => Kind::Leadership,
        ChangeKind::Crime => Kind::Crime,
        ChangeKind::Conflict => Kind::Conflict,
        ChangeKind::Catastrophe => Kind::Catastrophe,
    }
}

impl Chronicle<'_, '_> {
    /// Larger settlements are older, and each is older than whatever the brief says happened there.
    fn found_settlements(&mut self) {
        let span = self.names.words.say("span", &[], &[], &mut self.chance).parse().unwrap_or(100);
        let sizes = self.names.kit.sizes.len() as i32;
        for town in self.towns.clone() {
            let oldest = span * (town.rank.unwrap_or_default() as i32 + 2) / (sizes + 1);
            let told = self.history.events.iter().filter(|event| event.places.contains(&town.id));
            let told = told.map(|event| event.years_ago as i32 + 10).max().unwrap_or_default();
            self.ages
                .insert(&town.id, self.chance.between(oldest * 2 / 3, oldest).max(told).max(12));
            let reach = |(_, seat): &&(&Group, &Place)| {
                -distance(point(seat.at), point(town.at))
                    / (seat.rank.unwrap_or_default() + 4) as f64
            };
            if let Some((keeper, _)) = best_first(&self.groups, reach).first() {
                self.history.keepers.insert(town.id.clone(), keeper.name.clone());
            }
        }
        for town in self.towns.clone() {
            self.record(Kind::Founding, "founding", self.age(town), town, &[]);
        }
    }

    fn raise_leaders(&mut self) {
        for (group, seat) in self.groups.clone() {
            let name = self.names.person(&seat.culture, &mut self.chance);
            let since = self.chance.between(1, 20.min(self.age(seat) - 1));
            if self.is_on("leadership") {
                self.record(
                    Kind::Leadership,
                    "leadership",
                    since,
                    seat,
                    &[("person", &name), ("group", &group.name)],
                );
            }
            self.history
                .leaders
                .insert(group.name.clone(), Leader { name, since_years_ago: since.into() });
        }
    }

    fn settle_relations(&mut self) {
        let groups = self.groups.clone();
        for (nth, (a, seat)) in groups.iter().enumerate() {
            for (b, _) in groups.iter().skip(nth + 1) {
                let lists = |list: fn(&Group) -> &Vec<String>| {
                    list(a).contains(&b.name) || list(b).contains(&a.name)
                };
                let (relation, story) = match (lists(|it| &it.rivals), lists(|it| &it.allies)) {
                    (true, _) => (self.chance.between(-60, -35), Some("rivalry")),
                    (_, true) => (self.chance.between(40, 70), Some("alliance")),
                    _ => (self.chance.between(-12, 12), None),
                };
                let pair = format!("{}|{}", (&a.name).min(&b.name), (&a.name).max(&b.name));
                self.history.relations.insert(pair, relation.into());

                let slots = [("group", a.name.as_str()), ("rival", &b.name)];
                let keepers = &self.history.keepers;
                let kept: Vec<_> =
                    self.towns.iter().filter(|it| keepers.get(&it.id) == Some(&a.name)).collect();
                let scene = self.chance.pick(&kept).map(|town| **town);
                let years = self.chance.between(2, 30.min(self.age(scene.unwrap_or(seat)) - 1));
                if let Some(story) = story.filter(|_| self.is_on("rivalry")) {
                    self.record(Kind::Rivalry, story, years, scene.unwrap_or(seat), &slots);
                }
                if let Some(prize) = scene.filter(|_| relation < -45 && self.is_on("conflict")) {
                    self.record(Kind::Conflict, "conflict", years - 1, prize, &slots);
                }
            }
        }
    }

    fn pass_the_years(&mut self) {
        let mut kinds = vec![
            (Kind::Everyday, "everyday", 3),
            (Kind::Lives, "lives", 3),
            (Kind::Fortunes, "fortunes", 3),
            (Kind::Crime, "crime", 3),
            (Kind::Catastrophe, "catastrophe", 1),
        ];
        kinds.retain(|(_, id, _)| self.is_on(id));
        for town in self.towns.clone() {
            let keeper = self.history.keepers.get(&town.id).cloned().unwrap_or_default();
            let mut kinds = kinds.clone();
            for _ in 0..=town.rank.unwrap_or_default().div_ceil(2) {
                let Some(&(kind, list, _)) = self.chance.weighted(&kinds, |it| it.2) else { break };
                kinds.retain(|(_, other, _)| *other != list);
                let years = self.chance.between(1, 60.min(self.age(town) - 1));
                self.record(kind, list, years, town, &[("group", &keeper)]);
            }
            let land = self.land;
            let outside = |it: &&Place| it.parent_id.as_ref() == Some(&town.id) && it.at != town.at;
            for site in land.places.iter().filter(outside) {
                if self.is_on("lives") {
                    let years = self.chance.between(1, 11);
                    self.record(Kind::Lives, "delved", years, town, &[("site", &site.name)]);
                    self.history
                        .events
                        .last_mut()
                        .into_iter()
                        .for_each(|it| it.places.push(site.id.clone()));
                }
            }
        }
    }

    fn lose_places(&mut self) {
        let survey = Survey::of(self.land, self.names.kit);
        let mut towns = self.towns.clone();
        self.chance.shuffle(&mut towns);
        for town in towns.iter().take(if self.is_on("catastrophe") { towns.len() / 8 } else { 0 }) {
            let standing = self.land.places.iter().map(|place| place.at);
            let taken: Vec<_> = standing.chain(self.history.lost.iter().map(|it| it.at)).collect();
            let empty: Vec<_> = around(point(town.at), 5)
                .filter(|at| survey.at(*at).is_some_and(|it| it <= Nature::Void))
                .filter(|at| taken.iter().all(|other| distance(point(*other), *at) >= 3.0))
                .collect();
            let Some(&at) = self.chance.pick(&empty) else { continue };
            let name = self.names.settlement(&town.culture, "plain", &mut self.chance);
            let years = self.chance.between(5, self.age(town) - 1);
            self.record(Kind::Catastrophe, "lost", years, town, &[("lost", &name)]);
            self.history.lost.push(LostPlace { name, at: cell(at), fell_years_ago: years.into() });
        }
    }

    /// Tells an event at `place` from a word list, and ties it to whoever the telling names.
    fn record(&mut self, kind: Kind, list: &str, years: i32, place: &Place, slots: Slots) {
        let stood = |it: &&&Place| it.id != place.id && self.age(it) > years;
        let near = best_first(self.towns.iter().filter(stood), |it| {
            -distance(point(it.at), point(place.at))
        });
        let other = near.first().map(|other| **other);
        let mut patterns = self.names.words.list(list, &[]).to_vec();
        patterns.retain(|pattern| other.is_some() || !pattern.contains("{other}"));
        let pattern = self.chance.pick(&patterns).copied().unwrap_or("{person} came to {place}.");
        let names = |slot: &str| pattern.contains(&format!("{{{slot}}}"));

        let needs_person = names("person") && slots.iter().all(|(slot, _)| *slot != "person");
        let person = needs_person.then(|| self.names.person(&place.culture, &mut self.chance));
        let own = [
            ("place", place.name.as_str()),
            ("other", other.map_or("", |other| &other.name)),
            ("person", person.as_deref().unwrap_or_default()),
        ];
        let text = self.names.words.fill(
            pattern,
            &[&place.culture],
            &[slots, &own].concat(),
            &mut self.chance,
        );
        let places = [Some(place), other.filter(|_| names("other"))].into_iter().flatten();
        let groups =
            slots.iter().filter(|(slot, _)| ["group", "rival"].contains(slot) && names(slot));
        self.history.events.push(PastEvent {
            years_ago: years.into(),
            kind,
            text,
            places: places.map(|place| place.id.clone()).collect(),
            groups: groups.map(|(_, name)| (*name).to_owned()).collect(),
            severe: matches!(kind, Kind::Catastrophe | Kind::Conflict),
            brewing: false,
            fixed: false,
        });
    }

    fn age(&self, place: &Place) -> i32 {
        self.ages.get(place.id.as_str()).copied().unwrap_or(i32::MAX)
    }

    fn is_on(&self, kind: &str) -> bool {
        self.names.kit.change.kinds.get(kind).is_some_and(|switch| switch.on)
    }
}
