// sg-ide:managed. `sg-ide wire` rewrites this file and `sg-ide unwire` removes it.
// Cline's CLI ignores what a prompt hook script prints, so context reaches it through this plugin.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const PROGRAM = "sg-ide";
// Cline allows a plugin 3 s, and disables one that keeps overrunning.
const BUDGET_MS = 2700;

// Message ids by conversation.
const lastSummary = new Map();
const runStart = new Map();

// Resolves to the hook's context, or to "" where the tool is missing, slow or has nothing to say.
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
    return JSON.parse(reply).hookSpecificOutput.additionalContext ?? "";
  } catch {
    return "";
  }
}

function promptOf(snapshot) {
  const message = snapshot.messages.at(-1);
  if (message?.role !== "user") return "";
  const texts = message.content.filter((part) => part.type === "text").map((part) => part.text);
  return texts.join("\n").replace(/<\/?user_input\b[^>]*>/g, "");
}

function wasJustCompacted(snapshot) {
  const summary = snapshot.messages.findLast((message) => /^compaction/.test(message.metadata?.kind));
  if (!summary || lastSummary.get(snapshot.conversationId) === summary.id) return false;
  lastSummary.set(snapshot.conversationId, summary.id);
  return true;
}

function editsOf({ conversationId, messages }) {
  const previous = messages.findLastIndex((message) => message.id === runStart.get(conversationId));
  const parts = messages.slice(previous + 1).flatMap((message) => message.content);
  const failed = parts.filter((part) => part.isError || part.output?.success === false);
  return parts.flatMap(({ type, toolCallId, toolName, input }) => {
    if (type !== "tool-call" || !input || failed.some((part) => part.toolCallId === toolCallId)) return [];
    if (toolName === "editor") return { tool_name: "Edit", tool_input: { file_path: input.path } };
    if (toolName === "apply_patch") return { tool_name: toolName, tool_input: { command: input.input ?? input } };
    return [];
  });
}

export default {
  name: "sg",
  manifest: { capabilities: ["hooks"] },
  hooks: {
    async beforeRun({ snapshot }) {
      const deadline = Date.now() + BUDGET_MS;
      const prompt = promptOf(snapshot);
      const replies = [];
      runStart.set(snapshot.conversationId, snapshot.messages.at(-1)?.id);
      if (wasJustCompacted(snapshot)) {
        replies.push(await ask(snapshot, { hook_event_name: "SessionStart", source: "compact" }, deadline));
      }
      if (prompt) replies.push(await ask(snapshot, { hook_event_name: "UserPromptSubmit", prompt }, deadline));
      const appendContext = replies.filter(Boolean).join("\n\n");
      return appendContext ? { appendContext } : undefined;
    },

    // Not `afterTool`: with that hook Cline prints a warning about its own payload after every tool call.
    async afterRun({ snapshot }) {
      const deadline = Date.now() + BUDGET_MS;
      const distinct = new Map(editsOf(snapshot).map((edit) => [JSON.stringify(edit), edit]));
      for (const edit of distinct.values()) {
        if (Date.now() < deadline) await ask(snapshot, { hook_event_name: "PostToolUse", ...edit }, deadline);
      }
    },
  },
};
