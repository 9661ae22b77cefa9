//! What the GM is told about items: the tags, each bag, and the market where the party is.

mod bags;
mod market;
mod teaching;

use loremesh_proto::rules::v1::ApplyRequest;
use loremesh_proto::turn::v1::Section;

pub(crate) use self::bags::bag_line;
pub(crate) use self::teaching::teaching;
use super::market::MarketDay;
use crate::Rulebook;
use crate::party::Party;

/// What is for sale, where there is a market and any coin to trade in.
pub(crate) fn market_section(
    book: Option<&Rulebook>,
    party: &Party,
    request: &ApplyRequest,
) -> Option<Section> {
    let book = book.filter(|book| !book.goods.mint.currencies.is_empty());
    let day = MarketDay::at(book, party, request.venue.as_ref(), request.game_seed).ok()?;
    Some(Section::new("Market", market::for_sale(&day)))
}
