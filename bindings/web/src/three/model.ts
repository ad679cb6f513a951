import { type BufferGeometry, FileLoader, Loader, type Material, type Matrix4 } from "three";
import { type Asset, openAsset } from "../asset.js";
import type { Drawing } from "../drawing.js";
import { SkelError } from "../error.js";
import { attributesOf, geometryOf } from "./geometry.js";
import { makeMaterial, type Use, UV_SETS } from "./material.js";
import { placesOf, teachShaders } from "./shader.js";
import { Textures } from "./textures.js";

/** What one draw call shows of every character: a part of a mesh, with its material. */
export interface Surface {
  /** That of its node. */
  readonly name: string;
  /** An index of the asset's `instances`. */
  readonly instance: number;
  readonly geometry: BufferGeometry;
  readonly material: Material;
  /** @internal */
  readonly places: Matrix4;
}

function remembered<T>(known: Map<string, T>, key: unknown, make: () => T): T {
  const text = JSON.stringify(key);
  const made = known.get(text) ?? make();
  known.set(text, made);
  return made;
}

function surfacesOf(asset: Asset, drawing: Drawing, textures: Textures, warn: (message: string) => void) {
  const meshes = drawing.meshes.map((mesh) => ({
    mesh,
    attributes: attributesOf(mesh),
    hasVertexAlpha: mesh.colors?.some((value, i) => i % 4 === 3 && value < 1) ?? false,
  }));
  const geometries = new Map<string, BufferGeometry>();
  const materials = new Map<string, Promise<Material>>();
  return drawing.instances.flatMap((drawn, instance) => {
    const { node, mesh: index } = asset.instances[instance];
    const { mesh, attributes, hasVertexAlpha } = meshes[index];
    const { isMirrored } = drawn;
    if (drawn.parts.some((part) => part.isLines)) warn("its lines are not drawn");
    const parts = drawn.parts.filter((part) => !part.isLines);
    return parts.map(async (part): Promise<Surface> => {
      const { uvSets } = part;
      if (Object.values(uvSets).some((set) => set >= UV_SETS)) warn(`maps past UV set ${UV_SETS - 1} are not drawn`);
      const use: Use = { uvSets, hasColors: !!mesh.colors, hasVertexAlpha, hasTangents: !!mesh.tangents, isMirrored };
      return {
        name: asset.nodes[node],
        instance,
        places: placesOf(drawn, drawing),
        geometry: remembered(geometries, [index, part.firstIndex, part.indexCount, isMirrored], () =>
          geometryOf(mesh, attributes, part, isMirrored),
        ),
        material: await remembered(materials, [part.material, use], () =>
          makeMaterial(drawing.materials[part.material], use, textures),
        ),
      };
    });
  });
}

/** An asset with its geometries, materials and textures, which any number of `Characters` can share. */
export class Model {
  readonly asset: Asset;
  readonly surfaces: readonly Surface[];
  /** What cannot be drawn as the asset has it. The loader also writes these to the console. */
  readonly warnings: readonly string[];
  readonly #textures: Textures;

  private constructor(asset: Asset, surfaces: Surface[], textures: Textures, warnings: string[]) {
    this.asset = asset;
    this.surfaces = surfaces;
    this.#textures = textures;
    this.warnings = warnings;
  }

  /** Takes over the asset, also if it throws. */
  static async of(asset: Asset): Promise<Model> {
    const release = asset.hold({});
    try {
      if (asset.isLeftHanded) throw new SkelError("data", "it was baked left-handed, and three.js is right-handed");
      const drawing = asset.drawing();
      const warnings = new Set<string>();
      const warn = (message: string) => void warnings.add(message);
      teachShaders(drawing.glsl);
      const textures = await Textures.decode(drawing.images, warn);
      return new Model(asset, await Promise.all(surfacesOf(asset, drawing, textures, warn)), textures, [...warnings]);
    } catch (error) {
      asset.dispose();
      throw error;
    } finally {
      release();
    }
  }

  /** Frees its asset, geometries, materials and textures. Dispose of its `Characters` first. */
  dispose(): void {
    for (const { geometry, material } of this.surfaces) {
      geometry.dispose();
      material.dispose();
    }
    this.#textures.dispose();
    this.asset.dispose();
  }
}

/** Loads .skel files as three.js's loaders load theirs, with `load` or `loadAsync`. */
export class SkelLoader extends Loader<Model> {
  override load(
    url: string,
    onLoad: (model: Model) => void,
    onProgress?: (event: ProgressEvent) => void,
    onError: (error: unknown) => void = console.error,
  ): void {
    const files = new FileLoader(this.manager)
      .setPath(this.path)
      .setResponseType("arraybuffer")
      .setRequestHeader(this.requestHeader)
      .setWithCredentials(this.withCredentials);
    // The manager is to wait for the images too.
    this.manager.itemStart(url);
    const parse = (bytes: unknown) =>
      this.parseAsync(bytes as ArrayBuffer, url).catch((error) => {
        this.manager.itemError(url);
        throw error;
      });
    const refuse = (cause: Error) => Promise.reject(new SkelError("fetch", `${url}: ${cause.message}`, { cause }));
    void files
      .loadAsync(url, onProgress)
      .then(parse, refuse)
      .then(onLoad, onError)
      .finally(() => this.manager.itemEnd(url));
  }

  /** `name` is for messages. */
  async parseAsync(bytes: ArrayBuffer | ArrayBufferView, name = "the model"): Promise<Model> {
    const model = await Model.of(await openAsset(bytes, name));
    for (const warning of model.warnings) console.warn("libskel: %s: %s", name, warning);
    return model;
  }
}
