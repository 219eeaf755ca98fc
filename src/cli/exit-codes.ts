/** For `--check`. An error of our own exits with 1. */
export const FOUND_PROBLEMS = 2;
