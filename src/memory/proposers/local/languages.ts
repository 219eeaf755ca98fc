const EXTENSIONS = {
  TypeScript: "ts tsx mts cts",
  JavaScript: "js jsx mjs cjs",
  Python: "py ipynb",
  // "Go work in the shop project" would read as an order.
  Golang: "go",
  Rust: "rs",
  Java: "java",
  Kotlin: "kt kts",
  Swift: "swift",
  C: "c",
  "C++": "cpp cc cxx hpp",
  "C#": "cs",
  Ruby: "rb",
  PHP: "php",
  Elixir: "ex exs heex",
  Dart: "dart",
  Scala: "scala",
  Haskell: "hs",
  Lua: "lua",
  R: "r",
  Zig: "zig",
  Vue: "vue",
  Svelte: "svelte",
  HTML: "html",
  CSS: "css scss",
  SQL: "sql",
  shell: "sh bash zsh",
  Terraform: "tf",
  LaTeX: "tex",
};

export function languagesOf(files: string[]): string[] {
  const used = new Set(files.map((path) => path.slice(path.lastIndexOf(".") + 1).toLowerCase()));
  return Object.entries(EXTENSIONS).flatMap(([name, list]) =>
    list.split(" ").some((end) => used.has(end)) ? name : [],
  );
}
