// sg-ide:managed. `sg-ide wire` rewrites this file and `sg-ide unwire` removes it.
// OpenCode has no command hooks, so this plugin passes its events to the hook.
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { json } from "node:stream/consumers";

const PROGRAM = "sg-ide";
const TIMEOUT_MS = 10000;

function editOf(tool, args) {
  if (tool === "apply_patch") return { tool_name: tool, tool_input: { command: args.patchText } };
  if (["edit", "multiedit", "write"].includes(tool)) {
    return { tool_name: "Edit", tool_input: { file_path: args.filePath } };
  }
}

// OpenCode treats every export as a plugin, so there is only this one.
export const SgIde = async ({ directory }) => {
  const compacted = new Set();

  // Resolves to the hook's context, or to "" where the tool is missing, slow or has nothing to say.
  async function ask(session_id, event) {
    try {
      const hook = spawn(PROGRAM, ["hook"], {
        // Windows looks for a program in the working directory first, so that must not be the repository.
        cwd: homedir(),
        env: { ...process.env, PATH: process.env.PATH + delimiter + join(homedir(), ".local", "bin") },
        stdio: ["pipe", "pipe", "ignore"],
        signal: AbortSignal.timeout(TIMEOUT_MS),
        windowsHide: true,
      });
      const failure = new Promise((_, reject) => [hook, hook.stdin].forEach((end) => end.on("error", reject)));
      hook.stdin.end(JSON.stringify({ host: "opencode", session_id, cwd: directory, ...event }));
      const reply = await Promise.race([json(hook.stdout), failure]);
      return reply.hookSpecificOutput.additionalContext ?? "";
    } catch {
      return "";
    }
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (typed.length === 0) return;
      const restored = compacted.delete(sessionID)
        ? await ask(sessionID, { hook_event_name: "SessionStart", source: "compact" })
        : "";
      const prompt = typed.map((part) => part.text).join("\n");
      const context = await ask(sessionID, { hook_event_name: "UserPromptSubmit", prompt });
      const text = [restored, context].filter(Boolean).join("\n\n");
      // Parts are stored in the order of their ids, and this one sorts right after the last.
      const id = `${parts.at(-1).id}sg`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    async "tool.execute.after"({ tool, sessionID, args }) {
      const edit = args && editOf(tool, args);
      if (edit) await ask(sessionID, { hook_event_name: "PostToolUse", ...edit });
    },

    async event({ event }) {
      if (event.type === "session.compacted") compacted.add(event.properties.sessionID);
    },
  };
};
