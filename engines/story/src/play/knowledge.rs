//! Chooses what the GM is told of the people and subjects in the scene.

use std::collections::VecDeque;

use super::story::Story;
use crate::script::Knowledge;
use crate::words::Phrase;

const MOST_TOLD: usize = 12;
/// The places kept for companions whom nobody has named, so that a crowd cannot silence them.
const KEPT_FOR_TRAVELLERS: usize = 2;

/// The entries to tell, in script order.
pub(super) fn choose<'s>(
    story: &Story<'s>,
    in_scene: impl Fn(Phrase) -> bool,
) -> Vec<&'s Knowledge> {
    let entries = &story.script.knowledge;
    let [mut named, mut subjects, mut travellers] = <[Hands<'_>; 3]>::default();
    for (index, entry) in entries.iter().enumerate() {
        let on_subject = entry.keys.is_empty() || entry.keys.iter().copied().any(&in_scene);
        if on_subject && story.holds(&entry.conditions) {
            match entry.person.as_deref() {
                None => subjects.add("", index),
                Some(person) if in_scene(person.phrase) => named.add(&person.id, index),
                Some(person) if story.travels(person) => travellers.add(&person.id, index),
                Some(_) => {}
            }
        }
    }

    let mut chosen = Vec::new();
    travellers.deal(&mut chosen, KEPT_FOR_TRAVELLERS);
    for mut class in [named, subjects, travellers] {
        class.deal(&mut chosen, MOST_TOLD);
    }
    chosen.sort_unstable();
    chosen.into_iter().filter_map(|index| entries.get(index)).collect()
}

/// Each person's eligible entries, the people in the order of their first.
#[derive(Default)]
struct Hands<'s>(Vec<(&'s str, VecDeque<usize>)>);

impl<'s> Hands<'s> {
    fn add(&mut self, person: &'s str, entry: usize) {
        match self.0.iter_mut().find(|(holder, _)| *holder == person) {
            Some((_, hand)) => hand.push_back(entry),
            None => self.0.push((person, [entry].into())),
        }
    }

    /// Goes round from the first person, taking one entry each, until `chosen` holds `total`.
    fn deal(&mut self, chosen: &mut Vec<usize>, total: usize) {
        while chosen.len() < total && !self.0.is_empty() {
            let round = self.0.iter_mut().take(total - chosen.len());
            chosen.extend(round.filter_map(|(_, hand)| hand.pop_front()));
            self.0.retain(|(_, hand)| !hand.is_empty());
        }
    }
}
