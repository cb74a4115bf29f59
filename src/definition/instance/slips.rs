//! What is allowed in a definition, but most likely not what its author meant.
//!
//! A rule may well have nothing to do in one instance, and a variable's options may depend on the instance. So a slip
//! is something that holds in the definition's own examples too.

use std::sync::Arc;

use crate::definition::fault::{Fault, Span};
use crate::definition::phrases::quoted;
use crate::definition::program::Program;
use crate::definition::program::globals::{Globals, Role};
use crate::definition::syntax::{Node, Op};
use crate::definition::value::{Comparison, Value};
use crate::definition::{Diagnostic, Instance};

/// A text in a definition, and the variables that it is compared with.
pub(in crate::definition) struct Comparand {
    text: Arc<str>,
    span: Span,
    variables: usize,
}

impl Comparand {
    /// Those in `roots`, and in the definition's names.
    pub fn all<'n>(globals: &'n Globals, roots: impl Iterator<Item = &'n Node>) -> Vec<Self> {
        let defined = (0..globals.len()).filter_map(|global| match &globals[global].role {
            Role::Define(node) => Some(node),
            _ => None,
        });
        let mut found = Vec::new();
        roots.chain(defined).for_each(|node| Self::find(node, globals, &mut found));
        found
    }

    fn find(node: &Node, globals: &Globals, found: &mut Vec<Self>) {
        node.operands.iter().for_each(|operand| Self::find(operand, globals, found));
        let Op::Compare(comparisons) = &node.op else { return };
        for (comparison, pair) in comparisons.iter().zip(node.operands.windows(2)) {
            let [a, b] = [&pair[0], &pair[1]].map(|side| unlifted(side, globals));
            let sides = match comparison {
                Comparison::Equal | Comparison::Unequal => [(a, std::slice::from_ref(b)), (b, std::slice::from_ref(a))],
                Comparison::In | Comparison::NotIn if matches!(b.op, Op::List) => [(a, &b.operands[..]), (b, &[][..])],
                _ => continue,
            };
            for (variables, others) in
                sides.iter().filter_map(|(own, others)| Some((variables_of(own, globals)?, others)))
            {
                found.extend(others.iter().filter_map(|other| match &other.op {
                    Op::Text(text) => Some(Self { text: text.clone(), span: other.span, variables }),
                    _ => None,
                }));
            }
        }
    }

    /// The texts that the variables can be, unless this is one of them.
    fn missed<'i>(&self, instance: &'i Instance) -> Option<Vec<&'i str>> {
        let (_, variables) = instance.world.get(self.variables)?.keys_and_values();
        let options = variables.iter().filter_map(|variable| match variable {
            Value::Choice(choice) => Some(choice.values()),
            _ => None,
        });
        let (first, text) = (options.clone().next()?, Value::Text(self.text.clone()));
        let is_missed = options.clone().all(|options| options.position(&text).is_none());
        is_missed.then(|| first.items().iter().filter_map(|option| option.text().ok()).collect())
    }
}

/// What `node` stands for, if it was lifted out of a loop.
fn unlifted<'n>(node: &'n Node, globals: &'n Globals) -> &'n Node {
    match node.op {
        Op::Global(global) if globals[global].name.is_empty() => match &globals[global].role {
            Role::Define(lifted) => lifted,
            _ => node,
        },
        _ => node,
    }
}

/// The global of the variables that `node` is, or is one of.
fn variables_of(node: &Node, globals: &Globals) -> Option<usize> {
    let (base, has_key) = if matches!(node.op, Op::Subscript) { (&node.operands[0], true) } else { (node, false) };
    let Op::Global(global) = base.op else { return None };
    matches!(&globals[global].role, Role::Variables(own) if own.is_table() || !has_key).then_some(global)
}

/// What holds in all of a definition's examples.
pub(in crate::definition) struct Habits {
    /// For each rule, whether its `each` never matched.
    idle: Vec<bool>,
    /// For each comparand, whether its variables could never be it.
    missed: Vec<bool>,
}

impl Instance {
    /// A warning for each rule whose `each` matched nothing, here or in any of the definition's examples.
    pub fn idle_rules(&self) -> Vec<Diagnostic> {
        let rules = self.program.rules.iter().enumerate();
        let idle = rules.filter(|&(number, _)| self.is_idle(number) && self.habits().idle[number]);
        idle.map(|(_, rule)| {
            let fault = Fault::new(format!("the `each` of this `{}` matched nothing", rule.name()));
            let fault = fault.help("if that is as it should be, add an example in which it does match");
            self.sources.diagnose(fault.at(rule.each_span().unwrap_or(rule.span)))
        })
        .collect()
    }

    /// A warning for each text that is compared with a `OneOf` which cannot be that text, here or in any of the
    /// definition's examples. It is most often misspelt.
    pub fn stray_texts(&self) -> Vec<Diagnostic> {
        let warn = |(number, comparand): (usize, &Comparand)| {
            let options = comparand.missed(self).filter(|_| self.habits().missed[number])?;
            let name = &self.program.globals[comparand.variables].name;
            let fault = Fault::new(format!("`{name}` is never {}", quoted(&comparand.text)));
            Some(self.sources.diagnose(fault.suggest(&comparand.text, options).at(comparand.span)))
        };
        self.program.comparands.iter().enumerate().filter_map(warn).collect()
    }

    fn is_idle(&self, rule: usize) -> bool {
        !self.built.rules[rule].1
    }

    fn habits(&self) -> &Habits {
        let Program { rules, comparands, .. } = &*self.program;
        self.program.habits.get_or_init(|| {
            let mut habits = Habits { idle: vec![true; rules.len()], missed: vec![true; comparands.len()] };
            for example in &self.program.examples {
                let params = self.program.read_params(&example.params);
                match params
                    .and_then(|params| Instance::new(&self.program, &params, example.input.as_ref(), &self.limits))
                {
                    Ok(example) => {
                        habits.idle.iter_mut().enumerate().for_each(|(rule, idle)| *idle &= example.is_idle(rule));
                        let missed = comparands.iter().map(|comparand| comparand.missed(&example).is_some());
                        habits.missed.iter_mut().zip(missed).for_each(|(always, here)| *always &= here);
                    }
                    // Nothing is known to hold in an example that there was no time for.
                    Err(error) if error.stopped().is_some() => {
                        return Habits { idle: vec![false; rules.len()], missed: vec![false; comparands.len()] };
                    }
                    Err(_) => {}
                }
            }
            habits
        })
    }
}
