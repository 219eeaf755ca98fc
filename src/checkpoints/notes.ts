// What a checkpoint records besides its files. It is kept in the commit message, because the lists can be long.
import * as z from "zod/mini";
import { asBytes, asText, type Bytes } from "./git";
import type { Listing } from "./listing";
import { modesSchema, recordModes } from "./permissions";
import { type CheckpointRepository, refOf } from "./repository";

const paths = z.array(z.string());

/** The fields are the listing's. Release 0.1.0 wrote only the first two. */
const notesSchema = z.object({
  unsaved: paths,
  /** For an undo: the paths that the restore touched, which may since have become ignored. */
  touched: paths,
  at: z.optional(z.number()),
  withheld: z.optional(z.array(z.tuple([z.string(), z.string()]))),
  sparse: z.optional(paths),
  emptyFolders: z.optional(paths),
  fileModes: z.optional(modesSchema),
  folderModes: z.optional(modesSchema),
});

export type Notes = z.infer<typeof notesSchema>;

export function notesText(listing: Listing, touched: Bytes[]): Bytes {
  const { at, unsaved, sparse, emptyFolders } = listing;
  const modes = { fileModes: recordModes(listing.files), folderModes: recordModes(listing.folders) };
  const notes: Notes = { at, unsaved, touched, withheld: [...listing.withheld], sparse, emptyFolders, ...modes };
  return asBytes(JSON.stringify(notes));
}

export async function readNotes(repository: CheckpointRepository, id: string): Promise<Notes> {
  const commit = await repository.git(["cat-file", "commit", refOf(id)]);
  return notesSchema.parse(JSON.parse(asText(commit.slice(commit.indexOf("\n\n")))));
}
