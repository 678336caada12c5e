//! Pairs marks across `#if`. A branch may open what a later one closes, as around `extern "C"`, so
//! it is wrong only if no choice of conditions that takes it lets everything pair.

use super::source::Directive;
use super::{Fault, Mark, Source, pairs};

/// Bounds the marks read in trying every choice.
const MOST_STEPS: usize = 8 << 20;

/// `#ifndef A` and `#if defined(A)` ask one question, and want opposite answers.
#[derive(Clone, Debug)]
pub struct Condition {
    question: String,
    wanted: bool,
}

/// `None` for a directive that is no part of a conditional.
pub(super) fn mark<'a>(source: &Source, directive: &Directive) -> Option<Mark<'a>> {
    let condition = || {
        let words = directive.arguments.iter().map(|token| source.of(token));
        let text: String = words.filter(|word| !["defined", "(", ")"].contains(word)).collect();
        let negated = text.strip_prefix('!').filter(|rest| !rest.contains(['&', '|']));
        let wanted = directive.name.ends_with("ndef") == negated.is_some();
        Condition { question: negated.unwrap_or(&text).to_owned(), wanted }
    };
    let at = directive.start;
    match directive.name {
        "if" | "ifdef" | "ifndef" => Some(Mark::If { at, condition: condition() }),
        "elif" | "elifdef" | "elifndef" => Some(Mark::Else { at, condition: Some(condition()) }),
        "else" => Some(Mark::Else { at, condition: None }),
        "endif" => Some(Mark::EndIf { at }),
        _ => None,
    }
}

pub(super) fn unpaired(text: &str, marks: &[Mark]) -> Vec<Fault> {
    let branches = match Branches::of(marks) {
        Ok(branches) => branches,
        Err(fault) => return vec![fault],
    };
    let questions = branches.questions.len() as u32;
    let choices =
        1_usize.checked_shl(questions).filter(|it| it.saturating_mul(marks.len()) <= MOST_STEPS);
    let mut pairs_well = vec![false; marks.len() + 1];
    // For each branch, the choice that takes it with the fewest faults.
    let mut best: Vec<Option<(usize, usize)>> = vec![None; marks.len() + 1];
    for choice in 0..choices.unwrap_or(0) {
        let (taken, read) = branches.choose(choice);
        let faults = pairs::unpaired(text, read).len();
        for branch in taken {
            pairs_well[branch] |= faults == 0;
            best[branch] = best[branch].into_iter().chain([(faults, choice)]).min();
        }
    }
    let wrong = (0..=marks.len()).find_map(|branch| best[branch].filter(|_| !pairs_well[branch]));
    wrong.map(|(_, choice)| pairs::unpaired(text, branches.choose(choice).1)).unwrap_or_default()
}

struct Branches<'a> {
    marks: &'a [Mark<'a>],
    /// At the index of each `If`: whether it matters which branch is taken.
    matters: Vec<bool>,
    /// Those of the conditionals that matter. A choice has a bit for each.
    questions: Vec<&'a str>,
}

/// An open conditional, while the marks are measured.
struct Measured {
    start: usize,
    /// For each branch so far, the `(`, `[` and `{` that it leaves open, less those that it closes.
    nets: Vec<[isize; 3]>,
    has_else: bool,
}

impl<'a> Branches<'a> {
    /// Fails if the directives themselves do not pair.
    fn of(marks: &'a [Mark<'a>]) -> Result<Self, Fault> {
        let mut matters = vec![false; marks.len()];
        let mut open: Vec<(usize, Measured)> = Vec::new();
        for (index, mark) in marks.iter().enumerate() {
            match mark {
                Mark::Open { closer, .. } => count(&mut open, closer, 1),
                Mark::Close { text, .. } => count(&mut open, text, -1),
                Mark::If { at, .. } => {
                    open.push((index, Measured { start: *at, nets: vec![[0; 3]], has_else: false }))
                }
                Mark::Else { at, condition } => {
                    let (_, last) = open
                        .last_mut()
                        .ok_or_else(|| Fault::at(*at, "this branch has no `#if`"))?;
                    last.nets.push([0; 3]);
                    last.has_else = condition.is_none();
                }
                Mark::EndIf { at } => {
                    let (first, Measured { nets, has_else, .. }) =
                        open.pop().ok_or_else(|| Fault::at(*at, "`#endif` closes nothing"))?;
                    let net = if has_else { nets[0] } else { [0; 3] };
                    matters[first] |= nets.iter().any(|other| *other != net);
                    if let Some((outer, _)) = open.last() {
                        matters[*outer] |= matters[first];
                    }
                    CLOSERS.iter().zip(net).for_each(|(closer, net)| count(&mut open, closer, net));
                }
            }
        }
        if let Some((_, last)) = open.last() {
            return Err(Fault::at(last.start, "`#if` has no matching `#endif`"));
        }
        let (mut questions, mut open) = (Vec::new(), Vec::new());
        for (mark, matters) in marks.iter().zip(&matters) {
            let condition = match mark {
                Mark::If { condition, .. } => {
                    open.push(*matters);
                    Some(condition)
                }
                Mark::Else { condition, .. } => condition.as_ref(),
                Mark::EndIf { .. } => open.pop().and(None),
                _ => None,
            };
            questions
                .extend(condition.filter(|_| open.last() == Some(&true)).map(|it| &*it.question));
        }
        questions.sort_unstable();
        questions.dedup();
        Ok(Self { marks, matters, questions })
    }

    /// The branches that a choice takes and that hold marks, and the marks that it reads. The whole
    /// text is branch 0, and each other one has the index after its directive.
    fn choose(&self, choice: usize) -> (Vec<usize>, Vec<&'a Mark<'a>>) {
        let holds = |Condition { question, wanted }: &Condition| match question.as_str() {
            "0" | "false" => !wanted,
            "1" | "true" => *wanted,
            asked => (self.questions.binary_search(&asked))
                .is_ok_and(|bit| (choice >> bit & 1 == 1) == *wanted),
        };
        let (mut taken, mut read) = (vec![0], Vec::new());
        // For each open conditional: whether it matters, whether it may still take a branch, and
        // whether the text around it is read.
        let (mut open, mut is_read) = (Vec::<(bool, bool, bool)>::new(), true);
        for (index, mark) in self.marks.iter().enumerate() {
            let condition = match mark {
                Mark::Open { .. } | Mark::Close { .. } => {
                    read.extend(is_read.then_some(mark));
                    continue;
                }
                Mark::EndIf { .. } => {
                    is_read = open.pop().is_some_and(|(.., is_around_read)| is_around_read);
                    continue;
                }
                Mark::If { condition, .. } => {
                    open.push((self.matters[index], is_read, is_read));
                    Some(condition)
                }
                Mark::Else { condition, .. } => condition.as_ref(),
            };
            if let Some((matters, is_free, _)) = open.last_mut() {
                is_read = *is_free && (!*matters || condition.is_none_or(holds));
                *is_free &= !is_read;
                let is_empty =
                    matches!(self.marks[index + 1], Mark::Else { .. } | Mark::EndIf { .. });
                taken.extend((is_read && !is_empty).then_some(index + 1));
            }
        }
        (taken, read)
    }
}

const CLOSERS: [&str; 3] = [")", "]", "}"];

/// Counts a bracket towards the branch that it is in.
fn count(open: &mut [(usize, Measured)], closer: &str, change: isize) {
    let net = open.last_mut().and_then(|(_, conditional)| conditional.nets.last_mut());
    if let Some((net, kind)) = net.zip(CLOSERS.iter().position(|known| *known == closer)) {
        net[kind] += change;
    }
}
