// Keeps the player's place and the hour in the page's address, so that a link leads to what its sender saw.
import { MathUtils, Vector3 } from "three";
import type { Pose } from "./player.js";

export interface Bookmark {
  pose: Pose;
  hour: number;
}

/** No place in a town is as far as this many metres from the origin. */
const MAX_COORDINATE = 20_000;

export function writeAddress({ pose: { feet, yaw, pitch, isFlying }, hour }: Bookmark): void {
  const at = feet.toArray().map((metres) => metres.toFixed(2));
  const look = [yaw, pitch].map((angle) => (MathUtils.radToDeg(angle) % 360).toFixed(1));
  const hash = `#at=${at.join(",")}&look=${look.join(",")}&hour=${hour}${isFlying ? "&fly" : ""}`;
  if (hash !== location.hash) history.replaceState(null, "", hash);
}

/** Gives the parts that the address has, and leaves out any that make no sense. */
export function readAddress(): Partial<Bookmark> {
  const fields = new URLSearchParams(location.hash.slice(1));
  const numbers = (name: string): number[] => {
    const values = fields.get(name)?.split(",").map(Number) ?? [];
    return values.every((value) => Math.abs(value) < MAX_COORDINATE) ? values : [];
  };
  const at = numbers("at");
  const [yaw = 0, pitch = 0] = numbers("look").map((degrees) => MathUtils.degToRad(degrees));
  const pose = at.length === 3 ? { feet: new Vector3(...at), yaw, pitch, isFlying: fields.has("fly") } : undefined;
  return { pose, hour: numbers("hour")[0] };
}
