// Serves a folder as a git repository on 127.0.0.1, through git's own HTTP program.
import { execFileSync, spawn } from "node:child_process";
import { buffer } from "node:stream/consumers";
import { serve } from "./serve";

export function commitAll(cwd) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.invalid", ...args], { cwd });
  git("init", "--quiet", "--initial-branch=release");
  git("add", "--all");
  git("commit", "--quiet", "--message=Release");
}

/** Commits the folder on a branch named `release`, and resolves to the repository's URL. */
export async function gitRemote(folder) {
  commitAll(folder);
  const url = await serve(async (request, response) => {
    const { pathname, search } = new URL(request.url, "http://127.0.0.1");
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: request.headers["git-protocol"],
      PATH_INFO: pathname.replace("/plugin.git", "/.git"),
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    };
    const backend = spawn("git", ["http-backend"], { env });
    request.pipe(backend.stdin);
    const output = await buffer(backend.stdout);
    const split = output.indexOf("\r\n\r\n");
    const headers = Object.fromEntries(
      String(output.subarray(0, split))
        .split("\r\n")
        .map((line) => line.split(": ")),
    );
    response.writeHead(Number.parseInt(headers.Status ?? "200", 10), headers).end(output.subarray(split + 4));
  });
  return `${url}/plugin.git`;
}
