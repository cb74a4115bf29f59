//! The things that a definition has names for, and that differ from one solution to the next.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::definition::Instance;
use crate::definition::instance::answers;
use crate::definition::program::globals::Role;
use crate::definition::value::{List, Value};
use crate::expr::Expr;
use crate::kernel::{Ranges, State};

/// One variable, or one condition of a `define`.
pub(crate) struct Place {
    pub(super) family: Rc<Family>,
    pub(super) key: Option<Value>,
    pub content: Content,
    /// The values that it was declared with.
    pub domain: Ranges,
    /// What the options of a `OneOf` stand for.
    options: Option<Rc<List>>,
}

/// What the places of one name have in common.
pub(super) struct Family {
    pub name: String,
    pub called: Option<String>,
    standing: Standing,
    /// Whether these are the only variables, so that a key is name enough.
    pub is_alone: bool,
    /// Whether the keys are shapes of which no two start at the same point.
    pub starts_differ: bool,
    /// Whether the keys are shapes, and not just edges.
    has_pieces: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Answer,
    Helper,
    Defined,
}

pub(crate) enum Content {
    Truth(Expr),
    Number(Expr),
    /// Conditions of which one holds. The place's value is its position.
    Options(Vec<Expr>),
}

impl Place {
    pub fn name(&self) -> String {
        answers::variable(&self.family.name, self.key.as_ref())
    }

    pub fn standing(&self) -> Standing {
        self.family.standing
    }

    /// Whether it says that a shape is used. Most such are false, and are struck out as candidates are.
    pub fn is_piece(&self) -> bool {
        self.family.has_pieces && self.is_truth()
    }

    /// Whether a person would note that it has `value`. Of pieces, one notes only those that are used.
    pub fn is_told_of(&self, value: i64) -> bool {
        value == 1 || !self.is_piece()
    }

    pub fn is_truth(&self) -> bool {
        matches!(self.content, Content::Truth(_))
    }

    /// The expressions that make up its content.
    pub fn terms(&self) -> &[Expr] {
        match &self.content {
            Content::Truth(term) | Content::Number(term) => std::slice::from_ref(term),
            Content::Options(options) => options,
        }
    }

    /// The rows and columns of its key, if that is a point or a shape.
    pub fn points(&self) -> Vec<(i64, i64)> {
        self.key.iter().filter(|key| !matches!(key, Value::List(_))).flat_map(Value::points).map(Into::into).collect()
    }

    /// One of its values, as the definition has it.
    pub(super) fn constant(&self, value: i64) -> Value {
        match (&self.options, &self.content) {
            (Some(options), _) => options.items()[value as usize].clone(),
            (_, Content::Truth(_)) => Value::Bool(value != 0),
            _ => Value::Int(value),
        }
    }
}

impl Instance {
    /// The answer variables, the helpers, and then the conditions in each `define` that a rule uses.
    pub(crate) fn places(&self) -> Vec<Rc<Place>> {
        let (program, mut places) = (&self.program, Vec::new());
        let is_named = |&global: &usize| {
            let global = &program.globals[global];
            matches!(global.role, Role::Define(_)) && global.varies && !global.name.is_empty()
        };
        let defined: Vec<usize> = (0..program.globals.len()).filter(is_named).collect();
        for (globals, standing) in
            [(&program.answers, Standing::Answer), (&program.helpers, Standing::Helper), (&defined, Standing::Defined)]
        {
            globals.iter().for_each(|&global| self.add_places(global, standing, &mut places));
        }
        places
    }

    fn add_places(&self, global: usize, standing: Standing, places: &mut Vec<Rc<Place>>) {
        let declaration = self.program.globals[global].declaration();
        let Some((keys, values)) = self.world.get(global).map(Value::keys_and_values) else { return };
        let mut shapes = keys.iter().map(Value::as_shape);
        let mut starts = FxHashSet::default();
        let family = Rc::new(Family {
            name: self.program.globals[global].name.clone(),
            called: declaration.and_then(|declaration| declaration.called.clone()),
            standing,
            is_alone: self.program.answers.len() + self.program.helpers.len() == 1,
            has_pieces: shapes.clone().flatten().any(|shape| shape.len() != 2),
            starts_differ: shapes.all(|shape| shape.is_some_and(|shape| starts.insert(shape.first()))),
        });
        for (position, value) in values.iter().enumerate() {
            let is_truth = declaration.is_none_or(|declaration| declaration.is_bool());
            let (content, domain, options) = match value {
                Value::Choice(choice) if declaration.is_some() => {
                    let conditions: Vec<Expr> = choice.cases().map(|(condition, _)| condition.clone()).collect();
                    let domain = Ranges::between(0, conditions.len() as i64 - 1);
                    (Content::Options(conditions), domain, Some(choice.values().clone()))
                }
                Value::Expr(term) if is_truth && term.is_boolean() => {
                    (Content::Truth(term.clone()), Ranges::between(0, 1), None)
                }
                _ if !is_truth => {
                    let Some(x) = value.expr().ok().and_then(|term| term.as_variable()) else { continue };
                    (Content::Number(x.into()), Ranges::of(&self.model().store.domain(x)), None)
                }
                _ => continue,
            };
            let key = keys.get(position).cloned();
            places.push(Rc::new(Place { family: family.clone(), key, content, domain, options }));
        }
    }
}
