//! Joins the prose on either side of a tag.

/// Prose that tags have been cut out of. Each cut leaves one gap: the widest of those round it.
#[derive(Default)]
pub struct Seamed {
    text: String,
    gap: String,
}

impl Seamed {
    /// Adds the prose that follows a cut.
    pub fn push(&mut self, prose: &str) {
        let (before, rest) = prose.split_at(prose.len() - prose.trim_start().len());
        let (words, after) = rest.split_at(rest.trim_end().len());
        let width = |gap: &str| (gap.matches('\n').count(), !gap.is_empty());
        if width(before) > width(&self.gap) {
            before.clone_into(&mut self.gap);
        }
        if words.is_empty() {
            return;
        }
        let ends_clause =
            prose.starts_with(['.', ',', ';', ':', '!', '?']) && !self.gap.contains('\n');
        if !self.text.is_empty() && !ends_clause {
            self.text.push_str(&self.gap);
        }
        self.text.push_str(words);
        after.clone_into(&mut self.gap);
    }

    /// The prose so far. It only grows, and ends in no gap.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The whole prose.
    pub fn into_text(self) -> String {
        self.text
    }
}
