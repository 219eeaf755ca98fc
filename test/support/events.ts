import { readSaved } from "../../src/clients/saved";

export async function eventsIn(path, options) {
  const events = [];
  for await (const event of readSaved(path, options)) events.push(event);
  return events;
}

export const callsIn = (events) => events.flatMap(({ calls = [] }) => calls);

export const ofType = (events, wanted) => events.filter(({ type }) => type === wanted);
