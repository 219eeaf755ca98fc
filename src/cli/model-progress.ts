import { installModel } from "../embedding/install";
import { progressBar } from "./progress";

/** `installModel`, with one bar on stderr for each download. Off a terminal, the bar is a line every five seconds. */
export async function installWithProgress(): Promise<void> {
  const bar = progressBar("Fetching the {what}", {
    unit: "{value}/{total} MB",
    clearOnComplete: false,
    noTTYOutput: true,
    notTTYSchedule: 5000,
  });
  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  try {
    await installModel(({ what, done, total }) => {
      // Not before something arrives, so that a machine with no network gets the warning alone.
      if (done === 0) return;
      if (!bar.isActive) bar.start(megabytes(total), megabytes(done), { what });
      bar.update(megabytes(done));
      if (done === total) bar.stop();
    });
  } finally {
    bar.stop();
  }
}
