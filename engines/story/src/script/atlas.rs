//! The world's places, and which of them lies inside which.

use std::sync::Arc;

use loremesh_proto::world::v1::Gazetteer;

use super::List;

#[derive(Debug)]
pub(crate) struct Place {
    pub id: String,
    pub name: String,
    parent_id: String,
}

#[derive(Debug)]
pub(crate) struct Atlas {
    pub places: List<Arc<Place>>,
}

impl Atlas {
    pub fn new(world: &Gazetteer) -> Self {
        let places = world.places.iter().map(|place| {
            let (id, name, parent_id) = (&place.id, place.name.clone(), place.parent_id.clone());
            (id.clone(), Arc::new(Place { id: id.clone(), name, parent_id }))
        });
        Self { places: places.collect() }
    }

    /// Standing at the place `id`; an empty id is no place at all.
    pub fn position<'a>(&'a self, id: &'a str) -> Position<'a> {
        let outward =
            std::iter::successors(self.places.get(id), |place| self.places.get(&place.parent_id));
        // The bound only matters if the world's parents run in a circle.
        let within = outward.take(self.places.iter().len()).map(|place| place.id.as_str());
        Position { id, within: within.collect() }
    }
}

/// Where the party stands.
#[derive(Debug, Clone)]
pub(crate) struct Position<'a> {
    pub id: &'a str,
    /// The place and all that hold it.
    within: Vec<&'a str>,
}

impl<'a> Position<'a> {
    pub fn is_known(&self) -> bool {
        !self.id.is_empty()
    }

    /// Whether this is at `place`, or anywhere inside it.
    pub fn is_in(&self, place: &Place) -> bool {
        self.within.contains(&place.id.as_str())
    }

    /// The ids of the places that hold this position and not `other`.
    pub fn apart_from(&self, other: &Self) -> impl Iterator<Item = &'a str> {
        self.within.iter().copied().filter(|id| !other.within.contains(id))
    }
}
