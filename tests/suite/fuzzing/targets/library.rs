//! From a text to its answer by library calls, which show more of a result than the command line does.

use std::time::{Duration, Instant};

use pleiad::authoring::{Generation, Generator};
use pleiad::definition::{Definition, Diagnostic, Source};
use pleiad::{Error, Limits, Method, Outcome, Solver};

use super::REGISTRY;

/// The clock only cuts long work short.
fn limits() -> Limits {
    Limits { deadline: Some(Instant::now() + Duration::from_millis(10)), memory: Some(16 << 20), cancel: None }
}

/// An error has to point at whole characters of its source.
pub fn located(result: Result<(), Diagnostic>) {
    let Some(error) = result.err().filter(|error| error.stopped().is_none()) else { return };
    let (source, range) = error.location().unwrap_or_else(|| panic!("`{error}` has no place"));
    assert!(source.text().get(range).is_some(), "{error}");
    assert!(error.labels().iter().all(|label| label.source.text().get(label.range.clone()).is_some()), "{error}");
}

/// Parses a definition, and solves its first two examples.
pub fn examples(text: &[u8]) {
    located(Source::decode("puzzle.ron", text).and_then(|source| {
        let definition = Definition::parse(&REGISTRY, source)?;
        let examples = definition.examples().iter().take(2);
        let mut complete = examples.filter(|example| example.input.is_some() == definition.takes_input());
        complete.try_for_each(|example| solve(&definition, &example.params, example.input.as_ref()))
    }));
}

/// Whatever is generated, even after a stop, has one solution.
pub fn generate(text: &[u8]) {
    let Ok(definition) = Source::decode("puzzle.ron", text).and_then(|source| Definition::parse(&REGISTRY, source))
    else {
        return;
    };
    let generate =
        |params: &[(String, String)]| Generator::new(&definition).params(params).limits(limits()).generate(1);
    let outcome = generate(&[("height".into(), "4".into())]).or_else(|_| generate(&[]));
    if let Ok(Outcome::Complete(Generation::Made(puzzle)) | Outcome::Stopped { so_far: Generation::Made(puzzle), .. }) =
        outcome
    {
        let count = Solver::new(puzzle.instance.model()).method(Method::DepthFirst).limits(limits()).count();
        assert!(count.unwrap().complete().is_none_or(|count| count == 1u32.into()), "{}", puzzle.text);
    }
}

/// What a URL holds can be written as text and as a URL, and both read back as the same.
pub fn link(url: &str) {
    let Ok(definition) = Definition::open(&REGISTRY, url) else { return };
    let load = |source: Source| definition.instantiate(&[], Some(&source), &limits());
    located(load(Source::link(url)).and_then(|instance| {
        let text = instance.text().unwrap_or_else(|error| panic!("{error}"));
        for written in [text.clone(), instance.link().unwrap_or_else(|error| panic!("{error}"))] {
            match load(Source::new("written", &written)) {
                Ok(again) => assert_eq!(again.text().unwrap(), text, "through {written}"),
                Err(error) => assert!(error.stopped().is_some(), "{error} in {written}"),
            }
        }
        solve(&definition, &[], Some(&Source::link(url)))
    }));
}

/// The methods that finish in time have to agree on the least solution, and on the count if there is one.
pub fn solve(definition: &Definition, params: &[(String, String)], input: Option<&Source>) -> Result<(), Diagnostic> {
    let instance = definition.instantiate(params, input, &limits())?;
    let solver = |method| Solver::new(instance.model()).method(method).limits(limits());
    let locate = |error: Error| {
        assert!(!matches!(error, Error::Faulty { .. }), "{error}");
        instance.locate(error)
    };
    let Some(first) = solver(Method::DepthFirst).first().map_err(locate)?.complete() else { return Ok(()) };
    if let Some(learned) = solver(Method::Learning).first().map_err(locate)?.complete() {
        let [first, learned] = [&first, &learned].map(|found| found.as_ref().map(|found| instance.values(found)));
        assert!(first.zip(learned.as_ref()).is_none_or(|(a, b)| a.differences(b).is_empty()));
    }
    let mut counts = Vec::new();
    for method in Method::ALL {
        let Some(count) = solver(method).count().map_err(locate)?.complete() else { break };
        assert_eq!(count == 0u32.into(), first.is_none(), "by {method}");
        counts.push(count);
    }
    assert!(counts.windows(2).all(|pair| pair[0] == pair[1]), "{counts:?}");

    for constraint in 0..instance.model().constraint_count().min(3) {
        instance.says(constraint, first.as_ref());
    }
    first.map_or(Ok(()), |solution| instance.answer(&solution).map(drop))
}
