import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { reportOn } from "../support/report";
import { attempt, read, stuckRun, tests } from "../support/runs";
import { records, START } from "../support/saved-session";

const costOf = (steps) => ({ steps, ms: steps * 10_000, tokens: steps * 110, cacheReadTokens: steps * 5000 });

describe("what an episode cost", () => {
  test("runs from its first steer to the last sight of its failure, with each message counted once", async () => {
    const { agents, afterSteer, overall } = await reportOn({
      s: records([...stuckRun(8), attempt(99), tests([]), read("a")]),
    });
    const [episode, ...others] = agents[0].episodes;
    expect(others).toEqual([]);
    expect(episode).toMatchObject({ regime: "STUCK", spokenAt: agents[0].steers[0].step, to: 17, outcome: "fixed" });
    expect(episode.spokenAt).toBeLessThan(17);
    expect(afterSteer).toEqual(costOf(17 - episode.spokenAt));
    expect(overall).toEqual(costOf(20));
  });

  test.each([
    ["the user's pause before a prompt", [{ reply: "Shall I go on?" }, { prompt: "continue", after: 300 }], 4],
    ["a pause that something other than a prompt ends", [{ reply: "Waiting." }, { ...read("c"), after: 300 }], 10],
    ["a question to the user", [{ tool: "AskUserQuestion", input: {}, output: "Yes", seconds: 300 }], 4],
    ["a permission prompt for an edit", [{ ...attempt(1), seconds: 300 }], 4],
    ["a command that was allowed the next morning", [{ ...tests([]), seconds: 40_000 }], 4],
    ["a subagent, which has a clock of its own", [{ tool: "Agent", input: {}, output: "Done", seconds: 300 }], 4],
    ["nothing of a slow command", [{ ...tests([]), seconds: 300 }], 304],
  ])("working time leaves out %s", async (_, middle, seconds) => {
    const { overall } = await reportOn({ s: records([read("a"), ...middle, read("b")]) });
    expect(overall.ms).toBe((20 + seconds) * 1000);
  });

  test("is never negative, nor more than the whole, whatever the clock does", async () => {
    const step = fc.tuple(
      fc.constantFrom(tests(["totals"]), tests(["totals"]), tests([]), read("a"), null),
      fc.integer({ min: -900, max: 900 }),
    );
    const property = fc.asyncProperty(fc.array(step, { maxLength: 60, size: "max" }), async (picks) => {
      const steps = picks.map(([call, seconds], i) => ({ ...(call ?? attempt(i)), seconds }));
      const { afterSteer, overall } = await reportOn({ s: records([...stuckRun(5), ...steps]) });
      for (const key of Object.keys(overall)) {
        expect(afterSteer[key]).toBeGreaterThanOrEqual(0);
        expect(afterSteer[key]).toBeLessThanOrEqual(overall[key]);
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 30 });
  });

  test("counts only what falls in the period, though earlier steps are evidence", async () => {
    const files = { old: records(stuckRun(8), { name: "old", start: START - 1e9 }), s: records(stuckRun(8)) };
    const { agents, episodes, afterSteer } = await reportOn(files, { since: START + 151_000 });
    expect(agents.map(({ sessionId }) => sessionId)).toEqual(["s"]);
    expect({ episodes, afterSteer }).toEqual({ episodes: 1, afterSteer: costOf(2) });
  });
});

describe("what two files share", () => {
  test.each([
    ["before", "a"],
    ["after", "z"],
  ])("a fork that is read %s its origin adds only what it went on to do", async (_, fork) => {
    const [origin, longer] = [records(stuckRun(6)), records(stuckRun(9))];
    const alone = await reportOn({ s: longer });
    const both = await reportOn({ s: origin, [fork]: longer });
    expect(both.agents).toHaveLength(2);
    expect(both).toMatchObject({ episodes: 1, afterSteer: alone.afterSteer, overall: alone.overall });
  });

  test("sessions that only look alike are both counted", async () => {
    const { episodes, overall } = await reportOn({
      a: records(stuckRun(6), { name: "a" }),
      b: records(stuckRun(6), { name: "b" }),
    });
    expect({ episodes, overall }).toEqual({ episodes: 2, overall: costOf(26) });
  });

  test("a subagent is reported once, from its own file if it has one", async () => {
    const own = records(stuckRun(6), { agentId: "x1", isSidechain: true });
    const nested = own
      .slice(0, 10)
      .map((message) => ({ type: "progress", data: { type: "agent_progress", agentId: "x1", message } }));
    const parent = [...records([read("a")]), ...nested];
    const stepsOf = ({ agents }) => agents.map(({ agentId, steps }) => [agentId, steps]);
    expect(stepsOf(await reportOn({ s: parent }))).toEqual([
      [null, 1],
      ["x1", 3],
    ]);
    for (const place of ["s/subagents/agent-x1", "agent-x1"]) {
      const report = await reportOn({ s: parent, [place]: own });
      expect(stepsOf(report.sessions[0])).toEqual([
        [null, 1],
        ["x1", 13],
      ]);
      expect(report).toMatchObject({ episodes: 1, overall: costOf(14) });
    }
  });
});
