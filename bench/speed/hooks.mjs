import { statSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/source.mjs";
import {
  bare,
  hookScript,
  interleave,
  mean,
  median,
  node,
  pause,
  report,
  reportBesideNode,
  scratch,
} from "./measure.mjs";
import { batch, calls, PROMPT, payload, take } from "./work.mjs";

const MODEL_HOOK = join(ROOT, "bench/speed/model-hook.cjs");

/** A home whose session has taken so many steps, all embedded, and a function that takes one more. */
export function sessionAt(steps, seed, home = scratch()) {
  const stream = calls(seed);
  const fire = (name, input, usage) => node([hookScript(name)], { home, input, usage });
  fire("user-prompt-submit", payload(home, { prompt: PROMPT }));
  for (let done = 0; done < steps; done += 100)
    fire("post-tool-batch", batch(home, take(stream, Math.min(100, steps - done))));
  fire("post-tool-use", payload(home));

  /** Every hook of one step, in the client's order: those that block, and the one that runs beside the agent. */
  function step(usage) {
    const call = stream.next().value;
    const failed = call.output.startsWith("Exit code");
    const own = payload(home, { tool_use_id: call.id, [failed ? "error" : "tool_response"]: call.output });
    const blocking = failed ? [fire("post-tool-use-failure", own, usage)] : [];
    const beside = fire("post-tool-use", own, usage);
    blocking.push(fire("post-tool-batch", batch(home, [call]), usage));
    const total = (runs, key) => runs.reduce((sum, run) => sum + run[key], 0);
    return { ms: total(blocking, "ms"), cpu: total([beside, ...blocking], "cpu") };
  }
  return { home, fire, step };
}

export default function hooks() {
  const { home, fire, step } = sessionAt(200, 1);
  const modelHook = () => node([MODEL_HOOK], { home, input: PROMPT.repeat(5), usage: true });
  const [blocked, baseline] = interleave(160, [() => step().ms, () => bare(home)]);
  const [steps, loading] = interleave(48, [() => step(true), modelHook]);
  const of = "a hook that loads the model";
  report("Blocking time per step, median", median(blocked), { baseline: median(baseline), limit: 2 });
  report("Blocking time per step, mean", mean(blocked), { baseline: mean(baseline), limit: 2.5 });
  report("Blocking time per step, median", median(blocked), { baseline: median(loading.map(({ ms }) => ms)), of });
  report("CPU per step, all hooks", mean(steps.map(({ cpu }) => cpu)), {
    baseline: mean(loading.map(({ cpu }) => cpu)),
    of,
    limit: 0.4,
  });

  const [early, late] = [sessionAt(200, 2), sessionAt(10_000, 2)];
  const [atEarly, atLate] = interleave(48, [() => early.step().ms, () => late.step().ms]).map(median);
  report("Step 10,000", atLate, { baseline: atEarly, of: "step 200", limit: 1.1 });
  report("Trajectory on disk", statSync(join(late.home, ".attractorflow/sessions/bench.json")).size / 1000, {
    unit: "KB",
    limit: 400,
  });

  reportBesideNode("Prompt hook", () => fire("user-prompt-submit", payload(home, { prompt: "continue" })).ms, {
    home,
    limit: 2,
  });
  const stop = () => {
    // A step that is not embedded yet, so that Stop has the embedder to start; which then ends before the baseline runs.
    fire("post-tool-batch", batch(home, take(calls(3), 1)));
    const { ms } = fire("stop", payload(home, { last_assistant_message: "I added the retries. All tests pass." }));
    pause(500);
    bare(home);
    return ms;
  };
  reportBesideNode("Stop hook", stop, { home, limit: 2 });
}
