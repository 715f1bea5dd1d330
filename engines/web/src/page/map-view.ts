// The map to jump by.
import { Box2, MathUtils, Vector2 } from "three";
import type { MapHouse, MapPoint, TownMap } from "../site/town-map.js";
import { element } from "./dom.js";
import type { Pose } from "./player.js";

export interface Destinations {
  house: (house: MapHouse) => void;
  point: (x: number, z: number) => void;
}

const COLORS = { land: "#55643c", way: "#cbbfa6", house: "#a8553c", wall: "#35211a", player: "#fff" };
const MARGIN_METRES = 20;
const MAX_PIXELS_PER_METRE = 12;
const PLAYER_ARROW = "M0 -11 L8 9 L0 4 L-8 9 Z";

function pathOf(lines: MapPoint[][], isClosed: boolean): Path2D {
  return new Path2D(lines.map((line) => `M${line.join(" ")}${isClosed ? "Z" : ""}`).join(""));
}

export class MapView {
  private readonly dialog = element("map-dialog", HTMLDialogElement);
  private readonly canvas = element("map", HTMLCanvasElement);
  private readonly context = this.canvas.getContext("2d");
  private readonly bounds = new Box2();
  /** 1 shows the whole town. A closer view is centred on the player. */
  private zoom = 1;

  constructor(
    private readonly map: TownMap,
    private readonly pose: Pose,
    private readonly goTo: Destinations,
  ) {
    for (const { entrance, outline } of map.houses) {
      for (const [x, z] of [[entrance[0], entrance[2]], ...outline.flat()])
        this.bounds.expandByPoint(new Vector2(x, z));
    }
    this.bounds.expandByScalar(MARGIN_METRES);

    this.listHouses();
    this.canvas.addEventListener("click", (event) => this.choose(event.offsetX, event.offsetY));
    element("zoom-in", HTMLElement).addEventListener("click", () => this.zoomBy(2));
    element("zoom-out", HTMLElement).addEventListener("click", () => this.zoomBy(0.5));
    element("hide-map", HTMLElement).addEventListener("click", () => this.close());
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  get isOpen(): boolean {
    return this.dialog.open;
  }

  toggle(): void {
    if (this.isOpen) {
      this.close();
      return;
    }
    if (document.pointerLockElement) document.exitPointerLock();
    this.dialog.showModal();
    this.draw();
  }

  private listHouses(): void {
    const list = element("houses", HTMLSelectElement);
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    const houses = this.map.houses.toSorted((a, b) => compare(a.name, b.name));
    for (const { name } of houses) list.add(new Option(name));
    const go = (): void => {
      const house = houses[list.selectedIndex - 1];
      if (!house) return;
      this.goTo.house(house);
      list.selectedIndex = 0;
      this.close();
    };
    // Arrows and letters change a closed list at once, so a choice that is made with them waits for Enter.
    let isBrowsing = false;
    list.addEventListener("pointerdown", () => (isBrowsing = false));
    list.addEventListener("keydown", (event) => {
      isBrowsing = !event.altKey && event.key !== "Enter" && event.key !== " ";
      if (event.key !== "Enter" || list.selectedIndex === 0) return;
      event.preventDefault();
      go();
    });
    list.addEventListener("change", () => {
      if (!isBrowsing) go();
    });
  }

  private close(): void {
    this.dialog.close();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }

  private zoomBy(factor: number): void {
    if (factor < 1 || this.toPixels().a < MAX_PIXELS_PER_METRE) this.zoom = Math.max(this.zoom * factor, 1);
    this.draw();
  }

  /** The transform from the world's x and z to the canvas's CSS pixels. */
  private toPixels(): DOMMatrix {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const size = this.bounds.getSize(new Vector2());
    const center = this.bounds.getCenter(new Vector2());
    if (this.zoom > 1) center.set(this.pose.feet.x, this.pose.feet.z);
    const scale = this.zoom * Math.min(width / size.x, height / size.y);
    return new DOMMatrix()
      .translate(width / 2, height / 2)
      .scale(scale)
      .translate(-center.x, -center.y);
  }

  private choose(pixelX: number, pixelY: number): void {
    const { x, y: z } = this.toPixels().inverse().transformPoint({ x: pixelX, y: pixelY });
    this.context?.resetTransform();
    const house = this.map.houses.find(({ outline }) =>
      this.context?.isPointInPath(pathOf(outline, true), x, z, "evenodd"),
    );
    if (house) this.goTo.house(house);
    else this.goTo.point(x, z);
    this.close();
  }

  private draw(): void {
    const { canvas, context } = this;
    if (!context || !this.isOpen) return;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    context.fillStyle = COLORS.land;
    context.fillRect(0, 0, canvas.width, canvas.height);
    const toPixels = this.toPixels();
    const pixel = 1 / toPixels.a;
    context.setTransform(new DOMMatrix().scale(devicePixelRatio).multiply(toPixels));

    Object.assign(context, { strokeStyle: COLORS.way, lineCap: "round", lineJoin: "round" });
    for (const { points, width } of this.map.ways) {
      context.lineWidth = width;
      context.stroke(pathOf([points], false));
    }
    Object.assign(context, { fillStyle: COLORS.house, strokeStyle: COLORS.wall, lineWidth: Math.min(pixel, 0.5) });
    for (const { outline } of this.map.houses) {
      const path = pathOf(outline, true);
      context.fill(path, "evenodd");
      context.stroke(path);
    }

    const { feet, yaw } = this.pose;
    const arrow = new Path2D();
    arrow.addPath(
      new Path2D(PLAYER_ARROW),
      new DOMMatrix().translate(feet.x, feet.z).scale(pixel).rotate(-MathUtils.radToDeg(yaw)),
    );
    Object.assign(context, { fillStyle: COLORS.player, lineWidth: 1.5 * pixel });
    context.fill(arrow);
    context.stroke(arrow);
  }
}
