// What `install`, `uninstall` and `doctor` need of a client.
import type { Check } from "./checks/check";
import type { Registration } from "./installation";

export interface InstallOptions {
  project?: boolean;
  statusline?: boolean;
  mcp?: boolean;
}

export interface Plan {
  registration: Registration;
  /** Whether the staged copy should have an MCP server. By default it stays as it is. */
  withMcp?: boolean;
  /** Points the client at the staged copy. */
  register(): Promise<void>;
  /** These, and then the notes, are shown once that is done. */
  checks: Record<string, Check>;
  notes(): string[];
}

export interface Installer {
  /** As the client's own `name`. */
  name: string;
  /** Whether this machine has the client. */
  isPresent(): boolean;
  /** Writes nothing. Throws, with the remedy, if installing could not work. */
  plan(options: InstallOptions): Promise<Plan>;
  /** Each link from the client to our hooks. */
  checks: Record<string, Check>;
  /** What the client's settings show, for when we have no record of installing. */
  unrecorded(): Registration[];
  /** `others` are this client's registrations that stay. Resolves to what to tell the user. */
  unregister(registration: Registration, others: Registration[]): Promise<string[]>;
  /** What `uninstall` has to leave on. */
  leftovers?(): string[];
}
