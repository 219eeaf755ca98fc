// As much of the Workers runtime as we use. Its full types clash with Node's.

export interface Env {
  MEMORY: { getByName(name: string): { fetch(request: Request): Promise<Response> } };
  ATTRACTOR_TOKEN?: string;
  ANTHROPIC_API_KEY?: string;
  ANTHROPIC_BASE_URL?: string;
  ATTRACTOR_UPDATE_MODEL?: string;
  ATTRACTOR_SUMMARY_MODEL?: string;
}

export interface Storage {
  sql: { exec(query: string, ...values: (string | number)[]): { toArray(): { json: string }[] } };
  deleteAll(): Promise<void>;
}
