//! `[weather: type="storm"]`: sets the weather, as nearly as the biome allows.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_tags::Tag;

use super::{Closing, choice, refuse};
use crate::weather::{Climate, Sky};

pub fn answer(closing: &mut Closing, climate: Climate, command: &Command) -> Record {
    let asked: Sky = match command.text("type").map(|sky| choice("weather", sky)) {
        Some(Ok(asked)) => asked,
        Some(Err(advice)) => return refuse(command, "unreadable", advice),
        None => {
            return refuse(command, "unreadable", r#"Name the weather: [weather: type="rain"]."#);
        }
    };
    let Climate { biome, held, .. } = climate;
    let sky = held.unwrap_or_else(|| biome.nearest(asked));
    closing.sky = Some(sky);
    let record = Tag::new("weather").with("type", sky).accepted();
    if sky == asked {
        record
    } else if held.is_some() {
        record
            .noting(format!("The weather here is held at {sky} until an environment tag frees it."))
    } else {
        record.noting(format!(
            "This place is {biome} and has no {asked}, so the weather became {sky}."
        ))
    }
}
