import type { Status } from "../generated/bindings.js";

/** What went wrong: a status of the C interface, or a file that could not be read. */
export type ErrorCode = Exclude<Status, "ok"> | "missingFile";

export class HousegenError extends Error {
  override readonly name = "HousegenError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
