import { Box3, type BufferGeometry, InstancedMesh, type Material, Matrix4, Sphere } from "three";
import type { Characters } from "./characters.js";
import type { Surface } from "./model.js";
import type { TableTexture } from "./table.js";

const box = new Box3();
const place = new Matrix4();

/** One surface of all the characters. Its `material` may be replaced by any that can skin; shader.ts says how. */
export class SurfaceMesh extends InstancedMesh<BufferGeometry, Material> {
  /** An index of the asset's `instances`. */
  readonly instance: number;
  /** @internal */
  readonly isSkinnedMesh = true;
  /** @internal */
  readonly skeleton: TableTexture;
  /** @internal */
  readonly bindMatrix: Matrix4;
  /** @internal */
  readonly bindMatrixInverse = new Matrix4();
  readonly #of: Characters;

  /** @internal */
  constructor(of: Characters, surface: Surface, table: TableTexture) {
    super(surface.geometry, surface.material, 0);
    this.#of = of;
    this.name = surface.name;
    this.instance = surface.instance;
    this.skeleton = table;
    this.bindMatrix = surface.places;
    this.frustumCulled = false;
    this.boundingSphere = new Sphere();
    this.onBeforeRender = this.onBeforeShadow = table.beforeDraw;
  }

  override computeBoundingBox(): void {
    this.boundingBox = new Box3();
    const fromWorld = this.matrixWorld.clone().invert();
    for (const character of this.#of.characters) {
      if (!character.visible) continue;
      const { min, max } = character.player.bounds(this.instance);
      character.updateWorldMatrix(true, false);
      box.min.copy(min);
      box.max.copy(max);
      this.boundingBox.union(box.applyMatrix4(place.multiplyMatrices(fromWorld, character.matrixWorld)));
    }
  }

  override computeBoundingSphere(): void {
    this.computeBoundingBox();
    this.boundingSphere = this.boundingBox?.getBoundingSphere(new Sphere()) ?? null;
  }

  /** Rays hit each `Character` instead. */
  override raycast(): void {}
}
