//! Any arguments are read or refused, and the tools that only read answer within the size limit.
#![no_main]

use moatless_mcp::tools::{Caller, Effect, TOOLS, ToolRegistry};
use moatless_mcp::work::Control;
use moatless_mcp_fuzz::{WORKSPACE, fields};
use serde_json::{Map, Value};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&which, input)) = input.split_first() else { return };
    let tool = TOOLS[usize::from(which) % TOOLS.len()];
    let spec = tool.spec();
    let names = (spec.params)().into_iter().map(|param| param.name.to_owned());
    let given: Map<String, Value> = names.zip(fields::<10>(input).map(value)).collect();
    if spec.effect == Effect::ReadOnly && !given.is_empty() {
        let registry = ToolRegistry::new(WORKSPACE.clone(), Caller::Terminal);
        let reply = registry.call(tool, given, &Control::default());
        assert!(reply.text.len() <= registry.limits().max_output, "{}", reply.text);
        assert!(!reply.text.is_empty());
    }
});

fn value(field: &[u8]) -> Value {
    serde_json::from_slice(field).unwrap_or_else(|_| String::from_utf8_lossy(field).into())
}
