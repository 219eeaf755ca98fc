import { postToolUse } from "../src/hooks/post-tool-use";
import { runHook } from "../src/hooks/run-hook";

runHook("PostToolUse", postToolUse);
