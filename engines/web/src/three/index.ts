// A baked town as an object of three.js.
export { Town, type TownEvents, type TownProgress } from "./town.js";
