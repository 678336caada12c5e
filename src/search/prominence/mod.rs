//! Ranks a folder's definitions by how many files use them.
//!
//! Names are matched, not resolved. A use counts in full when its file lies beside the definition or
//! imports it, and otherwise is shared among the namesakes and discounted if the name is plain.

mod outlines;
mod uses;

use foldhash::HashMap;

use crate::fs::{is_within, parent};
use crate::index::{File, Role, Snapshot};
use crate::syntax::{Definition, Kind, Language};
use crate::text::words;
use crate::work::parallel;
pub use outlines::Outlines;
use uses::{CALLED, CALLED_AS_MEMBER, CODE, TAGGED, Uses, Ways};

/// How many files are read: source in the folder, source outside it, and tests or examples.
const SAMPLE: [usize; 3] = [1500, 600, 300];
const LARGEST_SAMPLED: u64 = 200_000;
/// A rough count of uses picks this many definitions, whose uses are then counted with care.
const SHORTLIST: usize = 3000;
/// What a use in a test or an example counts for.
const TEST_USE: f64 = 0.25;
/// Methods that any type may have, and that are therefore not listed.
const ROUTINE_METHODS: &[&str] = &[
    "init",
    "initialize",
    "constructor",
    "clone",
    "fmt",
    "equals",
    "hashCode",
    "toString",
    "ToString",
];

pub struct Prominence<'a> {
    uses: Uses<'a>,
    outlines: &'a Outlines,
    /// The most prominent first, source before tests.
    pub ranked: Vec<Ranked<'a>>,
}

pub struct Ranked<'a> {
    pub file: File<'a>,
    pub definition: Definition<&'a str>,
    /// What it is worth apart from its uses.
    weight: f64,
    score: f64,
}

/// For each name in a family of languages, the files that define it, with the definition's weight.
type Bearers<'a> = HashMap<(&'a str, Option<Language>), Vec<(File<'a>, f64)>>;

impl<'a> Prominence<'a> {
    /// `outlines` keeps what is parsed here for want of an index.
    pub fn new(snapshot: &'a Snapshot, folder: &str, outlines: &'a mut Outlines) -> Self {
        let mut code: Vec<File> = snapshot.files().filter(|it| it.language().is_some()).collect();
        let uses = Uses::new(snapshot, sample(&code, folder));
        let is_inside = |file: File| is_within(file.path(), folder);
        code.retain(|&file| file.role() == Role::Source || is_inside(file));
        outlines.parse_likeliest(code.iter().copied().filter(|&file| is_inside(file)), &uses);
        let outlines = &*outlines;
        // In a large tree most names are outside the sample, and none of those could rank.
        let is_small = code.iter().filter(|&&file| is_inside(file)).count() <= SAMPLE[0];
        let found = parallel::map(&code, |&file| {
            let keeps_unused = is_small && is_inside(file);
            notable(file, outlines, |name| keeps_unused || uses.of(name).len() > 1)
        });
        let mut ranked: Vec<Ranked> = found.into_iter().flatten().collect();
        let mut bearers = Bearers::default();
        for it in &ranked {
            bearers.entry(it.namesake_key()).or_default().push((it.file, it.weight));
        }

        ranked.retain(|it| is_inside(it.file));
        for it in &mut ranked {
            let (users, bearers) =
                (uses.of(it.definition.name).len(), bearers[&it.namesake_key()].len());
            it.score = (users as f64 / (bearers as f64).sqrt()) * it.weight;
        }
        sort(&mut ranked);
        ranked.truncate(SHORTLIST);
        let has_source = ranked.iter().any(|it| it.file.role() == Role::Source);
        ranked.retain_mut(|it| {
            let use_count = it.use_count(&uses, &bearers[&it.namesake_key()]);
            it.score = (use_count + 0.5) * it.weight;
            let is_test_beside_source = has_source && it.file.role() == Role::Test;
            use_count > 0.0 || !(is_value(it.definition.kind) || is_test_beside_source)
        });
        sort(&mut ranked);
        Self { uses, outlines, ranked }
    }

    /// The methods of a type that its users call most, as far as its own file defines them.
    pub fn methods(&self, owner: &Ranked<'a>, most: usize) -> Vec<&'a str> {
        let (users, scope) =
            (self.uses.of(owner.definition.name), owner.definition.qualified_name());
        let mut methods: Vec<(f64, &str)> = self
            .outlines
            .of(owner.file)
            .filter(|it| it.kind.is_callable() && it.scope == scope)
            .filter(|it| it.name != owner.definition.name && !it.name.starts_with(['_', '#', '~']))
            .filter(|it| !ROUTINE_METHODS.contains(&it.name))
            .map(|method| {
                let callers = self.uses.of(method.name).iter();
                let callers = callers.filter(|(_, ways)| ways & CALLED_AS_MEMBER != 0);
                let (all, own) = callers.fold((1.0, 0.5), |(all, own), (file, _)| {
                    (all + 1.0, own + f64::from(holds(users, *file)))
                });
                // A name that is called everywhere is mostly called on something else.
                (own * f64::sqrt(own / all) * lines(&method).sqrt(), method.name)
            })
            .collect();
        methods.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut names = Vec::new();
        for (_, name) in methods {
            if names.len() < most && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}

impl<'a> Ranked<'a> {
    fn namesake_key(&self) -> (&'a str, Option<Language>) {
        (self.definition.name, family(self.file))
    }

    /// `bearers` are all files that define the name, in order, each with its definition's weight.
    fn use_count(&self, uses: &Uses, bearers: &[(File, f64)]) -> f64 {
        let (name, path) = (self.definition.name, self.file.path());
        let is_plain = words::parts(name).nth(1).is_none();
        let is_c = family(self.file).is_some_and(|it| it.conventions().has_tagged_types);
        let is_tag = is_c
            && matches!(self.definition.kind, Kind::Struct | Kind::Enum | Kind::Union)
            && uses.of(name).iter().any(|(_, ways)| ways & TAGGED != 0)
            && !name.contains(char::is_uppercase);
        // A plain word in lower case is mostly a variable, unless it is called.
        let (near_ways, far_ways): (Ways, Ways) = match name.starts_with(char::is_uppercase) {
            _ if is_tag && is_plain => (TAGGED, TAGGED),
            false if is_plain && !self.definition.kind.is_callable() => (CODE, CALLED),
            false if is_plain => (CALLED | CALLED_AS_MEMBER, CALLED),
            _ => (CODE, CODE),
        };
        let share_among = |is_rival: &dyn Fn(File) -> bool| {
            let rivals = bearers.iter().filter(|(it, _)| it.role() <= self.file.role());
            self.weight / rivals.filter(|(it, _)| is_rival(*it)).map(|(_, it)| it).sum::<f64>()
        };
        let share = share_among(&|_| true);
        let near_share = share_among(&|it| parent(it.path()) == parent(path));
        let defines = |user: File| bearers.binary_search_by_key(&user.id, |(it, _)| it.id).is_ok();
        let far_worth = share * if is_plain && !is_tag { 0.3 } else { 1.0 };
        let importers = uses.importers(self.file);
        let worth = |&(index, ways): &(u16, Ways)| {
            let user = uses.sample[usize::from(index)];
            let is_near =
                parent(user.path()) == parent(path) || importers.binary_search(&index).is_ok();
            let worth = match is_near {
                _ if defines(user) || family(user) != family(self.file) => 0.0,
                true if ways & near_ways != 0 => (share * near_share).sqrt(),
                _ if ways & far_ways != 0 => far_worth,
                _ => 0.0,
            };
            if user.role() > self.file.role() { worth * TEST_USE } else { worth }
        };
        uses.of(name).iter().map(worth).sum()
    }
}

/// The files whose uses are counted. They are taken at even steps, so every run takes the same.
fn sample<'a>(code: &[File<'a>], folder: &str) -> Vec<File<'a>> {
    let mut groups: [Vec<File>; 3] = Default::default();
    let has_source =
        code.iter().any(|it| it.role() == Role::Source && is_within(it.path(), folder));
    for &file in code.iter().filter(|file| file.size() <= LARGEST_SAMPLED) {
        match (file.role(), is_within(file.path(), folder)) {
            (role, true) if role == Role::Source || !has_source => groups[0].push(file),
            (Role::Source, _) => groups[1].push(file),
            (Role::Test | Role::Example, _) => groups[2].push(file),
            _ => {}
        }
    }
    let spread = |(files, most): (Vec<File<'a>>, usize)| {
        let taken = files.len().min(most);
        (0..taken).map(move |at| files[at * files.len() / taken])
    };
    groups.into_iter().zip(SAMPLE).flat_map(spread).collect()
}

/// The definitions that other files could name, one for each name.
fn notable<'a>(
    file: File<'a>,
    outlines: &'a Outlines,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Ranked<'a>> {
    // For each definition, its kind and whether those inside it are out of reach.
    let mut outers: Vec<(Kind, bool)> = Vec::new();
    let mut method_lines: HashMap<&str, f64> = HashMap::default();
    let mut found = Vec::new();
    for it in outlines.of(file) {
        let outer = it.parent.and_then(|parent| outers.get(parent as usize).copied());
        let is_hidden = outer.is_some_and(|(_, hides)| hides);
        outers.push((it.kind, is_hidden || it.kind.is_callable() || it.is_test_code()));
        let is_member = outer.is_some_and(|(kind, _)| kind != Kind::Module);
        let by_kind = match it.kind {
            _ if is_hidden || it.is_declaration || it.name.len() < 2 => continue,
            Kind::Method => {
                let owner = it.scope.rsplit('.').next().unwrap_or_default();
                *method_lines.entry(owner).or_default() += lines(&it);
                continue;
            }
            Kind::Type if !is_member => 0.7,
            kind if kind.is_type() && kind != Kind::Type => {
                if is_member {
                    0.5
                } else {
                    1.0
                }
            }
            Kind::Module
                if family(file).is_some_and(|it| it.conventions().modules_hold_methods) =>
            {
                0.7
            }
            Kind::Function => 0.4,
            kind if is_value(kind) && !is_member => 0.4,
            _ => continue,
        };
        if is_wanted(it.name) {
            let weight = by_kind * if it.name.starts_with('_') { 0.3 } else { 1.0 };
            found.push(Ranked { file, definition: it, weight, score: 0.0 });
        }
    }
    for it in &mut found {
        // Rust and Go write methods outside their type, and a module may be a mere namespace.
        let own = if it.definition.kind == Kind::Module { 0.01 } else { lines(&it.definition) };
        let size = own.max(method_lines.get(it.definition.name).copied().unwrap_or(0.0));
        it.weight *= size.min(1000.0).powf(0.35);
    }
    found.sort_by(|a, b| {
        a.definition.name.cmp(b.definition.name).then(b.weight.total_cmp(&a.weight))
    });
    found.dedup_by_key(|it| it.definition.name);
    found
}

fn is_value(kind: Kind) -> bool {
    matches!(kind, Kind::Constant | Kind::Variable | Kind::Macro)
}

fn sort(ranked: &mut [Ranked]) {
    ranked.sort_by(|a, b| a.file.role().cmp(&b.file.role()).then(b.score.total_cmp(&a.score)));
}

fn lines(definition: &Definition<&str>) -> f64 {
    f64::from(definition.end_line - definition.start_line + 1)
}

fn holds(users: &[(u16, Ways)], file: u16) -> bool {
    users.binary_search_by_key(&file, |(index, _)| *index).is_ok()
}

fn family(file: File) -> Option<Language> {
    file.language().map(Language::family)
}
