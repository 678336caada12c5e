//! The three tools that build, describe and delete the vectors.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::{Answer, Call, Caller, Effect, Text, Tool, arguments};
use crate::embed::Key;
use crate::text::{clip, count, size};
use crate::vectors::{Build, Progress, Request, Stage, Status};

pub struct BuildVectorIndex;
pub struct VectorIndexStatus;
pub struct ClearVectorIndex;

arguments! {
    pub struct BuildArguments {
        /// Embed everything anew. Default false
        force_rebuild: bool,
        /// Globs of the files to embed. Default all
        file_patterns: Vec<String>,
        /// Another model of the user's remote provider
        model: Option<Text>,
        /// That provider's key, if the server has none
        api_key: Option<String>,
    }
}

arguments! {
    pub struct StatusArguments {}
}

arguments! {
    pub struct ClearArguments {
        /// Must be true. Default false
        confirm: bool,
    }
}

/// Clients give up on a call after a minute.
const BUILD_PATIENCE: Duration = Duration::from_secs(40);
const LONGEST_MODEL_NAME: usize = 200;

impl Tool for BuildVectorIndex {
    const NAME: &str = "build_vector_index";
    const DESCRIPTION: &str = "Optional: embed the code, so that semantic_search finds it by other words. Goes on in the background, then follows edits.";
    const EFFECT: Effect = Effect::Additive;

    type Arguments = BuildArguments;

    fn call(call: &Call, args: BuildArguments) -> Result<Answer> {
        let workspace = call.workspace;
        let model = args.model.as_deref().map(str::trim).filter(|name| !name.is_empty());
        ensure!(
            model.is_none_or(|it| it.len() <= LONGEST_MODEL_NAME && !it.contains(char::is_control)),
            "model is not a model's name. Leave it out for the default."
        );
        let key = args.api_key.as_deref().and_then(Key::new);
        let has_key = key.is_some();
        let patterns = args.file_patterns.into_iter().filter(|it| !it.trim().is_empty());
        let file_patterns = patterns.collect();
        let request = Request { force: args.force_rebuild, file_patterns, model, key };
        let longest = call.patience().map_or(BUILD_PATIENCE, |it| it.min(BUILD_PATIENCE));
        let patience = (call.caller == Caller::Client).then_some(longest);
        let status = workspace.build_vectors(request, patience, call.control)?;

        let Some((build, progress)) = &status.latest else {
            bail!("the vectors were cleared during the build. Call again to start anew.");
        };
        if let Stage::Failed(cause) = &progress.stage {
            let fallback = match &status.still_in_use {
                Some(_) => "The earlier vectors are still in use",
                None => "semantic_search works without vectors",
            };
            bail!("cannot embed with {}: {cause}. {fallback}; a new call resumes.", build.model);
        }
        let mut answer = describe(call, &status);
        answer.push(format!("embedded by this build: {}", count(progress.embedded, "chunk")));
        if progress.is_busy() {
            answer.note("The build goes on, and searches work meanwhile. See vector_index_status.");
        }
        if model.is_some() && !workspace.embedder().is_remote() {
            answer.note("Ignored model: only the user picks a local one, with --embedding-model.");
        }
        if has_key && !workspace.embedder().takes_tool_key() {
            answer.note("Ignored api_key: it is for --embedder jina or openai, at their own URL.");
        }
        Ok(answer)
    }
}

impl Tool for VectorIndexStatus {
    const NAME: &str = "vector_index_status";
    const DESCRIPTION: &str = "State of the vectors: none, building, ready or failed.";
    const EFFECT: Effect = Effect::ReadOnly;

    type Arguments = StatusArguments;

    fn call(call: &Call, _: StatusArguments) -> Result<Answer> {
        let workspace = call.workspace;
        if call.caller == Caller::Terminal && workspace.has_vectors() {
            call.wait_for_index();
        }
        let mut answer = match workspace.vector_status() {
            Ok(status) => describe(call, &status),
            Err(damage) => {
                let mut answer = call.answer();
                answer.push(format!("state: failed\ncause: {damage:#}"));
                answer
            }
        };
        workspace.embedder().hint().into_iter().for_each(|hint| answer.note(hint));
        Ok(answer)
    }
}

impl Tool for ClearVectorIndex {
    const NAME: &str = "clear_vector_index";
    const DESCRIPTION: &str = "Delete this workspace's vectors.";
    const EFFECT: Effect = Effect::Destructive;

    type Arguments = ClearArguments;

    fn call(call: &Call, args: ClearArguments) -> Result<Answer> {
        let mut answer = call.answer();
        let cleared = args.confirm.then(|| call.workspace.clear_vectors());
        answer.push(match cleared.transpose()? {
            None => "Nothing was deleted. Call again with confirm: true.".into(),
            Some(0) => "There were no vectors to delete.".into(),
            Some(bytes) => format!("Deleted the vectors ({}).", size(bytes)),
        });
        Ok(answer)
    }
}

fn describe(call: &Call, status: &Status) -> Answer {
    let (workspace, mut answer) = (call.workspace, call.answer());
    let Some((build, progress)) = &status.latest else {
        let selection = workspace.embedder();
        answer.push(format!("state: none\nmodel: {}", selection.model(None, None)));
        answer.note("semantic_search works without vectors. build_vector_index adds them.");
        selection.missing_key().into_iter().for_each(|problem| answer.note(problem));
        if let Some(Build { model, .. }) = &status.unusable {
            answer.note(format!("Stored vectors of {model} rest until that embedder is selected."));
        }
        return answer;
    };
    let state = match progress.stage {
        Stage::Ready => "ready",
        Stage::Failed(_) => "failed",
        _ => "building",
    };
    answer.push(format!("state: {state}\nmodel: {}", build.model));
    coverage(&mut answer, build, progress);
    answer.push(format!("size: {} in {}", size(status.bytes), workspace.vector_folder().display()));
    match (&progress.stage, progress.time_left()) {
        (Stage::Ready, _) => {}
        (Stage::Failed(cause), _) => drop(answer.push(format!("cause: {cause}"))),
        (_, Some(left)) => drop(answer.push(format!("time left: about {}", roughly(left)))),
        (_, None) => drop(answer.push(format!("now: {}", progress.activity()))),
    }
    if let Some(earlier) = &status.still_in_use {
        answer.push(format!("in use meanwhile: {}", earlier.model));
    }
    answer
}

fn coverage(answer: &mut Answer, build: &Build, progress: &Progress) {
    let Progress { files, chunks, missing, left_out, .. } = *progress;
    if files > 0 || progress.stage == Stage::Ready {
        let (all, files) = (count(chunks, "chunk"), count(files, "file"));
        answer.push(format!("coverage: {} of {all} in {files}", chunks - missing));
    }
    if !build.file_patterns.is_empty() {
        answer.push(format!("only: {}", clip(&build.file_patterns.join(", "), 300)));
    }
    let reasons =
        [(left_out.secret, "may hold secrets"), (left_out.generated, "generated or data")];
    let reasons = reasons.iter().filter(|(files, _)| *files > 0);
    let reasons: Vec<_> =
        reasons.map(|(n, why)| format!("{} ({why})", count(*n, "file"))).collect();
    if !reasons.is_empty() {
        answer.push(format!("left out: {}", reasons.join(", ")));
    }
}

fn roughly(time: Duration) -> String {
    match time.as_secs().max(1) {
        seconds @ ..120 => format!("{seconds} s"),
        seconds => format!("{} min", seconds.div_ceil(60)),
    }
}
