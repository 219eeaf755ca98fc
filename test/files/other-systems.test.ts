// The logic for Windows and macOS, given their paths and their errors. Neither system runs here.
import { renameSync } from "node:fs";
import { join, win32 } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import * as z from "zod/mini";
import { systemProblem } from "../../src/embedding/system";
import { candidates, findPrograms } from "../../src/files/programs";
import { readStored, updateStored } from "../../src/files/stored-file";
import { windowsCommand } from "../../src/setup/shell";
import { scratchDir } from "../support/scratch";
import { write } from "../support/setup";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

const real = process.platform;
const pretend = (value) => Object.defineProperty(process, "platform", { value });
afterEach(() => void pretend(real));

test.each(["EPERM", "EBUSY", "EACCES"])(
  "a rename that gets %s is waited for on Windows, and only there",
  async (code) => {
    const format = { version: 1, schema: z.object({ n: z.number() }) };
    const path = join(scratchDir(), "counter.json");
    const refuseOnce = () =>
      renameSync.mockImplementationOnce(() => {
        throw Object.assign(new Error(code), { code });
      });
    pretend("linux");
    refuseOnce();
    await expect(updateStored(path, format, () => ({ n: 1 }))).rejects.toThrow(code);
    pretend("win32");
    for (let i = 0; i < 5; i++) refuseOnce();
    await updateStored(path, format, () => ({ n: 2 }));
    expect(readStored(path, format)).toEqual({ n: 2 });
  },
);

test("programs come from the PATH's absolute folders alone", () => {
  expect(candidates("claude", '.;;bin;"C:\\Program Files\\x";D:\\y', win32)).toEqual([
    "C:\\Program Files\\x\\claude",
    "D:\\y\\claude",
  ]);
  const folder = scratchDir();
  write(join(folder, "attractor"), "#!/bin/sh\n", 0o755);
  expect(findPrograms("attractor", `bin:${folder}`)).toEqual([join(folder, "attractor")]);
});

test("the status line's command has no quotes for Git Bash and PowerShell to disagree on", () => {
  const command = (program, home) => windowsCommand(program, "statusline", home);
  expect(command("C:\\Users\\zoë\\.af\\attractor", "C:\\Users\\zoë")).toBe("C:/Users/zoë/.af/attractor statusline");
  expect(command("C:\\Users\\A O'Neil\\.af\\attractor", "C:\\Users\\A O'Neil")).toBe("~/.af/attractor statusline");
  const [, encoded] = /^powershell -NoProfile -EncodedCommand (\S+)$/.exec(command("D:\\it's $x\\attractor", "C:\\a"));
  expect(Buffer.from(encoded, "base64").toString("utf16le")).toBe("& 'D:\\it''s $x\\attractor.cmd' statusline");
});

test.each([
  [{ platform: "darwin", kernel: "22.6.0" }, "macOS 14"],
  [{ platform: "linux", libc: "musl", libcVersion: "1.2.5" }, "has musl"],
  [{ platform: "linux", libc: "glibc", libcVersion: "2.27" }, "has 2.27"],
  [{ platform: "linux", libc: "glibc", libcVersion: "2.5" }, "has 2.5"],
])("the runtime cannot work on %j", (system, problem) => expect(systemProblem(system)).toContain(problem));

test.each([
  { platform: "darwin", kernel: "23.0.0" },
  { platform: "linux", libc: "glibc", libcVersion: "2.28" },
  { platform: "linux", libc: null, libcVersion: null },
  { platform: "win32", kernel: "10.0.19045" },
])("it is tried on %j", (system) => expect(systemProblem(system)).toBeUndefined());
