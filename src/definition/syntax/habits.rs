//! What to write in place of a form that other languages have.

use crate::definition::fault::Fault;

/// Adds help to `fault`, if `word`, which is its cause, is known from elsewhere.
#[cold]
pub(super) fn advise(fault: Fault, word: &str) -> Fault {
    let help = match word {
        "count" => "to count, add up conditions, as in `sum(x == 1 for x in xs)`",
        "set" => "`distinct(xs)` drops repeats, and the rule `AllDifferent` forbids them",
        "reversed" => "write `xs[::-1]`",
        "int" => "a Boolean is already 0 or 1 in arithmetic",
        "str" => "write `join([x])`",
        "list" => "write `[x for x in xs]`",
        "items" => "write `for k in t` and `t[k]`, or `zip(keys(t), values(t))`",
        "keys" | "values" | "index" | "join" => "there are no methods; call it as a function, as in `keys(t)`",
        "is" => "write `==` or `!=`, as in `x == none`",
        "xor" => "for \"a or b but not both\", write `a != b`",
        "implies" | "->" | "=>" => "for \"if a then b\", write `not a or b`, or give the rule a `when`",
        _ => return fault,
    };
    fault.help(help)
}
