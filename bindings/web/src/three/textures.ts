import * as THREE from "three";
import type { Drawing, DrawnMap } from "../drawing.js";
import { decode } from "./images.js";

const WRAPS = {
  repeat: THREE.RepeatWrapping,
  mirror: THREE.MirroredRepeatWrapping,
  clamp: THREE.ClampToEdgeWrapping,
  border: THREE.ClampToEdgeWrapping,
};

function minFilterOf({ minFilter, mipFilter }: DrawnMap): THREE.MinificationTextureFilter {
  const isNearest = minFilter === "nearest";
  if (mipFilter === "none") return isNearest ? THREE.NearestFilter : THREE.LinearFilter;
  if (mipFilter === "nearest") return isNearest ? THREE.NearestMipmapNearestFilter : THREE.LinearMipmapNearestFilter;
  if (mipFilter === "linear" && isNearest) return THREE.NearestMipmapLinearFilter;
  return isNearest ? THREE.NearestFilter : THREE.LinearMipmapLinearFilter;
}

/** The textures of one model. Those of one image share it on the GPU too. */
export class Textures {
  readonly #images: (ImageBitmap | null)[];
  readonly #firsts = new Map<ImageBitmap, THREE.Texture>();
  readonly #all: THREE.Texture[] = [];

  private constructor(images: (ImageBitmap | null)[]) {
    this.#images = images;
  }

  static async decode(images: Drawing["images"], warn: (message: string) => void): Promise<Textures> {
    const decoded = await Promise.all(images.map(({ bytes }) => bytes && decode(bytes)));
    for (const [i, { name, bytes }] of images.entries()) {
      const why = bytes ? "is of a kind that this browser cannot decode" : "was not found when the model was baked";
      if (!decoded[i]) warn(`image ${JSON.stringify(name)} ${why}`);
    }
    return new Textures(decoded);
  }

  imageOf(map: DrawnMap): ImageBitmap | null {
    return this.#images[map.image] ?? null;
  }

  make(image: ImageBitmap, map: DrawnMap, uvSet: number, colorSpace: THREE.ColorSpace): THREE.Texture {
    const first = this.#firsts.get(image);
    const texture = first?.clone() ?? new THREE.Texture(image);
    const [a, b, c, d, e, f] = map.uvTransform;
    Object.assign(texture, {
      colorSpace,
      channel: uvSet,
      flipY: false,
      wrapS: WRAPS[map.wrapU],
      wrapT: WRAPS[map.wrapV],
      minFilter: minFilterOf(map),
      magFilter: map.magFilter === "nearest" ? THREE.NearestFilter : THREE.LinearFilter,
      anisotropy: map.minFilter === "anisotropic" ? 16 : 1,
      matrixAutoUpdate: a === 1 && e === 1 && !(b || c || d || f),
      needsUpdate: true,
    });
    texture.matrix.set(a, b, c, d, e, f, 0, 0, 1);
    this.#firsts.set(image, first ?? texture);
    this.#all.push(texture);
    return texture;
  }

  /** The images are left to the garbage collector: the shadow pass of three.js can still upload its last texture. */
  dispose(): void {
    for (const texture of this.#all) texture.dispose();
  }
}
