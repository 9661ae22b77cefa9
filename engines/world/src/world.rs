//! A stored world, parsed once, with the lookups that a turn needs.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use loremesh_diagnostics::Fault;
use loremesh_proto::world::v1::Gazetteer;
use serde::Deserialize;

use crate::edits::Removed;
use crate::file::edits::Lock;
use crate::file::grid::Cell;
use crate::file::history::PastEvent;
use crate::file::kit::{self, Kit};
use crate::file::land::Place;
use crate::file::snapshot::{Person, Snapshot};
use crate::generate::wild_ground_round;
use crate::living::{Groups, Roll};
use crate::prompt;
use crate::travel::{Roads, Streets};
use crate::weather::Biome;

/// A world that games are played in. It never changes, so any number of them may share it.
#[derive(Debug)]
pub struct World {
    pub(crate) snapshot: Snapshot,
    by_id: BTreeMap<String, usize>,
    by_name: BTreeMap<String, usize>,
    /// One for each place of the land, in its order.
    ties: Vec<Ties>,
    removed: Removed,
    roll: OnceLock<Roll>,
    facts: OnceLock<String>,
    tag_guide: OnceLock<String>,
    groups: OnceLock<Groups>,
    settlements: OnceLock<Vec<usize>>,
    lockable: OnceLock<Vec<usize>>,
    /// Each person's place and position in its cast, by their id.
    people: OnceLock<BTreeMap<String, (String, usize)>>,
}

/// What one place is tied to, as indexes into the snapshot's lists.
#[derive(Debug, Default)]
pub(crate) struct Ties {
    parent: Option<usize>,
    children: Vec<usize>,
    /// The place at the far end, and the link. Nearest first.
    links: Vec<(usize, usize)>,
    /// Newest first.
    events: Vec<usize>,
    biome: OnceLock<Biome>,
    ground_biome: OnceLock<Biome>,
    is_housed: OnceLock<bool>,
    description: OnceLock<String>,
    /// The lock that the author gave it.
    pub lock: Option<Lock>,
    pub is_site: OnceLock<bool>,
    pub gateway: OnceLock<usize>,
    pub roads: OnceLock<Roads>,
    pub streets: OnceLock<Streets>,
}

/// A place, with the world round it.
#[derive(Clone, Copy)]
pub(crate) struct Located<'w> {
    pub world: &'w World,
    pub place: &'w Place,
    /// Its position among the land's places.
    pub index: usize,
    pub ties: &'w Ties,
}

/// A link, as seen from one of its ends.
pub(crate) struct Route<'w> {
    pub to: Located<'w>,
    pub way: &'w str,
    pub days: f64,
}

/// A name as it is compared: without case, spacing, or what a tag's value cannot hold.
pub(crate) fn name_key(name: &str) -> String {
    loremesh_text::fold(&loremesh_text::one_line(&name.replace('"', " ").replace('’', "'")))
}

impl World {
    /// Parses content that [`check`](crate::check) accepted.
    pub fn load(content: &[u8]) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Stored {
            snapshot: Snapshot,
            #[serde(default)]
            unedited: Unedited,
        }
        #[derive(Default, Deserialize)]
        struct Unedited {
            #[serde(default)]
            removed: Removed,
        }

        let Stored { snapshot, unedited } = loremesh_diagnostics::load(content)?;
        let places = || snapshot.land().places.iter().enumerate();
        let by_id = places().map(|(index, place)| (place.id.clone(), index)).collect();
        let names = places().map(|(index, place)| (&place.name, index));
        let former =
            places().flat_map(|(index, place)| place.aliases.iter().map(move |name| (name, index)));
        let mut by_name = BTreeMap::new();
        for (name, index) in names.chain(former) {
            by_name.entry(name_key(name)).or_insert(index);
        }
        let ties = tie(&snapshot, &by_id);
        Ok(Self {
            snapshot,
            by_id,
            by_name,
            ties,
            removed: unedited.removed,
            roll: OnceLock::new(),
            facts: OnceLock::new(),
            tag_guide: OnceLock::new(),
            groups: OnceLock::new(),
            settlements: OnceLock::new(),
            lockable: OnceLock::new(),
            people: OnceLock::new(),
        })
    }

    /// The world as its file has it, with its edits applied.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// What a story may name in this world.
    pub fn gazetteer(&self) -> Gazetteer {
        self.snapshot.gazetteer()
    }

    pub(crate) fn kit(&self) -> &Kit {
        &self.snapshot.kit
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = Located<'_>> {
        (0..self.ties.len()).filter_map(|index| self.at(index))
    }

    pub(crate) fn place(&self, id: &str) -> Option<Located<'_>> {
        self.at(*self.by_id.get(id)?)
    }

    /// What stands in for a place that an edit removed: the nearest that it lay in, else the start.
    pub(crate) fn stand_in_for(&self, id: &str) -> Option<Located<'_>> {
        let outward = std::iter::successors(self.removed.get(id), |id| self.removed.get(*id));
        let parent = outward.take(self.removed.len()).find_map(|id| self.place(id));
        parent.or_else(|| self.place(&self.snapshot.land().start_id))
    }

    /// The place with this name, else the one that once had it.
    pub(crate) fn place_named(&self, name: &str) -> Option<Located<'_>> {
        self.at(*self.by_name.get(&name_key(name))?)
    }

    /// What the GM is told of the world on every turn.
    pub(crate) fn facts(&self) -> &str {
        self.facts.get_or_init(|| prompt::facts(self))
    }

    /// The tags that this world's kit allows.
    pub(crate) fn tag_guide(&self) -> &str {
        self.tag_guide.get_or_init(|| prompt::world_tags(self))
    }

    pub(crate) fn roll(&self) -> &Roll {
        self.roll.get_or_init(|| Roll::of(&self.snapshot))
    }

    pub(crate) fn groups(&self) -> &Groups {
        self.groups.get_or_init(|| Groups::of(&self.snapshot))
    }

    pub(crate) fn settlement_indexes(&self) -> &[usize] {
        self.settlements.get_or_init(|| self.indexes(|at| at.place.is_settlement()))
    }

    pub(crate) fn settlements(&self) -> impl Iterator<Item = Located<'_>> {
        self.settlement_indexes().iter().filter_map(|index| self.at(*index))
    }

    /// The sites, and any other place that the author locked.
    pub(crate) fn lockable(&self) -> impl Iterator<Item = Located<'_>> {
        let all = || self.indexes(|at| at.ties.lock.is_some() || at.is_site());
        self.lockable.get_or_init(all).iter().filter_map(|index| self.at(*index))
    }

    pub(crate) fn person(&self, id: &str) -> Option<&Person> {
        let casts = &self.snapshot.casts;
        let people = self.people.get_or_init(|| {
            let listed = casts.iter().flat_map(|(place, cast)| {
                cast.iter().enumerate().map(move |(nth, it)| (it.id.clone(), (place.clone(), nth)))
            });
            listed.collect()
        });
        let (place, nth) = people.get(id)?;
        casts.get(place)?.get(*nth)
    }

    fn indexes(&self, wanted: impl Fn(&Located) -> bool) -> Vec<usize> {
        self.places().filter(wanted).map(|at| at.index).collect()
    }

    pub(crate) fn at(&self, index: usize) -> Option<Located<'_>> {
        let place = self.snapshot.land().places.get(index)?;
        Some(Located { world: self, place, index, ties: self.ties.get(index)? })
    }
}

fn tie(snapshot: &Snapshot, by_id: &BTreeMap<String, usize>) -> Vec<Ties> {
    let land = snapshot.land();
    let index = |id: &String| by_id.get(id).copied();
    let parents = || land.places.iter().map(|place| place.parent_id.as_ref().and_then(index));
    let mut ties: Vec<_> = parents().map(|parent| Ties { parent, ..Ties::default() }).collect();
    for (child, parent) in parents().enumerate() {
        if let Some(parent) = parent.and_then(|parent| ties.get_mut(parent)) {
            parent.children.push(child);
        }
    }
    for (nth, link) in ascending(&land.links, |link| link.days) {
        let Some((from, to)) = index(&link.from).zip(index(&link.to)) else { continue };
        for (near, far) in [(from, to), (to, from)] {
            if let Some(near) = ties.get_mut(near) {
                near.links.push((far, nth));
            }
        }
    }
    for (nth, event) in ascending(&snapshot.history.events, |event| event.years_ago) {
        for place in event.places.iter().filter_map(index) {
            if let Some(place) =
                ties.get_mut(place).filter(|place| place.events.last() != Some(&nth))
            {
                place.events.push(nth);
            }
        }
    }
    for site in snapshot.edits.iter().flat_map(|edits| &edits.sites) {
        if let Some(place) = index(&site.place).and_then(|place| ties.get_mut(place)) {
            place.lock = Some(site.lock);
        }
    }
    ties
}

fn ascending<T>(list: &[T], key: impl Fn(&T) -> f64) -> Vec<(usize, &T)> {
    let mut sorted: Vec<_> = list.iter().enumerate().collect();
    sorted.sort_by(|(_, a), (_, b)| key(a).total_cmp(&key(b)));
    sorted
}

impl<'w> Located<'w> {
    /// This place, and then each that it lies in.
    pub fn outward(self) -> impl Iterator<Item = Self> {
        let places = std::iter::successors(Some(self), |here| here.world.at(here.ties.parent?));
        places.take(usize::from(self.place.depth) + 1)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.ties.children.iter().filter_map(|child| self.world.at(*child))
    }

    /// The settlement that this place is, or belongs to.
    pub fn settlement(self) -> Option<Self> {
        self.outward().find(|outer| outer.place.is_settlement())
    }

    /// The settlement whose streets this place is in. A cave out in the hills has none.
    pub fn town(self) -> Option<Self> {
        self.settlement().filter(|town| town.place.at == self.place.at || self.is_housed_in(*town))
    }

    /// Whether this place is, or lies in, a building of `settlement`, and is no part of a site.
    fn is_housed_in(self, settlement: Self) -> bool {
        *self.ties.is_housed.get_or_init(|| {
            let inner = || self.outward().take_while(|at| at.index != settlement.index);
            let town = self.world.snapshot.towns.get(&settlement.place.id);
            let mut housed =
                town.iter().flat_map(|town| &town.buildings).filter_map(|it| it.place_id.as_ref());
            inner().all(|at| at.place.at == settlement.place.at || at.look().is_none())
                && housed.any(|id| inner().any(|at| at.place.id == *id))
        })
    }

    /// Where someone in this place stands on the overworld: in a town, on the town's cell.
    pub fn cell(self) -> Cell {
        self.town().unwrap_or(self).place.at
    }

    /// Nearest first.
    pub fn routes(self) -> impl Iterator<Item = Route<'w>> {
        let Self { world, .. } = self;
        self.ties.links.iter().filter_map(|(far, link)| {
            let link = world.snapshot.land().links.get(*link)?;
            let way = kit::label(&world.kit().travel, &link.way);
            Some(Route { to: world.at(*far)?, way, days: link.days })
        })
    }

    /// Newest first.
    pub fn past(self) -> impl Iterator<Item = &'w PastEvent> {
        self.ties.events.iter().filter_map(|event| self.world.snapshot.history.events.get(*event))
    }

    pub fn people(self) -> &'w [Person] {
        self.world.snapshot.casts.get(&self.place.id).map_or(&[], Vec::as_slice)
    }

    /// This place, and its town if it is in one: a place in a town shares the town's life.
    pub fn with_its_town(self) -> impl Iterator<Item = Self> {
        [self].into_iter().chain(self.town().filter(|town| town.index != self.index))
    }

    /// The people of this place and of its town, each with their own place.
    pub fn locals(self) -> impl Iterator<Item = (&'w Person, Self)> {
        self.with_its_town().flat_map(|at| at.people().iter().map(move |person| (person, at)))
    }

    /// The biome that the place's name tells of, else that of its ground.
    pub fn biome(self) -> Biome {
        *self
            .ties
            .biome
            .get_or_init(|| Biome::told_by(&self.place.name).unwrap_or_else(|| self.ground_biome()))
    }

    /// Generated fields lie under settlements in any country, so the wild round them speaks instead.
    pub fn ground_biome(self) -> Biome {
        *self.ties.ground_biome.get_or_init(|| {
            let (snapshot, cell) = (&self.world.snapshot, self.cell());
            let id = wild_ground_round(snapshot, cell).or_else(|| snapshot.land().terrain_at(cell));
            let mut classes = snapshot.kit.terrain.iter().flatten();
            id.map(|id| Biome::of_ground(id, classes.find(|it| it.id == id))).unwrap_or_default()
        })
    }

    /// What the GM is told while the party is here, as far as play cannot change it.
    pub fn description(self) -> &'w str {
        self.ties.description.get_or_init(|| prompt::place(self))
    }
}
