//! Writes that happen together or not at all.
//!
//! A transaction is put together first and sent whole. So none is ever left open while its caller
//! waits for something else, and SQLite can commit many at once.

use tracing::Span;

use crate::Statement;

/// Statements for [`Db::commit`](crate::Db::commit). `R` says why it may be refused.
#[must_use]
pub struct Transaction<R = ()> {
    pub(crate) steps: Vec<Step>,
    pub(crate) reasons: Vec<R>,
}

pub(crate) struct Step {
    pub statement: Statement,
    /// The place of its reason, if it must change a row.
    pub requirement: Option<usize>,
}

/// How a transaction ended that the database did not fail.
#[derive(Clone, Copy)]
pub(crate) enum Done {
    Changed(u64),
    Unmet(usize),
}

impl<R> Default for Transaction<R> {
    fn default() -> Self {
        Self { steps: Vec::new(), reasons: Vec::new() }
    }
}

impl<R> Transaction<R> {
    /// Adds a statement.
    pub fn write(&mut self, statement: Statement) {
        self.steps.push(Step { statement, requirement: None });
    }

    /// Adds a statement that must change a row, such as a compare-and-swap.
    pub fn require(&mut self, statement: Statement, otherwise: R) {
        self.steps.push(Step { statement, requirement: Some(self.reasons.len()) });
        self.reasons.push(otherwise);
    }
}

impl Step {
    pub fn span(&self, parent: &Span) -> Span {
        let text = self.statement.text;
        tracing::info_span!(parent: parent, "query", otel.kind = "client", db.query.text = text)
    }
}

impl Done {
    /// Counts the `rows` that `step` has changed.
    pub fn after(self, step: &Step, rows: u64) -> Self {
        match (self, step.requirement) {
            (Self::Changed(_), Some(requirement)) if rows == 0 => Self::Unmet(requirement),
            (Self::Changed(before), _) => Self::Changed(before + rows),
            (unmet, _) => unmet,
        }
    }

    pub fn is_unmet(self) -> bool {
        matches!(self, Self::Unmet(_))
    }
}
