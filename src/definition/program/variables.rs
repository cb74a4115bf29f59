//! Declaring variables: `Bool`, `Int` and `OneOf`, with their givens.

use std::rc::Rc;

use crate::definition::eval::{GO_ON, MANY, Machine};
use crate::definition::fault::{At, Fault, Result, Span, fail};
use crate::definition::file::tree::Ron;
use crate::definition::input::Clues;
use crate::definition::limits::VARIABLES;
use crate::definition::registry::table_graph::Network;
use crate::definition::syntax::{Node, Op, Scope, Target};
use crate::definition::value::{Absent, Choice, List, ListItems, Table, Value};
use crate::expr::Expr;
use crate::kernel::{IntVar, MAX_VALUE, Variable};
use crate::model::{Model, Solution};

/// The model as it grows, and what is noted about it on the way.
#[derive(Default)]
pub(in crate::definition) struct Builder {
    pub model: Model,
    pub clues: Clues,
    pub givens: Vec<Fixing>,
    /// The global and the key of the first variable that has no value to take.
    pub empty_domain: Option<(usize, Option<Value>)>,
    /// The globals whose variables have been made, in that order.
    pub declared: Vec<usize>,
    /// The globals whose variables are sure to be made, until those have been counted ahead.
    pub expected: Vec<usize>,
    variables: usize,
    pub terms: usize,
    /// The latest graph that a rule asked for. The next rule often asks for the same.
    pub network: Option<Network>,
}

/// A variable that `given` fixed.
pub(in crate::definition) struct Fixing {
    pub global: usize,
    pub key: Option<Value>,
    pub variable: IntVar,
    pub value: i64,
    /// Among the model's givens.
    pub position: usize,
}

pub(in crate::definition) struct Declaration {
    over: Option<Over>,
    kind: Kind,
    pub given: Option<Node>,
    /// What a sentence calls one of its variables, in place of the name.
    pub called: Option<String>,
    pub is_helper: bool,
}

/// The keys of a table of variables.
pub(in crate::definition) struct Over {
    keys: Node,
    /// The names for a key, if it has any, and the filters that it has to pass.
    names: Option<Target>,
    filters: Vec<Node>,
}

enum Kind {
    Bool,
    Int { min: Node, max: Node },
    OneOf { values: Node },
}

/// What one variable may be.
enum Options {
    Bool,
    Int(i64, i64),
    OneOf(Rc<List>),
}

impl Options {
    /// How many variables it counts as.
    fn variables(&self) -> usize {
        if let Self::OneOf(values) = self { values.len() } else { 1 }
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Bool => false,
            Self::Int(min, max) => min > max,
            Self::OneOf(values) => values.len() == 0,
        }
    }
}

impl Declaration {
    pub fn parse(ron: &Ron, is_helper: bool, scope: &mut Scope) -> Result<Self> {
        const KINDS: [&str; 3] = ["Bool", "Int", "OneOf"];
        const OPTIONAL: [&str; 3] = ["over?", "given?", "called?"];
        let (bounds, [over, given, called]) = match KINDS[ron.variant("kind of variable", &KINDS)?] {
            "Bool" => (Vec::new(), ron.fields([], OPTIONAL)?.1),
            "Int" => ron.fields(["min", "max"], OPTIONAL).map(|(bounds, rest)| (bounds.to_vec(), rest))?,
            _ => ron.fields(["values"], OPTIONAL).map(|(values, rest)| (values.to_vec(), rest))?,
        };
        let given = scope.optional(given)?;
        let over = over.map(|over| Over::parse(over, scope)).transpose()?;
        let kind = match bounds[..] {
            [min, max] => Kind::Int { min: scope.expression(min)?, max: scope.expression(max)? },
            [values] => Kind::OneOf { values: scope.expression(values)? },
            _ => Kind::Bool,
        };
        let called = called.map(Ron::string).transpose()?.map(str::to_owned);
        Ok(Self { over, kind, given, called, is_helper })
    }

    pub fn is_bool(&self) -> bool {
        matches!(self.kind, Kind::Bool)
    }

    pub fn is_table(&self) -> bool {
        self.over.is_some()
    }

    pub fn nodes(&self) -> Vec<&Node> {
        self.shaping_nodes().into_iter().chain(&self.given).collect()
    }

    /// The nodes that decide the keys and the domains.
    pub fn shaping_nodes(&self) -> Vec<&Node> {
        let kind = match &self.kind {
            Kind::Bool => Vec::new(),
            Kind::Int { min, max } => vec![min, max],
            Kind::OneOf { values } => vec![values],
        };
        self.over.iter().flat_map(Over::nodes).chain(kind).collect()
    }

    /// Adds the variables of `global` to the model.
    pub fn create(&self, global: usize, machine: &mut Machine) -> Result<Value> {
        let given = self.given.as_ref().map(|node| Ok((machine.eval(node)?, node.span)) as Result<_>).transpose()?;
        let Some(over) = &self.over else {
            let options = self.options(machine)?;
            let variable = self.make(&options, machine)?;
            if options.is_empty() {
                machine.builder.empty_domain.get_or_insert((global, None));
            }
            if let Some((value, span)) = given {
                fix(global, None, &variable, &options, &value, machine).at(span)?;
            }
            machine.builder.declared.push(global);
            return Ok(variable);
        };
        let (keys, all_options, total) = self.plan(over, machine.builder.variables, machine)?;
        if total >= MANY {
            foresee(global, total, machine)?;
        }
        if let Some((key, _)) = keys.items().iter().zip(&all_options).find(|(_, options)| options.is_empty()) {
            machine.builder.empty_domain.get_or_insert_with(|| (global, Some(key.clone())));
        }
        let options = |position: usize| all_options.get(position).unwrap_or(&all_options[0]);
        let variables = List::try_from_iter((0..keys.len()).map(|position| self.make(options(position), machine)))?;
        keys.items()
            .iter()
            .zip(variables.items())
            .for_each(|(key, variable)| place(key, variable, &mut machine.builder.model));
        machine.builder.declared.push(global);
        if let Some((given, span)) = given.filter(|(given, _)| !matches!(given, Value::None)) {
            let given = given.constant().and_then(Value::table).at(span)?;
            for (key, value) in given.entries() {
                let fixed = match keys.position(key) {
                    Some(at) => fix(global, Some(key), &variables.items()[at], options(at), value, machine),
                    None if key.as_point().is_some() => {
                        Err(Fault::new(format!("the given at {} is off the board", key.brief())))
                    }
                    None => Err(key.expected(&format!("a key of `{}`", machine.globals[global].name))),
                };
                fixed.map_err(|fault| match machine.builder.clues.find(Some(given), key) {
                    Some(clue) => fault.at(clue).label(span, "given here"),
                    None => fault.at(span),
                })?;
            }
        }
        Ok(Table::new(keys, variables, Absent::Zero).into())
    }

    /// The keys of a table, the options of each or the one for all, and how many variables that makes with the `earlier`.
    fn plan(&self, over: &Over, earlier: usize, machine: &mut Machine) -> Result<(Rc<List>, Vec<Options>, usize)> {
        let keys = over.keys(machine)?;
        VARIABLES.check(earlier + keys.len())?;
        let mut all_options = Vec::new();
        match &over.names {
            Some(names) if !matches!(self.kind, Kind::Bool) => {
                for key in keys.items() {
                    machine.bind(names, key.clone())?;
                    all_options.push(self.options(machine)?);
                }
            }
            _ => all_options.push(self.options(machine)?),
        }
        let counts = all_options.iter().cycle().take(keys.len()).map(Options::variables);
        let total = VARIABLES.check(counts.fold(earlier, usize::saturating_add))?;
        Ok((keys, all_options, total))
    }

    fn options(&self, machine: &mut Machine) -> Result<Options> {
        let mut bound = |node: &Node| match machine.int(node)? {
            value if value.unsigned_abs() <= MAX_VALUE as u64 => Ok(value),
            value => fail!(at node.span, "overflow: {value} is outside -2^61..=2^61, the limit for variables"),
        };
        Ok(match &self.kind {
            Kind::Bool => Options::Bool,
            Kind::Int { min, max } => Options::Int(bound(min)?, bound(max)?),
            Kind::OneOf { values } => Options::OneOf(machine.constant_items(values)?.distinct()),
        })
    }

    #[inline]
    fn make(&self, options: &Options, machine: &mut Machine) -> Result<Value> {
        const BYTES_EACH: usize = 64;
        let count = options.variables();
        let Builder { model, variables, .. } = &mut machine.builder;
        *variables = VARIABLES.check(*variables + count)?;
        machine.budget.hold(count * BYTES_EACH);
        machine.budget.spend(count)?;
        let noted = |model: &mut Model, variable: IntVar| {
            if self.is_helper {
                model.mark_helper(variable);
            }
            Expr::from(variable)
        };
        let variable = match options {
            Options::Bool => model.bool().view(),
            Options::Int(min, max) => model.int(*min..=*max),
            Options::OneOf(values) => {
                let conditions = model.one_of(values.len()).into_iter().map(|option| noted(model, option.view()));
                return Ok(Choice::among(conditions.collect(), values.clone()));
            }
        };
        Ok(noted(model, variable).into())
    }

    /// The constants that `variables`, made by [`create`](Self::create), are in `solution`.
    pub fn read(&self, variables: Option<&Value>, solution: &Solution) -> Result<Value> {
        let read = |variable: &Value| match self.kind {
            Kind::Bool => variable.in_solution(solution)?.truth(),
            Kind::Int { .. } => variable.in_solution(solution)?.int().map(Value::Int),
            Kind::OneOf { .. } => variable.in_solution(solution),
        };
        match variables.unwrap_or(&Value::None) {
            Value::Table(table) => table.map(read),
            single => read(single),
        }
    }
}

/// Fails if the tables that are still to come would pass the limit, before `current`, which makes `total`, takes the memory.
#[cold]
fn foresee(current: usize, mut total: usize, machine: &mut Machine) -> Result<()> {
    for global in std::mem::take(&mut machine.builder.expected) {
        let (globals, world, mut uses) = (machine.globals, machine.world(), Vec::new());
        let Some(declaration @ Declaration { over: Some(over), .. }) = globals[global].declaration() else { continue };
        declaration.shaping_nodes().into_iter().for_each(|node| _ = node.find_uses(0, &mut uses));
        let waits = uses.iter().any(|used| globals[used.global].varies && world.get(used.global).is_none());
        if global != current && world.get(global).is_none() && !waits {
            // A range need not be listed to be counted.
            if let (Value::Range(keys), []) = (machine.eval(&over.keys)?, &over.filters[..]) {
                VARIABLES.check(total.saturating_add(keys.items().len())).at(globals[global].span)?;
            }
            total = declaration.plan(over, total, machine).at(globals[global].span)?.2;
        }
    }
    Ok(())
}

/// Tells the model where a variable lies, if its key is a point or an edge.
#[inline]
fn place(key: &Value, variable: &Value, model: &mut Model) {
    let points = match key {
        Value::Point(point) => std::slice::from_ref(point),
        Value::Edge(ends) => ends,
        _ => return,
    };
    let mut place = |term: &Expr| {
        if let Some(x) = term.as_variable() {
            points.iter().for_each(|&point| model.place(x, point.into()));
        }
    };
    match variable {
        Value::Expr(term) => place(term),
        // The options of a choice share a variable, up to 63 at a time.
        Value::Choice(choice) => choice.cases().step_by(63).for_each(|(condition, _)| place(condition)),
        _ => {}
    }
}

fn fix(
    global: usize,
    key: Option<&Value>,
    variable: &Value,
    options: &Options,
    value: &Value,
    machine: &mut Machine,
) -> Result<()> {
    let outside = |allowed: String| value.expected(&format!("{allowed} for `{}`", machine.globals[global].name));
    let (term, number) = match (options, variable, value.as_int()) {
        _ if matches!(value.constant()?, Value::None) => return Ok(()),
        (Options::Bool, _, Some(number @ 0..=1)) => (variable.expr()?, number),
        (Options::Int(min, max), _, Some(number)) if (*min..=*max).contains(&number) => (variable.expr()?, number),
        (_, Value::Choice(choice), _) if choice.values().position(value).is_some() => {
            (choice.is(value, true)?.expr()?, 1)
        }
        (Options::Bool, ..) => return Err(outside("0 or 1".into())),
        (Options::Int(min, max), ..) => return Err(outside(format!("a number from {min} to {max}"))),
        (Options::OneOf(values), ..) => return Err(outside(format!("one of {}", Value::List(values.clone()).brief()))),
    };
    if let Some(variable) = term.as_variable() {
        let position = machine.builder.model.givens.len();
        machine.builder.model.fix(variable, number);
        machine.builder.givens.push(Fixing { global, key: key.cloned(), variable, value: number, position });
    }
    Ok(())
}

impl Over {
    pub fn parse(ron: &Ron, scope: &mut Scope) -> Result<Self> {
        if !scope.has_clauses(ron)? {
            return Ok(Self { keys: scope.expression(ron)?, names: None, filters: Vec::new() });
        }
        let mut clauses = scope.clauses(ron)?;
        if clauses[1..].iter().all(|clause| matches!(clause.op, Op::Filter))
            && let Node { op: Op::For(names), mut operands, .. } = clauses.remove(0)
        {
            return Ok(Self { keys: operands.remove(0), names: Some(names), filters: clauses });
        }
        // With several `for`s, a key is the list of what they bind.
        let (slots, span): (_, Span) = (0..scope.local_count(), ron.span);
        clauses.push(Node::new(Op::List, slots.clone().map(|slot| Node::leaf(Op::Local(slot), span)).collect(), span));
        let names = Some(Target::Unpack(slots.map(Target::Slot).collect(), span));
        Ok(Self { keys: Node::new(Op::ListFor, clauses, span), names, filters: Vec::new() })
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.filters.iter().chain([&self.keys])
    }

    /// Gives the names for a key, if it has any, their values.
    pub fn bind(&self, key: &Value, machine: &mut Machine) -> Result<()> {
        self.names.as_ref().map_or(Ok(()), |names| machine.bind(names, key.clone()))
    }

    pub fn keys(&self, machine: &mut Machine) -> Result<Rc<List>> {
        let keys = machine.constant_items(&self.keys)?.distinct();
        let Some(names) = self.names.as_ref().filter(|_| !self.filters.is_empty()) else { return Ok(keys) };
        let mut kept = ListItems::new();
        for key in keys.items() {
            machine.bind(names, key.clone())?;
            _ = machine.for_each(&self.filters, &mut |_| {
                kept.push(key.clone());
                GO_ON
            })?;
        }
        Ok(Rc::new(List::new(kept)))
    }
}
