//! Everything that a definition names, each in its own slot, and the check that they can all be evaluated.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::board::{Layout, Part};
use super::variables::Declaration;
use crate::definition::fault::{At, Fault, Result, Span, fail};
use crate::definition::limits::EVALUATION_DEPTH;
use crate::definition::phrases::quoted;
use crate::definition::plugin::Function;
use crate::definition::syntax::{Node, Use};

/// The slot of the board, which its parts and the geometric functions depend on.
pub(in crate::definition) const BOARD: usize = 0;

pub(in crate::definition) struct Global {
    /// Empty for a part of an expression that was lifted out of a loop.
    pub name: String,
    pub span: Span,
    /// How many arguments it takes, if it is a function.
    pub arity: Option<usize>,
    pub role: Role,
    /// Which file of a chain of `extends` gave it, counting from the base.
    pub layer: usize,
    /// Whether its value depends on variables, and so differs from one solution to the next.
    pub varies: bool,
}

impl Global {
    pub fn declaration(&self) -> Option<&Declaration> {
        if let Role::Variables(declaration) = &self.role { Some(declaration) } else { None }
    }
}

pub(in crate::definition) enum Role {
    Board(Option<Box<Layout>>),
    BoardPart(Part),
    /// Declared, and waiting for its expression to be parsed.
    Pending,
    Input,
    Define(Node),
    Variables(Box<Declaration>),
}

pub(in crate::definition) struct Globals {
    all: Vec<Global>,
    by_name: FxHashMap<String, usize>,
    parts: Vec<(Part, usize)>,
    /// The functions that the registry adds.
    pub plugins: Vec<Arc<Function>>,
}

impl Default for Globals {
    fn default() -> Self {
        let mut globals =
            Self { all: Vec::new(), by_name: FxHashMap::default(), parts: Vec::new(), plugins: Vec::new() };
        globals.add("board", Span::default(), Role::Board(None));
        globals
    }
}

impl Globals {
    fn add(&mut self, name: &str, span: Span, role: Role) -> usize {
        self.all.push(Global { name: name.into(), span, arity: None, role, layer: 0, varies: false });
        self.all.len() - 1
    }

    pub fn add_unnamed(&mut self, span: Span, role: Role) -> usize {
        self.add("", span, role)
    }

    /// Gives `name` a slot. It takes over the slot of a name from an earlier layer.
    pub fn declare(&mut self, name: &str, span: Span, layer: usize, role: Role) -> Result<usize> {
        let slot = match self.find(name) {
            Some(slot) if self[slot].layer >= layer => {
                let fault = Fault::new(format!("{} is defined twice", quoted(name)));
                return Err(fault.at(span).label(self[slot].span, "also defined here"));
            }
            Some(slot) => slot,
            None => self.add("", span, Role::Pending),
        };
        self.by_name.insert(name.into(), slot);
        self[slot] = Global { name: name.into(), span, arity: None, role, layer, varies: false };
        Ok(slot)
    }

    /// Makes `name` stand for `slot`, or for nothing, and gives what it stood for.
    pub fn redirect(&mut self, name: &str, slot: Option<usize>) -> Option<usize> {
        match slot {
            Some(slot) => self.by_name.insert(name.into(), slot),
            None => self.by_name.remove(name),
        }
    }

    /// The slot of a part of the board. The first place to use it stands for its definition.
    pub fn board_part(&mut self, name: &str, part: Part, span: Span) -> usize {
        if let Some(&(_, slot)) = self.parts.iter().find(|(other, _)| *other == part) {
            return slot;
        }
        let slot = self.add(name, span, Role::BoardPart(part));
        self.parts.push((part, slot));
        slot
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn plugin(&self, name: &str) -> Option<&Arc<Function>> {
        self.plugins.iter().find(|function| function.name == name)
    }

    /// The definition's names of functions, or of values, in order.
    pub fn names(&self, functions: bool) -> impl Iterator<Item = &str> {
        let named = self.all.iter().filter(|global| self.by_name.contains_key(&global.name));
        named.filter(move |global| global.arity.is_some() == functions).map(|global| &*global.name)
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn layout(&self) -> Option<&Layout> {
        match &self[BOARD].role {
            Role::Board(layout) => layout.as_deref(),
            _ => None,
        }
    }

    /// Rejects cycles, and nesting too deep for the stack, in the globals and in `roots`. It also
    /// finds which globals vary.
    pub fn analyse<'a>(&mut self, roots: impl Iterator<Item = &'a Node>) -> Result<()> {
        let mut analysis = Analysis { depths: vec![None; self.len()], path: Vec::new(), globals: self };
        for global in BOARD + 1..analysis.globals.len() {
            analysis.follow(Use { global, span: analysis.globals[global].span, depth: 0 }, 0)?;
        }
        if analysis.globals.layout().is_some() {
            analysis.follow(Use { global: BOARD, span: analysis.globals[BOARD].span, depth: 0 }, 0)?;
        }
        let mut uses = Vec::new();
        for node in roots {
            EVALUATION_DEPTH.check(node.find_uses(0, &mut uses)).at(node.span)?;
        }
        uses.into_iter().try_for_each(|used| analysis.follow(used, 0).map(drop))
    }
}

struct Analysis<'a> {
    globals: &'a mut Globals,
    /// How deep evaluating each global goes, once that is known.
    depths: Vec<Option<usize>>,
    path: Vec<usize>,
}

impl Analysis<'_> {
    /// How deep evaluation goes through `used`, in an expression that is itself `above` deep.
    fn follow(&mut self, used: Use, above: usize) -> Result<usize> {
        let entry = used.depth + 1;
        EVALUATION_DEPTH.check(above + entry).at(used.span)?;
        let own = match self.depths[used.global] {
            Some(depth) => depth,
            None => self.visit(used, above + entry)?,
        };
        EVALUATION_DEPTH.check(above + entry + own).map(|_| entry + own).at(used.span)
    }

    fn visit(&mut self, Use { global, span, .. }: Use, above: usize) -> Result<usize> {
        if let Some(start) = self.path.iter().position(|&other| other == global) {
            let names = self.path[start..].iter().map(|&slot| &*self.globals[slot].name);
            let names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
            let first = names.first().copied().unwrap_or_default();
            fail!(at span, "`{first}` is defined in terms of itself: {} -> {first}", names.join(" -> "));
        }
        let mut uses = Vec::new();
        let Global { role, span: defined_at, .. } = &self.globals[global];
        let nodes: Vec<&Node> = match role {
            Role::Board(None) => {
                return Err(Fault::new("this needs a `board`").at(span).help("add one, such as `board: Square()`"));
            }
            Role::Board(Some(layout)) => layout.nodes(),
            Role::BoardPart(_) => {
                uses.push(Use { global: BOARD, span: *defined_at, depth: 0 });
                Vec::new()
            }
            Role::Pending | Role::Input => Vec::new(),
            Role::Define(node) => vec![node],
            Role::Variables(declaration) => declaration.nodes(),
        };
        let mut varies = matches!(role, Role::Variables(_));
        let mut depth = nodes.iter().map(|node| node.find_uses(0, &mut uses)).max().unwrap_or(0);
        self.path.push(global);
        for used in uses {
            depth = depth.max(self.follow(used, above)?);
            varies |= self.globals[used.global].varies;
        }
        self.path.pop();
        self.globals[global].varies = varies;
        self.depths[global] = Some(depth);
        Ok(depth)
    }
}

impl Index<usize> for Globals {
    type Output = Global;

    #[inline]
    fn index(&self, slot: usize) -> &Global {
        &self.all[slot]
    }
}

impl IndexMut<usize> for Globals {
    fn index_mut(&mut self, slot: usize) -> &mut Global {
        &mut self.all[slot]
    }
}
