// Preloaded into a measured process, to report what it used. Its threads load this too, and are counted with it.
if (require("node:worker_threads").isMainThread)
  process.on("exit", () => require("node:fs").writeSync(3, JSON.stringify(process.resourceUsage())));
