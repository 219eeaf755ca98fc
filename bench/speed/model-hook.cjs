// The baseline: the least that a hook does if it loads the model for each step.
const payload = require("node:fs").readFileSync(0, "utf8");
require("../../dist/embedding-model.js")
  .loadModel()
  .then((embed) => embed(payload.slice(0, 400)));
