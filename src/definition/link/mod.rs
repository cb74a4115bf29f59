//! `link`: instances as URLs of puzz.link, in both directions.
//!
//! A URL is read straight into the names of `input`, so an error about a clue points at its characters.

mod address;
mod clues;
mod codec;
mod genre;
mod margins;
mod names;
mod packing;
mod pieces;
mod rooms;

pub use address::is_link;
use address::{Head, SITE, Size, Url, below_title, starts_like_one};
use codec::Codec;
pub(super) use genre::find_genre;
use names::{Names, Reading, Writing};

use super::eval::{Machine, World};
use super::fault::{At, Fault, Result, Span, fail};
use super::file::extends::Fields;
use super::file::tree::{Data, Ron};
use super::input::{Clues, Input};
use super::limits::area;
use super::phrases::quoted;
use super::program::Program;
use super::program::globals::{Globals, Role};
use super::syntax::{Node, Scope};
use super::value::Value;
use super::{Definition, Diagnostic, Instance};
use crate::kernel::Limits;

/// The fields by which a definition can change the rules of the one that it extends, or what its instances mean.
const RULE_FIELDS: [&str; 7] = ["params", "input", "board", "variables", "helpers", "define", "rules"];

pub(super) struct Link {
    /// What the site calls the genre. The first is the one that is written.
    pub genres: Vec<String>,
    codecs: Vec<Box<dyn Codec>>,
    /// The flags that only change how the site shows the puzzle.
    display: String,
    /// `height` and `width`.
    size: [Node; 2],
    /// The condition under which the site's rules are the puzzle's.
    only: Option<Node>,
    /// Names of the input that the site always gives one value.
    implies: Vec<(usize, Node)>,
}

impl Link {
    /// The last `link` of a chain of definitions, unless a later one may have other rules than the site plays.
    pub fn inherited<'r>(layers: &[Fields<'r>]) -> Option<&'r Ron<'r>> {
        let decides = |layer: &&Fields| ["link"].iter().chain(&RULE_FIELDS).any(|field| layer.field(field).is_some());
        layers.iter().rfind(decides)?.field("link")
    }

    pub fn parse(ron: &Ron, input: &Input, scope: &mut Scope) -> Result<Self> {
        ron.variant("kind of link", &["Link"])?;
        let ([genre, codecs], [display, only, implies]) =
            ron.fields(["genre", "codecs"], ["display?", "only?", "implies?"])?;
        let entry = |(name, value): &(Ron, Ron)| {
            let field = Names { input, globals: scope.globals }.field(name.string()?, name.span)?;
            Ok((field.global, scope.expression(value)?))
        };
        Ok(Self {
            genres: genres(genre)?,
            implies: implies.map_or(Ok(&[][..]), Ron::map)?.iter().map(entry).collect::<Result<_>>()?,
            codecs: codec::parse_all(codecs, &Names { input, globals: scope.globals })?,
            display: display.map_or(Ok(""), Ron::string)?.into(),
            size: [scope.value("height", genre.span)?, scope.value("width", genre.span)?],
            only: scope.optional(only)?,
        })
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.size.iter().chain(&self.only).chain(self.implies.iter().map(|(_, node)| node))
    }

    /// A link is read before there are any variables.
    pub fn check_constant(&self, globals: &Globals) -> Result<()> {
        let mut uses = Vec::new();
        self.nodes().for_each(|node| _ = node.find_uses(0, &mut uses));
        match uses.iter().find(|used| globals[used.global].varies) {
            Some(used) => fail!(at used.span, "a `link` cannot depend on variables"),
            None => Ok(()),
        }
    }

    fn margin(&self) -> usize {
        self.codecs.iter().map(|codec| codec.margin()).max().unwrap_or(0)
    }

    fn check_head(&self, url: &Url, head: &Head) -> Result<()> {
        let genre = quoted(head.genre);
        if !self.genres.iter().any(|own| own == head.genre) {
            let fault = Fault::new(format!("this link is of the genre {genre}, not `{}`", self.genres[0]));
            return Err(fault
                .at(url.span(head.genre))
                .help("give the link in place of the puzzle, to have its genre found"));
        }
        if let Some(variant) = head.variant {
            fail!(at url.span(variant), "{} marks this link as a variant of {genre}, with other rules", quoted(variant));
        }
        if let Some(flag) = head.flags.matches(|flag| !self.display.contains(flag)).next() {
            fail!(at url.span(flag), "the flag {} asks for a variant of {genre} that the puzzle's definition lacks", quoted(flag));
        }
        Ok(())
    }

    fn check_rules(&self, machine: &mut Machine, place: Option<Span>) -> Result<()> {
        let Some(only) = &self.only else { return Ok(()) };
        if machine.eval(only)?.is_true().at(only.span)? {
            return Ok(());
        }
        let fault = Fault::new(format!("on the site, `{}` has other rules for an instance like this", self.genres[0]));
        Err(match place {
            Some(place) => fault.at(place).label(only.span, "the rules agree only where this holds"),
            None => fault.at(only.span).help("the rules agree only where this holds"),
        })
    }

    fn read(&self, url: &Url, head: &Head, program: &Program, world: &World, limits: &Limits) -> Result<Clues> {
        self.check_head(url, head)?;
        let (size, size_span, mut body) = url.size(head)?;
        let mut machine = Machine::new(&program.globals, world, limits.clone());
        let mut reading = Reading::new(world, size);
        for codec in &self.codecs {
            const BYTES_PER_CELL: usize = 128;
            machine.budget.hold(size.area() * BYTES_PER_CELL);
            machine.budget.spend(size.area())?;
            codec.read(&mut body, &mut reading)?;
        }
        let last = self.codecs.last().and_then(|codec| codec.packing());
        if !body.rest.is_empty() && !last.is_some_and(|packing| packing.is_padding(body.rest)) {
            let fault = Fault::new("the link goes on after the puzzle has ended").at(body.span(body.rest));
            return Err(fault.label(size_span, "its columns and rows"));
        }
        let clues = reading.finish()?;

        let Size { rows, cols } = size.grown(self.margin());
        let sizes = ["height", "width"].into_iter().zip([rows, cols]);
        for (name, length) in sizes.clone() {
            input_name(&program.globals, name).into_iter().for_each(|global| world.set(global, length.into()));
        }
        program.input.fill_in_but(world, |global| self.implies.iter().any(|implied| implied.0 == global));
        for (global, node) in &self.implies {
            world.set(*global, machine.eval(node)?);
        }
        for ((name, length), node) in sizes.zip(&self.size) {
            let fixed = input_name(&program.globals, name).and_then(|global| program.input.fixed_size(global));
            match machine.size(fixed.unwrap_or(node))? {
                own if own == length => {}
                own => fail!(at size_span, "the `{name}` of this link is {length}, but the puzzle's is {own}"),
            }
        }
        self.check_rules(&mut machine, Some(size_span)).map(|()| clues)
    }

    /// The URL of the instance that `machine` has read.
    fn write(&self, program: &Program, machine: &mut Machine, clues: &Clues) -> Result<String> {
        check_defaults(program, machine)?;
        self.check_rules(machine, None)?;
        let mut values = vec![Value::None; program.globals.len()];
        for global in program.input.names() {
            values[global] = machine.global(global)?.clone();
        }
        let named = ["height", "width"].map(|name| input_name(&program.globals, name));
        let [rows, cols] = [0, 1].map(|axis| {
            let length = named[axis].map_or_else(|| machine.size(&self.size[axis]), |global| values[global].size())?;
            let length = length.checked_sub(self.margin()).filter(|&length| length > 0);
            length.ok_or_else(|| Fault::new("a link cannot hold a board with no cells"))
        });
        let size = Size { rows: rows?, cols: cols? };
        area(size.rows, size.cols)?;

        let mut writing = Writing::new(machine, clues, values, size);
        named.into_iter().flatten().for_each(|global| _ = writing.take_whole(global));
        for (global, node) in &self.implies {
            if writing.take_whole(*global) != machine.eval(node)? {
                return Err(writing.refuse_whole(*global).label(node.span, "on the site it is always this"));
            }
        }
        let mut url = format!("{SITE}{}/{}/{}/", self.genres[0], size.cols, size.rows);
        self.codecs.iter().try_for_each(|codec| codec.write(&mut writing, &mut url))?;
        program.input.names().try_for_each(|global| writing.check_taken(global))?;
        // Chat programs leave a last full stop out of a link.
        if !url.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/') {
            url.push('/');
        }
        Ok(url)
    }
}

impl Definition {
    /// What puzz.link calls this puzzle, as its `link` lists the names. Without a `link` there are none.
    pub fn link_names(&self) -> impl Iterator<Item = &str> {
        self.program.link.iter().flat_map(|link| &link.genres).map(String::as_str)
    }
}

impl Instance {
    /// The URL at which puzz.link plays this instance. Nothing is fetched.
    ///
    /// It is an error if the definition has no `link`, or if the URL would lose or change any part of the instance.
    ///
    /// ```
    /// use pleiad::prelude::*;
    ///
    /// let url = "https://puzz.link/p?slither/3/2/3ah";
    /// let definition = Definition::open(&Registry::standard(), url)?;
    /// let instance = definition.instantiate(&[], Some(&Source::link(url)), &Limits::default())?;
    /// assert_eq!(instance.text()?, "2 3\n3 0 -\n- - -\n");
    /// assert_eq!(instance.link()?, "https://puzz.link/p?slither/3/2/3ah");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn link(&self) -> Result<String, Diagnostic> {
        let link = self.program.link.as_ref().ok_or_else(missing);
        let url =
            link.and_then(|link| link.write(&self.program, &mut self.writing_machine(), &self.built.builder.clues));
        url.map_err(|fault| self.sources.diagnose(fault))
    }
}

fn genres(ron: &Ron) -> Result<Vec<String>> {
    let listed = if let Data::Text(_) = ron.data { std::slice::from_ref(ron) } else { ron.list()? };
    if listed.is_empty() {
        fail!(at ron.span, "expected at least one name");
    }
    let genre = |ron: &Ron| match ron.string()? {
        name if !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') => Ok(name.to_owned()),
        other => fail!(at ron.span, "expected the name of a genre as it stands in a URL, found {}", quoted(other)),
    };
    listed.iter().map(genre).collect()
}

fn input_name(globals: &Globals, name: &str) -> Option<usize> {
    globals.find(name).filter(|&global| matches!(globals[global].role, Role::Input))
}

/// A URL has no place for parameters, so the site would play their defaults.
fn check_defaults(program: &Program, machine: &mut Machine) -> Result<()> {
    for param in program.params.iter() {
        if let Role::Define(default) = &program.globals[param.global].role
            && *machine.global(param.global)? != machine.eval(default)?
        {
            fail!("a link cannot hold the parameter `{}`, which is not at its default", param.name);
        }
    }
    Ok(())
}

/// The fault of a puzzle that was asked to read or write a URL, and has no `link`.
fn missing() -> Fault {
    Fault::new("this puzzle has no `link` field, so it has no form as a URL")
        .help("either the site lacks the genre, or this variant changes the rules of one that the site has")
}

/// Reads `text`, which starts at `base`, as a URL if it is one, and otherwise by the puzzle's `input`.
pub(super) fn read_instance(
    program: &Program,
    text: &str,
    base: u32,
    new_world: impl Fn() -> World,
    limits: &Limits,
) -> Result<(World, Clues)> {
    let written = match (!is_link(text)).then(|| program.input.read(text, base, &program.globals, &new_world, limits)) {
        None => text,
        Some(Err(fault)) if fault.is_stop() => return Err(fault),
        Some(Err(fault)) if starts_like_one(text) => {
            return Err(fault.help("a link stands alone and unbroken; for a link on each line, use --lines"));
        }
        Some(Err(fault)) => below_title(text).ok_or(fault)?,
        Some(read) => return read,
    };
    let (url, world) = (Url::new(written, Span::of_part(base, text, written).start), new_world());
    let head = url.head()?;
    let link = program.link.as_ref().ok_or_else(|| missing().at(url.span(head.genre)))?;
    link.read(&url, &head, program, &world, limits).map(|clues| (world, clues))
}
