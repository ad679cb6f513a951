import { DynamicDrawUsage, Group, InstancedBufferAttribute, Matrix4, type Object3D } from "three";
import { Crowd, type CrowdOptions } from "../crowd.js";
import { SkelError } from "../error.js";
import type { Player } from "../player.js";
import { Character, type CharacterEventMap } from "./character.js";
import { SurfaceMesh } from "./mesh.js";
import type { Model } from "./model.js";
import { TableTexture } from "./table.js";

const fromWorld = new Matrix4();
const place = new Matrix4();

const perCharacter = (count: number, size: number) =>
  new InstancedBufferAttribute(new Float32Array(count * size), size).setUsage(DynamicDrawUsage);

function shows(character: Character): boolean {
  for (let each: Object3D | null = character; each; each = each.parent) if (!each.visible) return false;
  return character.parent !== null;
}

/**
 * The characters of one model: one, or thousands. One call into WebAssembly updates them all, and each surface of the
 * model takes one draw call. Its `castShadow` and `receiveShadow` go for them all.
 */
export class Characters extends Group<CharacterEventMap> {
  override readonly type: string = "Characters";
  readonly model: Model;
  readonly crowd: Crowd;
  /** Its children that are drawn, in the order of the model's `surfaces`. */
  readonly meshes: readonly SurfaceMesh[];

  /** @internal */
  readonly members = new Map<Player, Character>();

  readonly #table: TableTexture;
  readonly #shadows = { castShadow: false, receiveShadow: false };
  #matrices = perCharacter(0, 16);
  #colors = perCharacter(0, 3);
  #isDisposed = false;

  constructor(model: Model, options: CrowdOptions = {}) {
    super();
    this.model = model;
    this.crowd = new Crowd(model.asset, options);
    this.#table = new TableTexture(this.crowd);
    this.meshes = model.surfaces.map((surface) => new SurfaceMesh(this, surface, this.#table));
    for (const mesh of this.meshes) this.add(mesh);
  }

  get characters(): Iterable<Character> {
    return this.members.values();
  }

  /** Adds a character as its child, at rest or at the graph's start. */
  spawn(): Character {
    const character = new Character(this, this.crowd.spawn());
    this.members.set(character.player, character);
    this.add(character);
    return character;
  }

  /** Moves every character on, applies its root motion, and then tells the listeners. */
  update(seconds: number): void {
    this.updateWorldMatrix(true, false);
    for (const character of this.members.values()) {
      if (!this.#review(character)) continue;
      character.updateWorldMatrix(character.parent !== this, false);
      character.player.setPlace(character.matrixWorld.elements);
    }
    const events = this.crowd.update(seconds);
    for (const character of this.members.values()) character.followPlayer();
    for (const mesh of this.meshes) mesh.boundingBox = null;
    for (const event of events) {
      // A listener may have disposed of it.
      const character = this.members.get(event.player);
      if (!character) continue;
      const told = { ...event, character, type: event.edge === "finished" ? "finished" : "event" } as const;
      character.dispatchEvent(told);
      this.dispatchEvent(told);
    }
  }

  /** The renderer calls this before it draws, so characters may be moved after `update`. */
  override updateMatrixWorld(force?: boolean): void {
    super.updateMatrixWorld(force);
    if (this.#isDisposed) return;
    for (const character of this.members.values()) this.#review(character);
    const count = this.crowd.posedCount;
    if (count > this.#matrices.count) this.#makeRoom(2 * count);
    // A player that was spawned in the crowd itself has no character, and stays a point.
    this.#matrices.array.fill(0, 0, 16 * count);
    fromWorld.copy(this.matrixWorld).invert();
    for (const character of this.members.values()) if (character.player.isPosed) this.#write(character);
    this.#matrices.needsUpdate = this.#colors.needsUpdate = true;

    for (const mesh of this.meshes) {
      mesh.count = count;
      mesh.boundingBox = null;
      // Transparent meshes are sorted by this.
      if (count) mesh.boundingSphere?.center.fromArray(this.#matrices.array, 12);
    }
    for (const key of ["castShadow", "receiveShadow"] as const) {
      if (this[key] !== this.#shadows[key]) for (const mesh of this.meshes) mesh[key] = this[key];
      this.#shadows[key] = this[key];
    }
  }

  override clone(): never {
    throw new SkelError("usage", "characters cannot be cloned; make new ones of the same model");
  }

  /** Removes it, and frees its characters and what it has on the GPU. The model is left. */
  override dispose(): void {
    // Removing thousands of children one by one would take quadratic time.
    const children = this.children.splice(0);
    for (const child of children) child.parent = null;
    for (const character of this.members.values()) character.dispose();
    for (const mesh of this.meshes) mesh.dispose();
    this.#table.dispose();
    this.crowd.dispose();
    this.removeFromParent();
    this.#isDisposed = true;
    super.dispose?.();
  }

  /** One that cannot be seen is not posed. Returns false for one whose player has been disposed of. */
  #review(character: Character): boolean {
    if (character.player.isDisposed) character.dispose();
    else character.player.isPosed = shows(character);
    return !character.player.isDisposed;
  }

  #write(character: Character): void {
    const { slot } = character.player;
    let { matrix } = character;
    if (character.parent !== this) {
      character.updateWorldMatrix(true, false);
      matrix = place.multiplyMatrices(fromWorld, character.matrixWorld);
    }
    matrix.toArray(this.#matrices.array, 16 * slot);
    character.color.toArray(this.#colors.array, 3 * slot);
  }

  #makeRoom(count: number): void {
    this.#matrices = perCharacter(count, 16);
    this.#colors = perCharacter(count, 3);
    for (const mesh of this.meshes) {
      mesh.dispose();
      mesh.instanceMatrix = this.#matrices;
      mesh.instanceColor = this.#colors;
    }
  }
}
