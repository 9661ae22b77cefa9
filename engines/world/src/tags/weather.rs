//! `[weather: type="storm"]`: sets the weather, as nearly as the biome allows.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_tags::Tag;

use super::{Closing, choice, refuse};
use crate::weather::{Biome, Sky};

pub fn answer(closing: &mut Closing, biome: Biome, command: &Command) -> Record {
    let asked: Sky = match command.text("type").map(|sky| choice("weather", sky)) {
        Some(Ok(asked)) => asked,
        Some(Err(advice)) => return refuse(command, "unreadable", advice),
        None => {
            return refuse(command, "unreadable", r#"Name the weather: [weather: type="rain"]."#);
        }
    };
    let sky = biome.nearest(asked);
    closing.sky = Some(sky);
    let record = Tag::new("weather").with("type", sky).accepted();
    if sky == asked {
        record
    } else {
        record.noting(format!(
            "This place is {biome} and has no {asked}, so the weather became {sky}."
        ))
    }
}
