/** As `toFixed`, but a value that rounds to zero has no sign. */
export const fixed = (value: number, digits: number): string => Number(value.toFixed(digits)).toFixed(digits);
