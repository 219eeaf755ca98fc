// A Responses API that plays a script to Codex, and the settings that send Codex to it alone.
import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";

export const call = (name, input, namespace) => ({
  type: "function_call",
  name,
  namespace,
  arguments: JSON.stringify(input),
});
export const shell = (cmd, options) => call("exec_command", { cmd, ...options });
export const patch = (input) => ({ type: "custom_tool_call", name: "apply_patch", input });
/** For the models that are given one tool, which runs JavaScript. */
export const script = (input) => ({ type: "custom_tool_call", name: "exec", input });

export const USAGE = { input: 1000, cached: 400, output: 50 };

const textOf = (value) =>
  typeof value === "string"
    ? value
    : Object.values(value ?? {})
        .map(textOf)
        .join("\n");

/**
 * `next({ text, body })` gives each request's turn: a string, a call, a list of those, or `{ status }` for an error.
 * `text` is the conversation so far.
 */
export const responsesApi = (next) => async (incoming, response) => {
  if (incoming.method !== "POST" || incoming.url !== "/v1/responses") return response.writeHead(404).end();
  const body = await json(incoming);
  const turn = (await next({ body, text: textOf(body.input) })) ?? "Done.";
  if (turn.status) return response.writeHead(turn.status).end('{"error":{"message":"scripted failure"}}');
  const items = [turn].flat().map((item) => {
    if (typeof item !== "string") return { call_id: `call_${randomUUID()}`, ...item };
    return {
      type: "message",
      id: `msg_${randomUUID()}`,
      role: "assistant",
      content: [{ type: "output_text", text: item }],
    };
  });
  const usage = {
    input_tokens: USAGE.input,
    input_tokens_details: { cached_tokens: USAGE.cached },
    output_tokens: USAGE.output,
    total_tokens: USAGE.input + USAGE.output,
  };
  const id = `resp_${randomUUID()}`;
  const events = [
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage } },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
};

/** A config.toml with updates and telemetry off. */
export const codexConfig = (url) => `model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[feedback]
enabled = false

[features]
plugins = false
apps = false
daemon_auto_start = false
daemon_updates = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;
