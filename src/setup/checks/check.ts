import { messageOf } from "../../text/text";

export interface Finding {
  status: "ok" | "warn" | "fail";
  detail: string;
  remedy?: string;
}

export type Check = () => Finding | Finding[] | Promise<Finding | Finding[]>;

export const ok = (detail: string): Finding => ({ status: "ok", detail });
export const warn = (detail: string, remedy?: string): Finding => ({ status: "warn", detail, remedy });
export const fail = (detail: string, remedy?: string): Finding => ({ status: "fail", detail, remedy });

export const REINSTALL = "Run `attractor install`.";

/** Side by side. A check that throws has failed, and hides none of the others. */
export async function runChecks(checks: Record<string, Check>): Promise<({ name: string } & Finding)[]> {
  const results = Object.entries(checks).map(async ([name, check]) => {
    const findings = await (async () => check())().catch((error: unknown) => fail(messageOf(error)));
    return [findings].flat().map((finding) => ({ name, ...finding }));
  });
  return (await Promise.all(results)).flat();
}
