// What a restore would do. These types stand apart because the library's users may not have Node's declarations.

export interface Change {
  path: string;
  action: "create" | "overwrite" | "delete";
}

export interface LeftAlone {
  path: string;
  reason: string;
}

export interface Preview {
  id: string;
  workTree: string;
  changes: Change[];
  /** Paths that differ from the checkpoint, and stay as they are. */
  leftAlone: LeftAlone[];
}
