// With BASE set to a built checkout of another version, its hooks for Claude Code are timed beside ours.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { INSTALLATIONS } from "./installations.mjs";
import { bare, interleave, mean, median, pause, report, reportBesideNode, scratch } from "./measure.mjs";
import { calls, PROMPT, take } from "./work.mjs";

/** Enough for every version to embed its batches twice. */
const ROUNDS = 64;
const LONG = 1000;

/** A home whose session has taken so many steps, all embedded, and a function that takes one more. */
export function sessionAt(steps, seed, setUp = INSTALLATIONS["Claude Code"]) {
  const home = scratch();
  const client = setUp(home);
  const stream = calls(seed);
  const step = () => client.take(take(stream, 1));
  client.fire("UserPromptSubmit", { prompt: PROMPT });
  for (let done = 0; done < steps; done += client.batchSize) client.take(take(stream, client.batchSize));
  if (steps > 0) step();
  return { home, fire: client.fire, step };
}

function steps(setUps, length) {
  const sessions = Object.values(setUps).map((setUp) => sessionAt(length, 1, setUp));
  const [baseline, ...results] = interleave(ROUNDS, [
    () => bare(sessions[0].home),
    ...sessions.map(({ step }) => step),
  ]);
  // A hook that gives up is quick.
  const log = sessions.map(({ home }) => join(home, ".attractorflow/errors.log")).find(existsSync);
  if (log) throw new Error(readFileSync(log, "utf8"));
  const cpus = results.map((runs) => mean(runs.map(({ cpu }) => cpu)));
  console.log(` From step ${length + 1}`);
  for (const [i, name] of Object.keys(setUps).entries()) {
    const blocked = results[i].map(({ ms }) => ms);
    const limit = (value) => (name === "Base" ? undefined : value);
    report(`${name}: blocks a step, median`, median(blocked), { baseline: median(baseline), limit: limit(2) });
    report("  mean", mean(blocked), { baseline: mean(baseline), limit: limit(2.5) });
    report(
      "  CPU of all its hooks, mean",
      cpus[i],
      setUps.Base && { baseline: cpus.at(-1), of: "Base", limit: limit(1) },
    );
  }
  return sessions;
}

function turns(name, { home, fire, step }) {
  const options = { home, limit: 2, rounds: 15 };
  reportBesideNode(`${name}: a prompt`, () => fire("UserPromptSubmit", { prompt: "continue" }).ms, options);
  const stop = () => {
    // A step that is not embedded yet, so that Stop has the embedder to start; which then ends before the baseline runs.
    step();
    const { ms } = fire("Stop", { last_assistant_message: "I added the retries. All tests pass." });
    pause(500);
    bare(home);
    return ms;
  };
  reportBesideNode(`${name}: a final message`, stop, options);
  const { size } = statSync(join(home, ".attractorflow/sessions/bench.json"));
  report(`${name}: the session's file`, size / 1000, { unit: "KB", limit: 400 });
}

export default function hooks() {
  const { BASE } = process.env;
  const setUps = { ...INSTALLATIONS, ...(BASE && { Base: (home) => INSTALLATIONS["Claude Code"](home, BASE) }) };
  steps(setUps, 0);
  const long = steps(setUps, LONG);
  for (const [i, name] of Object.keys(INSTALLATIONS).entries()) turns(name, long[i]);
}
