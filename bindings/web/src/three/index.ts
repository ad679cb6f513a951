export * from "../index.js";
export { Character, type CharacterEventMap } from "./character.js";
export { Characters } from "./characters.js";
export type { SurfaceMesh } from "./mesh.js";
export { Model, SkelLoader, type Surface } from "./model.js";
