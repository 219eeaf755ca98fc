import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadModel, modelInstalled } from "../../src/embedding/model";
import { RUNTIME_VERSION, weightsPart } from "../../src/embedding/parts";
import { dot } from "../../src/embedding/vector";
import { bindingFile, inNewProcess, ownCache, weightsFile } from "../support/model-cache";
import { ROOT } from "../support/scratch";

describe("the installed model", () => {
  test("puts a paraphrase nearer than an unrelated sentence", async () => {
    const embed = await loadModel();
    const failure = await embed("TypeError: cannot read property id of undefined");
    expect(dot(failure, await embed("TypeError: undefined has no property named id"))).toBeGreaterThan(0.8);
    expect(dot(failure, await embed("Simmer the onions in butter"))).toBeLessThan(0.2);
  });

  test("gives any text a unit vector of 384 dimensions", async () => {
    const embed = await loadModel();
    const property = fc.asyncProperty(fc.string({ unit: "binary" }), async (text) => {
      const vector = await embed(text);
      expect(vector).toHaveLength(384);
      expect(dot(vector, vector)).toBeCloseTo(1, 4);
    });
    const examples = [[""], [" \r\n"], ["\0"], ["\ud83d"], ["[SEP]"], ["x".repeat(9000)], ["語".repeat(9000)]];
    await fc.assert(property, { seed: 1, numRuns: 40, examples });
  });

  test("reads only the start of a very long text", async () => {
    const embed = await loadModel();
    expect(await embed("lorem ipsum ".repeat(10_000_000))).toEqual(await embed("lorem ipsum ".repeat(300)));
  });

  test("gives a text the same vector in the source and the bundle, whatever else is being embedded", async () => {
    const embed = await loadModel();
    const [, here] = await Promise.all([embed("something longer ".repeat(40)), embed("npm test")]);
    const there = await inNewProcess(`console.log(JSON.stringify([...await (await loadModel())("npm test")]))`);
    expect(there).toEqual({ code: 0, stdout: `${JSON.stringify([...here])}\n`, stderr: "" });
  });

  test("is loaded once, however many copies of the module ask for it", async () => {
    const { stdout } = await inNewProcess(`
      const first = loadModel();
      const path = Object.keys(require.cache).find((file) => file.endsWith("embedding-model.js"));
      delete require.cache[path];
      const copy = require(path).loadModel;
      console.log(copy !== loadModel && (await copy()) === (await first));`);
    expect(stdout).toBe("true\n");
  });

  test("loads without an HTTP client, with telemetry off, and leaves the runtime of other code alone", async () => {
    const { stdout } = await inNewProcess(`
      await (await loadModel())("hello");
      const clients = process.moduleLoadList.filter((name) => /^NativeModule .*(http|undici|tls)/.test(name));
      console.log(JSON.stringify([clients, process.env.ORT_DISABLE_TELEMETRY, Symbol.for("onnxruntime") in globalThis]));`);
    expect(JSON.parse(stdout)).toEqual([[], "1", false]);
  });

  test("runs on the runtime that transformers asks for", () => {
    const manifest = readFileSync(join(ROOT, "node_modules/@huggingface/transformers/package.json"), "utf8");
    expect(JSON.parse(manifest).dependencies["onnxruntime-node"]).toBe(RUNTIME_VERSION);
  });
});

describe("a model that cannot be loaded", () => {
  async function failure(first = "") {
    const result = await inNewProcess(`${first}; await loadModel().catch((error) => console.log(error.message))`);
    expect(result).toMatchObject({ code: 0, stderr: "" });
    return result.stdout;
  }

  test("is missing", async () => {
    expect(modelInstalled()).toBe(true);
    ownCache([weightsPart()]);
    expect(modelInstalled()).toBe(false);
    expect(await failure()).toMatch(/not installed; run `attractor install` \(ONNX runtime/);
  });

  const zero = (path) => writeFileSync(path, Buffer.alloc(statSync(path).size));
  test.each([
    ["cut weights", () => truncateSync(weightsFile(), 1000)],
    ["zeroed weights", () => zero(weightsFile())],
    ["no tokeniser", () => rmSync(join(weightsPart().folder, "tokenizer.json"))],
    ["a cut library", () => truncateSync(bindingFile(), 20_000)],
    ["a zeroed library", () => zero(bindingFile())],
  ])("has %s", async (_, damage) => {
    ownCache();
    damage();
    expect(await failure()).toMatch(/is damaged; run `attractor install`/);
  });

  test("is on an Intel Mac", async () => {
    const intelMac = `Object.defineProperties(process, { platform: { value: "darwin" }, arch: { value: "x64" } })`;
    expect(await failure(`${intelMac}; console.log(modelInstalled())`)).toMatch(
      /^false\n.*not supported on darwin-x64/,
    );
  });

  test("is intact, but the system refuses it", async () => {
    const refuse = `process.dlopen = () => { throw new Error("GLIBC_2.28 not found") }`;
    expect(await failure(refuse)).toMatch(/intact, but does not run on this machine \(GLIBC_2.28 not found\)/);
  });

  test("is tried again by the next call", async () => {
    const real = process.env.ATTRACTORFLOW_CACHE;
    ownCache([]);
    const { stdout } = await inNewProcess(`
      await loadModel().catch(() => console.log("failed"));
      process.env.ATTRACTORFLOW_CACHE = ${JSON.stringify(real)};
      console.log((await (await loadModel())("hello")).length);`);
    expect(stdout).toBe("failed\n384\n");
  });
});
