//! The trait that says what must hold.

use super::Shortcut;
use super::{Automaton, Order, Post};
use crate::kernel::IntVar;

/// What must hold. The first two methods give its meaning, and are enough for right answers;
/// [`post`](Self::post) makes it fast.
///
/// ```
/// use pleiad::prelude::*;
///
/// struct Palindrome(Vec<IntVar>);
///
/// impl Constraint for Palindrome {
///     fn scope(&self) -> Vec<IntVar> { self.0.clone() }
///     fn is_satisfied(&self, values: &[i64]) -> bool { values.iter().eq(values.iter().rev()) }
/// }
///
/// let mut model = Model::new();
/// let digits = (0..5).map(|_| model.int(0..=9)).collect();
/// model.add(Palindrome(digits));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(1000u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
pub trait Constraint: Send + Sync + 'static {
    /// The variables that it speaks of. One may be listed more than once.
    fn scope(&self) -> Vec<IntVar>;

    /// Whether it holds when the [`scope`](Self::scope) has these values.
    fn is_satisfied(&self, values: &[i64]) -> bool;

    /// Sets up its pruning for one search.
    fn post(&self, post: &mut Post) {
        post.by_checking();
    }

    /// Lets a count go far past enumeration: says what to read from `order`, and gives the machine that reads it.
    ///
    /// Without one, the sweep remembers every value of the scope until it has the last. It
    /// asks only if [`post`](Self::post) has accepted the arguments.
    fn automaton(&self, _order: &mut Order) -> Option<Box<dyn Automaton>> {
        None
    }

    /// Local changes that lead from one solution to another, and never in a circle.
    ///
    /// A search for one solution, or for a second, then skips the solutions that a shortcut leads
    /// away from. That changes no verdict: the solver drops each shortcut that another constraint
    /// could notice, and takes one back before it calls a solution unique.
    fn shortcuts(&self) -> Vec<Shortcut> {
        Vec::new()
    }

    /// What an error calls it.
    fn name(&self) -> &str {
        let path = std::any::type_name::<Self>();
        path.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(path)
    }
}
