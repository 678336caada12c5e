//! The workspace's overview and its files, for clients that let the user attach them.

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use rmcp::model::{Resource, ResourceTemplate};
use serde_json::Map;

use crate::text::clip;
use crate::tools::{TOOLS, ToolRegistry};
use crate::work::Control;

const OVERVIEW: &str = "moatless://workspace";
const FILE_PREFIX: &str = "moatless://file/";

pub fn list() -> Vec<Resource> {
    let overview = Resource::new(OVERVIEW, "workspace")
        .with_description("Languages, top folders, git state and test frameworks")
        .with_mime_type("text/plain");
    vec![overview]
}

pub fn templates() -> Vec<ResourceTemplate> {
    let file = ResourceTemplate::new(format!("{FILE_PREFIX}{{+path}}"), "file")
        .with_description("A text file, by its path in the workspace")
        .with_mime_type("text/plain");
    vec![file]
}

pub fn read(registry: &ToolRegistry, uri: &str, control: &Control) -> Result<String> {
    let answer = |name: &str, arguments| {
        // `--tools` shortens the list of tools, and leaves resources as they are.
        let tool = TOOLS.iter().find(|tool| tool.spec().name == name).context("no such tool")?;
        let reply = registry.call(*tool, arguments, control);
        ensure!(!reply.is_error, "{}", reply.text.trim_start_matches("Error: "));
        Ok(reply.text)
    };
    if uri == OVERVIEW {
        return answer("workspace_info", Map::new());
    }
    let path = uri.strip_prefix(FILE_PREFIX).with_context(|| {
        format!("{} is no resource. Read {OVERVIEW} or {FILE_PREFIX}PATH.", clip(uri, 200))
    })?;
    let (workspace, path) =
        (registry.workspaces.first(), percent_decode_str(path).decode_utf8_lossy());
    workspace.check_usable()?;
    let file = workspace.read(&path)?;
    match file.document.text() {
        text if text.len() <= registry.limits().max_output => Ok(text.to_owned()),
        // The tool says where it cut, and how to go on.
        _ => answer("read_file", Map::from_iter([("file_path".into(), path.into())])),
    }
}
