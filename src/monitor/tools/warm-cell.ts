// A trajectory's file, for a process that stays. Parsing it costs more than an embedding does, so it is parsed
// again only when somebody else has written to it.
import { readBytes } from "../../store/files";
import { replaceLocked } from "../../store/lock";
import { trajectoryPath } from "../../store/paths";
import { serialise } from "../../store/stored-file";
import { type Cell, fileCell } from "../cell";
import { type Identity, TRAJECTORY_FORMAT, type Trajectory } from "../trajectory";

export interface WarmCell extends Cell {
  /** Runs `work`, which may be slow and update many times, with one write. If the file changes meanwhile, it runs again. */
  atOnce<R>(work: (cell: Cell) => Promise<R>): Promise<R>;
}

export function warmCell(identity: Identity): WarmCell {
  const file = fileCell(identity);
  const path = trajectoryPath(identity.sessionId, identity.agentId);
  let known: { bytes: Uint8Array; trajectory: Trajectory } | undefined;

  const onDisk = () => readBytes(path) ?? new Uint8Array();

  function current() {
    const bytes = onDisk();
    if (!known || Buffer.compare(known.bytes, bytes) !== 0) known = { bytes, trajectory: file.read() };
    return known;
  }

  async function atOnce<R>(work: (cell: Cell) => Promise<R>): Promise<R> {
    let before: ReturnType<typeof current>;
    try {
      before = current();
    } catch {
      // The file's own cell moves a damaged one aside, and refuses a newer one.
      return work(file);
    }
    const { trajectory } = before;
    known = undefined;
    const result = await work({ read: () => trajectory, update: async (change) => change(trajectory) });
    const bytes = Buffer.from(serialise(trajectory, TRAJECTORY_FORMAT));
    let unchanged = false;
    await replaceLocked(path, () => {
      unchanged = Buffer.compare(onDisk(), before.bytes) === 0;
      return unchanged ? bytes : undefined;
    });
    if (!unchanged) return work(file);
    known = { bytes, trajectory };
    return result;
  }

  return { read: () => current().trajectory, update: (change) => atOnce((cell) => cell.update(change)), atOnce };
}
