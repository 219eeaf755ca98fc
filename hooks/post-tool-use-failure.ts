import { postToolUseFailure } from "../src/hooks/post-tool-use-failure";
import { runHook } from "../src/hooks/run-hook";

runHook("PostToolUseFailure", postToolUseFailure);
