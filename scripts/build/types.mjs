// Writes the library's declarations. Many of its types are inferred from zod's, and the package has no
// dependencies, so zod's declarations are shipped with them.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, posix } from "node:path";
import { x } from "tinyexec";
import { globSync } from "tinyglobby";

const OUT = "dist/types";
const FLAGS = `--ignoreConfig --declaration --emitDeclarationOnly --noCheck --strict --noUncheckedIndexedAccess
  --target es2023 --module preserve --types node --rootDir . --outDir ${OUT}`.split(/\s+/);

export default async function buildTypes() {
  const { exitCode, stdout } = await x(process.execPath, ["node_modules/typescript/bin/tsc", ...FLAGS, "src/index.ts"]);
  if (exitCode !== 0) throw new Error(`the declarations could not be written:\n${stdout}`);
  for (const file of globSync("v4/{mini,core,locales}/*.d.cts", { cwd: "node_modules/zod" })) {
    cpSync(`node_modules/zod/${file}`, `${OUT}/zod/${file}`);
  }
  cpSync("node_modules/zod/LICENSE", `${OUT}/zod/LICENSE`);
  for (const file of globSync(`${OUT}/src/**/*.d.ts`)) {
    const zod = posix.relative(dirname(file), `${OUT}/zod/v4`);
    const text = readFileSync(file, "utf8");
    writeFileSync(file, text.replace(/"zod\/(?:v4\/)?(mini|core)"/g, `"${zod}/$1/index.cjs"`));
  }
}
