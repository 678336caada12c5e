#!/usr/bin/env node
// Starts the binary that npm installed for this platform, and stands in for it towards the caller.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

function findProgram() {
  const platformPackage = `moatless-mcp-${process.platform}-${process.arch}`;
  const suffix = process.platform === "win32" ? ".exe" : "";
  try {
    return require.resolve(`${platformPackage}/moatless-mcp${suffix}`);
  } catch {
    console.error(
      `Error: ${platformPackage} is not installed. Install again without --omit=optional. ` +
        "If there is no such package for this platform, build moatless-mcp with cargo.",
    );
    return process.exit(1);
  }
}

const server = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of SIGNALS) {
  process.on(signal, () => server.kill(signal));
}
server.on("error", (error) => {
  console.error(`Error: cannot start moatless-mcp: ${error.message}`);
  process.exit(1);
});
server.on("exit", (code, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  // Node ignores some signals, so the line above may not end it.
  process.exit(code ?? 128 + constants.signals[signal]);
});
