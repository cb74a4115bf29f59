//! From a URL to the definition that can read it.

use super::address::Url;
use crate::definition::fault::{Fault, Sources};
use crate::definition::phrases::quoted;
use crate::definition::{Definition, Diagnostic, Registry, Source};

/// The puzzle of `registry` whose `link` has the genre of `url`. One that was added comes before a built-in one.
pub(in crate::definition) fn find_genre(registry: &Registry, url: &str) -> Result<Definition, Diagnostic> {
    let (source, mut sources) = (Source::link(url), Sources::default());
    let url = Url::new(source.text(), sources.add(&source));
    let genre = url.head().map_err(|fault| sources.diagnose(fault))?.genre;
    // Only a definition that spells the name out is worth parsing.
    let (spelt, mut broken) = (format!("\"{genre}\""), None);
    for name in registry.mentioning(&spelt) {
        match Definition::open(registry, name) {
            Ok(definition) if definition.link_names().any(|own| own == genre) => return Ok(definition),
            other => broken = broken.or(other.err()),
        }
    }
    let unknown = || {
        let fault = Fault::new(format!("no puzzle here has the genre {} of this link", quoted(genre)));
        let help = "a definition of your own reads such links if it has a `link` field";
        sources.diagnose(fault.at(url.span(genre)).help(help))
    };
    Err(broken.unwrap_or_else(unknown))
}
