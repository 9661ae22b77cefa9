//! Which places there are and what lies in what, before any has a cell or an invented name.

use super::plane::Point;
use super::{Chance, Extent};
use crate::file::brief::{Brief, BriefPlace, Grounding};
use crate::file::kit::{Kit, position};

pub(super) struct Draft<'a> {
    /// `None` for an invented place.
    pub asked: Option<&'a BriefPlace>,
    pub depth: usize,
    /// An index into the outline.
    pub parent: Option<usize>,
    /// Only a settlement has one.
    pub rank: Option<usize>,
    pub at: Point,
}

/// In the order of their ids: layer by layer, by parent and then as the brief lists them, with the
/// places inside settlements last. So a parent comes before what lies in it.
pub(super) type Outline<'a> = Vec<Draft<'a>>;

pub(super) fn outline<'a>(
    kit: &Kit,
    brief: &'a Brief,
    grounding: Grounding,
    seed: u32,
) -> Outline<'a> {
    let mut chance = Chance::new(seed, "outline");
    let settled = kit.settlement_depth().unwrap_or_default();
    let index = |name: &String| brief.places.iter().position(|place| place.name == *name);
    let drafts = brief.places.iter().map(|place| Draft {
        asked: Some(place),
        parent: place.parent.as_ref().and_then(index),
        ..invented(position(&kit.layers, &place.layer).unwrap_or_default(), None)
    });
    let mut drafts: Outline = drafts.collect();

    let (least, most) = Extent::of(kit.scale).settlements;
    let expand = grounding == Grounding::Expand;
    let settlements = if expand { chance.between(least, most) as usize } else { 1 };
    for depth in 0..=settled + 1 {
        for orphan in at_depth(&drafts, depth) {
            adopt(&mut drafts, orphan, expand);
        }
        if depth == settled || expand && depth < settled {
            // About five settlements to a region, and three regions to whatever holds them.
            let wanted = match settled - depth {
                0 => settlements,
                out => (1..out).fold(settlements.div_ceil(5), |count, _| count.div_ceil(3)),
            };
            fill(&mut drafts, depth, wanted, expand);
        }
    }
    rank(&mut drafts, kit, settled, &mut chance);
    in_id_order(drafts, settled)
}

fn invented<'a>(depth: usize, parent: Option<usize>) -> Draft<'a> {
    Draft { asked: None, depth, parent, rank: None, at: (0, 0) }
}

fn at_depth(drafts: &Outline, depth: usize) -> Vec<usize> {
    (0..).zip(drafts).filter(|(_, draft)| draft.depth == depth).map(|(index, _)| index).collect()
}

pub(super) fn children(drafts: &Outline, parent: Option<usize>) -> Vec<usize> {
    (0..).zip(drafts).filter(|(_, draft)| draft.parent == parent).map(|(index, _)| index).collect()
}

/// Gives a place a parent exactly one layer out, within the one that it has, if that can be done.
fn adopt(drafts: &mut Outline, orphan: usize, invent: bool) {
    let Some(&Draft { depth, mut parent, .. }) = drafts.get(orphan) else { return };
    let next = parent.and_then(|parent| drafts.get(parent)).map_or(0, |parent| parent.depth + 1);
    for layer in next..depth {
        let mut inner = children(drafts, parent);
        inner.retain(|index| drafts.get(*index).is_some_and(|draft| draft.depth == layer));
        match inner.into_iter().min_by_key(|index| weight(drafts, *index)) {
            Some(emptiest) => parent = Some(emptiest),
            None if invent => {
                drafts.push(invented(layer, parent));
                parent = Some(drafts.len() - 1);
            }
            None => {}
        }
    }
    if let Some(draft) = drafts.get_mut(orphan) {
        draft.parent = parent;
    }
}

/// How many places lie in this one, at any depth.
fn weight(drafts: &Outline, index: usize) -> usize {
    children(drafts, Some(index)).into_iter().map(|child| 1 + weight(drafts, child)).sum()
}

/// Invents places until a layer has `wanted`. With `expand`, no place of the layer above stays empty.
fn fill(drafts: &mut Outline, depth: usize, wanted: usize, expand: bool) {
    let outer = depth.checked_sub(1).filter(|_| expand).map(|outer| at_depth(drafts, outer));
    for parent in outer.into_iter().flatten() {
        if children(drafts, Some(parent)).is_empty() {
            drafts.push(invented(depth, Some(parent)));
        }
    }
    for _ in at_depth(drafts, depth).len()..wanted {
        drafts.push(invented(depth, None));
        adopt(drafts, drafts.len() - 1, expand);
    }
}

/// Sizes run in a pyramid: one or two of the largest, and more of each below.
fn rank(drafts: &mut Outline, kit: &Kit, settled: usize, chance: &mut Chance) {
    let size = |draft: &Draft| position(&kit.sizes, draft.asked?.size.as_ref()?);
    let top = kit.sizes.len().saturating_sub(1);
    let mut has_largest = drafts.iter().any(|draft| size(draft) == Some(top));
    let mut settlements: Vec<_> = drafts.iter_mut().filter(|it| it.depth == settled).collect();
    chance.shuffle(&mut settlements);
    settlements.sort_by_key(|draft| draft.asked.is_none());
    let count = settlements.len() as f64;
    for (nth, draft) in settlements.into_iter().enumerate() {
        let drop = ((nth as f64 / count).sqrt() * (top as f64 + 0.9)) as usize;
        let unsized_rank = if has_largest { top.saturating_sub(drop) } else { top };
        has_largest |= size(draft).is_none();
        draft.rank = size(draft).or(Some(unsized_rank));
    }
}

fn in_id_order(drafts: Outline, settled: usize) -> Outline {
    let mut order: Vec<usize> = Vec::new();
    let place_in = |order: &[usize], index| order.iter().position(|it| Some(*it) == index);
    for depth in 0..=settled + 1 {
        let mut layer = at_depth(&drafts, depth);
        if depth <= settled {
            layer.sort_by_key(|index| place_in(&order, drafts.get(*index)?.parent));
        }
        order.extend(layer);
    }
    let ordered = order.iter().filter_map(|index| drafts.get(*index));
    ordered.map(|draft| Draft { parent: place_in(&order, draft.parent), ..*draft }).collect()
}
