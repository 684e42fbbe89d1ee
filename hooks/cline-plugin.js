// sg-ide:managed. `sg-ide wire` rewrites this file and `sg-ide unwire` removes it.
// Cline's CLI ignores what a prompt hook script prints, so context reaches it through this plugin.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const PROGRAM = "sg-ide";
// Cline allows a plugin 3 s, and disables one that keeps overrunning.
const BUDGET_MS = 2700;
const MAX_CALLS = 200;
const MAX_CHARACTERS = 20000;
// What the team's constraints need checked: sorts of tool before they run, and an edit's result.
const CHECKED = [];
const SORTS = { Read: "read", Edit: "edit", apply_patch: "edit", Bash: "shell" };

// Message ids by conversation.
const lastSummary = new Map();
const runStart = new Map();

// Resolves to the hook's context or refusal, or to "" where the tool is missing, slow or has nothing to say.
async function ask(snapshot, event, deadline) {
  const PATH = [process.env.PATH, join(homedir(), ".local", "bin")].join(delimiter);
  const session_id = snapshot.conversationId ?? snapshot.agentId;
  // Windows looks for a program in the working directory first, so that must not be the repository.
  const options = { cwd: homedir(), env: { ...process.env, PATH }, windowsHide: true };
  try {
    const reply = await new Promise((resolve, reject) => {
      const timeout = Math.max(1, deadline - Date.now());
      const hook = execFile(PROGRAM, ["hook"], { ...options, timeout }, (error, stdout) =>
        error ? reject(error) : resolve(stdout),
      );
      hook.stdin.on("error", reject);
      hook.stdin.end(JSON.stringify({ host: "cline-cli", session_id, cwd: process.cwd(), ...event }));
    });
    const said = JSON.parse(reply).hookSpecificOutput;
    return said?.additionalContext ?? said?.permissionDecisionReason ?? "";
  } catch {
    return "";
  }
}

function textOf(message) {
  return message.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

function promptOf(snapshot) {
  const message = snapshot.messages.at(-1);
  return message?.role === "user" ? textOf(message).replace(/<\/?user_input\b[^>]*>/g, "") : "";
}

const isSummary = (message) => /^compaction/.test(message.metadata?.kind);
// Cline's own reminders, and our context, are in the user's name too.
const isTyped = (message) => message.role === "user" && /<user_(input|command)\b/.test(textOf(message));

function wasJustCompacted(snapshot) {
  const summary = snapshot.messages.findLast(isSummary);
  if (!summary || lastSummary.get(snapshot.conversationId) === summary.id) return false;
  lastSummary.set(snapshot.conversationId, summary.id);
  return true;
}

function readOf(file) {
  const offset = file?.start_line ?? undefined;
  const limit = file?.end_line ? file.end_line - (offset ?? 1) + 1 : undefined;
  return { file_path: file?.path ?? file, offset, limit };
}

// One call's reads, edits or shell commands, in Claude Code's terms.
function callsOf({ toolName, input }) {
  const named = (tool_name, inputs) => inputs.map((tool_input) => ({ tool_name, tool_input }));
  const lineOf = (each) => (each?.command ? [each.command, each.args ?? []].flat().join(" ") : each);
  if (toolName === "editor") return named("Edit", [{ file_path: input.path }]);
  if (toolName === "apply_patch") return named(toolName, [{ command: input.input ?? input }]);
  if (toolName === "read_files") return named("Read", [input.files ?? input].flat().map(readOf));
  if (toolName !== "run_commands") return [];
  return named("Bash", [input.commands ?? input].flat().map((each) => ({ command: lineOf(each) })));
}

// A call for several files or commands has a result for each.
function succeededIn(messages) {
  const parts = messages.flatMap((message) => message.content);
  const results = new Map(parts.filter(({ type }) => type === "tool-result").map((part) => [part.toolCallId, part]));
  return parts.flatMap((part) => {
    const result = results.get(part.toolCallId);
    if (part.type !== "tool-call" || !part.input || !result || result.isError) return [];
    return callsOf(part).filter(({ tool_input }, position) => {
      const output = Array.isArray(result.output) ? result.output[position] : result.output;
      return output?.success !== false && typeof (tool_input.file_path ?? tool_input.command) === "string";
    });
  });
}

function shortened({ tool_name, tool_input }) {
  if (!tool_input.command) return { tool_name, tool_input };
  const headers = () => tool_input.command.match(/^\*\*\* (\w+ File|Move to): .*/gm)?.join("\n") ?? "";
  const command = tool_name === "apply_patch" ? headers() : tool_input.command;
  return { tool_name, tool_input: { command: command.slice(0, MAX_CHARACTERS) } };
}

// What the model said and did since the previous prompt.
function lastTurn({ messages }) {
  const start = messages.slice(0, -1).findLastIndex((message) => isTyped(message) || isSummary(message));
  const turn = messages.slice(start + 1, -1);
  const answers = turn.filter((message) => message.role === "assistant").map(textOf);
  return {
    last_assistant_message: (answers.findLast((text) => text.trim()) ?? "").slice(-MAX_CHARACTERS),
    earlier_tool_calls: succeededIn(turn).slice(-MAX_CALLS).map(shortened),
  };
}

function editsOf({ conversationId, messages }) {
  const previous = messages.findLastIndex((message) => message.id === runStart.get(conversationId));
  const calls = succeededIn(messages.slice(previous + 1));
  return calls.filter(({ tool_name }) => ["Edit", "apply_patch"].includes(tool_name));
}

// The first thing that the hook has to say about a call's parts.
async function askAbout({ snapshot, toolCall, input }, hook_event_name, sorts) {
  const deadline = Date.now() + BUDGET_MS;
  const calls = input ? callsOf({ toolName: toolCall.toolName, input }) : [];
  const asked = calls.filter(({ tool_name }) => sorts.includes(SORTS[tool_name]));
  const replies = await Promise.all(asked.map((call) => ask(snapshot, { hook_event_name, ...call }, deadline)));
  return replies.find(Boolean);
}

async function beforeTool(call) {
  const reason = await askAbout(call, "PreToolUse", CHECKED);
  return reason ? { skip: true, reason } : undefined;
}

async function afterTool(call) {
  const appendContext = call.result?.isError ? "" : await askAbout(call, "PostToolUse", ["edit"]);
  return appendContext ? { appendContext } : undefined;
}

export default {
  name: "sg",
  manifest: { capabilities: ["hooks"] },
  hooks: {
    ...(CHECKED.some((sort) => sort !== "result") && { beforeTool }),
    ...(CHECKED.includes("result") && { afterTool }),

    async beforeRun({ snapshot }) {
      const deadline = Date.now() + BUDGET_MS;
      const prompt = promptOf(snapshot);
      const replies = [];
      runStart.set(snapshot.conversationId, snapshot.messages.at(-1)?.id);
      if (wasJustCompacted(snapshot)) {
        await ask(snapshot, { hook_event_name: "PostCompact" }, deadline);
        replies.push(await ask(snapshot, { hook_event_name: "SessionStart", source: "compact" }, deadline));
      }
      if (prompt) {
        const event = { hook_event_name: "UserPromptSubmit", prompt, ...lastTurn(snapshot) };
        replies.push(await ask(snapshot, event, deadline));
      }
      const appendContext = replies.filter(Boolean).join("\n\n");
      return appendContext ? { appendContext } : undefined;
    },

    // `afterTool` only where a check needs it: with it Cline prints a warning after every tool call.
    async afterRun({ snapshot }) {
      if (CHECKED.includes("result")) return;
      const deadline = Date.now() + BUDGET_MS;
      const distinct = new Map(editsOf(snapshot).map((edit) => [JSON.stringify(edit), edit]));
      for (const edit of distinct.values()) {
        if (Date.now() < deadline) await ask(snapshot, { hook_event_name: "PostToolUse", ...edit }, deadline);
      }
    },
  },
};
