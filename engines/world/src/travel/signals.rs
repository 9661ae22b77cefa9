//! What the story hears of the walks before a turn: one arrival, and the last cells crossed.

use loremesh_proto::turn::v1::signal::Kind;
use loremesh_proto::turn::v1::{Crossed, Moved, Origin, Signal};
use loremesh_proto::world::v1::Trip;

const MOST_CELLS: usize = 2000;

/// A later walk goes on from the end of an earlier one, so only the end changes.
pub fn arrive(pending: &mut Vec<Signal>, from_place_id: String, place_id: String) {
    let mut walks = pending.iter_mut().filter(|signal| signal.origin() == Origin::Client);
    let earlier = walks.find_map(|signal| match &mut signal.kind {
        Some(Kind::Moved(moved)) => Some(moved),
        _ => None,
    });
    match earlier {
        Some(moved) => moved.place_id = place_id,
        None => pending
            .push(Signal::new(Origin::Client, Kind::Moved(Moved { place_id, from_place_id }))),
    }
}

/// The cell that a walk starts on is not crossed.
pub fn cross(pending: &mut Vec<Signal>, place_id: &str, trip: &Trip) {
    let cells = trip.cells.iter().skip(1).copied();
    let latest = crossings(pending).next_back().filter(|latest| latest.place_id == place_id);
    if let Some(latest) = latest {
        latest.cells.extend(cells);
    } else {
        let crossed = Crossed { place_id: place_id.into(), cells: cells.collect() };
        pending.push(Signal::new(Origin::Client, Kind::Crossed(crossed)));
    }
    let mut room = MOST_CELLS;
    for Crossed { cells, .. } in crossings(pending).rev() {
        cells.drain(..cells.len().saturating_sub(room));
        room -= cells.len();
    }
    pending
        .retain(|signal| !matches!(&signal.kind, Some(Kind::Crossed(it)) if it.cells.is_empty()));
}

fn crossings(pending: &mut [Signal]) -> impl DoubleEndedIterator<Item = &mut Crossed> {
    pending.iter_mut().filter_map(|signal| match &mut signal.kind {
        Some(Kind::Crossed(crossed)) => Some(crossed),
        _ => None,
    })
}
