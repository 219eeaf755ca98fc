// Notes the client's error flag, which PostToolBatch lacks.

import { showsError } from "../steps/error-text";
import { storeFor } from "./agent";
import type { Hook } from "./run-hook";

const MAX_WAITING = 100;

export const postToolUseFailure: Hook = async (call) => {
  const { payload, settings } = call;
  const { tool_use_id: id, error = "" } = payload;
  if (!id || !settings.persist || showsError(error)) return;
  const { store } = await storeFor(call);
  await store.update((trajectory) => {
    trajectory.flagged = [...trajectory.flagged, id.slice(0, 200)].slice(-MAX_WAITING);
  });
};
