// The eight tools over MCP. Standard output carries the protocol, so nothing else may write to it.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod/mini";
import { name, version } from "../../package.json";
import { followClientSession, surroundingHelper, workingProject } from "../clients/surroundings";
import { currentSessionId } from "../sessions/session-name";
import { chooseSessionId } from "../sessions/sessions";
import { loadSettings } from "../settings/settings";
import { messageOf } from "../text/text";
import { inOrder } from "../tools/in-order";
import { keepsSteps, manualSessionId, requireAgent, targetsIn } from "../tools/target";
import { TOOLS } from "../tools/tools";

const agentId = z
  .string("agent_id must be text")
  .check(
    z.minLength(1, "agent_id must not be empty"),
    z.describe("A subagent, as get_regime lists them. By default the main agent"),
  );

export async function serve({ session }: { session?: string }): Promise<void> {
  const folder = workingProject();
  const clientSession = followClientSession();
  const onModelError = (error: unknown) => console.error(`attractor: ${messageOf(error)}`);
  const settings = loadSettings({ sessionId: session, project: folder });
  const persist = keepsSteps(settings);
  const targetFor = targetsIn(folder, { ...settings, persist, helper: surroundingHelper(), onModelError });
  const queue = inOrder();
  const server = new McpServer({ name, version });
  // With no session named, questions are about the project's latest, until this server has states of its own.
  let hasStates = !persist;

  for (const [tool, { description, shape, call }] of Object.entries(TOOLS)) {
    const records = tool === "record_state";
    const inputSchema = z.strictObject(
      { ...shape, agent_id: z.optional(agentId) },
      `the parameters are ${[...Object.keys(shape), "agent_id"].join(", ")}`,
    );
    const annotations = { readOnlyHint: /^(get|detect)_/.test(tool), destructiveHint: false, openWorldHint: false };
    server.registerTool(`attractorflow_${tool}`, { description, inputSchema, annotations }, (input) =>
      queue(async () => {
        hasStates ||= records;
        const sessionId =
          session ?? currentSessionId(clientSession()) ?? (hasStates ? undefined : chooseSessionId(undefined, folder));
        const target = targetFor(sessionId ?? manualSessionId(folder), input.agent_id);
        if (!records) requireAgent(target);
        const result = await call(target, input);
        return { content: [{ type: "text" as const, text: JSON.stringify(result) }], structuredContent: result };
      }),
    );
  }
  await server.connect(new StdioServerTransport());
}
