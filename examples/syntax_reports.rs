//! Measures syntax reports on real source, which is taken to be valid.
//!
//! `cargo run --release --example syntax_reports -- [--files N] [--trials N] TREE...`
//!
//! Each file is checked as a new one, where any error counts as false. Then closing brackets of its
//! code are removed, one at a time, and each loss should be reported. False errors and misses go to
//! standard error, and a table by language to standard output.
#![allow(clippy::print_stdout)]

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clap::Parser;
use moatless_mcp::syntax::lexis::{Scan, TokenKind};
use moatless_mcp::syntax::{Code, Language, new_errors};
use moatless_mcp::text::Lines;

#[derive(Parser)]
struct Options {
    /// The most files of each kind to take from a tree
    #[arg(long, default_value_t = 300)]
    files: usize,
    /// Brackets to remove from each file
    #[arg(long, default_value_t = 3)]
    trials: usize,
    #[arg(required = true)]
    trees: Vec<PathBuf>,
}

#[derive(Default)]
struct Counts {
    files: usize,
    false_errors: usize,
    trials: usize,
    reported: usize,
    /// Reported on the line of the bracket that lost its partner, or of the lost one.
    located: usize,
    bytes: usize,
    scanning: Duration,
}

const LARGEST_FILE: usize = 150_000;

fn main() {
    let options = Options::parse();
    let mut table: BTreeMap<String, Counts> = BTreeMap::new();
    for tree in &options.trees {
        let mut taken: BTreeMap<String, usize> = BTreeMap::new();
        for (path, text) in files(tree) {
            let Some(kind) = kind(&path, &text) else { continue };
            let count = taken.entry(kind.clone()).or_default();
            if *count < options.files {
                *count += 1;
                measure(&path, &text, options.trials, table.entry(kind).or_default());
            }
        }
    }
    println!("| Language | Files | False errors | Trials | Reported | On its line | Scan, MB/s |");
    println!("|---|---|---|---|---|---|---|");
    for (kind, counts) in table {
        let Counts { files, false_errors, trials, .. } = counts;
        let share = |part: usize| match trials {
            0 => String::new(),
            _ => format!("{:.1}%", 100.0 * part as f64 / trials as f64),
        };
        let speed = match counts.bytes {
            0 => String::new(),
            bytes => format!("{:.0}", bytes as f64 / 1e6 / counts.scanning.as_secs_f64()),
        };
        let (reported, located) = (share(counts.reported), share(counts.located));
        println!(
            "| {kind} | {files} | {false_errors} | {trials} | {reported} | {located} | {speed} |"
        );
    }
}

/// A tree's text files, in an order that is random and the same on every run.
fn files(tree: &Path) -> impl Iterator<Item = (String, String)> {
    let walk = ignore::WalkBuilder::new(tree).hidden(false).sort_by_file_path(Ord::cmp).build();
    let mut paths: Vec<PathBuf> = walk.flatten().map(ignore::DirEntry::into_path).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut paths);
    paths.into_iter().filter_map(|path| {
        let text = std::fs::read_to_string(&path).ok().filter(|text| text.len() <= LARGEST_FILE)?;
        Some((path.to_string_lossy().into_owned(), text))
    })
}

fn kind(path: &str, text: &str) -> Option<String> {
    let suffix = path.rsplit('.').next()?.replace("yml", "yaml");
    match Code::of(path, text) {
        Some(code) if !code.is_embedded() => Some(code.language.name().to_owned()),
        None if !["json", "yaml", "toml", "xml"].contains(&&*suffix) => None,
        _ => Some(format!(".{suffix}")),
    }
}

fn measure(path: &str, text: &str, trials: usize, counts: &mut Counts) {
    counts.files += 1;
    if let Some(error) = new_errors(path, "", text).first() {
        counts.false_errors += 1;
        return eprintln!("{path}:{}: false error: {}", error.line, error.message);
    }
    // JavaScript's strings and comments are JSON's too.
    let json = || path.ends_with(".json").then(|| Code::plain(Language::JavaScript, text));
    let Some(code) = Code::of(path, text).or_else(json) else { return };
    let started = Instant::now();
    let scan = Scan::new(code.language, code.text());
    counts.scanning += started.elapsed();
    counts.bytes += code.text().len();
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for token in scan.tokens() {
        let bytes = code.to_file(token.bytes);
        match token.kind {
            TokenKind::Open => open.push(bytes.start),
            TokenKind::Close if bytes.len() == 1 => {
                pairs.push([open.pop().unwrap_or(0), bytes.start])
            }
            _ => {}
        }
    }
    let lines = Lines::new(text);
    for pair in fastrand::Rng::with_seed(text.len() as u64).choose_multiple(pairs, trials) {
        let damaged = [&text[..pair[1]], &text[pair[1] + 1..]].concat();
        let (errors, places) =
            (new_errors(path, text, &damaged), pair.map(|at| lines.number_at(at)));
        if errors.is_empty()
            && code.language == Language::Bash
            && (bash_accepts(&damaged) || !bash_accepts(text))
        {
            continue;
        }
        counts.trials += 1;
        counts.reported += usize::from(!errors.is_empty());
        counts.located += usize::from(errors.iter().any(|error| places.contains(&error.line)));
        if errors.is_empty() {
            eprintln!("{path}:{}: missed: {:.120}", places[1], lines.get(places[1]).trim());
        }
    }
}

/// In a shell most brackets are plain text, so the loss of one need not be an error.
fn bash_accepts(script: &str) -> bool {
    let run = || {
        let mut command = Command::new("bash");
        command.args(["-n", "-O", "extglob"]).stdin(Stdio::piped()).stderr(Stdio::null());
        let mut bash = command.spawn().ok()?;
        let _ = bash.stdin.take()?.write_all(script.as_bytes());
        bash.wait().ok()
    };
    run().is_some_and(|status| status.success())
}
