//! Which tile pack each family of settings is drawn with.

use loremesh_diagnostics::{Code, did_you_mean};
use loremesh_proto::catalog::v1::*;
use loremesh_runtime::{Error, Result, off_thread};
use loremesh_tiles::Family;
use serde::Deserialize;

use crate::store::Stored;
use crate::{Catalog, Kind};

const LONGEST_FAMILY: usize = 40;

impl Catalog {
    pub(crate) async fn list_tile_choices(
        &self,
        _: ListTileChoicesRequest,
    ) -> Result<ListTileChoicesResponse> {
        let mut chosen = self.store.tile_choices().await?;
        let built_in =
            Family::ALL.iter().map(|it| choice(it.id(), chosen.remove(it.id()).as_ref()));
        let mut choices: Vec<_> = built_in.collect();
        choices.extend(chosen.iter().map(|(family, pack)| choice(family, Some(pack))));
        Ok(ListTileChoicesResponse { choices })
    }

    pub(crate) async fn choose_tile_pack(
        &self,
        ChooseTilePackRequest { family, pack_id }: ChooseTilePackRequest,
    ) -> Result<ChooseTilePackResponse> {
        let pack = self.find_optional(&pack_id, Kind::TilePack).await?;
        let is_known = match &pack {
            _ if family.parse::<Family>().is_ok() => true,
            Some(pack) => self.family_of(pack).await? == family,
            None => self.store.tile_choices().await?.contains_key(&family),
        };
        if !is_known {
            return Err(unknown_family(&family));
        }
        self.store.choose_tiles(&family, pack.as_ref().map(|pack| &*pack.card.id)).await?;
        Ok(ChooseTilePackResponse { choice: Some(choice(&family, pack.as_ref())) })
    }

    pub(crate) async fn get_tile_pack(
        &self,
        GetTilePackRequest { family, built_in }: GetTilePackRequest,
    ) -> Result<GetTilePackResponse> {
        let pack = self.store.tile_choices().await?.remove(&family).filter(|_| !built_in);
        let content = match (&pack, family.parse::<Family>()) {
            (Some(pack), _) => self.store.content(&pack.digest).await?,
            (None, Ok(family)) => off_thread(move || family.pack_file()).await?,
            (None, Err(_)) => return Err(unknown_family(&family)),
        };
        Ok(GetTilePackResponse { choice: Some(choice(&family, pack.as_ref())), content })
    }

    async fn family_of(&self, pack: &Stored) -> Result<String> {
        #[derive(Deserialize)]
        struct Head {
            family: String,
        }

        let content = self.store.content(&pack.digest).await?;
        Ok(off_thread(move || loremesh_diagnostics::load::<Head>(&content)).await??.family)
    }
}

/// A pack's id in the library.
pub(super) fn tile_pack_id(own_id: &str) -> String {
    format!("tiles/{own_id}")
}

fn choice(family: &str, pack: Option<&Stored>) -> TileChoice {
    let (pack_id, pack_name) = match pack {
        Some(pack) => (pack.card.id.as_str(), pack.card.name.as_str()),
        None => ("", family.parse().map_or("", Family::pack_name)),
    };
    TileChoice { family: family.into(), pack_id: pack_id.into(), pack_name: pack_name.into() }
}

fn unknown_family(family: &str) -> Error {
    let family = loremesh_text::cut(family, LONGEST_FAMILY);
    let known: Vec<_> = Family::ALL.iter().map(|family| family.id()).collect();
    let message = format!(
        "the family must be one of {}, or the one that its pack names, not {family:?}{}",
        known.join(", "),
        did_you_mean(family, &known)
    );
    Error::new(Code::InvalidArgument, message)
}
