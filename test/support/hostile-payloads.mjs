// Payloads that no hook may be upset by. The tests check what the hooks do with them, and the benchmark how long they take.
const MB = 1024 * 1024;
const fill = (unit, size = 5 * MB) => unit.repeat(Math.ceil(size / unit.length));

/** A payload for any event, with `text` in every field that carries text. */
function carrying(text, copies = 1) {
  const calls = [
    { tool_name: "Bash", tool_input: { command: `npm test ${text.slice(0, MB)}` }, tool_response: text },
    { tool_name: "Bash", tool_input: { command: text.slice(0, MB) }, tool_response: "" },
    {
      tool_name: "Edit",
      tool_input: { file_path: text.slice(0, MB), old_string: "", new_string: text },
      tool_response: "",
    },
    { tool_name: "apply_patch", tool_input: { input: text.slice(0, MB) }, tool_response: "" },
    { tool_name: "Grep", tool_input: { pattern: text.slice(0, MB) }, tool_response: "" },
  ];
  const tool_calls = Array.from({ length: copies }, () => calls).flatMap((batch, i) =>
    batch.map((call) => ({ ...call, tool_use_id: `t${i}`, tool_input: { ...call.tool_input, i } })),
  );
  return JSON.stringify({
    session_id: "s1",
    prompt: text,
    error: text,
    last_assistant_message: text,
    tool_use_id: "t",
    tool_calls,
  });
}

const BAIT = [
  " ",
  "a",
  "1",
  "a/",
  "1.",
  "a:1",
  "\n",
  "'",
  '"\\',
  "<",
  "<system-reminder>",
  "\u001b[",
  "Error",
  "1 failed ",
  "<<A\n",
  "a|",
  "sed -i s/",
  "password=",
  "tests are ",
  "run 1",
  "[",
  "at ",
];

/** Name, and a function that makes the payload. */
export const HOSTILE_PAYLOADS = [
  ["nothing", () => ""],
  ["a cut-off object", () => '{"session_id":"s1","tool_calls":[{"tool_na'],
  ["null", () => "null"],
  ["wrong types", () => '{"session_id":7,"tool_calls":"many","prompt":{}}'],
  [
    "wrong types inside",
    () =>
      '{"session_id":"s1","agent_id":[],"prompt":7,"background_tasks":3,"tool_calls":[{"tool_name":"Edit","tool_use_id":"t","tool_input":{"edits":[null,3]},"tool_response":[null,{"text":4}]}]}',
  ],
  [
    "deep nesting",
    () =>
      `{"session_id":"s1","tool_calls":[{"tool_name":"X","tool_use_id":"t","tool_input":{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}}]}`,
  ],
  ["raw bytes", () => Buffer.from(Array.from({ length: 1e5 }, (_, i) => (i * 7919) % 256))],
  ["binary output", () => carrying(fill(String.fromCharCode(...Array.from({ length: 256 }, (_, i) => i)), MB))],
  ["5 MB of output", () => carrying(fill("FAIL a.test.ts > one of very many\n"))],
  ["one line of 5 MB", () => carrying(fill("word "))],
  ["20,000 calls", () => carrying("", 4000).replace(/"tool_name":"\w+"/g, '"tool_name":"TodoWrite"')],
  ["more than the limit", () => fill(" ", 65 * MB)],
  ...BAIT.map((unit) => [`${JSON.stringify(unit)} repeated`, () => carrying(`${fill(unit, 200_000)}!`)]),
  ["many long lines of bait", () => carrying(fill(BAIT.map((unit) => `${fill(unit, 399)}\n`).join(""), 200_000))],
];
