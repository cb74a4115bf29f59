//! The quotes that a spreadsheet puts around a field.

use super::lines::is_space;

/// How a text quotes its fields.
#[derive(Clone, Copy)]
pub(super) struct Quoting {
    /// What stands next to the quoted fields. It parts fields outside quotes and nothing inside them.
    /// There is none if only whole lines are quoted, as they are when a sheet has one column.
    pub delimiter: Option<char>,
}

impl Quoting {
    /// `None` unless `text` has quotes, and each pair of them is around a whole field.
    pub fn of(text: &str) -> Option<Self> {
        if !text.contains('"') {
            return None;
        }
        let is_delimiter = |c: &char| matches!(c, ',' | ';' | '\t');
        let mut delimiter = None;
        for line in text.lines().map(|line| line.trim_matches(is_space)) {
            let quotes = line.matches('"').count();
            if quotes % 2 == 1 {
                return None;
            }
            for (position, outside) in line.split('"').enumerate().step_by(2) {
                let after_quote = outside.chars().next().filter(|_| position > 0);
                let before_quote = outside.chars().next_back().filter(|_| position < quotes);
                for c in after_quote.into_iter().chain(before_quote) {
                    if !is_space(c) && !is_delimiter(&c) {
                        return None;
                    }
                    delimiter = delimiter.or(Some(c).filter(is_delimiter));
                }
            }
        }
        Some(Self { delimiter })
    }
}
