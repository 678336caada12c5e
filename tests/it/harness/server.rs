//! A small MCP client that shares no code with the server.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Value, json};

pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Server {
    pub child: Child,
    /// The result of `initialize`.
    pub info: Value,
    /// Notifications, and replies that no one has asked for yet.
    pub unclaimed: Vec<Value>,
    /// The answer to `roots/list`. Without one, the request is ignored.
    pub roots: Option<Value>,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    log: Option<JoinHandle<String>>,
    last_id: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
}

impl Server {
    pub fn start(command: Command) -> Self {
        let mut server = Self::spawn(command);
        let client = json!({"name": "test", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        server.info = server.request("initialize", hello)["result"].take();
        server.notify("notifications/initialized", json!({}));
        server
    }

    /// Without the handshake.
    pub fn spawn(mut command: Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (stdout, mut stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let log = std::thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = stderr.read_to_end(&mut bytes);
            String::from_utf8_lossy(&bytes).into_owned()
        });
        let stdin = child.stdin.take();
        Self {
            child,
            info: Value::Null,
            unclaimed: Vec::new(),
            roots: None,
            stdin,
            lines,
            log: Some(log),
            last_id: 0,
        }
    }

    /// The text of a call that must succeed.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.call(tool, arguments);
        assert!(!reply.is_error, "{tool} failed: {}", reply.text);
        reply.text
    }

    /// The text of a call that must fail.
    #[track_caller]
    pub fn error(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.call(tool, arguments);
        assert!(reply.is_error, "{tool} should have failed: {}", reply.text);
        reply.text
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        let id = self.begin(tool, arguments);
        self.finish(id)
    }

    /// Sends a call without waiting. Its id is also its progress token.
    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        let meta = json!({"progressToken": self.last_id + 1});
        self.send("tools/call", json!({"name": tool, "arguments": arguments, "_meta": meta}))
    }

    /// Waits for a call's answer, and checks what holds for every answer.
    #[track_caller]
    pub fn finish(&mut self, id: u64) -> Reply {
        let response = self.response(id);
        let result = &response["result"];
        assert_eq!(result["content"].as_array().map(Vec::len), Some(1), "{response}");
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        let is_error = result["isError"] == true;
        assert_eq!(is_error, text.starts_with("Error:"), "{text}");
        assert!(!text.contains("a fault of its own"), "the tool panicked");
        Reply { text, is_error }
    }

    pub fn wait_for_index(&mut self) {
        super::eventually("the index is ready", || {
            self.ok("workspace_info", json!({})).contains("index: ready")
        });
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.response(id)
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(format!("{}\n", json!({"jsonrpc": "2.0", "method": method, "params": params})));
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    #[track_caller]
    pub fn response(&mut self, id: u64) -> Value {
        loop {
            if let Some(at) = self.unclaimed.iter().position(|message| message["id"] == id) {
                return self.unclaimed.remove(at);
            }
            let line = self.lines.recv_timeout(PATIENCE).expect("the server should answer");
            let message: Value = serde_json::from_str(&line).expect("only JSON goes to stdout");
            if message["method"] != "roots/list" {
                self.unclaimed.push(message);
            } else if let Some(roots) = &self.roots {
                let answer = json!({"jsonrpc": "2.0", "id": message["id"], "result": roots});
                self.write(format!("{answer}\n"));
            }
        }
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    /// Closes stdin, and gives the exit status and all of stderr.
    pub fn close(mut self) -> (ExitStatus, String) {
        self.close_stdin();
        super::eventually("the server exits", || self.child.try_wait().unwrap().is_some());
        (self.child.wait().unwrap(), self.log.take().unwrap().join().unwrap())
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(format!(
            "{}\n",
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})
        ));
        self.last_id
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
