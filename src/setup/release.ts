// `npm run release`: the built plugin as a marketplace, for any machine.
import { packageFiles, pluginFiles } from "./claude-code/plugin";
import { LAUNCH_SCRIPT, type Role } from "./launcher";
import { LAUNCH_NOTES, obstacles, writePluginFolder } from "./plugin-folder";

// biome-ignore lint/suspicious/noTemplateCurlyInString: the client's placeholder
const ROOT = "${CLAUDE_PLUGIN_ROOT}";

/**
 * One line for whichever shell the client has. sh and Git Bash never come back from the `exec`. Windows PowerShell has
 * no such command, and goes on to the Node on the PATH.
 */
function start(bundle: string, role: Role) {
  const script = `"${ROOT}/dist/${bundle}"`;
  return { command: `exec /bin/sh "${ROOT}/${LAUNCH_SCRIPT}" ${role} ${script}; node ${script}` };
}

/** `folder` is new or empty, or holds an earlier release. It may be a git work tree. */
export function writeRelease(folder: string): void {
  const files = pluginFiles(start, [
    ...packageFiles(["bin/*"]),
    // Git for Windows would give the shell scripts CRLF.
    [".gitattributes", "* -text\n"],
    // A global rule against these folders would leave them out of the commit.
    [".gitignore", `${[...LAUNCH_NOTES, "!dist/", "!bin/", "!.claude/"].join("\n")}\n`],
  ]);
  const [obstacle] = obstacles(folder, files);
  if (obstacle) throw new Error(`${folder} holds files that are not ours, such as ${obstacle}; give an empty folder`);
  writePluginFolder(folder, files);
}
