import { safeLine } from "../../redaction/safe-line";
import { pageDocument } from "./document";

export interface MemoryPageData {
  /** Weights run from 0 to 1. */
  basins: { id: string; label: string; description: string; weight: number; keywords: string[] }[];
  /** Between basins' ids. A pair may be given both ways. */
  connections: { from: string; to: string }[];
  /** Oldest first. A timestamp is milliseconds since 1970, or ISO 8601. */
  history: { timestamp: number | string; basins: { id: string; weight: number }[] }[];
}

/** The basins as a graph, with their history. It copies only the fields above, so a larger object may be passed. */
export function memoryPage({ basins, connections, history }: MemoryPageData): string {
  // Ids are made from labels, so the page gets positions in their place.
  const positions = new Map(basins.map(({ id }, i) => [id, String(i)]));
  const renamed = <T>(id: string, make: (position: string) => T[]) => {
    const position = positions.get(id);
    return position ? make(position) : [];
  };
  return pageDocument({
    page: "memory",
    basins: basins.map(({ label, description, weight, keywords }, i) => ({
      id: String(i),
      label: safeLine(label, 200),
      description: safeLine(description, 1000),
      weight,
      keywords: keywords.map((keyword) => safeLine(keyword, 100)),
    })),
    connections: connections.flatMap((pair) => renamed(pair.from, (from) => renamed(pair.to, (to) => [{ from, to }]))),
    history: history.map(({ timestamp, basins }) => ({
      timestamp,
      basins: basins.flatMap(({ id, weight }) => renamed(id, (position) => [{ id: position, weight }])),
    })),
  });
}
