// The walkable page. It joins the town, the player and the controls, and runs the frames.
import { MathUtils, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import { messageOf } from "../runtime/error.js";
import type { TownMap } from "../site/town-map.js";
import { Town } from "../three/index.js";
import { readAddress, writeAddress } from "./address.js";
import { makeBackdrop } from "./backdrop.js";
import { Controls } from "./controls.js";
import { element, setText } from "./dom.js";
import { MapView } from "./map-view.js";
import { goToHouse, goToPoint, goToStart } from "./places.js";
import { Player } from "./player.js";
import { Sky } from "./sky.js";
import { showClock, showDoor, showFailure, showPlace, showProblem, showProgress } from "./status.js";

const VIEW_DISTANCE = 800;
const NEAR_PLANE = 0.15;
/** The vertical angle of view, in degrees, on a wide screen and on an upright one. */
const WIDE_VIEW = 62;
const UPRIGHT_VIEW = 85;
const MAX_PIXEL_RATIO = 2;
/** A longer frame slows the walk down, so that the player does not leap after a pause. */
const LONGEST_FRAME_SECONDS = 0.25;
/** Safari refuses a page that changes its address more than three times a second. */
const ADDRESS_INTERVAL_MS = 500;
/** A house is named when the visitor faces it from within this many metres. */
const NAMING_DISTANCE = 15;

function makeRenderer(canvas: HTMLCanvasElement): WebGLRenderer {
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
  if (!context) {
    throw new Error(
      "This page needs WebGL 2, which the browser does not offer. Turn on graphics acceleration, or try another browser.",
    );
  }
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.shadowMap.enabled = true;
  canvas.addEventListener("webglcontextlost", () => showFailure("The browser has taken WebGL away from this page."));
  return renderer;
}

function fitToWindow(renderer: WebGLRenderer, camera: PerspectiveCamera): void {
  renderer.setPixelRatio(Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
  renderer.setSize(innerWidth, innerHeight, false);
  camera.aspect = innerWidth / innerHeight;
  camera.fov = camera.aspect < 1 ? UPRIGHT_VIEW : WIDE_VIEW;
  camera.updateProjectionMatrix();
}

async function readMap(): Promise<TownMap> {
  try {
    const response = await fetch("map.json", { cache: "no-cache" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return (await response.json()) as TownMap;
  } catch (cause) {
    throw new Error(`map.json cannot be read: ${messageOf(cause)}`, { cause });
  }
}

/** A button that is clicked gives the focus back, so that Space jumps and does not press it again. */
function onPress(id: string, action: () => void): void {
  const button = element(id, HTMLButtonElement);
  button.addEventListener("click", (event) => {
    if (event.detail > 0) button.blur();
    action();
  });
}

async function main(): Promise<void> {
  if (location.protocol === "file:") {
    throw new Error(
      "A browser cannot load the town from a file. Put this folder on a host, or run `python3 -m http.server` in it.",
    );
  }
  const canvas = element("view", HTMLCanvasElement);
  const renderer = makeRenderer(canvas);
  const [town, map] = await Promise.all([Town.open("town"), readMap()]);
  const { world } = town;
  document.title = map.title;
  setText(element("credit", HTMLElement), town.folder.credits.join(" · "));
  town.viewDistance = VIEW_DISTANCE;
  town.addEventListener("error", ({ error }) =>
    showProblem(`A part of the town is missing. ${error.message}`, () => town.retry()),
  );

  const scene = new Scene().add(town, makeBackdrop(town, 2 * VIEW_DISTANCE));
  const sky = new Sky(scene, VIEW_DISTANCE);
  const camera = new PerspectiveCamera(WIDE_VIEW, 1, NEAR_PLANE, 2 * VIEW_DISTANCE);
  fitToWindow(renderer, camera);
  addEventListener("resize", () => fitToWindow(renderer, camera));

  const player = new Player(town);
  const slider = element("hour", HTMLInputElement);
  const followAddress = (): void => {
    const { pose, hour } = readAddress();
    if (pose) player.jumpTo(pose);
    if (hour !== undefined) slider.valueAsNumber = hour;
  };
  goToStart(player, world, map);
  followAddress();
  addEventListener("hashchange", followAddress);

  const mapView = new MapView(map, player.pose, {
    house: (house) => goToHouse(player, house),
    point: (x, z) => goToPoint(player, world, x, z),
  });
  const commands = {
    useDoor: () => player.useDoor(),
    toggleFlight: () => player.toggleFlight(),
    toggleMap: () => mapView.toggle(),
  };
  const controls = new Controls(canvas, commands);
  onPress("door", commands.useDoor);
  onPress("fly", commands.toggleFlight);
  onPress("show-map", commands.toggleMap);

  let lastFrame: number | undefined;
  let lastAddress = -Infinity;
  const frame = (now: number): void => {
    const seconds = MathUtils.clamp((now - (lastFrame ?? now)) / 1000, 0, LONGEST_FRAME_SECONDS);
    lastFrame = now;
    const intent = controls.read(seconds);
    if (!mapView.isOpen) player.update(intent, seconds);
    player.aim(camera);
    town.hour = slider.valueAsNumber;
    town.update(camera, seconds);
    sky.update(town.hour, camera.position);
    renderer.render(scene, camera);

    const faced = world.castRay(camera.position, camera.getWorldDirection(new Vector3()), NAMING_DISTANCE);
    showPlace(town.room, faced?.house ? faced.house : map.title);
    showDoor(player.doorInReach());
    showClock(town.hour);
    showProgress(town.progress);
    element("fly", HTMLElement).setAttribute("aria-pressed", String(player.pose.isFlying));
    if (now - lastAddress >= ADDRESS_INTERVAL_MS) {
      lastAddress = now;
      writeAddress({ pose: player.pose, hour: town.hour });
    }
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

element("script-missing", HTMLElement).remove();
addEventListener("error", ({ message }) => showFailure(`The page has stopped: ${message}`));
main().catch((error: unknown) => showFailure(messageOf(error)));
