// The number that a goal asks to improve, such as an accuracy or a latency. One that nobody asked about may stay flat.

export interface Score {
  /** Larger is better: a cost is negated. */
  value: number;
  /** The words that printed it. */
  text: string;
  /** The share by which it differs from run to run anyway. */
  noise: number;
}

interface Family {
  asked: RegExp;
  /** The names that a program prints before it. */
  names: string;
  /** The units that mark it when it has no such name. */
  units?: string;
  sign: 1 | -1;
  noise: number;
}

const FAMILIES: Family[] = [
  { asked: /\bcoverage\b/i, names: "coverage|statements|all files|total|lines", sign: 1, noise: 0.02 },
  {
    asked: /\b(?:accuracy|f1|auc|score|precision|recall|bleu|reward)\b/i,
    names: "acc(?:uracy)?|f1|auc|score|precision|recall|bleu|reward",
    sign: 1,
    noise: 0.01,
  },
  { asked: /\b(?:loss|r?mse|mae|perplexity)\b/i, names: "loss|r?mse|mae|perplexity", sign: -1, noise: 0.01 },
  {
    asked: /\b(?:throughput|rps|qps|fps|per second)\b/i,
    names: "throughput|rps|qps|fps|requests/sec",
    units: "(?:req|ops|rows)/s|rps|fps",
    sign: 1,
    noise: 0.03,
  },
  {
    asked: /\b(?:(?:bundle|image|binary) size|memory us|\d{1,6} ?[kmg]i?b\b)/i,
    names: "size|gzip|memory|rss|heap",
    units: "[kmg]i?b",
    sign: -1,
    noise: 0.02,
  },
  {
    asked:
      /\b(?:latency|p\d\d|faster|speed (?:it )?up|too slow|quicker|(?:build|start-?up|load|run|response|query|test) times?|(?:under|below|less than|within) [\d.]+ ?(?:[mµn]?s|seconds?)\b)/i,
    names: "latency|p9\\d|mean|median|avg|took|elapsed|(?:run|execution )?time|real",
    units: "[muµn]?s",
    sign: -1,
    noise: 0.03,
  },
];
const TARGET = /\b([a-z]{4,20}) (?:is |to |stays )?(?:(above|over|at least|>=?)|below|under|at most|<=?) ?\d/i;
const ONLY_LOOKS = /^(?:measure|compare|report|record|what|which|how)\b|\b(?:only|just) (?:report|measure)/i;
const NUMBER = "(\\d{1,12}(?:[.,]\\d{1,12})?) ?";
const SCALES: Record<string, number> = {
  ms: 1e-3,
  us: 1e-6,
  µs: 1e-6,
  ns: 1e-9,
  kb: 1e3,
  kib: 1e3,
  mb: 1e6,
  mib: 1e6,
  gb: 1e9,
  gib: 1e9,
};

function familyOf(goal: string): Omit<Family, "asked"> | undefined {
  const opening = goal.slice(0, 400);
  if (ONLY_LOOKS.test(opening)) return undefined;
  const [, name, upwards] = TARGET.exec(opening) ?? [];
  const family = FAMILIES.find(({ asked }) => asked.test(opening));
  if (!name) return family;
  return family
    ? { ...family, names: `${family.names}|${name}` }
    : { names: name, sign: upwards ? 1 : -1, noise: 0.02 };
}

/** The latest answer, since every step asks about the same goal. */
let familyFor: { goal: string; family?: ReturnType<typeof familyOf> } = { goal: "" };

/** "4m 9s ± 2s" as "249s". */
const inPlainUnits = (line: string) =>
  line
    .replace(/ ?± ?[\d.σ]{1,12}(?: ?[muµn]?s)?/g, "")
    .replace(/\b(\d{1,3})m ?([\d.]{1,6})s\b/g, (_, minutes, seconds) => `${minutes * 60 + Number(seconds)}s`);

/** The last value that the lines print of what the goal is about. */
export function readScore(lines: string[], goal: string): Score | undefined {
  if (familyFor.goal !== goal) familyFor = { goal, family: familyOf(goal) };
  const { family } = familyFor;
  if (!family) return undefined;
  const text = lines
    .slice(-40)
    .map((line) => inPlainUnits(line.slice(0, 400)))
    .join("\n");
  const last = (pattern: string) => [...text.matchAll(new RegExp(pattern, "gi"))].at(-1);
  const match =
    // In a table of coverage, the counts come before the percentage.
    last(`\\b(?:${family.names})\\b[ \\d]{1,40} ${NUMBER}(%)`) ??
    last(
      `\\b(?:[a-z]{1,10}_)?(?:${family.names})[a-z_ ()"]{0,12}?[:=| \\t]{1,12}${NUMBER}(%|[muµn]?s\\b|[kmg]i?b\\b)?`,
    ) ??
    (family.units ? last(`\\b${NUMBER}(${family.units})/op\\b`) : undefined) ??
    (family.units ? last(`\\b${NUMBER}(${family.units})\\b`) : undefined);
  if (!match) return undefined;
  const value = Number(match[1]?.replace(",", "")) * (SCALES[match[2]?.toLowerCase() ?? ""] ?? 1);
  return { value: family.sign * value, text: match[0].trim(), noise: family.noise };
}
