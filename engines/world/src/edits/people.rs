//! The casts with their people renamed and added, and with people for added places.

use std::collections::{BTreeMap, BTreeSet};

use crate::file::edits::Edits;
use crate::file::land::Places;
use crate::file::snapshot::{Person, Snapshot};
use crate::file::stored::Stored;
use crate::generate::{Names, cast, stranger};

pub(super) fn update(stored: &mut Stored, former: &Edits, edits: &Edits) {
    let Stored { snapshot, unedited, .. } = stored;
    let mut casts = std::mem::take(&mut snapshot.casts);
    let Snapshot { kit, brief, history, seed, .. } = &*snapshot;
    let (land, places) = (snapshot.land(), Places::of(snapshot.land()));
    casts.retain(|place, _| places.get(place).is_some());

    let was_added: BTreeSet<_> = former.added_people.iter().map(|person| &person.id).collect();
    let mut standing = BTreeMap::new();
    for cast in casts.values_mut() {
        let added = cast.extract_if(.., |person| was_added.contains(&person.id));
        standing.extend(added.map(|person| (person.id.clone(), person)));
    }

    let mut names = Names::new(kit, brief);
    names.reserve(casts.values().flatten().map(|person| &person.name));
    names.reserve(edits.added_people.iter().map(|person| &person.name));
    let is_new = |id: &String| former.added.iter().all(|place| place.id != *id);
    for place in edits.added.iter().filter(|it| is_new(&it.id)).filter_map(|it| places.get(&it.id))
    {
        let people = cast(place, land, history, &mut names);
        casts.extend((!people.is_empty()).then(|| (place.id.clone(), people)));
    }

    let renames: BTreeMap<_, _> = edits.people.iter().map(|edit| (&edit.id, &edit.name)).collect();
    let mut covered = std::mem::take(&mut unedited.names);
    for person in casts.values_mut().flatten() {
        if let Some(name) = covered.remove(&person.id) {
            (person.named, person.name) = (name != by_role(person), name);
        }
        if let Some(&name) = renames.get(&person.id) {
            let own = if person.named { person.name.clone() } else { by_role(person) };
            unedited.names.insert(person.id.clone(), own);
            (person.named, person.name) = (true, name.clone());
        }
    }

    for added in &edits.added_people {
        let Some(place) = places.get(&added.place_id) else { continue };
        let mut person =
            standing.remove(&added.id).unwrap_or_else(|| stranger(&added.id, place, &names, *seed));
        person.name.clone_from(&added.name);
        person.role = added.role.clone().unwrap_or(person.role);
        casts.entry(place.id.clone()).or_default().push(person);
    }
    snapshot.casts = casts;
}

fn by_role(person: &Person) -> String {
    format!("the {}", loremesh_text::cut(&person.role, 80))
}
