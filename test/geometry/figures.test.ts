import { expect, it } from "vitest";
import { isCounter, levelSeries, numbersOf, trendLength } from "../../src/detection/prose/figures";

const values = (series) => series.map(({ value }) => value);

it.each([
  ["Down to 1,046.5 km.", [1046.5]],
  ["Eleven fail, and one more is skipped", [11]],
  ["The build takes 8m55s", [535]],
  ["Four shards finish in 10:50", [4, 650]],
  ["10:42 the upload gave 403", [403]],
  ["Attempt 3 at 10:42 gave 403", [403]],
  ["p95 of #412 on v1.2.3 and 4.5.6", []],
])("reads %j as %j", (text, numbers) => {
  expect(numbersOf(text)).toEqual(numbers);
});

it("finds the score that has levelled off among settings and totals", () => {
  const texts = ["Baseline: 61 of 500", "Depth 6: 90.1 of 500", "Depth 12: 90.4 of 500", "Rate 0.1: 90.2 of 500"];
  expect(values(levelSeries(texts))).toEqual([90.1, 90.4, 90.2]);
});

it("tells a counter from a score", () => {
  expect(isCounter(levelSeries(["row 1001", "row 1002", "row 1003"]))).toBe(true);
  expect(isCounter(levelSeries(["1001 ms", "1003 ms", "1002 ms"]))).toBe(false);
});

it("takes one growing figure from each text, in order", () => {
  const lists = ["2 fail of 900", "Nine fail", "no figure", "40 fail in 70 files"].map(numbersOf);
  expect(trendLength(lists, (before, after) => after > before)).toBe(3);
});
