// The least that a game does: it shows a town, and walks a body north through it.
import { AmbientLight, Color, PerspectiveCamera, Scene, Timer, Vector3, WebGLRenderer } from "three";
import { Town } from "housegen/three";

const renderer = new WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
const camera = new PerspectiveCamera(60, innerWidth / innerHeight, 0.1, 2000);

const town = await Town.open("town");
const scene = new Scene().add(town, new AmbientLight(0xffffff, Math.PI));
scene.background = new Color(0x9ec3f0);

const feet = new Vector3(24, 0, 40);
const body = town.world.createBody({ ...town.folder.body, position: feet });
const timer = new Timer();
renderer.setAnimationLoop((time) => {
  const seconds = Math.min(Math.max(timer.update(time).getDelta(), 0), 0.1);
  if (town.isSolidAt(feet)) {
    const step = body.step({ x: 0, y: 0, z: -1.5 }, seconds);
    if (step.door) town.world.openDoor(step.door);
    feet.copy(step.position);
  }
  camera.position.copy(feet).y += 1.6;
  town.update(camera, seconds);
  renderer.render(scene, camera);
});
