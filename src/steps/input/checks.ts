// Commands that run tests, a linter or a build. A name is only a first guess: the output has the last word.
import { hash } from "../../text/text";
import { baseName, isWithin, resolvePath } from "../paths";
import { covers, type Target, targetsOf } from "./targets";

export type CheckKind = "test" | "lint" | "build";

/** A check is its command, its folder and its variables. */
export interface Check {
  kind: CheckKind;
  /** Equal for two runs of the same check. */
  key: number;
  folder: string;
  /** Hash of the variables that the command sets; 0 for none. */
  variables: number;
  /** Its language's tools, such as "node". Empty for `make` and scripts, which may run any. */
  toolchain: string;
  /** The files, packages and names that narrow it. None means everything. */
  targets: Target[];
  /** It is a script whose name is all that we have to go by, so its exit code does not say that tests passed. */
  guessed?: true;
  /** A task such as `test:e2e` is a suite apart, which `test` need not run and `test:all` does. */
  suite?: "apart" | "all";
  /** Its command leaves some tests out. */
  excludes?: true;
}

const TOOLS: Record<string, Partial<Record<CheckKind | "tasks", string>>> = {
  node: {
    test: "jest vitest mocha ava tap jasmine karma playwright cypress",
    lint: "eslint biome xo oxlint stylelint prettier",
    build: "tsc vue-tsc tsgo webpack rollup",
    tasks: "npm pnpm yarn bun deno turbo nx vite next ng",
  },
  python: { test: "pytest py.test unittest nose2 tox nox", lint: "ruff flake8 mypy pyright pylint", tasks: "hatch" },
  go: { test: "gotestsum ginkgo", lint: "golangci-lint staticcheck", tasks: "go" },
  rust: { build: "rustc", tasks: "cargo" },
  jvm: { build: "javac kotlinc", tasks: "mvn mvnw gradle gradlew sbt" },
  ruby: { test: "rspec", lint: "rubocop", tasks: "rake rails" },
  php: { test: "phpunit pest", lint: "phpstan", tasks: "composer" },
  c: { test: "ctest", build: "gcc g++ cc clang clang++ cmake ninja" },
  dotnet: { build: "msbuild", tasks: "dotnet" },
  "": {
    test: "bats invoke-pester",
    lint: "shellcheck pre-commit",
    tasks: "make just task mise bazel mix swift flutter dart zig",
  },
};

const PROGRAMS = new Map(
  Object.entries(TOOLS).flatMap(([toolchain, roles]) =>
    Object.entries(roles).flatMap(([role, names]) =>
      names.split(" ").map((name) => [name, { toolchain, role: role as CheckKind | "tasks" }] as const),
    ),
  ),
);

const TASKS: [CheckKind, RegExp][] = [
  ["build", /^(?:build|compile|assemble|package|type-?check|tsc)(?:[:_-](.+))?$/],
  ["lint", /^(?:lint|clippy|vet|check|credo|dialyzer|analyze)(?:[:_-](.+))?$/],
  ["test", /^:?(?:[\w-]+[:_-])??(?:tests?|specs?|nextest|e2e|verify|coverage)(?:[:_-](.+))?$/],
];
const SUITES = [
  ["all", /^(?:all|ci)$/],
  ["apart", /e2e|integration|acceptance|smoke|browser/],
] as const;
/** They only find the program that follows. */
const LAUNCHER =
  /^(?:(?:npx|bunx|uvx)|(?:uv|poetry|pipenv|pdm|pixi) run|(?:bundle|pnpm|npm|yarn|mise) (?:exec|x|dlx)|py(?:thon[\d.]*)? -m) (?:-\S* )*/;
const INTERPRETER = /^(?:python[\d.]*|py|node|tsx|ruby|php|perl|bash|sh|pwsh)$/;
const TEST_SCRIPT = /(?:^|[._-]|run)(?:tests?|specs?)(?:[._-]|$)/;
const NOT_A_CHECK =
  /^(?:--(?:help|version|list\w*|collect-only|co|write|showConfig|dry-run|clearCache)|-h|install|format|fmt|init|add)$/;
const EXCLUDES = /^(?:--?(?:deselect|ignore|exclude|skip|testPathIgnorePatterns|grep-invert|invert)\b|not \w|-Dtest=!)/;
const COSMETIC_VARIABLE = /^(?:CI|(?:FORCE|NO)_COLOR|TERM|DEBUG|PATH|\w*CACHE\w*|RUST_BACKTRACE|RUST_LOG)=/;

export interface Invocation {
  words: string[];
  folder: string;
  variables: string[];
}

/** The check that the command's name suggests; or, given `known`, the command as a check of that kind. */
export function checkOf({ words, folder, variables }: Invocation, known?: CheckKind): Check | undefined {
  const launcher = LAUNCHER.exec(`${words.slice(0, 8).join(" ")} `)?.[0] ?? "";
  const own = words.slice(launcher.split(" ").length - 1);
  const named = own.some((word) => NOT_A_CHECK.test(word)) ? undefined : readName(own);
  const kind = known ?? named?.kind;
  if (!kind) return undefined;
  const { toolchain = "", args = own, guessed, suite } = named ?? {};
  const targets = targetsOf(args, folder);
  const settings = variables.filter((variable) => !COSMETIC_VARIABLE.test(variable)).sort();
  const check = { kind, folder, toolchain, targets, variables: settings.length > 0 ? hash(settings.join(" ")) : 0 };
  // Two linters find different things, where two ways to start the tests mostly run the same ones.
  const program = kind === "test" ? "" : named?.program;
  return {
    ...check,
    key: hash(JSON.stringify([check, program])),
    ...(guessed && !known && { guessed }),
    ...(suite && { suite }),
    ...(args.some((arg) => EXCLUDES.test(arg)) && { excludes: true }),
  };
}

interface Named {
  kind: CheckKind;
  toolchain: string;
  program: string;
  args: string[];
  guessed?: true;
  suite?: Check["suite"];
}

function readName([first = "", ...args]: string[]): Named | undefined {
  const program = baseName(resolvePath("", first))
    .replace(/\.(?:exe|cmd|bat)$/, "")
    .toLowerCase();
  const { toolchain = "", role } = PROGRAMS.get(program) ?? {};
  if (role === "tasks") return readTask(program, toolchain, args);
  if (role) return { kind: role, toolchain, program, args };
  if (program === "node" && args.includes("--test")) return { kind: "test", toolchain: "node", program, args };
  const [script = "", ...rest] = INTERPRETER.test(program) ? args : [first, ...args];
  if (!/[./]/.test(script)) return undefined;
  // As in `manage.py test`.
  if (rest[0] === "test") return { kind: "test", toolchain, program, args: rest, guessed: true };
  if (!TEST_SCRIPT.test(baseName(script))) return undefined;
  return { kind: "test", toolchain, program, args: [script, ...rest], guessed: true };
}

function readTask(program: string, toolchain: string, args: string[]): Named | undefined {
  for (const [i, word] of args.slice(0, 6).entries()) {
    const others = args.toSpliced(i, 1);
    // As in `yarn jest`.
    if (PROGRAMS.get(word)?.toolchain === toolchain) return readName([word, ...others]);
    for (const [kind, pattern] of TASKS) {
      const match = pattern.exec(word);
      if (!match) continue;
      const compiles = word === "check" && program === "cargo";
      const [, variant = ""] = match;
      const suite = SUITES.find(([, pattern]) => kind === "test" && pattern.test(variant || word))?.[0];
      return { kind: compiles ? "build" : kind, toolchain, program: word, args: [...others, variant || "all"], suite };
    }
  }
  const isBare = program === "make" && targetsOf(args, "").length === 0;
  return isBare ? { kind: "build", toolchain, program, args } : undefined;
}

/** Whether the two are run with the same tools and variables, `wide` in the folder of `narrow` or above it. */
export function reaches(wide: Check, narrow: Check): boolean {
  const sameTools = wide.toolchain === narrow.toolchain || !wide.toolchain || !narrow.toolchain;
  // Tests that are asked for by name are the same ones from their own package's folder.
  const isNamed =
    wide.targets.length > 0 && isWithin(narrow.folder, wide.folder) && covers(wide.targets, narrow.targets);
  return wide.kind === narrow.kind && sameTools && (isWithin(wide.folder, narrow.folder) || isNamed);
}

const COMPILED = ["go", "rust", "jvm", "c", "dotnet"];

/** Whether the tests of `wide` cannot run unless what `narrow` builds does build. */
export const builds = (wide: Check, narrow: Check): boolean =>
  wide.kind === "test" &&
  narrow.kind === "build" &&
  COMPILED.includes(narrow.toolchain) &&
  includes({ ...wide, kind: "build" }, narrow);

/** Whether running `wide` also runs all that `narrow` does, by their commands alone. */
export function includes(wide: Check, narrow: Check): boolean {
  if (wide.key === narrow.key) return true;
  if (narrow.suite === "apart" && wide.suite !== "all" && wide.targets.length === 0) return false;
  return reaches(wide, narrow) && wide.variables === narrow.variables && covers(wide.targets, narrow.targets);
}

const RUNS_ANYTHING =
  /^(?:(?:make|just|task|mise run|(?:npm|pnpm|yarn|bun) run|(?:ba)?sh|\S*\.sh)(?: \S+)*?[ /:_-](?:ci|check|all|verify|validate|pre-?commit)\b|\S*\b(?:ci|check|verify|validate)\.sh|(?:gh (?:pr (?:checks|view)|run)|glab ci|act)\b|(?:ssh|(?:docker|podman|kubectl)\b.* (?:run|exec)) .* (?:\w*test|jest|rspec)(?: |$))/;

/** Whether the call may have run tests, or reported on them, although it has no result of theirs. */
export function mayCheck(
  { kind, runs = [] }: { kind: string; runs?: Invocation[] },
  tool: string,
  failed: boolean,
): boolean {
  // What failed was another part of the command.
  if (failed) return runs.some((run) => checkOf(run)?.kind === "test");
  if (kind === "tool" || runs.length === 0) return /test|check_runs|workflow/i.test(tool);
  return runs.some(({ words }) => RUNS_ANYTHING.test(words.slice(0, 16).join(" ")));
}
