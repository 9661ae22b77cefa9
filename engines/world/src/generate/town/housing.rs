//! Which building stands on which lot, and who lives and works in each.

use std::collections::{BTreeMap, BTreeSet};

use super::tier;
use crate::file::hand_map::HandMap;
use crate::file::kit::Kit;
use crate::file::land::Place;
use crate::file::snapshot::{Person, Snapshot};
use crate::file::town::{Building, BuildingKind, BuildingUse, Lot, Town};
use crate::generate::Chance;
use crate::generate::nature::told;
use crate::site_map::Look;

const HOUSEHOLD: usize = 3;

const USES: [(BuildingUse, &str); 9] = [
    (
        BuildingUse::Tavern,
        "inn tavern pub bar cook cafe diner teahouse hotel saloon canteen cantina lounge club counter roadhouse speakeasy bunkhouse",
    ),
    (
        BuildingUse::Worship,
        "temple shrine chapel church priest monk acolyte preacher minister chaplain oracle",
    ),
    (
        BuildingUse::Clinic,
        "clinic infirmary apothecary drug medic heal physician doctor nurse surgeon midwife vet",
    ),
    (
        BuildingUse::Guard,
        "guard watch police garrison yamen security constable patrol marine lookout",
    ),
    (
        BuildingUse::Study,
        "librar archive observatory scribe lecturer professor calligrapher alchemist xenologist",
    ),
    (BuildingUse::Training, "school gym training drillmaster coach teacher"),
    (BuildingUse::Store, "warehouse depot granary store porter quartermaster"),
    (
        BuildingUse::Shop,
        "shop market grocer merchant trad exchange bank pawn dealer broker bookshop moneylender",
    ),
    (BuildingUse::Workshop, "forge smith swordsmith garage workshop repair mill mechanic engineer"),
];

/// What a building of this name, or the workplace of this role, is for.
pub(crate) fn use_of(name: &str) -> Option<BuildingUse> {
    // The last word says the most: "The Temple Inn" is an inn.
    name.rsplit(' ').find_map(|word| told(word, &USES))
}

/// Everyone and everything that a settlement's town must hold.
pub(crate) struct Residents<'a> {
    pub settlement: &'a Place,
    pub(super) kit: &'a Kit,
    /// The places directly inside it, but for sites.
    places: Vec<&'a Place>,
    people: Vec<&'a Person>,
}

impl<'a> Residents<'a> {
    /// `maps` are the world's hand maps.
    pub fn of_each(snapshot: &'a Snapshot, maps: &[HandMap]) -> Vec<Self> {
        let all = &snapshot.land().places;
        let mut inner = BTreeMap::<_, Vec<_>>::new();
        for place in all {
            inner.entry(place.parent_id.as_ref()).or_default().push(place);
        }
        let has_map = |place: &Place| {
            maps.iter().any(|map| map.place == place.id)
                || Look::told_by(&place.name, &place.tags, snapshot.kit.is_science_fiction())
                    .is_some()
        };
        let each = all.iter().filter(|place| place.is_settlement()).map(|settlement| {
            let mut places = inner.remove(&Some(&settlement.id)).unwrap_or_default();
            places.retain(|place| place.at == settlement.at || !has_map(place));
            let casts = [settlement].into_iter().chain(places.iter().copied());
            let people =
                casts.filter_map(|place| snapshot.casts.get(&place.id)).flatten().collect();
            Self { settlement, kit: &snapshot.kit, places, people }
        });
        each.collect()
    }

    pub(super) fn lots_needed(&self) -> usize {
        let hall = usize::from(self.has_hall());
        self.places.len() + hall + self.trades().len() + self.people.len().div_ceil(HOUSEHOLD)
    }

    /// Builds on an empty town's lots: places nearest the square, then the hall, workplaces and homes.
    pub(super) fn found(&self, town: &mut Town, chance: &mut Chance) {
        let mut lots = town.lots.iter().copied();
        let places = self.places.iter().zip(&mut lots);
        town.buildings.extend(places.map(|(place, lot)| building_of(place, lot)));
        if let Some(lot) = lots.by_ref().take(self.has_hall().into()).next() {
            town.buildings.push(building(
                "hall".into(),
                BuildingKind::Landmark,
                BuildingUse::Hall,
                lot,
            ));
        }
        for ((nth, role), lot) in self.trades().into_iter().enumerate().zip(&mut lots) {
            let used_as = use_of(role).unwrap_or(BuildingUse::Workshop);
            let work = building(format!("w{nth}"), BuildingKind::Work, used_as, lot);
            town.buildings.push(Building { role: Some(role.to_owned()), ..work });
        }
        // Spare homes make a town look lived in, and spare lots leave it room to grow.
        let needed = self.people.len().div_ceil(HOUSEHOLD);
        let homes =
            needed + lots.len().saturating_sub(needed) * chance.between(65, 85) as usize / 100;
        town.buildings.extend(lots.take(homes).enumerate().map(|(nth, lot)| home(nth, lot)));
        self.lodge(town);
    }

    /// Brings a town up to date with its places and people, and moves nothing that stands.
    ///
    /// A new place takes a free lot or else an empty home, but none that `is_spoken_for`. It
    /// takes the last, because the places that the GM adds in play take the first.
    pub fn update(
        &self,
        town: &mut Town,
        is_spoken_for: impl Fn(&Lot, Option<&str>) -> bool,
        everywhere: &BTreeMap<&str, &Place>,
    ) {
        let here: BTreeSet<_> = self.people.iter().map(|person| &person.id).collect();
        let has_left = |id: &String| !here.contains(id) && id.contains('e');
        town.buildings
            .retain(|it| it.place_id.as_deref().is_none_or(|id| everywhere.contains_key(id)));
        for building in &mut town.buildings {
            building.people.retain(|id| !has_left(id));
            if let Some(place) = building.place_id.as_deref().and_then(|id| everywhere.get(id)) {
                building.name = Some(place.name.clone());
            }
        }
        town.home_of.retain(|id, _| !has_left(id));
        town.work_of.retain(|id, _| !has_left(id));

        for place in self.places.iter().filter(|place| place.by_hand) {
            if town.buildings.iter().any(|it| it.id == place.id) {
                continue;
            }
            let is_free = |lot: &Lot| {
                !is_spoken_for(lot, None) && town.buildings.iter().all(|it| !it.lot().crowds(lot))
            };
            let is_empty = |it: &Building| {
                it.kind == BuildingKind::Home
                    && it.people.is_empty()
                    && !is_spoken_for(&it.lot(), Some(&it.id))
            };
            let free = town.lots.iter().copied().rfind(is_free);
            let lot = free.or_else(|| {
                Some(town.buildings.remove(town.buildings.iter().rposition(is_empty)?).lot())
            });
            town.buildings.extend(lot.map(|lot| building_of(place, lot)));
        }
        self.lodge(town);
    }

    /// Gives a home to each who has none, and a workplace too if there is one for them.
    fn lodge(&self, town: &mut Town) {
        for person in &self.people {
            if town.home_of.contains_key(&person.id) {
                continue;
            }
            let homes = town.buildings.iter_mut().filter(|it| it.kind == BuildingKind::Home);
            if let Some(home) = homes.min_by_key(|home| home.people.len().max(HOUSEHOLD - 1)) {
                home.people.push(person.id.clone());
                town.home_of.insert(person.id.clone(), home.id.clone());
            }
            let is_theirs = |it: &&mut Building| match &it.role {
                Some(role) => *role == person.role && person.place_id == self.settlement.id,
                None => it.place_id.as_ref() == Some(&person.place_id),
            };
            if let Some(work) = town.buildings.iter_mut().find(is_theirs)
                && town.work_of.insert(person.id.clone(), work.id.clone()).is_none()
            {
                work.people.push(person.id.clone());
            }
        }
    }

    fn has_hall(&self) -> bool {
        tier(self.settlement, self.kit) >= 2
    }

    /// The roles of its own people that go with one of its tags.
    fn trades(&self) -> BTreeSet<&'a str> {
        let roles = self.kit.people.iter().flat_map(|people| &people.roles);
        let local =
            roles.filter(|role| role.tags.iter().any(|tag| self.settlement.tags.contains(tag)));
        let is_plied = |role: &&str| {
            self.people.iter().any(|it| it.role == *role && it.place_id == self.settlement.id)
        };
        local.map(|role| role.label.as_str()).filter(is_plied).collect()
    }
}

fn building(
    id: String,
    kind: BuildingKind,
    used_as: BuildingUse,
    Lot { x, y, w, h, door }: Lot,
) -> Building {
    let used_as = Some(used_as);
    Building {
        id,
        kind,
        x,
        y,
        w,
        h,
        door,
        people: Vec::new(),
        place_id: None,
        name: None,
        role: None,
        used_as,
    }
}

fn home(nth: usize, lot: Lot) -> Building {
    building(format!("h{nth}"), BuildingKind::Home, BuildingUse::Home, lot)
}

fn building_of(place: &Place, lot: Lot) -> Building {
    let used_as = use_of(&place.name).unwrap_or(BuildingUse::Workroom);
    Building {
        place_id: Some(place.id.clone()),
        name: Some(place.name.clone()),
        ..building(place.id.clone(), BuildingKind::Place, used_as, lot)
    }
}
