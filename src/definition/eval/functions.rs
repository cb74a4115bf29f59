//! The built-in functions on numbers, lists and tables.

use super::builtin::Builtin;
use super::builtin::Run::{Build, Quick, Scan, Whole};
use crate::definition::budget::Budget;
use crate::definition::fault::{Fault, Result, fail};
use crate::definition::limits::{ITEMS, NESTED_ITEMS, TEXT_BYTES};
use crate::definition::value::{Growing, List, Range, Value};

pub(super) const FUNCTIONS: &[Builtin] = &[
    Builtin::new("abs", "number", Quick(abs)),
    Builtin::new("sqrt", "number", Quick(|arguments| Ok(arguments[0].size()?.isqrt().into()))),
    Builtin::new("len", "list", Quick(|arguments| Ok(arguments[0].items()?.len().into()))),
    Builtin::new("range", "start?, end, step?", Quick(range)),
    Builtin::new("keys", "table", Quick(|arguments| Ok(Value::List(arguments[0].table()?.keys().clone())))),
    Builtin::new("values", "table", Quick(|arguments| arguments[0].value_list().map(Value::List))),
    Builtin::new("options", "choice", Whole(options)),
    Builtin::new("zip", "list, list, ...", Build(zip)),
    Builtin::new("enumerate", "list", Build(enumerate)),
    Builtin::new("distinct", "values", Scan(|arguments| Ok(Value::List(constants(&arguments[0])?.distinct())))),
    Builtin::new("sorted", "values", Scan(|arguments| constants(&arguments[0])?.sorted().map(Value::from))),
    Builtin::new("flatten", "lists", Scan(flatten)),
    Builtin::new("index", "list, item", Quick(index)),
    Builtin::new("join", "values, separator?", Scan(join)),
    Builtin::new("pairs", "list", Build(pairs)),
    Builtin::new("where", "table", Scan(true_keys)),
    Builtin::new("slide", "list, length", Build(slide)),
    Builtin::new("split", "list, table", Quick(split)),
    Builtin::new("group", "list, table", Quick(group)),
];

fn constants(values: &Value) -> Result<std::rc::Rc<List>> {
    values.constant()?.value_list()
}

fn list(items: impl Iterator<Item = Result<Value>>) -> Result<Value> {
    List::try_from_iter(items).map(Value::from)
}

fn lists(budget: &mut Budget, items: impl Iterator<Item = Value>) -> Result<Value> {
    let mut all = Growing::with_capacity(items.size_hint().0)?;
    for item in items {
        budget.spend(item.extent() + 1)?;
        all.push(item)?;
    }
    Ok(all.finish().into())
}

fn abs(arguments: &[Value]) -> Result<Value> {
    match &arguments[0] {
        Value::Expr(expr) => Ok(expr.clone().abs().into()),
        number if number.int()? < 0 => number.negated(),
        number => number.int().map(Value::Int),
    }
}

fn range(arguments: &[Value]) -> Result<Value> {
    let range = match arguments {
        [end] => Range::new(0, end.int()?, 1),
        _ => Range::new(arguments[0].int()?, arguments[1].int()?, arguments.get(2).map_or(Ok(1), Value::int)?),
    };
    Ok(Value::Range(range?.into()))
}

fn options(arguments: &[Value]) -> Result<Value> {
    match &arguments[0] {
        Value::Choice(choice) => Ok(Value::List(choice.values().clone())),
        Value::Expr(_) => Err(arguments[0].expected("a `OneOf`")),
        only => Ok([only.clone()].into_iter().collect()),
    }
}

fn zip(arguments: &[Value], budget: &mut Budget) -> Result<Value> {
    let mut zipped = arguments.iter().map(Value::items).collect::<Result<Vec<_>>>()?;
    let shortest = zipped.iter().map(ExactSizeIterator::len).min().unwrap_or(0);
    lists(budget, (0..shortest).map(|_| zipped.iter_mut().filter_map(Iterator::next).collect()))
}

fn enumerate(arguments: &[Value], budget: &mut Budget) -> Result<Value> {
    lists(
        budget,
        arguments[0].items()?.enumerate().map(|(position, item)| [position.into(), item].into_iter().collect()),
    )
}

fn flatten(arguments: &[Value]) -> Result<Value> {
    let lists = arguments[0].value_list()?;
    let lists = lists.items().iter().map(Value::values).collect::<Result<Vec<_>>>()?;
    ITEMS.check(lists.iter().map(ExactSizeIterator::len).fold(0, usize::saturating_add))?;
    list(lists.into_iter().flatten().map(Ok))
}

fn index(arguments: &[Value]) -> Result<Value> {
    let (items, wanted) = (arguments[0].item_list()?, arguments[1].constant()?);
    Value::List(items.clone()).constant()?;
    let absent = || Fault::undefined(format!("{} is not in {}", wanted.brief(), arguments[0].describe()));
    items.position(wanted).map(Value::from).ok_or_else(absent)
}

fn join(arguments: &[Value]) -> Result<Value> {
    let (separator, mut text) = (arguments.get(1).map_or(Ok(""), Value::text)?, String::new());
    for (position, value) in constants(&arguments[0])?.items().iter().enumerate() {
        text.push_str(if position == 0 { "" } else { separator });
        value.write(&mut text, TEXT_BYTES.most as usize);
        TEXT_BYTES.check(text.len())?;
    }
    Ok(Value::from(&*text))
}

fn pairs(arguments: &[Value], budget: &mut Budget) -> Result<Value> {
    let all = arguments[0].item_list()?;
    let items = all.items();
    ITEMS.check(items.len() * items.len().saturating_sub(1) / 2)?;
    let with_later = |first: usize| items[first + 1..].iter().map(move |second| [&items[first], second]);
    lists(budget, (0..items.len()).flat_map(with_later).map(|pair| pair.into_iter().cloned().collect()))
}

/// The keys of a table, or the positions in a list, whose values are true.
fn true_keys(arguments: &[Value]) -> Result<Value> {
    let key = |position: usize| match &arguments[0] {
        Value::Table(table) => table.keys().items()[position].clone(),
        _ => position.into(),
    };
    let values = arguments[0].value_list()?;
    let tested = values.items().iter().enumerate().map(|(position, value)| Ok(value.is_true()?.then(|| key(position))));
    list(tested.filter_map(Result::transpose))
}

fn slide(arguments: &[Value], budget: &mut Budget) -> Result<Value> {
    let (items, length) = (arguments[0].item_list()?, arguments[1].size()?);
    if length == 0 {
        fail!("`slide` needs a length of at least 1");
    }
    NESTED_ITEMS.check(items.items().windows(length).len().saturating_mul(length))?;
    lists(budget, items.items().windows(length).map(|window| window.iter().cloned().collect()))
}

/// The items of a list, and what a table holds for each.
fn labelled(arguments: &[Value]) -> Result<(std::rc::Rc<List>, List)> {
    let all = arguments[0].item_list()?;
    let labels =
        all.items().iter().map(|item| arguments[1].subscript(item).and_then(|label| label.constant().cloned()));
    List::try_from_iter(labels).map(|labels| (all, labels))
}

fn split(arguments: &[Value]) -> Result<Value> {
    let (all, labels) = labelled(arguments)?;
    let mut items = all.items().iter().cloned();
    list(labels.items().chunk_by(|a, b| a == b).map(|stretch| Ok(items.by_ref().take(stretch.len()).collect())))
}

/// The items that have equal labels, as a list for each label in order of first appearance.
fn group(arguments: &[Value]) -> Result<Value> {
    let (all, labels) = labelled(arguments)?;
    let mut members: Vec<(usize, &Value)> = labels.first_positions().zip(all.items()).collect();
    members.sort_by_key(|member| member.0);
    list(members.chunk_by(|a, b| a.0 == b.0).map(|same| Ok(same.iter().map(|member| member.1.clone()).collect())))
}
