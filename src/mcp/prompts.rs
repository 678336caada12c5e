//! Ready-made requests, which clients offer as slash commands.

use anyhow::{Context, Result, ensure};
use rmcp::model::{Prompt, PromptArgument};
use serde_json::{Map, Value};

use crate::text::clip;

struct Template {
    name: &'static str,
    description: &'static str,
    argument: &'static str,
    argument_description: &'static str,
    is_required: bool,
    text: &'static str,
    /// Stands between the text and the argument's value.
    lead_in: &'static str,
}

// They name only tools that are still there under `--read-only` and `--tools lean`, or say "if offered".
const TEMPLATES: [Template; 2] = [
    Template {
        name: "explore_codebase",
        description: "Get to know this codebase",
        argument: "focus",
        argument_description: "A folder, feature or question to concentrate on",
        is_required: false,
        text: "\
Get to know this codebase, and change nothing.
1. Call workspace_info if offered, and read the README if there is one.
2. Call view_code on the main source folders for their most used definitions.
3. Ask explore how one typical operation works, and follow it from its entry point with trace_calls.
Then tell me briefly what the project does, its main parts and how they fit together, how it is tested, and what to read \
first. Give path:line for each claim, and say what you did not look at.",
        lead_in: "Concentrate on:",
    },
    Template {
        name: "locate_bug",
        description: "Find the cause of a bug from its report",
        argument: "report",
        argument_description: "What goes wrong, with any error message or traceback",
        is_required: true,
        text: "\
Find the cause of the bug reported below, and change nothing.
1. Give the whole report to explore. If that misses, try semantic_search, and search for any message that the report quotes.
2. Read the likeliest definitions with view_code, and follow their callers with trace_calls.
3. Check that the code you suspect explains every symptom, and find the tests that cover it.
Then give me the place as path:line, why it fails, the smallest fix, and a test that would show it. If you are not sure, \
rank the candidates and say what would decide between them.",
        lead_in: "The report:",
    },
];

pub fn list() -> Vec<Prompt> {
    let describe = |template: &Template| {
        let argument = PromptArgument::new(template.argument)
            .with_description(template.argument_description)
            .with_required(template.is_required);
        Prompt::new(template.name, Some(template.description), Some(vec![argument]))
    };
    TEMPLATES.iter().map(describe).collect()
}

pub fn text(name: &str, arguments: &Map<String, Value>) -> Result<String> {
    let template = TEMPLATES.iter().find(|template| template.name == name).with_context(|| {
        let known = TEMPLATES.map(|template| template.name).join(", ");
        format!("{} is not a prompt. The prompts are: {known}.", clip(name, 80))
    })?;
    let Template { argument, text, lead_in, .. } = *template;
    let given = arguments.get(argument).and_then(Value::as_str).filter(|it| !it.trim().is_empty());
    ensure!(given.is_some() || !template.is_required, "{name} needs the text of `{argument}`.");
    Ok(given.map_or(text.into(), |given| format!("{text}\n\n{lead_in}\n{given}")))
}
