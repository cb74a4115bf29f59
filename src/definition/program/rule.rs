//! One entry of `rules`, and applying it for each binding of its `each`.

use std::mem::replace;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::definition::eval::{GO_ON, MANY, Machine, Purpose};
use crate::definition::fault::{At, Fault, Result, Sources, Span, fail};
use crate::definition::file::tree::Ron;
use crate::definition::input::Clues;
use crate::definition::limits::{CONSTRAINTS, TERMS};
use crate::definition::registry::RuleKind;
use crate::definition::syntax::{Node, Scope, Template};
use crate::definition::value::Value;
use crate::definition::{Args, Registry};
use crate::expr::Expr;

/// The arguments that come with every rule.
pub(in crate::definition) const COMMON: [&str; 3] = ["each?", "when?", "says?"];

pub(in crate::definition) struct Rule {
    kind: Arc<RuleKind>,
    /// Of its name.
    pub span: Span,
    pub each: Vec<Node>,
    /// What `each` binds.
    pub names: Vec<String>,
    when: Option<Node>,
    pub says: Option<Template>,
    pub arguments: Vec<(&'static str, Node)>,
}

impl Rule {
    pub fn parse(ron: &Ron, registry: &Registry, mut scope: Scope) -> Result<Self> {
        let (name, _) = ron.structure("a rule, such as `Require(that: \"...\")`")?;
        let kind = registry.rule_kind(name.text).at(name.span)?;
        let names: Vec<String> = kind.fields.iter().map(|name| format!("{name}?")).collect();
        let names: Vec<&str> = kind.arguments.iter().copied().chain(names.iter().map(String::as_str)).collect();
        let found = ron.arguments(&[&names[..], &COMMON].concat())?;
        let (own, common) = found.split_at(names.len());
        let each = common[0].map(|each| scope.clauses(each)).transpose()?.unwrap_or_default();
        let when = scope.optional(common[1])?;
        let says = common[2].map(|says| scope.template(says)).transpose()?;
        let given = kind
            .arguments
            .iter()
            .chain(kind.fields)
            .zip(own)
            .filter_map(|(name, ron)| Some((name.trim_end_matches('?'), (*ron)?)));
        let arguments = given.map(|(name, ron)| Ok((name, scope.expression(ron)?))).collect::<Result<Vec<_>>>()?;
        if arguments.len() < kind.fields.len()
            && let Some(field) = (kind.missing)(&arguments.iter().map(|argument| argument.0).collect::<Vec<_>>())
        {
            fail!(at name.span, "`{}` needs `{field}`", name.text);
        }
        Ok(Self { kind, span: name.span, each, names: scope.into_locals(), when, says, arguments })
    }

    pub fn name(&self) -> &str {
        &self.kind.name
    }

    #[inline]
    pub fn argument(&self, name: &str) -> Option<&Node> {
        self.arguments.iter().find(|(other, _)| *other == name).map(|(_, node)| node)
    }

    /// The nodes that decide what it asks for, starting with `each`.
    pub fn meaning(&self) -> impl Iterator<Item = &Node> {
        self.each.iter().chain(&self.when).chain(self.arguments.iter().map(|(_, node)| node))
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.meaning().chain(self.says.iter().flat_map(Template::nodes))
    }

    pub fn each_span(&self) -> Option<Span> {
        Some(self.each.first()?.span.to(self.each.last()?.span))
    }

    /// Adds the rule's constraints to the model, and the number of each one's binding to `bindings`.
    /// Gives how many bindings there were.
    pub fn apply(&self, machine: &mut Machine, sources: &Sources, bindings: &mut Vec<u32>) -> Result<u32> {
        let (mut count, mut has_foreseen) = (0, [false; 2]);
        let before = [machine.builder.model.constraint_count(), machine.builder.terms];
        let applied = machine.for_purpose(Purpose::Total, &self.each, None, &mut |machine, _| {
            let made = [machine.builder.model.constraint_count() - before[0], machine.builder.terms - before[1]];
            if made[0] >= MANY && !replace(&mut has_foreseen[0], true) {
                self.foresee_constraints(machine, before[0]).at(self.span)?;
            }
            if made[1] >= MANY && !replace(&mut has_foreseen[1], true) {
                self.foresee_terms(machine, before[1]).at(self.span)?;
            }
            self.apply_once(machine, sources)
                .map_err(|fault| self.blame(fault.at(self.span), machine, &machine.builder.clues))?;
            bindings.resize(machine.builder.model.constraint_count(), count);
            count += 1;
            GO_ON
        });
        applied.map(|()| count)
    }

    fn foresee_constraints(&self, machine: &mut Machine, earlier: usize) -> Result<()> {
        let applies = |machine: &mut Machine| Ok(usize::from(self.guard(machine)?.as_constant() != Some(0)));
        machine.foresee(&self.each, CONSTRAINTS, earlier, self.when.as_ref().map(|_| &applies as _))
    }

    /// Goes by the length of `of` or `that`, where that takes little work to find.
    fn foresee_terms(&self, machine: &mut Machine, earlier: usize) -> Result<()> {
        let Some(of) = self.argument("of").or(self.argument("that")) else { return Ok(()) };
        let length = |machine: &mut Machine| match self.guard(machine)?.as_constant() {
            Some(0) => Ok(0),
            _ => machine.least_length(of),
        };
        machine.foresee(&self.each, TERMS, earlier, Some(&length))
    }

    #[inline]
    fn guard(&self, machine: &mut Machine) -> Result<Expr> {
        self.when.as_ref().map_or(Ok(true.into()), |when| machine.eval(when)?.condition().at(when.span))
    }

    #[inline]
    fn apply_once(&self, machine: &mut Machine, sources: &Sources) -> Result<()> {
        let guard = self.guard(machine)?;
        if guard.as_constant() == Some(0) {
            return Ok(());
        }
        (self.kind.build)(&mut Args { machine, rule: self, sources, guard, codes: None })?;
        Ok(())
    }

    /// The local names under each of the first `count` bindings, or as many as a limit leaves time for.
    pub fn first_bindings(&self, count: usize, machine: &mut Machine) -> Vec<Box<[Value]>> {
        let mut bound = Vec::new();
        _ = machine.for_each(&self.each, &mut |machine| {
            bound.push(machine.locals().into());
            if bound.len() < count { GO_ON } else { Ok(ControlFlow::Break(())) }
        });
        bound
    }

    /// "c = (1, 2), d = (0, 1)", for the current binding.
    pub fn bindings(&self, machine: &Machine) -> String {
        let named = self.names.iter().zip(machine.locals()).filter(|(name, _)| *name != "_");
        named.map(|(name, value)| format!("{name} = {}", value.brief())).collect::<Vec<_>>().join(", ")
    }

    /// What it asks for under the current binding: its `says`, or else its name and bindings.
    pub fn sentence(&self, machine: &mut Machine) -> String {
        let mut text = String::new();
        if self.says.as_ref().is_some_and(|says| machine.fill(says, &mut text).is_ok()) {
            return text;
        }
        let bindings = self.bindings(machine);
        if bindings.is_empty() { self.name().into() } else { format!("{} where {bindings}", self.name()) }
    }

    /// Adds the current binding to `fault`, and the clue in the instance that it is about.
    #[cold]
    pub fn blame(&self, fault: Fault, machine: &Machine, clues: &Clues) -> Fault {
        let Some(each) = self.each_span().filter(|_| !fault.is_stop()) else { return fault };
        let fault = fault.label(each, format!("where {}", self.bindings(machine)));
        let clue = |value: &Value| Some((clues.find(None, value)?, value.brief()));
        match machine.locals().iter().take(self.names.len()).find_map(clue) {
            Some((span, point)) => fault.label(span, format!("this is {point}")),
            None => fault,
        }
    }
}
