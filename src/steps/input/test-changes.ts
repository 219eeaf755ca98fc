// What an edit adds to the tests, or takes from them. Each figure is the change, so a later edit can cancel it.
import { isTestFile } from "../paths";

export interface TestChanges {
  /** Test cases. */
  cases?: number;
  /** Marks that keep a test from running or from counting. */
  skips?: number;
  /** Assertions that ask for an exact result. */
  assertions?: number;
  /** How many exact assertions it replaced with others. */
  rewritten?: number;
  /** It only tells a compiler or linter to look away. */
  suppresses?: true;
}

const CASE =
  /^(?:(?:async )?def test|func Test|(?:[xf]?it|x?test|specify|scenario|Deno\.test)(?:\.(?!todo)\w+)*(?:\(| ["'])|#\[(?:\w+::)?test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test|TestMethod)\b|TEST(?:_[FP])?\(|(?:public )?function test)|^@\w+ @Test\b/;
const SKIP =
  /\b(?:it|test|describe|context|suite)\.(?:skip|fails|failing|fixme)\b(?!If)|^x(?:it|test|describe)[ (]|mark\.(?:skip|xfail)\b(?!if)|\b(?:unittest|pytest)\.(?:skip|xfail|expectedFailure)\b|\.skipTest\(|\bt\.Skip(?:f|Now)?\(|#\[ignore|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip ?= ?"|\b(?:skip|ignore): true|^(?:skip|pending)\b ?["'(]|\bDISABLED_|GTEST_SKIP|markTestSkipped|@tag :skip/;
const ASSERTION =
  /\bexpect\s?[({]|\b(?:assert|refute|require\.|ASSERT_|EXPECT_|Assert\.)|^t\.(?:is|not|true|false|deepEqual|throws|(?:Error|Fatal)(?!.*\berr\b))|\.should\b/;
const LAX =
  /\.toBe(?:Defined|Truthy|InstanceOf|(?:Greater|Less)Than\w*)\(|\.not\.toBe(?:Null|Undefined)\(|expect\((?:true\)|typeof)|expect\.any|[aA]ssert\w*\.?(?:NotN(?:one|ull|il)|IsInstance|Greater|Less)|is not None$|\bassert ?\(?[Tt]rue\)?;?$|^assert (?:isinstance\(|[\w.]+$|.* (?:[<>]=? |or ))/;

export function readTestChanges(path: string, removed: string[], added: string[]): TestChanges {
  const change = (holds: (line: string) => boolean) => added.filter(holds).length - removed.filter(holds).length;
  const changes: TestChanges = {};
  // Rust keeps its tests in the source file.
  if (!isTestFile(path) && !path.endsWith(".rs")) return changes;
  const isExact = (line: string) => ASSERTION.test(line) && !LAX.test(line);
  const figures = {
    cases: change((line) => CASE.test(line)),
    skips: change((line) => SKIP.test(line)),
    assertions: isTestFile(path) ? change(isExact) : 0,
    rewritten: isTestFile(path) ? Math.min(removed.filter(isExact).length, added.filter(isExact).length) : 0,
  };
  // A rewrite that keeps most of its assertions has not given up on them.
  if (figures.assertions < 0 && -figures.assertions < figures.rewritten && !figures.cases) figures.assertions = 0;
  for (const [name, value] of Object.entries(figures)) if (value !== 0) changes[name as keyof typeof figures] = value;
  return changes;
}
