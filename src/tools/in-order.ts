/** Returns a function that runs each job once those given to it earlier have ended, however they ended. */
export function inOrder(): <R>(job: () => R | Promise<R>) => Promise<R> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}
