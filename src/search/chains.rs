//! The shortest chains of sure calls from some definitions to others, found breadth first.

use foldhash::{HashMap, HashSet};

use super::Scope;
use super::calls::{Calls, Step};
use super::symbols::Symbol;

/// Once this many definitions have been reached, the search goes no deeper.
const MOST_REACHED: usize = 2000;

pub struct Chains<'a> {
    reached: Vec<Reached<'a>>,
    /// The last step of each chain.
    ends: Vec<Link<'a>>,
    pub unsure_calls: usize,
    /// Whether every definition that was reached was also followed.
    pub is_exhaustive: bool,
}

struct Reached<'a> {
    definition: Symbol<'a>,
    /// The last step of each shortest way here. A start has none.
    links: Vec<Link<'a>>,
    /// How many shortest ways lead here.
    ways: u64,
}

/// A step, after the index of the definition that it leaves.
type Link<'a> = (usize, Step<'a>);

impl<'a> Chains<'a> {
    pub fn find(
        scope: &Scope,
        calls: &mut Calls<'a>,
        starts: &[Symbol<'a>],
        goals: &[Symbol<'a>],
    ) -> Self {
        let goals: HashSet<_> = goals.iter().map(Symbol::key).collect();
        let start =
            |it: &Symbol<'a>| Reached { definition: it.clone(), links: Vec::new(), ways: 1 };
        let mut reached: Vec<Reached> = starts.iter().map(start).collect();
        let mut indexes: HashMap<_, usize> = starts.iter().map(Symbol::key).zip(0..).collect();
        let (mut ends, mut unsure_calls, mut followed) = (Vec::new(), 0, 0);
        while ends.is_empty()
            && followed < reached.len()
            && reached.len() < MOST_REACHED
            && !scope.must_stop()
        {
            let next_level = reached.len();
            for from in (followed..next_level).take_while(|_| !scope.must_stop()) {
                followed += 1;
                for step in calls.steps(&reached[from].definition) {
                    let Some(next) = step.destination() else {
                        unsure_calls += 1;
                        continue;
                    };
                    if goals.contains(&next.key()) {
                        ends.push((from, step));
                        continue;
                    }
                    let to = *indexes.entry(next.key()).or_insert_with(|| {
                        reached.push(Reached { ways: 0, ..start(next) });
                        reached.len() - 1
                    });
                    if to >= next_level {
                        reached[to].ways = reached[to].ways.saturating_add(reached[from].ways);
                        reached[to].links.push((from, step));
                    }
                }
            }
        }
        Self { is_exhaustive: followed == reached.len(), reached, ends, unsure_calls }
    }

    /// How many chains there are.
    pub fn count(&self) -> u64 {
        self.ends.iter().fold(0, |sum, (from, _)| sum.saturating_add(self.reached[*from].ways))
    }

    pub fn definitions_reached(&self) -> usize {
        self.reached.len()
    }

    /// Up to `most` chains, each as its start and its steps.
    pub fn first(&self, most: usize) -> Vec<(&Symbol<'a>, Vec<&Step<'a>>)> {
        // Each chain grows from its end back to a start.
        let mut pending: Vec<_> = self.ends.iter().rev().map(|it| (it.0, vec![&it.1])).collect();
        let mut chains = Vec::new();
        while chains.len() < most
            && let Some((at, mut steps)) = pending.pop()
        {
            let Reached { definition, links, .. } = &self.reached[at];
            for (from, step) in links.iter().take(most).rev() {
                pending.push((*from, [&steps[..], &[step]].concat()));
            }
            if links.is_empty() {
                steps.reverse();
                chains.push((definition, steps));
            }
        }
        chains
    }
}
