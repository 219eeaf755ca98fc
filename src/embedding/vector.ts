/** A unit vector of 384 dimensions. */
export type Vector = Float32Array;

export type Embed = (text: string) => Promise<Vector>;

export const ENCODED_VECTOR = /^[A-Za-z0-9+/]{512}$/;

/** One signed byte per dimension, in base64: 512 characters. Only the direction is kept. */
export function encodeVector(vector: Vector): string {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return btoa(String.fromCharCode(...Array.from(vector, (value) => Math.round((value / largest) * 127) & 0xff)));
}

export function decodeVector(encoded: string): Vector {
  const bytes = atob(encoded);
  const vector = new Float32Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) vector[i] = (bytes.charCodeAt(i) << 24) >> 24;
  return unit(vector);
}

export function unit(vector: Vector): Vector {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

/** For unit vectors, their cosine. */
export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}
