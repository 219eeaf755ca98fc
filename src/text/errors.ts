/** An error that a caller can recognise by its `code`, as with Node's own. */
export const fault = <Code extends string>(code: Code, message: string) => Object.assign(new Error(message), { code });
