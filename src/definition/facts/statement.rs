//! What an instance asserts, in the definition's terms: each rule for each binding of its `each`.

use std::ops::Range;

use crate::definition::Instance;

/// A rule, for one binding of its `each`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Statement {
    /// The rule's position in the definition, after those of the puzzle that it extends.
    pub rule: usize,
    /// Which of the rule's bindings, counting from 0.
    pub binding: usize,
    /// The constraints that it made, as the model numbers them. A built-in rule makes one.
    pub constraints: Range<usize>,
}

impl Instance {
    /// Every statement that made a constraint, in the model's order.
    pub(crate) fn statements(&self) -> impl Iterator<Item = Statement> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let statement = self.statement_of(next)?;
            next = statement.constraints.end;
            Some(statement)
        })
    }

    /// The statement that made the constraint numbered `constraint`, unless you added that yourself.
    fn statement_of(&self, constraint: usize) -> Option<Statement> {
        let (rules, bindings) = (&self.built.rules, &self.built.bindings);
        let binding = *bindings.get(constraint)?;
        let rule = rules.partition_point(|&(end, _)| end <= constraint);
        let first = rule.checked_sub(1).map_or(0, |previous| rules[previous].0);
        let own = &bindings[first..rules[rule].0];
        let [start, end] = [binding, binding + 1].map(|limit| first + own.partition_point(|&other| other < limit));
        Some(Statement { rule, binding: binding as usize, constraints: start..end })
    }

    pub(crate) fn given_count(&self) -> usize {
        self.built.builder.givens.len()
    }

    /// Where the model lists one of the [`givens`](Self::givens).
    pub(crate) fn given_position(&self, given: usize) -> usize {
        self.built.builder.givens[given].position
    }
}
