import { runHook } from "../src/hooks/run-hook";
import { userPromptSubmit } from "../src/hooks/user-prompt-submit";

runHook("UserPromptSubmit", userPromptSubmit);
