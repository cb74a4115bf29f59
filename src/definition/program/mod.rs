//! A definition as it is kept: every field parsed and checked, and every name resolved.

pub(super) mod board;
pub(super) mod example;
pub(super) mod globals;
pub(super) mod goal;
pub(super) mod output;
pub(super) mod params;
pub(super) mod rule;
pub(super) mod variables;

use std::sync::OnceLock;

use self::board::Layout;
use self::globals::{BOARD, Globals, Role};
use self::goal::{Aim, Hint};
use self::params::{Kind, Param, Params};
use self::rule::Rule;
use self::variables::Declaration;
use super::draw::Plan;
use super::fault::{Result, Sources, Span, fail};
use super::file::extends::Fields;
use super::file::tree::Ron;
use super::input::Input;
use super::instance::slips::{Comparand, Habits};
use super::link::Link;
use super::recipe::Recipe;
use super::syntax::{Scope, Signature};
use super::value::Value;
use super::{Diagnostic, Example, Registry};

pub(super) struct Program {
    pub name: Option<String>,
    pub about: String,
    pub sources: Sources,
    pub globals: Globals,
    pub params: Params,
    pub input: Input,
    /// The globals of the variables, in order, and then those of the helpers.
    pub answers: Vec<usize>,
    pub helpers: Vec<usize>,
    pub rules: Vec<Rule>,
    pub search: Vec<Hint>,
    pub goal: Aim,
    pub output: Option<Vec<output::Section>>,
    pub draw: Option<Plan>,
    pub link: Option<Link>,
    /// One that is inherited may not suit this definition, which matters only to someone who uses it.
    pub recipe: Option<Result<Recipe, Diagnostic>>,
    pub examples: Vec<Example>,
    pub comparands: Vec<Comparand>,
    pub habits: OnceLock<Habits>,
}

/// An entry of one of the maps of names.
struct Named<'r> {
    field: &'static str,
    layer: usize,
    global: usize,
    parameters: Vec<(String, Span)>,
    ron: &'r Ron<'r>,
}

impl Program {
    /// The global and the value of each parameter that is `given`.
    pub fn read_params(&self, given: &[(String, String)]) -> Result<Vec<(usize, Value)>, Diagnostic> {
        self.params.read(given).map_err(|fault| self.sources.diagnose(fault))
    }

    /// Compiles a chain of definitions, base first.
    pub fn compile(layers: &[Fields], registry: &Registry, sources: &Sources) -> Result<Self> {
        let latest =
            |field: &str| layers.iter().enumerate().rev().find_map(|(layer, own)| Some((layer, own.field(field)?)));
        let field = |field: &str| latest(field).map(|(_, ron)| ron);
        let own = |field: &str| layers.last().and_then(|layer| layer.field(field));

        // Every name is declared before any expression is parsed, so their order does not matter.
        let mut globals = Globals::default();
        globals.plugins.clone_from(&registry.functions);
        let named = declare(layers, &mut globals)?;
        let input =
            latest("input").map(|(layer, ron)| Input::parse(ron, layer, field("board"), &mut Scope::new(&mut globals)));
        let input = input.transpose()?.unwrap_or_default();
        if let Some(ron) = field("board") {
            globals[BOARD].role = Role::Board(Some(Layout::parse(ron, &mut Scope::new(&mut globals))?.into()));
            globals[BOARD].span = ron.span;
        }
        let mut params = Params::default();
        for entry in &named {
            if globals[entry.global].layer == entry.layer {
                globals[entry.global].role = entry.define(&mut globals, &mut params, sources)?;
            }
        }
        let mut rules = Vec::new();
        for listed in layers.iter().filter_map(|layer| layer.field("rules")) {
            rules.extend(each_of(listed, |ron| Rule::parse(ron, registry, Scope::new(&mut globals)))?);
        }
        let scope = &mut Scope::new(&mut globals);
        let search = field("search").map_or(Ok(Vec::new()), |ron| each_of(ron, |ron| Hint::parse(ron, scope)))?;
        let goal = field("goal").map_or(Ok(Aim::Any), |ron| Aim::parse(ron, scope))?;
        let output = field("output").map(|ron| each_of(ron, |ron| output::Section::parse(ron, scope))).transpose()?;
        let draw = Plan::parse(layers.iter().filter_map(|layer| layer.field("draw")), own("draw"), scope)?;
        let link = Link::inherited(layers).map(|ron| Link::parse(ron, &input, scope)).transpose()?;

        let sections =
            output.iter().flatten().flat_map(output::Section::nodes).chain(draw.iter().flat_map(Plan::nodes));
        let hints = search.iter().map(|hint| &hint.on).chain(goal.objective());
        let read = input.nodes().chain(link.iter().flat_map(Link::nodes));
        globals.analyse(read.chain(rules.iter().flat_map(Rule::nodes)).chain(hints).chain(sections))?;
        link.iter().try_for_each(|link| link.check_constant(&globals))?;

        let sections = output.iter().flatten().flat_map(output::Section::nodes);
        let comparands =
            Comparand::all(&globals, rules.iter().flat_map(Rule::nodes).chain(goal.objective()).chain(sections));

        let examples = own("examples").map_or(Ok(&[][..]), Ron::list)?.iter().zip(1..);
        let examples =
            examples.map(|(ron, number)| Example::parse(ron, number, &params, sources)).collect::<Result<_>>()?;
        let [answers, helpers] = [false, true].map(|is_helper| declared(&named, &globals, is_helper));
        // An empty list lets a variant do without its base's.
        let steps = field("generate").filter(|ron| !ron.list().is_ok_and(<[Ron]>::is_empty));
        let recipe = match steps.map(|ron| Recipe::parse(ron, &mut globals, &input, registry, sources)) {
            Some(Err(fault)) if own("generate").is_some() => return Err(fault),
            parsed => parsed.map(|recipe| recipe.map_err(|fault| sources.diagnose(fault))),
        };
        Ok(Self {
            name: own("name").map(Ron::string).transpose()?.map(str::to_owned),
            about: field("about").map_or(Ok(""), Ron::string)?.into(),
            sources: sources.clone(),
            globals,
            params,
            input,
            answers,
            helpers,
            rules,
            search,
            goal,
            output,
            draw,
            link,
            recipe,
            examples,
            comparands,
            habits: OnceLock::new(),
        })
    }
}

fn each_of<T>(list: &Ron, parse: impl FnMut(&Ron) -> Result<T>) -> Result<Vec<T>> {
    list.list()?.iter().map(parse).collect()
}

fn declare<'r>(layers: &[Fields<'r>], globals: &mut Globals) -> Result<Vec<Named<'r>>> {
    let mut named = Vec::new();
    for (layer, fields) in layers.iter().enumerate() {
        for field in ["params", "variables", "helpers", "define"] {
            for (key, ron) in fields.field(field).map_or(Ok(&[][..]), Ron::map)? {
                let (name, parameters): Signature = Scope::new(globals).signature(key)?;
                if parameters.is_some() && field != "define" {
                    fail!(at key.span, "only `define` can hold a function");
                }
                let global = globals.declare(&name, key.span, layer, Role::Pending)?;
                globals[global].arity = parameters.as_ref().map(Vec::len);
                named.push(Named { field, layer, global, parameters: parameters.unwrap_or_default(), ron });
            }
        }
    }
    Ok(named)
}

/// The globals of the helpers, or of the other variables. One that a later layer replaces keeps its place.
fn declared(named: &[Named], globals: &Globals, is_helper: bool) -> Vec<usize> {
    let mut seen = vec![false; globals.len()];
    let listed = named.iter().filter(|entry| matches!(entry.field, "variables" | "helpers")).map(|entry| entry.global);
    let wanted = |&global: &usize| matches!(&globals[global].role, Role::Variables(own) if own.is_helper == is_helper);
    listed.filter(wanted).filter(|&global| !std::mem::replace(&mut seen[global], true)).collect()
}

impl Named<'_> {
    fn define(&self, globals: &mut Globals, params: &mut Params, sources: &Sources) -> Result<Role> {
        let Self { ron, global, .. } = *self;
        let mut scope = Scope::new(globals);
        Ok(match self.field {
            "params" => {
                let (name, default) = (scope.globals[global].name.clone(), sources.text(ron.span).into());
                params.push(Param { name, global, default, span: ron.span, kind: Kind::of(ron) });
                Role::Define(scope.data(ron)?)
            }
            "define" => scope.bind(&self.parameters).and_then(|()| scope.expression(ron)).map(Role::Define)?,
            field => Role::Variables(Declaration::parse(ron, field == "helpers", &mut scope)?.into()),
        })
    }
}
