// What `install` has added to this machine, so that `uninstall` can take away exactly that.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { storeDir } from "../files/paths";
import { readStored } from "../files/stored-file";

/** The name of both the plugin and its marketplace. */
export const NAME = "attractorflow";
export const PLUGIN_ID = `${NAME}@${NAME}`;

export const stageDir = (): string => join(storeDir(), "plugin");
export const launcherPath = (): string => join(stageDir(), "bin", "attractor");
export const installationPath = (): string => join(storeDir(), "install.json");

const registrationSchema = z.object({
  /** Absent for Claude Code. */
  client: z.optional(z.string()),
  /** The client's settings file that names the plugin. */
  file: z.string(),
  /** Absent if the plugin is on for the user. */
  project: z.optional(z.string()),
  /** CLAUDE_CONFIG_DIR, for those who keep several profiles. */
  configDir: z.optional(z.string()),
  /** The file's keys before we came; null if there was no file. */
  keysBefore: z.nullable(z.array(z.string())),
});

const installationSchema = z.object({
  node: z.string(),
  /** The link that puts `attractor` on the PATH. */
  link: z.optional(z.string()),
  registrations: z.array(registrationSchema),
});

export type Registration = z.infer<typeof registrationSchema>;
export type Installation = z.infer<typeof installationSchema>;

export const INSTALLATION_FORMAT = { version: 1, schema: installationSchema, durable: true };

export const readInstallation = (): Installation | undefined => readStored(installationPath(), INSTALLATION_FORMAT);

/** The git work tree that we are in, or else this folder. A home kept in git is not a project. */
export function projectRoot(): string {
  for (let folder = process.cwd(); folder !== homedir() && folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  return process.cwd();
}
