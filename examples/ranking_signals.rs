//! Prints the ranker's signals for labelled queries, which `bench/ranking/fit.py` fits weights to.
//!
//! It takes the server's flags, and reads queries as JSON lines on stdin.

use std::io::{BufRead, Write};

use anyhow::Result;
use clap::Parser;
use moatless_mcp::cli::Flags;
use moatless_mcp::search::rank::signals::{Candidate, Evidence, OfChunk, OfFile, OfQuery};
use moatless_mcp::search::rank::{Filter, Query, shortlist};
use moatless_mcp::work::Control;
use moatless_mcp::workspace::Workspaces;
use serde_json::{Value, json};

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
}

fn main() -> Result<()> {
    let workspace = Workspaces::open(Arguments::parse().flags.settings()?)?.first();
    let (control, mut out) = (Control::default(), std::io::stdout().lock());
    workspace.start();
    workspace.wait_for_index(None, &control);
    writeln!(
        out,
        "{}",
        json!({"file": OfFile::NAMES, "chunk": OfChunk::NAMES, "query": OfQuery::NAMES})
    )?;
    for line in std::io::stdin().lock().lines() {
        let labelled: Value = serde_json::from_str(&line?)?;
        let text = labelled["query"].as_str().unwrap_or_default();
        let query = Query::parse(text)?;
        let views = workspace.search(None, &control, |scope| {
            let vectors =
                query.uses_vectors().then(|| workspace.similarities(text, None, scope.snapshot));
            let vectors = vectors.transpose()?.flatten();
            let view = |vectors| {
                let found = shortlist(scope, &query, &Filter::default(), vectors, 10);
                let files: Vec<Value> =
                    found.candidates.iter().map(|it| describe(it, &labelled["relevant"])).collect();
                json!({"signals": found.signals.0[..], "files": files})
            };
            Ok((view(None), vectors.as_ref().map(|vectors| view(Some(vectors)))))
        })?;
        let row = json!({"is_name": query.is_name, "report": query.report_share, "words": views.0, "vectors": views.1});
        writeln!(out, "{row}")?;
    }
    workspace.store_index()?;
    Ok(())
}

/// Only the chunks of a relevant file can be right or wrong, so only those are printed.
fn describe(candidate: &Candidate, relevant: &Value) -> Value {
    let path = candidate.file.path();
    let is_relevant = relevant.as_array().is_some_and(|paths| paths.iter().any(|it| it == path));
    let definitions: Vec<_> = candidate
        .file
        .facts()
        .filter(|_| is_relevant)
        .into_iter()
        .flat_map(|it| it.definitions())
        .collect();
    let chunk = |it: &Evidence| match it.definition().and_then(|at| definitions.get(at)) {
        Some(own) => json!([own.qualified_name(), own.start_line, own.end_line, it.signals.0[..]]),
        None => json!(["", it.chunk.start_line, it.chunk.end_line, it.signals.0[..]]),
    };
    let chunks: Vec<Value> = candidate.chunks.iter().filter(|_| is_relevant).map(chunk).collect();
    json!({"path": path, "signals": candidate.signals.0[..], "size": candidate.chunks.len(), "chunks": chunks})
}
