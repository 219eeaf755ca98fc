// Stands in for `import.meta.url`, which CommonJS lacks, in the bundles whose libraries read it.
import { pathToFileURL } from "node:url";

const url = /* @__PURE__ */ String(/* @__PURE__ */ pathToFileURL(/* @__PURE__ */ (() => __filename)()));

export { url as "import.meta.url" };
