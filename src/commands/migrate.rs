//! `loremesh migrate`

use anyhow::{Context, Result};
use loremesh_store::Db;

use super::{Storage, counted};
use crate::{Outcome, mesh};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    storage: Storage,
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    let location = mesh::location(&arguments.storage.settings()?);
    for schema in [&loremesh_catalog::SCHEMA, &loremesh_game::SCHEMA] {
        let service = schema.service;
        let applied = Db::migrate(&location, schema).await;
        match applied
            .with_context(|| format!("cannot migrate the {service} tables in {location}"))?
        {
            0 => super::print(format!("{service}: up to date"))?,
            applied => {
                super::print(format!("{service}: applied {}", counted(applied, "migration")))?
            }
        }
    }
    Ok(Outcome::Fine)
}
