// One self-contained file: the built script and styles, and the data, which only ever becomes text nodes.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageDir } from "../../files/paths";

/** Data in an element of its own: JSON, or JSON in gzip and base64. */
export interface Block {
  id: string;
  type: "application/json" | "application/gzip";
  text: string;
}

const element = ({ id, type, text }: Block) =>
  `<script type="${type}" id="${id}">${text.replaceAll("<", "\\u003c")}</script>`;

const built = (name: string) => readFileSync(join(packageDir(), "dist", name), "utf8");

export function pageDocument<Data>(data: Data & { page: "report" | "memory" }, blocks: Block[] = []): string {
  const script = built("page.js");
  const digest = createHash("sha256").update(script).digest("base64");
  // The chart library adds style elements of its own.
  const policy = `default-src 'none'; script-src 'sha256-${digest}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>AttractorFlow ${data.page}</title>
<link rel="icon" href="data:,">
<style>${built("page.css")}</style>
</head>
<body>
<noscript>This page needs JavaScript. It uses no network.</noscript>
<div id="page"></div>
${element({ id: "data", type: "application/json", text: JSON.stringify(data) })}
${blocks.map(element).join("\n")}
<script>${script}</script>
</body>
</html>
`;
}
