import { findingsView } from "../../reports/terminal/findings";
import { runChecks } from "../../setup/checks/check";
import { path } from "../../setup/checks/hooks";
import { disk, errors, model, settings } from "../../setup/checks/store";
import { storedFiles } from "../../setup/checks/stored-files";
import { installerFor, installersInUse } from "../../setup/installers";
import { printJson } from "../output";

export async function doctor({ client, json }: { client?: string; json?: boolean }): Promise<void> {
  const installers = client ? [installerFor(client)] : installersInUse();
  const links = Object.fromEntries(installers.flatMap(({ checks }) => Object.entries(checks)));
  const checks = await runChecks({ ...links, path, settings, disk, files: storedFiles, model, errors });
  const ok = checks.every(({ status }) => status !== "fail");
  if (json) printJson({ ok, checks });
  else console.log(findingsView(checks));
  if (!ok) process.exitCode = 1;
}
