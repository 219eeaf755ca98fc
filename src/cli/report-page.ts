// Writes the page for `replay`, `demo` and `portrait`.
import { addGeometry } from "../reports/html/geometry";
import { type ReportPageData, reportPage } from "../reports/html/report-page";
import type { Details } from "../reports/replay/report";
import type { Model } from "../sessions/threads";
import { progressBar } from "./progress";
import { writePage } from "./write-page";

const NO_MODEL =
  "The embedding model was not available, so there are no portraits, and nothing on what you keep saying.";

export async function writeReportPage(
  path: string,
  data: ReportPageData,
  details: Details,
  { window, model }: { window: number; model: Model },
): Promise<void> {
  const hasSteps = data.sessions.length > 0;
  const embed = hasSteps ? await model() : undefined;
  const bar = progressBar("Drawing portraits");
  bar.start(1, 0);
  try {
    await addGeometry(data.sessions, details, { window, embed, onProgress: (share) => bar.update(share) });
  } finally {
    bar.stop();
  }
  const notes = hasSteps && !embed ? [...data.notes, NO_MODEL] : data.notes;
  writePage(path, reportPage({ ...data, notes }, details));
}
