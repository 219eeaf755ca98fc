// A Messages API that plays a script and records what it was asked.
//
//   const api = await scriptedApi([bash("npm test"), agent("LOOK-AROUND please"), "Done."], {
//     "LOOK-AROUND": [[tool("Read", { file_path }), bash("ls")], "Nothing here."],
//   });
//
// A turn is a string, a tool call, an array of those, a `reply(…)`, or a function from the request to one of these.
import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "./serve";

export const tool = (name, input) => ({ type: "tool_use", name, input });

export const bash = (command) => tool("Bash", { command });

/** Starts a subagent, and waits for it. Put its script's marker in the prompt. */
export const agent = (prompt, input = {}) =>
  tool("Agent", {
    description: "Subtask",
    subagent_type: "general-purpose",
    run_in_background: false,
    prompt,
    ...input,
  });

/**
 * A turn with more control: `{ content, stopReason, usage }` for a message, or `{ status, body }` for a raw
 * response, by default an API error. Both take `headers`, and a `delay` in milliseconds.
 */
export const reply = (options) => ({ type: "reply", ...options });

/**
 * `main` is the main agent's turns; `subagents` maps a marker in a conversation's first message to its turns. Each
 * request takes the next turn, a retry too, and past the end the answer is "Done.". In place of a list, one function
 * `(request) => turn` answers every request.
 *
 * A request is recorded as `{ conversation, index, headers, body, text, results }`, where `text` is the whole body as
 * plain text and `results` is every tool result so far, as `{ id, text, isError }`.
 */
export async function scriptedApi(main = [], subagents = {}) {
  const requests = [];
  const requestsOf = (conversation = "main") => requests.filter((request) => request.conversation === conversation);

  async function answer(incoming, response) {
    if (incoming.method !== "POST" || incoming.url.split("?")[0] !== "/v1/messages") {
      return send(response, { status: 404 });
    }
    const body = await json(incoming);
    const opening = textOf(body.messages[0]);
    const conversation = Object.keys(subagents).find((marker) => opening.includes(marker)) ?? "main";
    const index = requestsOf(conversation).length;
    const request = {
      conversation,
      index,
      headers: incoming.headers,
      body,
      text: textOf(body),
      results: resultsIn(body),
    };
    requests.push(request);

    const script = subagents[conversation] ?? main;
    const entry = Array.isArray(script) ? script[index] : script;
    const turn = (typeof entry === "function" ? await entry(request) : entry) ?? "Done.";
    const options = turn.type === "reply" ? turn : { content: turn };
    if (options.delay) await sleep(options.delay, undefined, { ref: false });
    if (options.status || options.body !== undefined) return send(response, options);
    const message = messageFor(options, body.model);
    if (!body.stream) return send(response, { headers: options.headers, body: message });
    send(response, { headers: { "content-type": "text/event-stream", ...options.headers }, body: asEvents(message) });
  }

  const url = await serve((incoming, response) =>
    answer(incoming, response).catch((error) => {
      send(response, { status: 400 });
      // Left unhandled, so that a mistake in a script, or a failed `expect` in one, fails the run.
      if (!incoming.errored) throw error;
    }),
  );
  return { url, requests, requestsOf };
}

function send(response, { status = 200, headers, body }) {
  const content = body ?? { type: "error", error: { type: "api_error", message: `scripted ${status}` } };
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof content === "string" ? content : JSON.stringify(content));
}

const newId = (prefix) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

function messageFor({ content = "Done.", stopReason, usage }, model) {
  const blocks = [content]
    .flat()
    .map((block) => (typeof block === "string" ? { type: "text", text: block } : { id: newId("toolu"), ...block }));
  return {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    model,
    content: blocks,
    stop_reason: stopReason ?? (blocks.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn"),
    stop_sequence: null,
    usage: { input_tokens: 100, output_tokens: 10, ...usage },
  };
}

function asEvents(message) {
  const blockEvents = (block, index) => {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
  };
  return [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...message.content.flatMap(blockEvents),
    { type: "message_delta", delta: { stop_reason: message.stop_reason }, usage: message.usage },
    { type: "message_stop" },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("");
}

/** Every string in a value, without JSON's escapes. Where the client puts a hook's text depends on the model. */
const textOf = (value) =>
  typeof value === "string"
    ? value
    : Object.values(value ?? {})
        .map(textOf)
        .filter(Boolean)
        .join("\n");

const resultsIn = ({ messages }) =>
  messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === "tool_result")
    .map(({ tool_use_id, content = "", is_error }) => ({
      id: tool_use_id,
      text: typeof content === "string" ? content : content.map(({ text }) => text).join("\n"),
      isError: is_error === true,
    }));
