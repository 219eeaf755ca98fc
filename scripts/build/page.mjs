// Bundles the script and styles that every page carries inside it.
import { build } from "esbuild";

const CREDIT =
  "/* Includes Observable Plot and D3 (ISC, Observable and Mike Bostock), and Preact (MIT, Jason Miller). */";

export default function buildPage() {
  return build({
    entryPoints: ["src/reports/html/browser/main.tsx"],
    outfile: "dist/page.js",
    bundle: true,
    format: "iife",
    target: "es2022",
    minify: true,
    banner: { js: CREDIT },
    logLevel: "warning",
  });
}
