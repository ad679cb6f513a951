import { type Camera, DynamicDrawUsage, Group, InstancedBufferAttribute, Matrix4, type Object3D, Sphere } from "three";
import { Crowd, type CrowdOptions } from "../crowd.js";
import { finite, SkelError } from "../error.js";
import type { Player } from "../player.js";
import { Character, type CharacterEventMap } from "./character.js";
import { SurfaceMesh } from "./mesh.js";
import type { Model } from "./model.js";
import { TableTexture } from "./table.js";
import { View } from "./view.js";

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
  #view: View | null = null;
  /** Around any pose that stays near the first. */
  #bounds: Sphere | null = null;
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
    if (!this.#bounds) {
      this.#bounds = character.getBounds().getBoundingSphere(new Sphere());
      this.#bounds.radius *= 1.5;
    }
    this.members.set(character.player, character);
    this.add(character);
    return character;
  }

  /**
   * From now on, a character that is out of the camera's sight is neither posed nor drawn, by any camera or light. null
   * ends that. `margin` is in metres, and is for long shadows, and for clips that travel with no root motion.
   */
  cullBy(camera: Camera | null, margin = 0): void {
    this.#view = camera && new View(camera, finite(margin, "the margin"));
  }

  /** Moves every character on, applies its root motion, and then tells the listeners. */
  update(seconds: number): void {
    this.updateWorldMatrix(true, false);
    this.#view?.look();
    for (const character of this.members.values()) {
      character.updateWorldMatrix(character.parent !== this, false);
      if (this.#review(character)) character.player.setPlace(character.matrixWorld.elements);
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
    this.#view?.look();
    for (const character of this.members.values()) {
      if (character.parent !== this) character.updateWorldMatrix(true, false);
      this.#review(character);
    }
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
    const { player } = character;
    if (player.isDisposed) {
      character.dispose();
      return false;
    }
    const isSeen = shows(character) && (this.#view?.has(character, this.#bounds as Sphere) ?? true);
    const appears = isSeen && !player.isPosed;
    player.isPosed = isSeen;
    if (appears) {
      character.followNodes();
      character.updateMatrixWorld();
    }
    return true;
  }

  #write(character: Character): void {
    const { slot } = character.player;
    const matrix =
      character.parent === this ? character.matrix : place.multiplyMatrices(fromWorld, character.matrixWorld);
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
