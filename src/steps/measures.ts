// Numbers that an agent may be asked to improve, such as an accuracy or a latency.

interface Family {
  /** 1 if more is better, -1 if less is. */
  direction: 1 | -1;
  /** How a program names it. */
  printed: string;
  /** How a goal names it. */
  asked: RegExp;
}

export const MEASURES: Record<string, Family> = {
  accuracy: {
    direction: 1,
    printed: "acc(?:uracy)?|f1|auc|score|precision|recall|bleu|reward",
    asked: /\b(?:accuracy|f1|auc|score|precision|recall|bleu|reward)\b/i,
  },
  loss: { direction: -1, printed: "loss|r?mse|mae|perplexity", asked: /\b(?:loss|r?mse|mae|perplexity)\b/i },
  coverage: { direction: 1, printed: "coverage|statements|all files", asked: /\bcoverage\b/i },
  throughput: {
    direction: 1,
    printed: "throughput|rps|qps|fps|requests/sec",
    asked: /\b(?:throughput|rps|qps|fps|per second)\b/i,
  },
  time: {
    direction: -1,
    printed: "latency|p\\d\\d|mean|median|avg|took|elapsed|(?:run|execution )?time|real",
    asked: /\b(?:latency|p\d\d|faster|speed up|too slow|(?:under|below) \d+ ?(?:ms|s|seconds))\b/i,
  },
  size: {
    direction: -1,
    printed: "size|gzip|memory|rss|heap",
    asked: /\b(?:(?:bundle|image|binary) size|memory us|(?:under|below) \d+ ?[kmg]i?b\b)/i,
  },
};

const FAMILIES = Object.entries(MEASURES);
const UNITS: Record<string, number> = { ms: 1e-3, us: 1e-6, µs: 1e-6, kb: 1e3, mb: 1e6, gb: 1e9 };

/** The measure that a goal is about, if any. A number that nobody asked to improve may stay flat. */
export const measureAsked = (goal: string): string | undefined =>
  FAMILIES.find(([, { asked }]) => asked.test(goal))?.[0];

/** The last value of the measure that the lines print, and the words that printed it. */
export function readMeasure(lines: string[], name: string): { value: number; text: string } | undefined {
  const pattern = new RegExp(
    `\\b(?:[a-z]{1,10}_)?(?:${MEASURES[name]?.printed})[a-z_ ()"]{0,12}?[:=| \\t]{1,12}(\\d{1,12}(?:\\.\\d{1,12})?) ?(%|[muµ]?s\\b|[kmg]b\\b)?`,
    "gi",
  );
  const match = [...lines.slice(-40).join("\n").matchAll(pattern)].at(-1);
  if (!match) return undefined;
  return { value: Number(match[1]) * (UNITS[match[2]?.toLowerCase() ?? ""] ?? 1), text: match[0].trim() };
}
