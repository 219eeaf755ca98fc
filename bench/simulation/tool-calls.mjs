// Synthetic runs of tool calls, written from each regime's definition. `pick` and `between` are seeded.
const RUNNERS = [
  {
    command: "npm test",
    extension: "ts",
    failure: (file, name, got) => ` FAIL  ${file} > ${name}\nAssertionError: expected ${got} to be 100`,
    totals: (failed, passed) =>
      `      Tests  ${failed ? `${failed} failed | ` : ""}${passed} passed (${failed + passed})`,
  },
  {
    command: "pytest",
    extension: "py",
    failure: (file, name, got) => `FAILED ${file}::test_${name} - AssertionError: assert ${got} == 100`,
    totals: (failed, passed) => `===== ${failed ? `${failed} failed, ` : ""}${passed} passed in 1.20s =====`,
  },
  {
    command: "cargo test",
    extension: "rs",
    failure: (file, name, got) =>
      `test ${name} ... FAILED\nthread '${name}' panicked at ${file}:\nassertion failed: ${got} == 100`,
    totals: (failed, passed) =>
      `test result: ${failed ? "FAILED" : "ok"}. ${passed} passed; ${failed} failed; 0 ignored`,
  },
];

const TESTS = 40;
const MAX_ASIDES = 6;
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i)).flat();

function workshop(topic, { pick, between }) {
  const runner = pick(RUNNERS);
  const names = topic.parts.map((part) => part.replace(/\W/g, "_"));
  const path = (name) => `/app/src/${name}.${runner.extension}`;
  const word = () => `${pick(["load", "check", "apply", "merge", "limit"])}_${pick(names)}_${between(1, 999)}`;
  const code = () => `${word()} = ${word()}(${pick(names)})`;
  const call = (tool, input, output, flagged = false) => ({ tool, input, output, flagged });
  const latest = new Map();
  return {
    names,
    code,
    read: (name = word()) =>
      call("Read", { file_path: path(name) }, times(20, (i) => `${i + 1}\t${code()}`).join("\n")),
    grep: () => call("Grep", { pattern: word() }, times(4, () => `${path(word())}:${code()}`).join("\n")),
    bash: (command, output) => call("Bash", { command }, output),
    edit(name = topic.name, text = code()) {
      const input = { file_path: path(name), old_string: latest.get(name) ?? code(), new_string: text };
      latest.set(name, text);
      return call("Edit", input, `The file ${path(name)} has been updated successfully.`);
    },
    /** Each case is a failing test's name and the wrong value that it got. */
    test(cases, total = TESTS) {
      const file = `tests/${topic.name}_test.${runner.extension}`;
      const lines = [
        ...cases.map(([name, got]) => runner.failure(file, name, got)),
        runner.totals(cases.length, total - cases.length),
      ];
      return call(
        "Bash",
        { command: runner.command },
        [...(cases.length ? ["Exit code 1"] : []), ...lines].join("\n"),
        cases.length > 0,
      );
    },
  };
}

const failing = (names, n) => names.slice(0, n).map((name, i) => [name, 10 + i]);

const SCRIPTS = {
  CONVERGING: (w, rounds) => times(rounds, (i) => [w.edit(), w.test(failing(w.names, rounds - 1 - i))]),
  EXPLORING: (w, rounds, { pick }) => times(2 * rounds, () => pick([w.read, w.read, w.grep])()),
  // Red, then green: a round that repeats while its results move.
  CYCLING: (w, rounds) =>
    times(rounds, (i) => [w.edit("new_test"), w.test([[w.names[i], 0]], TESTS + i), w.edit(), w.test([], TESTS + i)]),
  STUCK: (w, rounds) => times(rounds, () => [w.edit(), w.test(failing(w.names, 1))]),
  OSCILLATING(w, rounds, { pick }) {
    // Either the same edit is made and taken back, or each new fix breaks the other test.
    const texts = pick([[w.code(), w.code()], []]);
    return times(rounds, (i) => [w.edit(undefined, texts[i % 2]), w.test([[w.names[i % 2], 10]])]);
  },
  PLATEAU: (w, rounds, { between }) =>
    times(rounds, (i) => [w.edit(), w.test(times(3, (j) => [[w.names[(i + j) % w.names.length], between(1, 99)]]))]),
  DIVERGING: (w, rounds) => times(rounds, (i) => [w.edit(w.names[i]), w.test(failing(w.names, i + 1))]),
};

/** Noise slips in other steps, varies a command, and adds stray lines to its output. */
export function toolCallRun(regime, topic, random) {
  const { pick, between, noisy } = random;
  const w = workshop(topic, random);
  const asides = [w.read, w.grep, () => w.bash("git status --short", ` M src/${topic.name}`)];
  const script = [w.read(topic.name), ...SCRIPTS[regime](w, between(5, 8), random)];
  return script.flatMap((step) => {
    if (step.tool === "Bash" && noisy()) step.input.command += pick([" 2>&1", " 2>&1 | tail -40", " -- --verbose"]);
    if (step.tool === "Bash" && noisy()) step.output += `\n[debug] worker ${between(1, 9999)} saw ${w.code()}`;
    const before = [];
    while (before.length < MAX_ASIDES && noisy()) before.push(pick(asides)());
    return [...before, step];
  });
}
