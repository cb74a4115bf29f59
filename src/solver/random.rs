//! Random solutions: uniform if they can be listed or swept, and otherwise by a search that is steered at random.

use fastrand::Rng;

use super::search::{Job, Step, Task};
use super::sweep::{Budget, Sweep, random_value};
use super::{Assuming, Method, Outcome, Solver};
use crate::expr::Expr;
use crate::kernel::{BoolVar, IntVar, State, Stop};
use crate::model::{Constraint, Error, Post, Solution};

/// Listing all the solutions is given up after this many of them, or this many dead ends.
const MOST_LISTED: usize = 4096;
const MOST_CONFLICTS: u64 = 50_000;

/// Each clash among the wishes costs a pass over them all, so only this many are traced.
const MOST_CLASHES: usize = 64;

/// A few seconds of work.
const SWEEP: Budget = Budget { free: 1 << 23, to_finish: 1 << 31 };

/// A solution drawn at random.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The solution.
    pub solution: Solution,
    /// Whether every solution was equally likely. If not, each had some chance.
    pub is_uniform: bool,
}

impl Solver<'_> {
    /// A random solution, if there is one. The same seed gives the same solution.
    ///
    /// Every solution is equally likely if a [sweep](Method::Sweep) can count them in a few seconds
    /// (with that method set, in any time), or if they are few enough to list. [`Sample::is_uniform`] tells.
    ///
    /// ```
    /// use pleiad::prelude::*;
    ///
    /// let mut model = Model::new();
    /// let dice = [(); 40].map(|()| model.int(1..=6));
    /// model.add(Sum::of(dice).eq(200));
    /// let sample = Solver::new(&model).random(7)?.found().unwrap();
    /// assert!(sample.is_uniform);
    /// assert_eq!(dice.map(|die| sample.solution.get(die)).iter().sum::<i64>(), 200);
    /// # Ok::<(), pleiad::Error>(())
    /// ```
    pub fn random(&mut self, seed: u64) -> Result<Outcome<Option<Sample>>, Error> {
        Outcome::of(|sample| self.draw(&mut Rng::with_seed(seed)).map(|drawn| *sample = drawn))
    }

    fn draw(&mut self, rng: &mut Rng) -> Result<Option<Sample>, Error> {
        let uniform = |solution| Sample { solution, is_uniform: true };
        if self.method != Method::Sweep
            && let Some(drawn) = self.draw_from_list(rng)?
        {
            return Ok(drawn.map(uniform));
        }
        if matches!(self.method, Method::Auto | Method::Sweep) {
            let mut sweep = Sweep::new(self.model, &self.limits, true)?;
            if let Some(count) = sweep.run(if self.method == Method::Sweep { Budget::UNLIMITED } else { SWEEP })? {
                self.stats = sweep.stats();
                match (count.bits() > 0).then(|| sweep.sample(rng)).transpose() {
                    Err(Error::Stopped(Stop::Memory)) => {}
                    drawn => return Ok(drawn?.map(uniform)),
                }
            }
        }
        Ok(self.steer(rng)?.map(|solution| Sample { solution, is_uniform: false }))
    }

    /// One of all the solutions, unless listing them takes too long.
    fn draw_from_list(&mut self, rng: &mut Rng) -> Result<Option<Option<Solution>>, Error> {
        let job = Job { model: self.model, task: Task::List, method: self.method, within: &[] };
        let (mut search, mut drawn) = (job.start(&self.limits)?, None);
        for seen in 1..=MOST_LISTED {
            let step = search.advance(MOST_CONFLICTS)?;
            self.stats = search.stats();
            match step {
                Step::Solution if rng.usize(..seen) == 0 => drawn = Some(search.solution()?),
                Step::Solution => {}
                Step::Exhausted => return Ok(Some(drawn)),
                Step::Paused => break,
            }
        }
        Ok(None)
    }

    /// Wishes for a random value for each answer, and drops the wishes that clash until the rest can be met.
    /// If they go on clashing, the rest only lead the way.
    fn steer(&mut self, rng: &mut Rng) -> Result<Option<Solution>, Error> {
        let mut model = self.model.clone();
        let mut wishes: Vec<BoolVar> = Vec::new();
        for x in self.model.answers().filter(|&x| !self.model.store.is_fixed(x)) {
            let value = random_value(&self.model.store, x, rng);
            wishes.push(x.word().map(|x| x.equals(value)).unwrap_or_else(|| {
                let wish = model.bool();
                model.mark_helper(wish);
                model.add_when(wish, Equals(x, value));
                wish
            }));
        }
        rng.shuffle(&mut wishes);
        let mut solver = Solver::new(&model).limits(self.limits.clone()).incremental()?;
        let mut clashes = 0;
        loop {
            if clashes == MOST_CLASHES {
                solver.suggest(&std::mem::take(&mut wishes));
            }
            clashes += 1;
            let outcome = solver.solve(&wishes)?;
            self.stats = solver.stats();
            match outcome {
                Outcome::Stopped { why, .. } => return Err(why.into()),
                Outcome::Complete(Assuming::Solved(found)) => return Ok(Some(Solution::new(self.model, &found.words))),
                Outcome::Complete(Assuming::Clash(clash)) if !clash.is_empty() => {
                    wishes.retain(|wish| !clash.contains(wish))
                }
                Outcome::Complete(_) => return Ok(None),
            }
        }
    }
}

/// A wish for a variable that is too wide to have a Boolean for each value.
struct Equals(IntVar, i64);

impl Constraint for Equals {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.0]
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        values[0] == self.1
    }

    fn post(&self, post: &mut Post) {
        post.require(&Expr::from(self.0).equals(self.1));
    }
}
