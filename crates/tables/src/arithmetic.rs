//! Which lines of a table are sums of the lines above them.

use rust_decimal::Decimal;

use crate::{Grid, Line};

/// Up to this many terms may have any signs. More must all be added, or all taken from the first.
const MAX_FREE_TERMS: usize = 8;
const MAX_TERMS: usize = 30;

/// A line that is the sum of others.
#[derive(Debug, Clone)]
pub struct Sum {
    pub line: usize,
    pub terms: Vec<usize>,
    /// No term is taken away.
    pub is_addition: bool,
    /// The columns in which it misses, though it holds in others.
    pub fails: Vec<usize>,
}

/// Whether some terms give a total: by addition alone, and in all but which columns.
type Test<'t> = dyn Fn(&[&Line], &Line) -> Option<(bool, Vec<usize>)> + 't;

#[derive(Debug, Clone, Default)]
pub struct Proof {
    pub sums: Vec<Sum>,
}

/// Whether `sum` is `total`, allowing for the rounding of so many terms.
pub fn is_near(sum: Decimal, total: Decimal, terms: usize) -> bool {
    let last_digit = Decimal::new(1, total.scale());
    (sum - total).abs() <= last_digit * Decimal::from(terms.div_ceil(2))
}

pub fn adds_up(values: impl IntoIterator<Item = Decimal>, total: Decimal) -> bool {
    let (count, sum) =
        values.into_iter().fold((0, Decimal::ZERO), |(n, sum), it| (n + 1, sum.saturating_add(it)));
    count > 1 && is_near(sum, total, count)
}

impl Proof {
    /// The sums that hold in `columns`, with any signs.
    pub fn of(grid: &Grid, columns: &[usize]) -> Self {
        let exactly = |terms: &[&Line], total: &Line| signs(terms, total, columns, true);
        let mostly = |terms: &[&Line], total: &Line| signs(terms, total, columns, false);
        Self::by(grid, &[&exactly, &mostly])
    }

    /// The plain additions of one column.
    pub fn additions(grid: &Grid, column: usize) -> Self {
        let adds = |terms: &[&Line], total: &Line| {
            let values = terms.iter().map(|term| term.value(column).unwrap_or_default());
            adds_up(values, total.value(column).filter(|it| !it.is_zero())?)
                .then(|| (true, Vec::new()))
        };
        Self::by(grid, &[&adds])
    }

    /// A total takes the place of its terms, as it does for a reader going down the page.
    fn by(grid: &Grid, tests: &[&Test]) -> Self {
        let (mut sums, mut open) = (Vec::new(), Vec::<usize>::new());
        for (index, line) in grid.lines.iter().enumerate() {
            let find = |test: &&Test| {
                (2..=open.len().min(MAX_TERMS)).find_map(|count| {
                    let terms = open.get(open.len() - count..)?;
                    let (is_addition, fails) =
                        test(&Vec::from_iter(terms.iter().map(|term| &grid.lines[*term])), line)?;
                    Some(Sum { line: index, terms: terms.to_vec(), is_addition, fails })
                })
            };
            if let Some(sum) = tests.iter().find_map(find) {
                open.truncate(open.len() - sum.terms.len());
                sums.push(sum);
            }
            open.push(index);
        }
        Self { sums }
    }

    /// The lines that `line` is made of and that are no sums themselves.
    pub fn leaves(&self, line: usize) -> Vec<usize> {
        match self.sum_at(line) {
            Some(sum) => sum.terms.iter().flat_map(|term| self.leaves(*term)).collect(),
            None => vec![line],
        }
    }

    pub fn sum_at(&self, line: usize) -> Option<&Sum> {
        self.sums.iter().find(|sum| sum.line == line)
    }

    fn with(&self, line: usize) -> impl Iterator<Item = &Sum> {
        self.sums.iter().filter(move |sum| sum.line == line || sum.terms.contains(&line))
    }

    pub fn confirms(&self, line: usize, column: usize) -> bool {
        self.with(line).any(|sum| !sum.fails.contains(&column))
    }

    /// Whether the amount is only in sums that hold in other columns and not in its own.
    pub fn doubts(&self, line: usize, column: usize) -> bool {
        self.with(line).next().is_some() && !self.confirms(line, column)
    }
}

/// Whether `terms` give `total` by addition alone, and the columns in which they do not give it.
/// A sum that is not `exact` in all columns counts only if it could hardly be chance.
fn signs(
    terms: &[&Line],
    total: &Line,
    columns: &[usize],
    exact: bool,
) -> Option<(bool, Vec<usize>)> {
    let valued = |column: &usize| Some((*column, total.value(*column).filter(|it| !it.is_zero())?));
    let totals = Vec::from_iter(columns.iter().filter_map(valued));
    let all_but_first = (1u32 << terms.len()) - 2;
    let is_free = exact && terms.len() <= MAX_FREE_TERMS && totals.len() > 1;
    let others = (2..all_but_first).step_by(2).take_while(|_| is_free);
    let values = Vec::from_iter(totals.iter().map(|(column, _)| {
        Vec::from_iter(terms.iter().map(|term| term.value(*column).unwrap_or_default()))
    }));
    // Bit `n` of a choice takes term `n` away.
    [0, all_but_first].into_iter().chain(others).find_map(|choice| {
        let sum = |values: &[Decimal]| {
            let signed = values
                .iter()
                .enumerate()
                .map(|(n, it)| if choice >> n & 1 == 1 { -*it } else { *it });
            signed.fold(Decimal::ZERO, Decimal::saturating_add)
        };
        let mut results = totals
            .iter()
            .zip(&values)
            .map(|((column, total), values)| (*column, *total, sum(values)));
        if exact {
            let holds = !totals.is_empty()
                && results.all(|(_, total, sum)| is_near(sum, total, terms.len()));
            return holds.then(|| (choice == 0, Vec::new()));
        }
        let results = Vec::from_iter(results);
        let is_sure = |(_, total, sum): &(usize, Decimal, Decimal)| {
            total.mantissa().abs() >= 300 && is_near(*sum, *total, 2)
        };
        let is_far = |(_, total, sum): &&(usize, Decimal, Decimal)| {
            (sum - total).abs() > total.abs() / Decimal::from(200)
        };
        results
            .iter()
            .any(is_sure)
            .then(|| (choice == 0, results.iter().filter(is_far).map(|it| it.0).collect()))
    })
}
