//! Plans a trip to a place of the world.

use loremesh_diagnostics::Fault;
use loremesh_proto::world::v1::{Leg, Trip};

use super::{Days, End, Plan, SQUARE, impossible, quoted};
use crate::file::edits::Lock;
use crate::scene::Scene;

impl<'a> Scene<'a> {
    pub(super) fn plan_trip(&self, id: &str) -> Result<Plan<'a>, Fault> {
        // A hidden place is refused as one that does not exist, so that a refusal gives nothing away.
        let unknown = || impossible(format!("the world has no place with the id {}", quoted(id)));
        let goal = self.known(id).ok_or_else(unknown)?;
        let (name, to) = (&goal.name, goal.base);
        let from = self.last_on_the_map().ok_or_else(|| impossible("the party is off the map"))?;
        match self.barred(to) {
            Some(Lock::Hidden) => return Err(unknown()),
            Some(_) => return Err(impossible(format!("{name} is sealed until the GM opens it"))),
            None if to.is_outer() && !goal.is_added() => {
                return Err(impossible(format!(
                    "{name} is no settlement or site; pick one of those"
                )));
            }
            None if self.place().is_some_and(|here| here.id == id) => {
                return Err(impossible(format!("the party is at {name} already")));
            }
            None => {}
        }

        if let Some(town) = self.town() {
            let is_the_town = town.settlement.place.id == id;
            let stop = if is_the_town {
                town.stop(SQUARE)
            } else {
                town.stop_of(id).filter(|_| to.town().is_some())
            };
            if let Some(stop) = stop.filter(|stop| stop.door != town.party) {
                return self.plan_in_town(stop.id);
            }
        }
        let no_way = || impossible(format!("no way leads from {} to {name}", from.place.name));
        let (routes, days) =
            if from.cell() == to.cell() && from.gateway().index == to.gateway().index {
                (Vec::new(), Days::default())
            } else {
                from.routes_to(to).zip(from.days_to(to)).ok_or_else(no_way)?
            };
        let cells = [from].into_iter().chain(routes.iter().map(|route| route.to));
        let legs = routes.iter().map(|route| Leg {
            place_id: route.to.place.id.clone(),
            place_name: route.to.place.name.clone(),
            way: route.way.to_owned(),
            minutes: Days::new(route.days).minutes(),
        });
        let trip = Trip {
            to: name.clone(),
            minutes: days.minutes().max(1),
            legs: legs.collect(),
            cells: cells.map(|stop| stop.cell().into()).collect(),
        };
        Ok(Plan { trip, end: End::Overworld(goal) })
    }
}
