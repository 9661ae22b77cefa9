//! Matches the sizes of a world's settlements to those of a ruleset's market.

use loremesh_proto::turn::v1::MarketSize;
use loremesh_text::fold;

use crate::file::kit::{self, Named};

/// The two lists of sizes that a game may have, each smallest first.
#[derive(Clone, Copy)]
pub struct Sizes<'a> {
    pub market: &'a [MarketSize],
    pub kit: &'a [Named],
}

impl<'a> Sizes<'a> {
    /// Every size as its id and label, the market's first.
    fn all(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let market = self.market.iter().map(|size| (size.id.as_str(), size.label.as_str()));
        market.chain(self.kit.iter().map(|size| (size.id.as_str(), size.label.as_str())))
    }

    /// The ids that the GM is taught: the market's, or the kit's if there is no market.
    pub fn offered(self) -> Vec<&'a str> {
        let count = if self.market.is_empty() { self.kit.len() } else { self.market.len() };
        self.all().take(count).map(|(id, _)| id).collect()
    }

    /// The id of the size that the GM means by an id or a label.
    pub fn named(self, name: &str) -> Option<&'a str> {
        let name = fold(name);
        let by_id = self.all().find(|(id, _)| fold(id) == name);
        by_id.or_else(|| self.all().find(|(_, label)| fold(label) == name)).map(|(id, _)| id)
    }

    /// The id of the market size for the size `id`: by id, then by label, then by rank.
    pub fn in_market(self, id: &str, rank: Option<usize>) -> Option<&'a str> {
        let by_label = || {
            let label = fold(kit::label(self.kit, id));
            self.market.iter().find(|size| fold(&size.label) == label)
        };
        let by_rank = || {
            self.market.get(rank.or_else(|| kit::position(self.kit, id))?).or(self.market.last())
        };
        let by_id = self.market.iter().find(|size| size.id == id);
        by_id.or_else(by_label).or_else(by_rank).map(|size| size.id.as_str())
    }
}
