// Where the visitor starts, and arrives from the map.
import { Line3, Vector3 } from "three";
import type { World } from "../runtime/index.js";
import type { MapHouse, MapPoint, TownMap } from "../site/town-map.js";
import { yawToward, type Player } from "./player.js";

/** A street that is farther than this many metres from the middle house is no place to start. */
const MAX_STREET_DISTANCE = 30;

function onPlan([x, z]: MapPoint): Vector3 {
  return new Vector3(x, 0, z);
}

export function goToHouse(player: Player, { entrance, door }: MapHouse): void {
  player.visit(new Vector3(...entrance), yawToward(door[0] - entrance[0], door[1] - entrance[2]));
}

/** A visitor who is flying keeps their height over the ground. */
export function goToPoint(player: Player, world: World, x: number, z: number): void {
  const { feet, isFlying } = player.pose;
  const height = isFlying ? feet.y - world.groundHeight(feet) : 0;
  player.jumpTo({ feet: new Vector3(x, world.groundHeight({ x, y: 0, z }) + height, z) });
}

/** Stands the visitor in the street by the town's middle house, looking along it. With no street, they face that house. */
export function goToStart(player: Player, world: World, { houses, ways }: TownMap): void {
  const middle = houses.reduce((sum, { door }) => sum.add(onPlan(door)), new Vector3()).divideScalar(houses.length);
  const [house] = houses.toSorted((a, b) => onPlan(a.door).distanceTo(middle) - onPlan(b.door).distanceTo(middle));
  if (!house) return;
  goToHouse(player, house);
  const door = onPlan(house.door);
  let nearest = MAX_STREET_DISTANCE;
  for (const { points } of ways.filter((way) => way.isStreet)) {
    points.slice(1).forEach((end, index) => {
      const line = new Line3(onPlan(points[index] ?? end), onPlan(end));
      const point = line.closestPointToPoint(door, true, new Vector3());
      if (line.distance() === 0 || point.distanceTo(door) >= nearest) return;
      nearest = point.distanceTo(door);
      const along = line.delta(new Vector3());
      goToPoint(player, world, point.x, point.z);
      player.jumpTo({ yaw: yawToward(along.x, along.z) });
    });
  }
}
