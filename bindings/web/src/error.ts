/**
 * - `fetch`: a file could not be fetched.
 * - `format`: it is no .skel file, or is damaged.
 * - `data`: what was asked has no sensible result, such as retargeting between rigs that have nothing in common.
 * - `limit`, `memory`: it is too large.
 * - `usage`: a fault of the program, such as a name that does not exist or an object that has been disposed of.
 */
export type ErrorCode = "fetch" | "format" | "data" | "limit" | "memory" | "usage";

/** What every failure throws. */
export class SkelError extends Error {
  override readonly name = "SkelError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** @internal */
export function finitePoint<T extends { x: number; y: number; z: number }>(point: T, what: string): T {
  finite(point?.x, what);
  finite(point.y, what);
  finite(point.z, what);
  return point;
}

/** @internal Returns the value, if it stays finite as a float. */
export function finite(value: number, what: string): number {
  if (typeof value === "number" && Number.isFinite(Math.fround(value))) return value;
  throw new SkelError("usage", `${what} must be a finite number, but is ${String(value)}`);
}
