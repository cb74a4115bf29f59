//! Calling functions, with their arguments on the machine's stack.

use std::rc::Rc;

use super::Machine;
use super::builtin::{Builtin, Run};
use crate::definition::fault::Result;
use crate::definition::plugin::{Function, Host};
use crate::definition::program::globals::Role;
use crate::definition::syntax::{Node, Slots};
use crate::definition::value::{Choice, Value};

impl Machine<'_> {
    /// Runs `call` with the arguments on top of the stack, and tells it where they start.
    #[inline]
    fn with_arguments(
        &mut self,
        arguments: &[Node],
        slots: Slots,
        call: impl FnOnce(&mut Self, usize) -> Result<Value>,
    ) -> Result<Value> {
        if self.stack.len() < self.base + slots.0 {
            self.stack.resize(self.base + slots.0, Value::None);
        }
        let start = self.stack.len();
        for argument in arguments {
            let value = self.eval(argument)?;
            self.stack.push(value);
        }
        let result = call(self, start);
        self.stack.truncate(start);
        result
    }

    /// The first argument from `start` on that is a choice which passes `test`, and its place.
    #[inline]
    fn chosen_argument(&self, start: usize, test: impl Fn(&Choice) -> bool) -> Option<(usize, Rc<Choice>)> {
        self.stack[start..].iter().zip(start..).find_map(|(argument, place)| match argument {
            Value::Choice(choice) if test(choice) => Some((place, choice.clone())),
            _ => None,
        })
    }

    /// Runs `call` with `case` for the argument at `place`.
    fn in_case(&mut self, place: usize, case: &Value, call: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        let (choice, height) = (std::mem::replace(&mut self.stack[place], case.clone()), self.stack.len());
        let result = self.budget.spend(1).and_then(|()| call(self));
        self.stack.truncate(height);
        self.stack[place] = choice;
        result
    }

    pub(super) fn call(&mut self, function: usize, arguments: &[Node], slots: Slots) -> Result<Value> {
        let Role::Define(body) = &self.globals[function].role else { return Ok(Value::None) };
        self.with_arguments(arguments, slots, |machine, start| machine.run_body(body, start))
    }

    fn run_body(&mut self, body: &Node, start: usize) -> Result<Value> {
        // Taken case by case, each use of a chosen point or shape in the body sees the same case.
        if let Some((place, choice)) = self.chosen_argument(start, |choice| choice.is_total() && !choice.is_number()) {
            match choice.map_all(|case| self.in_case(place, case, |machine| machine.run_body(body, start))) {
                // Only the nearest comparison may turn false, so the body has to see the choice itself.
                Err(fault) if fault.is_undefined() => {}
                result => return result,
            }
        }
        let outer = std::mem::replace(&mut self.base, start);
        let result = self.eval(body);
        self.base = outer;
        result
    }

    pub(super) fn call_plugin(&mut self, function: &Function, arguments: &[Node], slots: Slots) -> Result<Value> {
        self.with_arguments(arguments, slots, |machine, start| machine.run_plugin(function, start))
    }

    fn run_plugin(&mut self, function: &Function, start: usize) -> Result<Value> {
        let arguments = self.stack[start..].to_vec();
        self.budget.spend(arguments.iter().map(Value::extent).sum())?;
        let result = function.call(&Host::new(self, None), &arguments);
        match (result, self.chosen_argument(start, |_| true)) {
            // A function of constants takes a choice case by case.
            (Err(fault), Some((place, choice))) if !fault.is_stop() => {
                choice.map(|case| self.in_case(place, case, |machine| machine.run_plugin(function, start)))
            }
            (result, _) => self.made(result?),
        }
    }

    pub(super) fn call_builtin(&mut self, builtin: &Builtin, arguments: &[Node], slots: Slots) -> Result<Value> {
        match builtin.run {
            Run::Fold(fold) => self.fold(fold, arguments),
            Run::Lazy(run) => run(self, arguments).and_then(|result| self.made(result)),
            _ => self.with_arguments(arguments, slots, |machine, start| machine.run_builtin(builtin, start)),
        }
    }

    fn run_builtin(&mut self, builtin: &Builtin, start: usize) -> Result<Value> {
        if let Some((place, choice)) = self.chosen_argument(start, |_| !matches!(builtin.run, Run::Whole(_))) {
            return choice.map(|case| self.in_case(place, case, |machine| machine.run_builtin(builtin, start)));
        }
        let result = match builtin.run {
            Run::Quick(run) | Run::Whole(run) => run(&self.stack[start..]),
            Run::Scan(run) => {
                self.budget.spend(self.stack[start..].iter().map(Value::extent).sum())?;
                run(&self.stack[start..])
            }
            Run::Build(run) => run(&self.stack[start..], &mut self.budget),
            Run::Board(run) => run(self.board()?, &self.stack[start..], &mut self.budget),
            Run::Fold(_) | Run::Lazy(_) => Ok(Value::None),
        }?;
        match &result {
            // A list that was there before took no work.
            Value::List(list) if Rc::strong_count(list) > 1 => Ok(result),
            _ => self.made(result),
        }
    }
}
