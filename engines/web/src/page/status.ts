// What the page tells the visitor: the place, the door in reach, the hour, the loading, and what went wrong.
import type { Door, Room } from "../runtime/index.js";
import type { TownProgress } from "../three/index.js";
import { element, setText } from "./dom.js";
import { isShut } from "./player.js";

function storeyName(storey: number): string {
  if (storey === 0) return "ground floor";
  return storey < 0 ? "below ground" : `floor ${storey}`;
}

/** Names the room that the visitor is in. Outdoors, it names the house that they face, or else the town. */
export function showPlace(room: Room | null, outdoors: string): void {
  const place = room ? [room.house, room.kind, storeyName(room.storey)].filter(Boolean).join(" · ") : outdoors;
  setText(element("place", HTMLElement), place);
}

export function showDoor(door: Door | null): void {
  const button = element("door", HTMLButtonElement);
  button.hidden = door === null;
  if (!door) return;
  button.disabled = isShut(door) && door.isLocked;
  const action = isShut(door) ? "Open the door" : "Shut the door";
  setText(button, button.disabled ? "The door is locked" : action);
}

export function showClock(hour: number): void {
  const digits = [Math.floor(hour) % 24, Math.round((hour % 1) * 60)].map((part) => String(part).padStart(2, "0"));
  setText(element("clock", HTMLElement), digits.join(":"));
}

export function showProgress({ hasPicture, loaded, missing }: TownProgress): void {
  const bar = element("progress", HTMLProgressElement);
  bar.hidden = missing === 0;
  if (missing > 0) bar.value = loaded / (loaded + missing);
  if (hasPicture) element("cover", HTMLElement).hidden = true;
}

export function showProblem(text: string, retry: () => void): void {
  const problem = element("problem", HTMLElement);
  setText(element("problem-text", HTMLElement), text);
  problem.hidden = false;
  element("retry", HTMLElement).onclick = () => {
    problem.hidden = true;
    retry();
  };
}

/** Shows a problem that the page cannot go on from. */
export function showFailure(text: string): void {
  const cover = element("cover", HTMLElement);
  cover.replaceChildren();
  cover.hidden = false;
  element("progress", HTMLElement).hidden = true;
  showProblem(text, () => location.reload());
}
