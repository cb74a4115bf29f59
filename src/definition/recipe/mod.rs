//! The `generate` field: random steps that make up an instance, and that can be redone near one spot.
//!
//! Nothing here knows whether an instance is a good puzzle. `authoring` judges that, and asks for revisions.

mod clues;
mod draft;
mod names;
mod pick;
mod rooms;
mod sketch;
mod symmetry;

pub(crate) use draft::{Draft, Drafter, Setback};
pub use symmetry::Symmetry;

use clues::Clues;
use names::Names;
use pick::Pick;
use rooms::Rooms;
use sketch::Sketch;

use super::Registry;
use super::fault::{Result, Sources, Span, fail};
use super::file::tree::Ron;
use super::input::Input;
use super::program::globals::Globals;
use super::program::params::{Kind, Param};
use super::syntax::{Node, Scope};

pub(super) struct Recipe {
    /// What `-p` may set for a new instance, beyond the puzzle's own parameters.
    pub params: Vec<Param>,
    steps: Vec<Step>,
    span: Span,
}

struct Step {
    action: Action,
    /// Of its name.
    span: Span,
}

enum Action {
    /// A name and its default.
    Param(usize, Node),
    Let(usize, Node),
    /// A condition on the values so far, and what to say if it fails.
    Require(Node, String),
    Pick(Pick),
    Rooms(Rooms),
    Sketch(Sketch),
    Clues(Clues),
}

impl Recipe {
    pub fn parse(
        ron: &Ron,
        globals: &mut Globals,
        input: &Input,
        registry: &Registry,
        sources: &Sources,
    ) -> Result<Self> {
        if !input.is_taken() {
            fail!(at ron.span, "a puzzle that reads no `input` has no instances to generate");
        }
        let mut recipe = Self { params: Vec::new(), steps: Vec::new(), span: ron.span };
        let mut names = Names::new(globals, input);
        for step in ron.list()? {
            recipe.parse_step(step, &mut names, registry, sources)?;
        }
        drop(names);
        globals.analyse(recipe.steps.iter().flat_map(|step| step.action.nodes()))?;
        Ok(recipe)
    }

    fn parse_step(&mut self, ron: &Ron, names: &mut Names, registry: &Registry, sources: &Sources) -> Result<()> {
        const KINDS: [&str; 8] = ["Params", "Let", "Require", "Pick", "Rooms", "Solve", "Sketch", "Clues"];
        let kind = KINDS[ron.variant("step", &KINDS)?];
        let span = ron.structure("a step")?.0.span;
        let action = match kind {
            "Require" => {
                let ([that, says], []) = ron.fields(["that", "says"], [])?;
                Action::Require(Scope::new(names.globals).expression(that)?, says.string()?.into())
            }
            "Pick" => Action::Pick(Pick::parse(ron, names)?),
            "Rooms" => {
                // As a step of their own, the options are not worked out again for each change to the rooms.
                let (rooms, options) = Rooms::parse(ron, names)?;
                self.steps.push(Step { action: Action::Let(rooms.options, options), span });
                Action::Rooms(rooms)
            }
            "Clues" => Action::Clues(Clues::parse(ron, names)?),
            "Solve" | "Sketch" => Action::Sketch(Sketch::parse(ron, kind == "Solve", names, registry)?),
            _ => {
                for (name, value) in ron.fields(["names"], [])?.0[0].map()? {
                    let node = Scope::new(names.globals).expression(value)?;
                    let global = names.assign(name)?;
                    let action = if kind == "Params" { Action::Param(global, node) } else { Action::Let(global, node) };
                    self.steps.push(Step { action, span: name.span });
                    if kind == "Params" {
                        let (name, default) =
                            (name.string()?.into(), sources.text(value.span).trim_matches('"').into());
                        // A string is an expression here, which may be of any kind.
                        let kind = Kind::of(value).filter(|&kind| kind != Kind::Text);
                        self.params.push(Param { name, global, default, span: value.span, kind });
                    }
                }
                return Ok(());
            }
        };
        self.steps.push(Step { action, span });
        Ok(())
    }
}

impl Action {
    fn nodes(&self) -> Vec<&Node> {
        match self {
            Self::Param(_, value) | Self::Let(_, value) | Self::Require(value, _) => vec![value],
            Self::Pick(pick) => pick.nodes(),
            Self::Rooms(rooms) => rooms.nodes(),
            Self::Sketch(sketch) => sketch.nodes(),
            Self::Clues(clues) => clues.nodes(),
        }
    }

    fn is_random(&self) -> bool {
        !matches!(self, Self::Param(..) | Self::Let(..) | Self::Require(..) | Self::Clues(_))
    }

    /// Whether a symmetry that is asked for has a bearing on it.
    fn takes_symmetry(&self) -> bool {
        match self {
            Self::Pick(Pick { symmetry, .. }) | Self::Sketch(Sketch { symmetry, .. }) => symmetry.is_some(),
            Self::Clues(_) => true,
            Self::Param(..) | Self::Let(..) | Self::Require(..) | Self::Rooms(_) => false,
        }
    }
}
