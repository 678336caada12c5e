//! Moving code to another depth, in the tabs or spaces of its new home.

use foldhash::HashSet;

const USUAL_WIDTH: usize = 4;

/// Where code is going.
pub struct Home<'a> {
    /// What its outermost lines must start with.
    pub margin: &'a str,
    /// The code that is there now, which shows best how to indent.
    pub neighbour: &'a str,
    pub file: &'a str,
}

pub fn of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// How far a line may move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freedom {
    Free,
    /// A line for the preprocessor, which may stand at the left edge on purpose.
    Directive,
    /// Its blanks are part of a string.
    Fixed,
}

/// Indents `code`, which ends its lines with LF. `freedom` is asked about each line by its index.
pub fn fit(code: &str, home: &Home, freedom: impl Fn(usize) -> Freedom) -> String {
    let judged = |(at, line): (usize, &str)| match line.trim().is_empty() {
        true => Freedom::Fixed,
        false => freedom(at),
    };
    let lines = code.split('\n').zip(code.split('\n').enumerate().map(judged));
    let lines: Vec<(&str, Freedom)> = lines.collect();
    let free: Vec<&str> = lines.iter().filter(|it| it.1 == Freedom::Free).map(|it| it.0).collect();
    let Some(first) = free.first() else { return code.into() };
    let known: HashSet<&str> = home.neighbour.lines().collect();
    let old_margin = if lost_first_margin(&free, home, &known) { home.margin } else { of(first) };
    let own_step = step(free.iter().filter_map(|line| line.strip_prefix(old_margin)));
    let change = own_step.zip(home.step()).filter(|(own, wanted)| {
        let is_seen_here = home.inner_lines().any(|line| line.starts_with(own));
        own.starts_with('\t') != wanted.starts_with('\t') && !is_seen_here
    });
    let moved = |rest: &str| match change {
        None => [home.margin, rest].concat(),
        Some((own, wanted)) => {
            let text = rest.trim_start_matches(own);
            [home.margin, &wanted.repeat((rest.len() - text.len()) / own.len()), text].concat()
        }
    };
    let first_free = lines.iter().position(|it| it.1 == Freedom::Free);
    let fitted = lines.iter().enumerate().map(|(at, &(line, freedom))| {
        let rest = line.strip_prefix(old_margin).or((Some(at) == first_free).then_some(line));
        match (freedom, rest) {
            (Freedom::Fixed, _) => line.to_owned(),
            (Freedom::Free, Some(rest)) => moved(rest),
            (Freedom::Directive, Some(rest)) if !of(line).is_empty() => moved(rest),
            // A line further left than the first, such as a label, keeps its indentation. It moves
            // only if the code that it replaces has the same line at the moved depth.
            _ => {
                let shifted = home.margin.strip_suffix(old_margin).map(|it| [it, line].concat());
                shifted.filter(|it| known.contains(it.as_str())).unwrap_or_else(|| line.to_owned())
            }
        }
    });
    fitted.collect::<Vec<_>>().join("\n")
}

impl<'a> Home<'a> {
    fn step(&self) -> Option<&'a str> {
        step(self.inner_lines()).or_else(|| step(self.file.lines()))
    }

    fn inner_lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let margin = self.margin;
        self.neighbour.lines().filter_map(move |line| line.strip_prefix(margin))
    }
}

/// One level of indentation: a tab if most lines start with one, else the fewest spaces.
fn step<'a>(lines: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let margins = lines.filter(|line| !line.trim().is_empty()).map(of);
    // A single space only lines up the stars of a comment.
    let (tabs, spaces): (Vec<&str>, Vec<&str>) =
        margins.filter(|it| !matches!(*it, "" | " ")).partition(|it| it.starts_with('\t'));
    if tabs.len() > spaces.len() {
        Some("\t")
    } else {
        spaces.into_iter().min_by_key(|it| it.len())
    }
}

/// Whether only the first line lacks its indentation, as when code is copied from its first character.
fn lost_first_margin(lines: &[&str], home: &Home, known: &HashSet<&str>) -> bool {
    let [first, later @ ..] = lines else { return false };
    let inner: Option<Vec<&str>> = later.iter().map(|it| it.strip_prefix(home.margin)).collect();
    let Some(inner) = inner.filter(|it| !it.is_empty() && of(first).is_empty()) else {
        return false;
    };
    let one_step = home.step().map_or(USUAL_WIDTH, str::len);
    let is_deeper = |line: &&str| of(line).len() >= one_step;
    let is_bracket =
        |line: &&str| line.starts_with(['{', '}', ')', ']']) || line.trim_end() == "end";
    // Lines that the old code also has are the best evidence: count how many match it as they
    // are given, and how many would match once indented.
    let as_given = later.iter().filter(|line| known.contains(**line)).count();
    let as_moved =
        later.iter().filter(|it| known.contains([home.margin, it].concat().as_str())).count();
    if as_moved == later.len() && as_moved > as_given {
        return false;
    }
    // A block's body lies one step deeper than its first line, and its brace closes at that depth.
    let is_preface = first.starts_with(['@', '#', '/', '[']) && !of(later[0]).is_empty();
    if first.trim_end().ends_with([':', '{']) && !is_preface {
        return is_deeper(&inner[0]) || first.trim_end().ends_with('{');
    }
    if as_given.abs_diff(as_moved) * 2 > later.len() {
        return as_given > as_moved;
    }
    match inner.iter().position(|line| of(line).is_empty()) {
        None => is_preface || inner.iter().all(is_deeper),
        Some(at) if is_bracket(&inner[at]) => true,
        // The first line is a comment, a decorator, or a type above its name.
        Some(at) => {
            let goes_on =
                first.trim_end().ends_with(['=', '(', '[', ',']) || inner[0].starts_with('.');
            is_preface || (at == 0 && !goes_on && inner.last().is_some_and(is_bracket))
        }
    }
}
