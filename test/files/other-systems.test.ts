// The logic for Windows and macOS, given their paths and their errors. Neither system runs here.
import { existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, win32 } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import * as z from "zod/mini";
import { systemProblem } from "../../src/embedding/system";
import { candidates, findPrograms } from "../../src/files/programs";
import { readStored, updateStored } from "../../src/files/stored-file";
import { removeNodeCopy } from "../../src/setup/node-copy";
import { windowsCommand } from "../../src/setup/shell";
import { stage } from "../../src/setup/stage";
import { run } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";
import { inStore, read, write } from "../support/setup";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

vi.mock("../../src/files/paths", async (original) => ({ ...(await original()), packageDir: () => ROOT }));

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

test("on Windows the installed hooks outlive the Node that installed them", async ({ onTestFinished }) => {
  const { execPath } = process;
  onTestFinished(() => void Object.assign(process, { execPath }));
  const node = join(scratchDir(), "node.exe");
  symlinkSync(execPath, node);
  Object.assign(process, { execPath: node });
  pretend("win32");
  stage(node, false);
  pretend(real);
  rmSync(node);

  const { command, args } = JSON.parse(read(inStore("plugin/hooks/hooks.json"))).hooks.PostToolBatch[0].hooks[0];
  const tool_calls = [{ tool_use_id: "1", tool_name: "Bash", tool_input: { command: "ls" } }];
  await run(command, args, {
    input: JSON.stringify({ hook_event_name: "PostToolBatch", session_id: "s", tool_calls }),
  });
  expect(JSON.parse(read(inStore("sessions/s.json"))).total).toBe(1);
  for (const name of ["bin/attractor.cmd", "hooks/start.cmd"]) expect(read(inStore("plugin", name))).toContain(command);

  pretend("win32");
  expect([removeNodeCopy(), existsSync(dirname(command))]).toEqual([true, false]);
});

test("programs come from the PATH's absolute folders alone", () => {
  expect(candidates("claude", '.;;bin;C:tools;"C:\\Program Files\\x";D:\\y', win32)).toEqual([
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
