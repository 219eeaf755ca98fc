import fc from "fast-check";
import { expect, it } from "vitest";
import { loadModel } from "../../src/embedding/model";
import { bifurcationOf } from "../../src/geometry/bifurcation";
import { anyTrajectory, axis, near, numbersIn, orbit, times } from "../support/trajectories";

const twoBlocks = times(12, (i) => near(axis(i < 6 ? 0 : 1), 0.5, i));

it("finds two clusters, one after the other or interleaved", () => {
  expect(bifurcationOf(twoBlocks)).toMatchObject({
    type: "PITCHFORK",
    proximity: 1,
    branches: [times(6, (i) => i), times(6, (i) => i + 6)],
  });
  expect(bifurcationOf(orbit(2, 12, 0.5)).branches[1]).toEqual([1, 3, 5, 7, 9, 11]);
  expect(bifurcationOf(orbit(2, 12))).toMatchObject({ type: "PITCHFORK", silhouette: 1, separation: Math.SQRT2 });
});

it("numbers the branches within the whole trajectory", () => {
  expect(bifurcationOf(orbit(2, 100)).branches[1].at(-1)).toBe(99);
});

it.each([
  ["one cloud", times(20, (i) => near(axis(0), 0.8, i))],
  ["unrelated points", times(20, axis)],
  ["one stray point", [...times(12, (i) => near(axis(0), 0.2, i)), axis(1)]],
  ["two wordings of one thing", times(12, (i) => near(axis(0), 0.2, i % 2))],
  ["identical points", Array(12).fill(axis(0))],
  ["no points", []],
  ["one point", [axis(0)]],
  ["two points", times(2, axis)],
])("finds no fork in %s", (_, vectors) => {
  const { type, proximity } = bifurcationOf(vectors);
  expect(type).toBe("NONE");
  expect(proximity).toBeLessThan(1);
});

it("does not take edits and test runs for a fork", () => {
  const tools = times(12, (i) => (i % 2 ? "Bash" : "Edit"));
  expect(bifurcationOf(orbit(2, 12, 0.3), { tools }).type).toBe("NONE");
});

it("finds two subjects in real sentences, and no fork within either", async () => {
  const embed = await loadModel();
  const vectors = [];
  for (const text of [
    "Designing the database schema for orders.",
    "Adding an index to the orders table.",
    "Writing the SQL migration for the orders table.",
    "Normalising the customer tables in the database.",
    "Tuning a slow SQL query on orders.",
    "Adding foreign keys to the database schema.",
    "Styling the navigation bar with CSS.",
    "Fixing the CSS layout of the header on mobile.",
    "Choosing colours for the navigation buttons.",
    "Animating the dropdown menu with CSS transitions.",
    "Aligning the header logo with flexbox.",
    "Making the navigation menu responsive.",
  ])
    vectors.push(await embed(text));
  expect(bifurcationOf(vectors)).toMatchObject({ type: "PITCHFORK", branches: bifurcationOf(twoBlocks).branches });
  for (const half of [vectors.slice(0, 6), vectors.slice(6)]) expect(bifurcationOf(half).type).toBe("NONE");
});

it("finds two lines of work that each have their own edits and test runs", async () => {
  const embed = await loadModel();
  const work = (file, command, failure) =>
    times(3, (i) => [
      `Edit ${file}\nThe file has been updated.`,
      `Bash ${command}\n${failure} (${3 - i} failed)`,
    ]).flat();
  const texts = [
    ...work("billing/invoice.py", "pytest billing/test_invoice.py", "FAILED test_invoice_total"),
    ...work("web/Navbar.tsx", "npx vitest web/Navbar.test.tsx", "FAIL Navbar opens the menu"),
  ];
  const vectors = [];
  for (const text of texts) vectors.push(await embed(text));
  const result = bifurcationOf(vectors, { tools: texts.map((text) => text.slice(0, 4)) });
  expect(result).toMatchObject({ type: "PITCHFORK", branches: bifurcationOf(twoBlocks).branches });
  expect(bifurcationOf(vectors.slice(0, 6), { tools: texts.slice(0, 6).map((text) => text.slice(0, 4)) }).type).toBe(
    "NONE",
  );
});

it("is finite and repeatable on any trajectory", () => {
  const property = fc.property(anyTrajectory, (vectors) => {
    const result = bifurcationOf(vectors);
    expect(numbersIn(result).every(Number.isFinite)).toBe(true);
    expect(bifurcationOf(vectors)).toEqual(result);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
