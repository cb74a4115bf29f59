//! The names that steps give values to.

use crate::definition::fault::{Result, fail};
use crate::definition::file::tree::Ron;
use crate::definition::input::Input;
use crate::definition::phrases::quoted;
use crate::definition::program::globals::{Globals, Role};
use crate::definition::syntax::is_name;

/// A step's own name hides the puzzle's until this is dropped, so a variant's names never clash with a recipe that it inherits.
pub(super) struct Names<'g> {
    pub globals: &'g mut Globals,
    pub input: &'g Input,
    /// Each name, and the slot that it had before.
    hidden: Vec<(String, Option<usize>)>,
}

impl<'g> Names<'g> {
    pub fn new(globals: &'g mut Globals, input: &'g Input) -> Self {
        Self { globals, input, hidden: Vec::new() }
    }

    /// The slot of a name of the input or of an earlier step, or else a new one.
    pub fn assign(&mut self, name: &Ron) -> Result<usize> {
        match self.globals.find(name.string()?) {
            Some(global) if matches!(self.globals[global].role, Role::Input) => Ok(global),
            _ => self.introduce(name, Role::Input),
        }
    }

    pub fn introduce(&mut self, ron: &Ron, role: Role) -> Result<usize> {
        let name = ron.string()?;
        if !is_name(name) {
            fail!(at ron.span, "expected a name, found {}", quoted(name));
        }
        let global = self.globals.add_unnamed(ron.span, role);
        self.globals[global].name = name.into();
        self.hidden.push((name.into(), self.globals.redirect(name, Some(global))));
        Ok(global)
    }
}

impl Drop for Names<'_> {
    fn drop(&mut self) {
        for (name, global) in self.hidden.drain(..).rev() {
            self.globals.redirect(&name, global);
        }
    }
}
