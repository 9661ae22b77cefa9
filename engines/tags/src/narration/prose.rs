//! The prose between tags, less the emphasis round them, as it arrives.

use std::mem::take;

use crate::{Seamed, emphasis, part, tail};

#[derive(Default)]
pub(super) struct Prose {
    told: Seamed,
    /// All the prose since the last row of tags.
    before: String,
    /// How much of `before` has been told.
    shown: usize,
    row: Option<Row>,
}

/// Tags with only white space between them, and what has followed them so far.
#[derive(Default)]
struct Row {
    gaps: Vec<String>,
    after: String,
    is_cut_off: bool,
}

impl Prose {
    pub fn text(&self) -> &str {
        self.told.text()
    }

    /// How many bytes [`release`](Self::release) would look at.
    pub fn held(&self) -> usize {
        self.row.as_ref().map_or(self.before.len() - self.shown, |row| row.after.len())
    }

    pub fn push(&mut self, text: &str) {
        self.row.as_mut().map_or(&mut self.before, |row| &mut row.after).push_str(text);
    }

    /// Takes a tag.
    pub fn cut(&mut self, is_cut_off: bool) {
        self.end_row_if(has_words);
        self.release();
        let row = self.row.get_or_insert_default();
        row.gaps.push(take(&mut row.after));
        row.is_cut_off = is_cut_off;
    }

    /// Tells all that is surely prose.
    pub fn release(&mut self) {
        self.end_row_if(emphasis::is_past_marks);
        if self.row.is_none() {
            let sure = emphasis::surely_prose(tail(&self.before, self.shown));
            self.told.push(sure);
            self.shown += sure.len();
        }
    }

    /// Takes the start of reasoning, which no emphasis spans.
    pub fn interrupt(&mut self) {
        self.end_row_if(has_words);
        self.tell_all(0);
    }

    /// Takes the end of the reply.
    pub fn finish(&mut self) {
        self.end_row_if(has_words);
        let is_cut_off =
            self.row.as_ref().is_some_and(|row| row.is_cut_off && row.after.is_empty());
        self.tell_all(if is_cut_off { emphasis::dangling(&self.before) } else { 0 });
    }

    fn end_row_if(&mut self, is_enough: fn(&str) -> bool) {
        let Some(row) = self.row.as_mut().filter(|row| is_enough(&row.after)) else { return };
        let after = take(&mut row.after);
        let (left, right) = emphasis::wrapping(&self.before, &after);
        self.tell_all(left);
        tail(&after, right).clone_into(&mut self.before);
    }

    /// Tells all that is held, but for the last `marks` bytes before the row.
    fn tell_all(&mut self, marks: usize) {
        let before = take(&mut self.before);
        self.told.push(part(&before, take(&mut self.shown), before.len() - marks));
        let Row { gaps, after, .. } = self.row.take().unwrap_or_default();
        gaps.iter().chain([&after]).for_each(|gap| self.told.push(gap));
    }
}

fn has_words(prose: &str) -> bool {
    !prose.trim().is_empty()
}
