// The client's own words for a call that failed or never ran.

const FAILURE = /^(?:Exit code [1-9]|<tool_use_error>|File does not exist\.)/;
const REFUSAL =
  /^(?:<tool_use_error>|Error: )?(?:The user (?:doesn't want|rejected|declined|denied)|Permission (?:to use|for this)|This (?:Bash )?command (?:requires|contains multiple)|Claude requested permissions|Sibling tool call errored|Cancelled: |\[Request interrupted|Interrupted by user|PreToolUse:|\S{1,40} (?:in|to) '.{0,300}' was blocked)/;

export const showsError = (output: string): boolean => FAILURE.test(output);
export const showsRefusal = (output: string): boolean => REFUSAL.test(output);
