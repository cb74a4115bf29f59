//! Relations given by their rows, or small enough to be listed.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::Post;
use super::integers::fits;
use crate::expr::{Expr, Node, Op};
use crate::kernel::{BoolVar, Event, IntVar, Ranges, State, WordVar, set_bits};
use crate::propagators::{Checking, CompactTable};

/// The most steps of evaluation spent on listing one relation.
const BUDGET: u64 = 1 << 18;

/// The open variables under some views, with their values, to be run through like an odometer.
struct Tuples {
    columns: SmallVec<[IntVar; 4]>,
    domains: SmallVec<[Vec<i64>; 4]>,
    /// The views, each with its column unless it is fixed.
    views: Vec<(IntVar, Option<usize>)>,
    /// The value of each view.
    values: Vec<i64>,
}

impl Tuples {
    /// `None` if there are more than `most_columns` open variables, or listing them is over budget.
    fn of(state: &impl State, views: &[IntVar], most_columns: usize) -> Option<Self> {
        let mut columns: SmallVec<[IntVar; 4]> = SmallVec::new();
        let mut cost = views.len() as u64;
        for x in views.iter().filter(|&&x| !state.is_fixed(x)).map(|x| x.underlying()) {
            if !columns.contains(&x) {
                cost = cost.saturating_mul(state.size(x));
                columns.push(x);
            }
            if cost > BUDGET || columns.len() > most_columns {
                return None;
            }
        }
        Some(Self {
            domains: columns.iter().map(|&x| state.values(x).collect()).collect(),
            views: views.iter().map(|&x| (x, columns.iter().position(|column| column.aliases(x)))).collect(),
            values: views.iter().map(|&x| state.min(x)).collect(),
            columns,
        })
    }

    fn cost(&self) -> u64 {
        self.domains.iter().map(|domain| domain.len() as u64).product::<u64>() * self.views.len() as u64
    }

    /// Calls `visit` with the values of the columns and the values of the views.
    fn for_each(&mut self, mut visit: impl FnMut(&[i64], &[i64])) {
        let mut places: SmallVec<[usize; 8]> = self.domains.iter().map(|_| 0).collect();
        let mut row: SmallVec<[i64; 8]> = self.domains.iter().map(|domain| domain[0]).collect();
        loop {
            for (value, &(view, column)) in self.values.iter_mut().zip(&self.views) {
                *value = column.map_or(*value, |column| view.seen_as(row[column]));
            }
            visit(&row, &self.values);
            let has_more = (0..row.len()).rev().any(|column| {
                places[column] = (places[column] + 1) % self.domains[column].len();
                row[column] = self.domains[column][places[column]];
                places[column] > 0
            });
            if !has_more {
                return;
            }
        }
    }
}

fn evaluate(expr: &Expr, values: &[i64]) -> Option<i128> {
    let mut values = values.iter();
    expr.evaluate_wide(&mut |_| *values.next().expect("a value for each variable"))
}

impl Post<'_> {
    /// Requires `columns` to equal one of `rows`, each of which has a value for every column.
    pub fn table<'r>(&mut self, columns: &[IntVar], rows: impl IntoIterator<Item = &'r [i64]>) {
        self.guarded_table(self.guard, columns, rows);
    }

    /// Prunes by [`is_satisfied`](crate::Constraint::is_satisfied) alone: as a table if the scope
    /// is small, and otherwise once a single variable is open.
    pub fn by_checking(&mut self) {
        let constraint = self.model.constraints[self.origin].constraint.clone();
        let scope = constraint.scope();
        let is_satisfied = move |values: &[i64]| constraint.is_satisfied(values);
        match Tuples::of(self.store(), &scope, usize::MAX) {
            Some(tuples) => self.keep_tuples(self.guard, tuples, is_satisfied),
            None => {
                let checking = Checking { scope: scope.clone(), is_satisfied, values: Vec::new() };
                self.propagator(checking).watch(scope, Event::Fixed);
            }
        }
    }

    /// The tuples under an expression, if listing them prunes better than taking it apart would.
    fn tuples_under(&self, expr: &Expr) -> Option<Tuples> {
        let node = expr.node().filter(|node| node.arithmetic && u64::from(node.size) < BUDGET / 64)?;
        let compared = if let Op::Among(_) = node.op { node.args[0].node() } else { Some(node) };
        if compared.is_none_or(Node::is_plain_sum) {
            return None;
        }
        let mut views = Vec::with_capacity(node.size as usize);
        expr.variables(&mut views);
        let tuples = Tuples::of(self.store(), &views, if node.nonlinear { usize::MAX } else { 2 })?;
        // Listing must not hide an overflow, and a wide variable would need a Boolean for each value.
        (tuples.columns.iter().all(|x| x.word().is_some()) && self.never_overflows(expr)).then_some(tuples)
    }

    fn never_overflows(&self, expr: &Expr) -> bool {
        expr.node().is_none_or(|node| fits(self.bounds(expr)) && node.args.iter().all(|arg| self.never_overflows(arg)))
    }

    /// Under `guard`, makes `condition` equal to `truth` by listing it, if that is the better way.
    pub(super) fn tabulate_condition(&mut self, guard: BoolVar, condition: &Expr, truth: bool) -> bool {
        let Some(tuples) = self.tuples_under(condition) else { return false };
        self.keep_tuples(guard, tuples, |values| evaluate(condition, values) == Some(truth.into()));
        true
    }

    /// A variable that equals `term`, defined by listing it, if that is the better way.
    pub(super) fn tabulate_function(&mut self, term: &Expr) -> Option<IntVar> {
        let mut tuples = self.tuples_under(term)?;
        self.spend(tuples.cost());
        let (mut rows, fallback) = (Vec::new(), self.bounds(term).0);
        tuples.for_each(|row, values| {
            rows.extend_from_slice(row);
            rows.push(evaluate(term, values).unwrap_or(fallback) as i64);
        });
        let rows = rows.chunks_exact(tuples.columns.len() + 1);
        let results = Ranges::of_values(rows.clone().filter_map(|row| row.last().copied()));
        if let ([x], [(0, 1)]) = (&tuples.columns[..], &results.0[..]) {
            let mask = rows.map(|row| (row[1] as u64) << row[0]).sum();
            return x.word().map(|word| crate::kernel::Variable::view(word.among(mask)));
        }
        let result = self.declare(results);
        tuples.columns.push(result);
        self.guarded_table(BoolVar::TRUE, &tuples.columns, rows);
        Some(result)
    }

    fn keep_tuples(&mut self, guard: BoolVar, mut tuples: Tuples, is_kept: impl Fn(&[i64]) -> bool) {
        self.spend(tuples.cost());
        let (mut cells, mut count) = (Vec::new(), 0);
        tuples.for_each(|row, values| {
            if is_kept(values) {
                cells.extend_from_slice(row);
                count += 1;
            }
        });
        let width = tuples.columns.len();
        self.guarded_table(guard, &tuples.columns, (0..count).map(|row| &cells[row * width..][..width]));
    }

    fn guarded_table<'r>(&mut self, guard: BoolVar, columns: &[IntVar], rows: impl IntoIterator<Item = &'r [i64]>) {
        let store = self.store();
        let is_possible = |row: &&[i64]| columns.iter().zip(*row).all(|(&x, &value)| store.contains(x, value));
        let rows: Vec<&[i64]> = rows.into_iter().filter(is_possible).collect();
        let open: SmallVec<[usize; 8]> =
            (0..columns.len()).filter(|&column| !store.is_fixed(columns[column])).collect();
        if rows.is_empty() {
            return self.guarded_clause(guard, []);
        }
        if let [first, second] = open[..]
            && let (Some(x), Some(y)) = (columns[first].word(), columns[second].word())
        {
            let mut supports = [0u64; 64];
            rows.iter().for_each(|row| supports[(row[first] - x.base()) as usize] |= 1 << (row[second] - y.base()));
            return self.relation(guard, x, y, |a, b| supports[(a - x.base()) as usize] >> (b - y.base()) & 1 == 1);
        }
        let mut entries = Vec::new();
        for &column in &open {
            let mut rows_by_value: BTreeMap<i64, Vec<u32>> = BTreeMap::new();
            (0..).zip(&rows).for_each(|(index, row)| rows_by_value.entry(row[column]).or_default().push(index));
            self.enforce_member(guard, columns[column], &Ranges::of_values(rows_by_value.keys().copied()));
            if open.len() > 1 && !self.is_settled() {
                entries
                    .extend(rows_by_value.into_iter().map(|(value, rows)| (self.equals(columns[column], value), rows)));
            }
        }
        if !entries.is_empty() {
            let table = CompactTable::new(&mut self.network.store, rows.len(), entries.into_iter());
            let entries: Vec<BoolVar> = table.entries().collect();
            let mut watches = self.guarded_propagator(guard, table);
            entries.into_iter().enumerate().for_each(|(index, holds)| _ = watches.listen_for(!holds, index));
        }
    }

    /// Under `guard`, keeps the pairs of values that `allows` accepts. Each value needs a partner.
    pub(super) fn relation(&mut self, guard: BoolVar, x: WordVar, y: WordVar, allows: impl Fn(i64, i64) -> bool) {
        let domains = [x, y].map(|word| self.store().bits(word));
        let mut partners = [[0u64; 64]; 2];
        for a in set_bits(domains[0]) {
            for b in set_bits(domains[1]).filter(|&b| allows(x.base() + i64::from(a), y.base() + i64::from(b))) {
                partners[0][a as usize] |= 1 << b;
                partners[1][b as usize] |= 1 << a;
            }
        }
        for (side, (own, other)) in [(x, y), (y, x)].into_iter().enumerate() {
            let mut left = domains[side];
            while left != 0 {
                // Values whose partners are among this one's lose their last partner with it.
                let wanted = partners[side][left.trailing_zeros() as usize];
                let those = |test: &dyn Fn(u64) -> bool| -> u64 {
                    set_bits(domains[side]).filter(|&bit| test(partners[side][bit as usize])).map(|bit| 1 << bit).sum()
                };
                left &= !those(&|theirs| theirs == wanted);
                self.guarded_clause(guard, [!own.among(those(&|theirs| theirs & !wanted == 0)), other.among(wanted)]);
            }
        }
    }
}
