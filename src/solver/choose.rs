//! Which method a task gets.

use super::Method;
use super::cover;
use super::depth_first::DepthFirst;
use super::search::{Search, Task};
use crate::kernel::{Limits, Meter};
use crate::model::{Error, Lowering, Model};

pub(super) fn search(model: &Model, task: Task, method: Method, limits: &Limits) -> Result<Box<dyn Search>, Error> {
    let mut meter = Meter::new(limits.clone());
    let objective = if let Task::Improve { objective, .. } = task { Some(objective) } else { None };
    let (network, layout) = model.lower(Lowering { learning: false, objective }, &mut meter)?;
    let may_cover = matches!(task, Task::Find | Task::List | Task::Count) && layout.is_determined;
    let wants_cover = method == Method::Cover || (method == Method::Auto && layout.hints.is_empty());
    if may_cover
        && wants_cover
        && let Some(cover) = cover::search(&network, matches!(task, Task::Count), &meter)
    {
        return Ok(cover);
    }
    Ok(Box::new(DepthFirst::new(network, layout, task, meter)))
}
