import * as THREE from "three";
import type { PlayerEvent } from "../crowd.js";
import { SkelError } from "../error.js";
import type { Player } from "../player.js";
import type { Characters } from "./characters.js";

/** What a character, and then its `Characters`, tell their listeners. */
export interface CharacterEventMap extends THREE.Object3DEventMap {
  /** An event of a clip, or the beginning or end of a window. */
  event: PlayerEvent & { character: Character };
  /** A clip that `play` has started with `repeat: "once"` is at its end. */
  finished: PlayerEvent & { character: Character };
}

const move = new THREE.Vector3();
const box = new THREE.Box3();
const probe = new THREE.Mesh();

/** Copies a box of a player, and moves it into the world. */
function worldBox(of: Character, instance: number | undefined, out: THREE.Box3): THREE.Box3 {
  const { min, max } = of.player.bounds(instance);
  out.min.copy(min);
  out.max.copy(max);
  return out.applyMatrix4(of.matrixWorld);
}

/** One of some `Characters`. It can be moved, turned, scaled, hidden and given another parent as any object can. */
export class Character extends THREE.Object3D<CharacterEventMap> {
  override readonly type: string = "Character";
  readonly of: Characters;
  /** What it plays. Root motion moves and turns the character, unless `followsRoot` is turned off there. */
  readonly player: Player;
  /** Multiplies the colour of its materials. */
  readonly color = new THREE.Color(1, 1, 1);
  #nodes: Map<string, THREE.Object3D> | undefined;

  /** @internal */
  constructor(of: Characters, player: Player) {
    super();
    this.of = of;
    this.player = player;
    // In this order, `rotation.y` stays its heading however far root motion turns it.
    this.rotation.order = "YXZ";
  }

  /**
   * A child that follows a joint or other node, and to which a sword or a camera can be added. A humanoid's may also be
   * named as parts of a body, such as `left_hand`. It stands still while the character is hidden or culled.
   */
  node(name: string): THREE.Object3D {
    const known = this.#nodes?.get(name);
    if (known) return known;
    const node = Object.assign(new THREE.Object3D(), { name, matrixAutoUpdate: false });
    this.#follow(name, node);
    this.#nodes = (this.#nodes ?? new Map()).set(name, node);
    this.add(node);
    return node;
  }

  /** A box around it in the world, as it is posed now. */
  getBounds(out = new THREE.Box3()): THREE.Box3 {
    this.updateWorldMatrix(true, false);
    return worldBox(this, undefined, out);
  }

  /** Rays hit its posed triangles. The `object` of a hit is the character, and its `face` is of the mesh that was hit. */
  override raycast(raycaster: THREE.Raycaster, hits: THREE.Intersection[]): void {
    if (!this.visible || !raycaster.ray.intersectsBox(worldBox(this, undefined, box))) return;
    for (const mesh of this.of.meshes) {
      if (!mesh.visible || worldBox(this, mesh.instance, box).isEmpty() || !raycaster.ray.intersectsBox(box)) continue;
      const { index, attributes } = mesh.geometry;
      probe.geometry = new THREE.BufferGeometry().setIndex(index);
      probe.geometry.setAttribute("position", new THREE.BufferAttribute(this.player.skin(mesh.instance), 3));
      if (attributes.uv) probe.geometry.setAttribute("uv", attributes.uv);
      probe.material = mesh.material;
      probe.matrixWorld.copy(this.matrixWorld);
      const found: THREE.Intersection[] = [];
      probe.raycast(raycaster, found);
      for (const hit of found) hits.push({ ...hit, object: this });
    }
  }

  override clone(): never {
    throw new SkelError(
      "usage",
      "a character cannot be cloned; spawn another, and restore a saved state in its player",
    );
  }

  /** Removes it, and frees its player. */
  override dispose(): void {
    this.removeFromParent();
    this.player.dispose();
    // Older releases of three.js have no such method.
    if (this.of.members.delete(this.player)) super.dispose?.();
  }

  /** @internal Takes the results of an update. */
  followPlayer(): void {
    if (this.player.followsRoot) {
      const { x, y, z, yaw } = this.player.rootMotion;
      if (x || y || z) this.position.add(move.set(x, y, z).multiply(this.scale).applyQuaternion(this.quaternion));
      if (yaw) this.rotateY(yaw);
    }
    this.followNodes();
  }

  /** @internal */
  followNodes(): void {
    if (this.#nodes && this.player.isPosed) for (const [name, node] of this.#nodes) this.#follow(name, node);
  }

  #follow(name: string, node: THREE.Object3D): void {
    this.player.getNode(name, node.matrix.elements);
    node.matrix.decompose(node.position, node.quaternion, node.scale);
    node.matrixWorldNeedsUpdate = true;
  }
}
