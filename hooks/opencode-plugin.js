// sg-ide:managed. `sg-ide wire` rewrites this file and `sg-ide unwire` removes it.
// OpenCode has no command hooks, so this plugin passes its events to the hook.
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const PROGRAM = "sg-ide";
const SERVER = "sg";
const TIMEOUT_MS = 10000;
const SERVER_START_MS = 8000;
const MAX_CALLS = 200;
const MAX_CHARACTERS = 20000;
// What the team's constraints need checked: sorts of tool before they run, and an edit's result.
const CHECKED = [];
const SORTS = { Read: "read", Edit: "edit", apply_patch: "edit", Bash: "shell" };

// A read, edit or shell command in Claude Code's terms.
function callOf(tool, input) {
  const file_path = input?.filePath ?? input?.path;
  const call = (tool_name, tool_input) => ({ tool_name, tool_input });
  if (tool === "read") return call("Read", { file_path, offset: input?.offset, limit: input?.limit });
  if (["edit", "multiedit", "write"].includes(tool)) return call("Edit", { file_path });
  if (["apply_patch", "patch"].includes(tool)) return call("apply_patch", { command: input?.patchText });
  if (["bash", "shell"].includes(tool)) return call("Bash", { command: input?.command });
}

function shortened({ tool_name, tool_input }) {
  if (typeof tool_input.command !== "string") return { tool_name, tool_input };
  const headers = () => tool_input.command.match(/^\*\*\* (\w+ File|Move to): .*/gm)?.join("\n") ?? "";
  const command = tool_name === "apply_patch" ? headers() : tool_input.command;
  return { tool_name, tool_input: { command: command.slice(0, MAX_CHARACTERS) } };
}

// What the model said and did, from the parts of each of its messages since the previous prompt.
function lastTurn(answers) {
  const textOf = (parts) => parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
  const done = answers.flat().filter((part) => part.type === "tool" && part.state?.status === "completed");
  const calls = done.flatMap((part) => callOf(part.tool ?? part.name, part.state.input) ?? []);
  return {
    last_assistant_message: (answers.map(textOf).findLast((text) => text.trim()) ?? "").slice(-MAX_CHARACTERS),
    earlier_tool_calls: calls.slice(-MAX_CALLS).map(shortened),
  };
}

// The events that both versions of OpenCode have.
function hookFor(directory, show) {
  const compacted = new Set();

  // Resolves to the hook's context or refusal, or to "" where the tool is missing, slow or has nothing to say.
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
      if (reply.systemMessage) show?.(reply.systemMessage).catch(() => {});
      const said = reply.hookSpecificOutput;
      return said?.additionalContext ?? said?.permissionDecisionReason ?? "";
    } catch {
      return "";
    }
  }

  return {
    async prompt(session, prompt, readAnswers) {
      const restored = compacted.delete(session)
        ? await ask(session, { hook_event_name: "SessionStart", source: "compact" })
        : "";
      // A history that cannot be read leaves both keys out, which tells it apart from an empty one.
      const turn = await readAnswers().then(lastTurn).catch(() => ({}));
      const context = await ask(session, { hook_event_name: "UserPromptSubmit", prompt, ...turn });
      return [restored, context].filter(Boolean).join("\n\n");
    },

    async toolStarts(session, tool, input) {
      const call = callOf(tool === "grep" ? "read" : tool, input);
      if (!CHECKED.includes(SORTS[call?.tool_name])) return;
      const tool_input = { ...call.tool_input, workdir: input?.workdir };
      const reason = await ask(session, { hook_event_name: "PreToolUse", ...call, tool_input });
      if (reason) throw new Error(reason);
    },

    // Resolves to what the model must be told with the tool's result.
    async toolDone(session, tool, input) {
      const call = callOf(tool, input);
      if (SORTS[call?.tool_name] !== "edit") return "";
      return ask(session, { hook_event_name: "PostToolUse", takes_context: true, ...call });
    },

    async compaction(session) {
      compacted.add(session);
      await ask(session, { hook_event_name: "PostCompact" });
    },
  };
}

const isTyped = (part) => part.type === "text" && !part.synthetic;
const after = (messages, isStart) => messages.slice(messages.findLastIndex(isStart) + 1);

async function version1({ client, directory }) {
  const toast = async (message) => client.tui.showToast({ body: { message, variant: "info" } });
  const hook = hookFor(directory, toast);

  async function readAnswers(id) {
    const { data } = await client.session.messages({ path: { id }, query: { limit: MAX_CALLS } });
    const turn = after(data, ({ info, parts }) => (info.role === "user" ? parts.some(isTyped) : info.summary));
    return turn.filter(({ info }) => info.role === "assistant").map(({ parts }) => parts);
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter(isTyped).map((part) => part.text);
      if (typed.length === 0) return;
      const text = await hook.prompt(sessionID, typed.join("\n"), () => readAnswers(sessionID));
      // Parts are stored in the order of their ids, and this one sorts right after the last.
      const id = `${parts.at(-1).id}sg`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    "tool.execute.before": ({ tool, sessionID }, { args }) => hook.toolStarts(sessionID, tool, args),

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      const notice = await hook.toolDone(sessionID, tool, args);
      if (notice) result.output += `\n\n${notice}`;
    },

    async event({ event }) {
      if (event.type === "session.compacted") await hook.compaction(event.properties.sessionID);
    },
  };
}

// Its plugins have no way to show a toast.
async function version2({ location, mcp, session, tool }) {
  // Version 1 calls this too, with none of these.
  if (!session) return;
  const hook = hookFor(location.directory);

  async function readAnswers(sessionID) {
    const turn = after(await session.context({ sessionID }), ({ type }) => ["user", "compaction"].includes(type));
    return turn.filter(({ type }) => type === "assistant").map(({ content }) => content);
  }

  // It would send a prompt that comes right at its start without our tools.
  const serverDeadline = Date.now() + SERVER_START_MS;
  async function serverStart() {
    const isOnItsWay = ({ name, status }) => name === SERVER && ["pending", "connected"].includes(status.status);
    while (Date.now() < serverDeadline && (await mcp.list()).data.some(isOnItsWay)) {
      if ((await tool.list()).some(({ id }) => id.endsWith("sg_search"))) return;
      await sleep(50);
    }
  }

  // The rules name our tools, which it would otherwise offer only inside a script.
  await mcp.transform((servers) => {
    if (servers.get(SERVER)) servers.update(SERVER, (server) => void (server.codemode ??= false));
  });

  // Kept beside the prompt, since text that is added to it would show as the user's own.
  await session.hook("prompt", async (event) => {
    const { sessionID, prompt } = event;
    const asked = hook.prompt(sessionID, prompt.text, () => readAnswers(sessionID));
    const [sgContext] = await Promise.all([asked, serverStart().catch(() => {})]);
    if (sgContext) event.metadata = { ...event.metadata, sgContext };
  });
  await session.hook("context", (request) => {
    request.messages = request.messages.map((message) => {
      const text = message.metadata?.sgContext;
      return text ? { ...message, content: [...message.content, { type: "text", text }] } : message;
    });
  });
  await session.hook("compaction", ({ sessionID }) => hook.compaction(sessionID));
  await tool.hook("execute.before", (call) => hook.toolStarts(call.sessionID, call.tool, call.input));
  await tool.hook("execute.after", async (call) => {
    const text = call.status === "completed" && (await hook.toolDone(call.sessionID, call.tool, call.input));
    if (!text) return;
    const { content = [] } = call.result;
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
    call.result = { ...call.result, content: [...parts, { type: "text", text }] };
  });
}

export default { id: "sg-ide-context", server: version1, setup: version2 };
