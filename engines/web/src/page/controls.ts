// Turns the keyboard, the mouse and fingers into what the player wants to do.
import { Vector2 } from "three";
import { element } from "./dom.js";

/** What the player asked for in one frame. */
export interface Intent {
  /** To the right in x, and ahead in y. It is at most 1 long. */
  move: Vector2;
  /** To the right in x, and down in y, in radians. */
  turn: Vector2;
  /** From -1 for down to 1 for up. A walker jumps. */
  rise: number;
  runs: boolean;
}

export interface Commands {
  useDoor: () => void;
  toggleFlight: () => void;
  toggleMap: () => void;
}

const MOUSE_RADIANS_PER_PIXEL = 0.003;
const TOUCH_RADIANS_PER_PIXEL = 0.006;
const KEY_RADIANS_PER_SECOND = 2;
/** How far a finger goes for full speed, in pixels. At twice that, the player runs. */
const STICK_RADIUS = 50;
/** A press that moves less than this many pixels is a click. */
const CLICK_SLACK = 4;

interface Drag {
  start: Vector2;
  last: Vector2;
  travelled: number;
  isStick: boolean;
}

export class Controls {
  private readonly keys = new Set<string>();
  private readonly drags = new Map<number, Drag>();
  private readonly turn = new Vector2();
  private readonly stick = element("stick", HTMLElement);
  private readonly knob = element("knob", HTMLElement);

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly commands: Commands,
  ) {
    addEventListener("keydown", (event) => this.pressKey(event));
    addEventListener("keyup", (event) => this.keys.delete(event.code));
    addEventListener("blur", () => this.keys.clear());
    canvas.addEventListener("pointerdown", (event) => this.startDrag(event));
    canvas.addEventListener("pointermove", (event) => this.movePointer(event));
    canvas.addEventListener("pointerup", (event) => this.endDrag(event));
    canvas.addEventListener("pointercancel", (event) => this.endDrag(event));
  }

  /** Gives what was asked for since the last call, which was `seconds` ago. */
  read(seconds: number): Intent {
    const held = (...codes: string[]): number => Number(codes.some((code) => this.keys.has(code)));
    const move = new Vector2(held("KeyD") - held("KeyA"), held("KeyW", "ArrowUp") - held("KeyS", "ArrowDown"));
    const pushed = [...this.drags.values()].find((drag) => drag.isStick);
    if (pushed) move.set(pushed.last.x - pushed.start.x, pushed.start.y - pushed.last.y).divideScalar(STICK_RADIUS);
    const runs = held("ShiftLeft", "ShiftRight") > 0 || move.length() > 2;
    const turn = this.turn.clone();
    turn.x += (held("ArrowRight") - held("ArrowLeft")) * KEY_RADIANS_PER_SECOND * seconds;
    this.turn.set(0, 0);
    return { move: move.clampLength(0, 1), turn, rise: held("Space") - held("KeyC"), runs };
  }

  private pressKey(event: KeyboardEvent): void {
    const { code, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLSelectElement) return;
    // A control that has the focus keeps the keys that work it.
    if (target instanceof HTMLInputElement && code.startsWith("Arrow")) return;
    if (target instanceof HTMLButtonElement && code === "Space") return;
    this.keys.add(code);
    if (event.repeat) return;
    if (code === "KeyE") this.commands.useDoor();
    if (code === "KeyF") this.commands.toggleFlight();
    if (code === "KeyM") this.commands.toggleMap();
  }

  private startDrag(event: PointerEvent): void {
    if (document.pointerLockElement) {
      this.commands.useDoor();
      return;
    }
    const start = new Vector2(event.clientX, event.clientY);
    const isStick = event.pointerType === "touch" && start.x < innerWidth / 2 && this.stick.hidden === true;
    this.drags.set(event.pointerId, { start, last: start.clone(), travelled: 0, isStick });
    this.canvas.setPointerCapture(event.pointerId);
    if (!isStick) return;
    Object.assign(this.stick.style, { left: `${start.x}px`, top: `${start.y}px` });
    this.knob.style.transform = "";
    this.stick.hidden = false;
  }

  private movePointer(event: PointerEvent): void {
    if (document.pointerLockElement) {
      this.turn.addScaledVector(new Vector2(event.movementX, event.movementY), MOUSE_RADIANS_PER_PIXEL);
      return;
    }
    const drag = this.drags.get(event.pointerId);
    if (!drag) return;
    const moved = new Vector2(event.clientX, event.clientY).sub(drag.last);
    drag.last.add(moved);
    drag.travelled += moved.length();
    if (drag.isStick) {
      const { x, y } = drag.last.clone().sub(drag.start).clampLength(0, STICK_RADIUS);
      this.knob.style.transform = `translate(${x}px, ${y}px)`;
    } else {
      this.turn.addScaledVector(
        moved,
        event.pointerType === "touch" ? TOUCH_RADIANS_PER_PIXEL : MOUSE_RADIANS_PER_PIXEL,
      );
    }
  }

  private endDrag(event: PointerEvent): void {
    const drag = this.drags.get(event.pointerId);
    if (!drag) return;
    this.drags.delete(event.pointerId);
    if (drag.isStick) this.stick.hidden = true;
    if (drag.travelled >= CLICK_SLACK || event.type !== "pointerup") return;
    if (event.pointerType !== "mouse") {
      this.commands.useDoor();
      return;
    }
    // A page in a frame may be refused the lock. Dragging still turns the view.
    Promise.resolve(this.canvas.requestPointerLock()).catch(() => undefined);
  }
}
