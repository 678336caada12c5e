//! Several calls and their answers as one text, for a snapshot.

use serde_json::Value;

use super::{Project, Server};

impl Server {
    /// Makes each of `calls`, an array of `[tool, arguments]`, in turn.
    #[track_caller]
    pub fn transcript(&mut self, calls: Value) -> String {
        let mut text = String::new();
        for call in calls.as_array().unwrap() {
            let (tool, arguments) = (call[0].as_str().unwrap(), &call[1]);
            let answer = self.call(tool, arguments.clone()).text;
            text += &format!("> {tool} {arguments}\n{}\n\n", answer.trim_end());
        }
        text
    }
}

impl Project {
    /// The transcript of a new server, with the temporary folder written as `<tmp>`.
    #[track_caller]
    pub fn transcript(&self, calls: Value) -> String {
        self.masked(&self.serve().transcript(calls), "<tmp>")
    }
}
