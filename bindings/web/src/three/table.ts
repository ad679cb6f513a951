import { DataTexture, FloatType, RGBAFormat, type WebGLRenderer } from "three";
import type { Crowd } from "../crowd.js";
import { SkelError } from "../error.js";

/** A crowd's table on the GPU, in the guise of a three.js Skeleton. It is uploaded straight from WebAssembly's memory. */
export class TableTexture {
  boneTexture: DataTexture;
  readonly #crowd: Crowd;

  constructor(crowd: Crowd) {
    this.#crowd = crowd;
    this.boneTexture = this.#create();
  }

  /** The renderer calls this once a frame, before it draws. */
  update(): void {
    const { width, height, firstRow, endRow } = this.#crowd.table;
    if (height !== this.boneTexture.image.height) {
      this.dispose();
      this.boneTexture = this.#create();
    }
    const texture = this.boneTexture;
    texture.needsUpdate = true;
    texture.clearUpdateRanges();
    // A range is a call for each row, which pays only beside many morph deltas or empty slots.
    if (2 * (endRow - firstRow) < height)
      for (let row = firstRow; row < endRow; row++) texture.addUpdateRange(4 * width * row, 4 * width);
  }

  readonly beforeDraw = (renderer: WebGLRenderer): void => {
    if (!("isWebGLRenderer" in renderer))
      throw new SkelError("usage", "only three.js's WebGLRenderer draws characters");
    const { height } = this.boneTexture.image;
    const most = renderer.capabilities.maxTextureSize;
    if (height > most)
      throw new SkelError("limit", `the characters need ${height} rows of a texture, but this GPU has ${most}`);
    // A renderer that is new to the texture, or has lost its context, needs all of it.
    if (!renderer.properties.has(this.boneTexture)) this.boneTexture.clearUpdateRanges();
  };

  dispose(): void {
    this.boneTexture.dispose();
  }

  #create(): DataTexture {
    const { width, height } = this.#crowd.table;
    const texture = new DataTexture(null, width, height, RGBAFormat, FloatType);
    Object.defineProperty(texture.image, "data", { get: () => this.#crowd.table.data });
    return texture;
  }
}
