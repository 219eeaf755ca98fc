import { postToolBatch } from "../src/hooks/post-tool-batch";
import { runHook } from "../src/hooks/run-hook";

runHook("PostToolBatch", postToolBatch);
