import { type Camera, Frustum, Matrix4, type Object3D, Sphere } from "three";

const clipFromWorld = new Matrix4();
const sphere = new Sphere();

/** What a camera sees, with a margin in metres around it. */
export class View {
  readonly #camera: Camera;
  readonly #margin: number;
  readonly #frustum = new Frustum();

  constructor(camera: Camera, margin: number) {
    this.#camera = camera;
    this.#margin = margin;
  }

  /** Takes the camera as it is now. */
  look(): void {
    const camera = this.#camera;
    camera.updateWorldMatrix(true, false);
    clipFromWorld.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.#frustum.setFromProjectionMatrix(clipFromWorld, camera.coordinateSystem, camera.reversedDepth);
  }

  /** `bounds` is in the object's space. */
  has(object: Object3D, bounds: Sphere): boolean {
    sphere.copy(bounds).applyMatrix4(object.matrixWorld).radius += this.#margin;
    return this.#frustum.intersectsSphere(sphere);
  }
}
