//! Finding a word, and resolving each place where it stands in code.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Target;
use crate::index::grams::Requirement;
use crate::index::{File, Source};
use crate::resolve::{Alias, Excerpt, Occurrence, Resolver};
use crate::search::{Scope, symbols};
use crate::syntax::lexis::{Context, Scan};
use crate::syntax::{Code, Definition, Notebook};
use crate::text::{Lines, clip, clip_around, matching, one_line};
use crate::work::parallel;

const LINE_BYTES: usize = 160;
/// A string longer than this is prose, and holds no annotation or format argument.
const LONGEST_STRING_WITH_CODE: usize = 400;
/// Files are read and parsed in parallel this many at a time, which bounds the texts held.
const BATCH: usize = 128;

/// One place where a word stands.
pub struct Hit<'a> {
    pub file: File<'a>,
    pub bytes: Range<usize>,
    pub line: u32,
    pub context: Context,
    /// `None` outside code, in a language that cannot name the target, and in code that was not read.
    pub occurrence: Option<Occurrence>,
    /// The name of one of the file's definitions starts here.
    pub is_definition: bool,
    /// What that definition belongs to.
    pub owner: Option<String>,
    /// The innermost definition around it, other than the one that it names.
    pub within: Option<Definition>,
    /// The text before the dot, on one line.
    pub receiver: Option<String>,
    /// Its line, trimmed and clipped.
    pub text: String,
    /// The other name that an import or export gives it here.
    pub alias: Option<Alias>,
    pub excerpt: Option<Excerpt>,
}

#[derive(Default)]
pub(super) struct Hits<'a> {
    pub all: Vec<Hit<'a>>,
    pub unread: usize,
    pub timed_out: bool,
}

/// A file's hits before they are resolved.
struct Parsed<'a> {
    source: Source<'a>,
    definitions: Vec<Definition>,
    words: Vec<(Range<usize>, Context)>,
    excerpt: Option<Excerpt>,
}

/// The hits of `word` in `only` or else in every file, those that define the target first.
pub(super) fn find<'a>(
    scope: &Scope<'a>,
    resolver: &mut Resolver<'a>,
    target: &Target<'a>,
    word: &str,
    only: Option<u32>,
    most: usize,
) -> Hits<'a> {
    let mut files = match only {
        Some(file) => vec![scope.snapshot.file(file)],
        None => Scope { glob: None, ..*scope }.candidates(&Requirement::literal(word)),
    };
    let definers: foldhash::HashSet<u32> = target.definitions.iter().map(|it| it.file.id).collect();
    files.sort_by_key(|file| (!scope.includes(file), !definers.contains(&file.id)));
    // Outside the scope, a file matters only if it imports something.
    files.retain(|file| scope.includes(file) || file.language().is_some());
    let (mut hits, unread) = (Hits::default(), AtomicUsize::new(0));
    let families: Vec<_> = target.languages().map(|it| it.family()).collect();
    for batch in files.chunks(BATCH) {
        let left = most.saturating_sub(hits.all.len());
        let read = |file: &File<'a>| {
            let source = file.read()?;
            let mut words = words_in(&source, word);
            if !scope.includes(file) {
                words.retain(|it| may_rename(&source.text, it));
            }
            let skipped = words.drain(left.min(words.len())..).count();
            unread.fetch_add(if scope.includes(file) { skipped } else { 0 }, Ordering::Relaxed);
            let is_related = families.is_empty()
                || file.language().is_none_or(|it| families.contains(&it.family()));
            (!words.is_empty()).then(|| parse(source, words, is_related))
        };
        let (parsed, searched) = parallel::filter_map_until(batch, || scope.must_stop(), read);
        hits.timed_out |= searched < batch.len();
        for mut file in parsed {
            let room = if scope.must_stop() { 0 } else { most.saturating_sub(hits.all.len()) };
            hits.timed_out |= scope.must_stop();
            hits.unread += file.words.drain(room.min(file.words.len())..).count();
            hits.all.extend(resolved(resolver, &file));
        }
    }
    hits.unread += unread.into_inner();
    hits
}

/// The hits of `word` in one file, on the lines that `wanted` picks.
pub fn hits_in<'a>(
    resolver: &mut Resolver<'a>,
    file: File<'a>,
    word: &str,
    wanted: impl Fn(u32) -> bool,
) -> Vec<Hit<'a>> {
    let Some(source) = file.read() else { return Vec::new() };
    let (mut words, lines) = (words_in(&source, word), Lines::new(&source.text));
    words.retain(|it| wanted(lines.number_at(it.start)));
    resolved(resolver, &parse(source, words, true))
}

fn words_in(source: &Source, word: &str) -> Vec<Range<usize>> {
    let (path, lexis) = (source.file.path(), source.file.language().map(|it| it.lexis()));
    let find = |text: &str| -> Vec<Range<usize>> {
        let words = matching::whole_words(text, word).map(|at| at..at + word.len());
        words.filter(|it| lexis.is_none_or(|lexis| lexis.is_whole_word(text, it.clone()))).collect()
    };
    let mut words = find(&source.text);
    // In a notebook's JSON a word may follow an escape such as `\t`, or be only an output's.
    if let Some(notebook) = Notebook::of(path, &source.text) {
        let cells = notebook.into_cells();
        words = find(cells.text()).into_iter().map(|it| cells.to_file(it)).collect();
        words.retain(|it| it.len() == word.len());
    }
    words
}

/// Whether the word may stand in `word as other` or `other: word`, or be a default export.
fn may_rename(text: &str, word: &Range<usize>) -> bool {
    let (before, after) = (text[..word.start].trim_end(), text[word.end..].trim_start());
    after.starts_with("as ")
        || before.ends_with([':', '='])
        || ["default", "function", "class"].iter().any(|it| before.ends_with(it))
}

fn parse(source: Source<'_>, words: Vec<Range<usize>>, is_related: bool) -> Parsed<'_> {
    let (definitions, code) = (source.definitions(), Code::of(source.file.path(), &source.text));
    let scan = code.as_ref().map(|code| Scan::new(code.language, code.text()));
    let mut offsets = Vec::new();
    let mut classify = |word: Range<usize>| {
        let Some((scan, at)) =
            scan.as_ref().zip(code.as_ref().and_then(|it| it.from_file(word.start)))
        else {
            return (word, Context::Text);
        };
        let passage = scan.passage_at(at);
        if passage.is_none_or(|it| {
            it.context == Context::String && it.bytes.len() <= LONGEST_STRING_WITH_CODE
        }) {
            offsets.push(word.start as u32);
        }
        (word, passage.map_or(Context::Code, |it| it.context))
    };
    let words = words.into_iter().map(&mut classify).collect();
    let excerpt =
        (is_related && !offsets.is_empty()).then(|| Excerpt::of(&source, &definitions, &offsets));
    Parsed { definitions, words, excerpt: excerpt.flatten(), source }
}

fn resolved<'a>(resolver: &mut Resolver<'a>, file: &Parsed<'a>) -> Vec<Hit<'a>> {
    let Parsed { source, definitions, words, excerpt } = file;
    let (text, lines) = (&source.text, Lines::new(&source.text));
    let cells = Notebook::of(source.file.path(), text).map(|notebook| notebook.readable());
    let shown = cells.as_deref().map(Lines::new);
    let aliases = excerpt.as_ref().map(Excerpt::aliases).unwrap_or_default();
    let mut around = symbols::Enclosing::new(definitions);
    let hit = |(bytes, context): &(Range<usize>, Context)| {
        let (at, line) = (bytes.start as u32, lines.number_at(bytes.start));
        let excerpt =
            excerpt.as_ref().filter(|_| matches!(context, Context::Code | Context::String));
        let occurrence =
            excerpt.and_then(|it| occurrence_at(resolver, it, &text[bytes.clone()], at));
        let (named, within) = around.at(bytes.start);
        let receiver =
            occurrence.as_ref().and_then(|it| it.receiver.clone()).and_then(|receiver| {
                let written = text.get(receiver.start as usize..receiver.end as usize)?;
                let written = written
                    .trim_end_matches(|it: char| ".:->?&".contains(it) || it.is_whitespace());
                let tail =
                    &written[written.ceil_char_boundary(written.len().saturating_sub(200))..];
                Some(
                    clip(&one_line(tail.rsplit('\n').next().unwrap_or(tail).trim()), 40)
                        .into_owned(),
                )
            });
        let code = shown.as_ref().unwrap_or(&lines).get(line).trim_start();
        let indent =
            lines.range(line, line).start + lines.get(line).len().saturating_sub(code.len());
        Hit {
            file: source.file,
            bytes: bytes.clone(),
            line,
            context: *context,
            alias: occurrence.as_ref().and_then(|it| aliases.get(&it.at).cloned()),
            occurrence,
            excerpt: excerpt.cloned(),
            is_definition: named.is_some(),
            owner: named.map(|it| it.owner().to_owned()),
            within: within.cloned(),
            receiver,
            text: clip_around(code.trim_end(), bytes.start.saturating_sub(indent), LINE_BYTES)
                .into_owned(),
        }
    };
    words.iter().map(hit).collect()
}

fn occurrence_at(
    resolver: &mut Resolver,
    excerpt: &Excerpt,
    word: &str,
    at: u32,
) -> Option<Occurrence> {
    resolver
        .occurrence(excerpt, at)
        // The name may start with a sigil, such as `#` or `@`.
        .or_else(|| {
            resolver.occurrence(excerpt, at.checked_sub(1)?).filter(|it| it.name.ends_with(word))
        })
        .or_else(|| excerpt.is_in_specifier(at).then(|| Occurrence::of_module(at, word)))
}
