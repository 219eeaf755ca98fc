import { findingsView } from "../../reports/terminal/findings";
import { runChecks } from "../../setup/checks/check";
import { disk, errors, model, settings } from "../../setup/checks/store";
import { storedFiles } from "../../setup/checks/stored-files";
import { client, hooksAllowed, node, path, plugin, steering } from "../../setup/claude-code/checks";
import { printJson } from "../output";

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const links = { client, plugin, hooks: hooksAllowed, node, steering, path };
  const checks = await runChecks({ ...links, settings, disk, files: storedFiles, model, errors });
  const ok = checks.every(({ status }) => status !== "fail");
  if (json) printJson({ ok, checks });
  else console.log(findingsView(checks));
  if (!ok) process.exitCode = 1;
}
