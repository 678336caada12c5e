#!/usr/bin/env python3
"""Has real Claude Code, Codex and Gemini CLI search and then edit, each set up by `install`.

    npm install --prefix target/clients \\
        @anthropic-ai/claude-code @openai/codex @google/gemini-cli
    tests/clients/run.py target/release/moatless-mcp target/clients/node_modules/.bin [FILTER]

Each case gets a home folder and a repository of its own, and a scripted model on loopback. It
passes if the search read the checkout that the agent works in, and the edit changed only that one.
The clients' telemetry and update checks are off, and no account is needed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from scripted_model import Json, Model, Step

PLUGIN = Path(__file__).resolve().parents[2] / "packaging/plugin"
SOURCE = "src/cart.py"
PROMPT, SUBAGENT_PROMPT = "follow-script-main", "follow-script-subagent"
TOOL_PREFIXES = {
    "claude-code": "mcp__moatless__",
    "codex": "mcp__moatless__",
    "gemini": "mcp_moatless_",
}
NESTED_WORKTREE = "repo/.claude/worktrees/*"


@dataclass(frozen=True)
class Case:
    client: str
    name: str
    start_in: str
    # A glob for the checkout that must be edited.
    checkout: str
    # The words after `install CLIENT`, or None for the plugin.
    install: tuple[str, ...] | None = ()
    flags: tuple[str, ...] = ()
    first_step: Step | None = None


SUBAGENT: Json = {
    "description": "Edit",
    "prompt": SUBAGENT_PROMPT,
    "subagent_type": "general-purpose",
    "isolation": "worktree",
    "run_in_background": False,
}
CASES = [
    *(Case(client, "project", "repo", "repo") for client in TOOL_PREFIXES),
    *(Case(client, "worktree", "linked", "linked") for client in TOOL_PREFIXES),
    Case("claude-code", "subfolder", "repo/src", "repo"),
    Case("codex", "subfolder", "repo/src", "repo"),
    # Gemini CLI does not read a parent folder's settings, so it needs --user in a subfolder.
    *(Case(it, "subfolder, --user", "repo/src", "repo", ("--user",)) for it in TOOL_PREFIXES),
    Case("claude-code", "--worktree", "repo", NESTED_WORKTREE, flags=("--worktree", "feat")),
    Case("claude-code", "EnterWorktree", "repo", NESTED_WORKTREE, first_step=("EnterWorktree", {})),
    Case("claude-code", "plugin", "repo", "repo", None),
    Case("claude-code", "plugin, subagent", "repo", NESTED_WORKTREE, None, (), ("Agent", SUBAGENT)),
]


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def prepare_client(case: Case, base: Path, url: str, env: dict[str, str]) -> list[str]:
    """Writes the user's own settings, adds to `env`, and returns the command that starts a turn."""
    home = base / "home"
    if case.client == "claude-code":
        settings = {"enableAllProjectMcpServers": True}
        write(home / ".claude/settings.json", json.dumps(settings))
        env |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none", "DISABLE_AUTOUPDATER": "1"}
        env |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_TELEMETRY": "1"}
        plugin = ["--plugin-dir", str(PLUGIN)] if case.install is None else []
        allowed = "mcp__moatless,mcp__plugin_moatless_moatless,EnterWorktree,Agent"
        return ["claude", "-p", PROMPT, "--allowedTools", allowed, *plugin, *case.flags]
    if case.client == "codex":
        trusted = (f'projects."{base / it}".trust_level = "trusted"' for it in ("repo", "linked"))
        lines = [
            'model = "scripted"',
            'model_provider = "scripted"',
            f'model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1" }}',
            "check_for_update_on_startup = false",
            "analytics.enabled = false",
            "feedback.enabled = false",
            "features = { plugins = false, apps = false }",
            *trusted,
        ]
        write(home / ".codex/config.toml", "\n".join(lines) + "\n")
        approve = 'mcp_servers.moatless.default_tools_approval_mode="approve"'
        return ["codex", "exec", "-c", approve, PROMPT]
    gemini = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "tools": {"useRipgrep": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    write(home / ".gemini/settings.json", json.dumps(gemini))
    write(home / ".gemini/trustedFolders.json", json.dumps({str(base): "TRUST_FOLDER"}))
    env |= {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none"}
    return ["gemini", "--model", "scripted", "--approval-mode", "yolo", "--prompt", PROMPT]


def scripts_for(case: Case) -> dict[str, list[Step]]:
    prefix = (
        "mcp__plugin_moatless_moatless__" if case.install is None else TOOL_PREFIXES[case.client]
    )
    steps: list[Step] = [
        (f"{prefix}semantic_search", {"query": "total of the cart"}),
        (f"{prefix}string_replace", {"file_path": SOURCE, "old_str": "sum(", "new_str": "max("}),
    ]
    if case.first_step and case.first_step[0] == "Agent":
        return {PROMPT: [case.first_step], SUBAGENT_PROMPT: steps}
    return {PROMPT: [case.first_step, *steps] if case.first_step else steps}


def fault_in(case: Case, base: Path, path: str) -> str | None:
    repo, model = base / "repo", Model(scripts_for(case))
    env = {"HOME": str(base / "home"), "PATH": path}

    def run(*words: str, folder: Path = repo) -> str:
        done = subprocess.run(
            words,
            check=False,
            cwd=folder,
            env=env,
            input="",
            capture_output=True,
            text=True,
            timeout=600,
        )
        if done.returncode:
            raise RuntimeError(f"{words[0]} failed: {done.stdout}{done.stderr}")
        return done.stdout + done.stderr

    command = prepare_client(case, base, model.start(), env)
    write(repo / SOURCE, "def total(cart):\n    return sum(cart)  # committed\n")
    if case.install is not None:
        run("moatless-mcp", "install", case.client, *case.install)
    run("git", "init")
    run("git", "add", "--all")
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Work")
    run("git", "worktree", "add", "../linked")
    # The main checkout differs from every worktree, so that a search shows which one it read.
    write(repo / SOURCE, (repo / SOURCE).read_text().replace("committed", "uncommitted"))

    output = run(*command, folder=base / case.start_in)
    answers = "\n".join(answer for script in model.answers.values() for answer in script)
    checkouts = [it for pattern in ("repo", "linked", NESTED_WORKTREE) for it in base.glob(pattern)]
    edited = [it for it in checkouts if "max(" in (it / SOURCE).read_text()]
    if len(edited) != 1 or not edited[0].match(case.checkout):
        return f"edited {edited}\n{answers}\n{output}"
    mark = "# uncommitted" if case.checkout == "repo" else "# committed"
    searches = [it for it in answers.splitlines() if f"{SOURCE}:1-2 function total" in it]
    return None if searches and mark in searches[0] else f"searched elsewhere\n{answers}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("server", type=Path)
    parser.add_argument("clients", type=Path, help="the folder of claude, codex and gemini")
    parser.add_argument("filter", nargs="?", default="", help="part of a case's title")
    arguments = parser.parse_args()
    folders = [arguments.server.resolve().parent, arguments.clients.resolve(), os.environ["PATH"]]
    faults = []
    for case in CASES:
        title = f"{case.client}: {case.name}"
        if arguments.filter in title:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as base:
                fault = fault_in(case, Path(base).resolve(), os.pathsep.join(map(str, folders)))
            print(f"{title}: {fault or 'ok'}", flush=True)
            faults.append(fault is not None)
    print(f"{faults.count(False)} passed, {faults.count(True)} failed")
    sys.exit(any(faults) or not faults)


if __name__ == "__main__":
    main()
