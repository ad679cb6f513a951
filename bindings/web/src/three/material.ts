// Makes the nearest of three.js's materials to one of an asset.
import * as THREE from "three";
import type { DrawnMaterial, DrawnPart, MapSlot } from "../drawing.js";
import { bitmapOf, normalsOf, opacityOf } from "./images.js";
import type { Textures } from "./textures.js";

/** What a material depends on, of the mesh that it is for. */
export interface Use {
  uvSets: DrawnPart["uvSets"];
  hasColors: boolean;
  hasVertexAlpha: boolean;
  hasTangents: boolean;
  isMirrored: boolean;
}

/** three.js has no more. */
export const UV_SETS = 4;

/** The maps of one material, as one mesh uses them. */
class Maps {
  readonly of: DrawnMaterial;
  readonly use: Use;
  readonly #textures: Textures;

  constructor(of: DrawnMaterial, use: Use, textures: Textures) {
    this.of = of;
    this.use = use;
    this.#textures = textures;
  }

  image(slot: MapSlot): ImageBitmap | null {
    const set = this.use.uvSets[slot];
    return set >= 0 && set < UV_SETS ? this.#textures.imageOf(this.of.maps[slot]) : null;
  }

  lacksImage(slot: MapSlot): boolean {
    return this.of.maps[slot].image >= 0 && !this.image(slot);
  }

  color(slot: MapSlot): THREE.Color {
    return new THREE.Color().fromArray(this.of.maps[slot].color);
  }

  /** Without the image that picks the spots, all of it would glow or glare. */
  spotColor(slot: MapSlot): THREE.Color {
    return this.lacksImage(slot) ? new THREE.Color(0) : this.color(slot);
  }

  colors(slot: MapSlot): THREE.Texture | null {
    const image = this.image(slot);
    return image && this.#textures.make(image, this.of.maps[slot], this.use.uvSets[slot], THREE.SRGBColorSpace);
  }

  data(slot: MapSlot, image = this.image(slot)): THREE.Texture | null {
    return image && this.#textures.make(image, this.of.maps[slot], this.use.uvSets[slot], THREE.NoColorSpace);
  }
}

async function opacity(maps: Maps, base: MapSlot): Promise<THREE.MeshBasicMaterialParameters> {
  const { of, use } = maps;
  const blended = { transparent: true, depthWrite: false };
  const alpha = of.maps.diffuse.color[3];
  if (of.opacity === "mask") return { opacity: alpha, alphaTest: of.alphaCutoff };
  if (of.opacity === "blend") {
    const isOpaque = !use.hasVertexAlpha && opacityOf(of, maps.image("diffuse")).coverage === "opaque";
    return isOpaque ? {} : { ...blended, opacity: alpha };
  }
  if (of.opacity === "solid" || maps.lacksImage("transparent")) return {};

  const image = maps.image("transparent");
  const { coverage, pixels } = opacityOf(of, image);
  if (coverage === "opaque") return {};
  const edges = image && coverage === "cutOut" ? { alphaTest: 0.5 } : blended;
  // three.js multiplies by the alpha of the base map in any case.
  const isInBase = of.opacity === "alpha" && image === maps.image(base);
  if (!image || isInBase) return { ...edges, opacity: opacityOf(of, null).pixels.data[0] / 255 };
  return { ...edges, alphaMap: maps.data("transparent", await bitmapOf(pixels)) };
}

async function bumps(maps: Maps): Promise<THREE.MeshLambertMaterialParameters> {
  const { of, use } = maps;
  const image = maps.image("bump");
  if (!image) return {};
  // Without tangents, three.js takes green to point along V, which runs down the image. A mirror also reverses it.
  const green = use.hasTangents && !use.isMirrored ? 1 : -1;
  return {
    normalMap: maps.data("bump", of.bumpHasNormals ? image : await normalsOf(of, image)),
    normalScale: new THREE.Vector2(of.bumpScale, green * of.bumpScale),
  };
}

export async function makeMaterial(of: DrawnMaterial, use: Use, textures: Textures): Promise<THREE.Material> {
  const maps = new Maps(of, use, textures);
  const base = of.shading === "constant" ? "emission" : "diffuse";
  const plain = {
    name: of.name,
    color: maps.color(base),
    map: maps.colors(base),
    vertexColors: use.hasColors,
    side: of.isDoubleSided ? THREE.DoubleSide : THREE.FrontSide,
    ...(await opacity(maps, base)),
  };
  if (of.shading === "constant" || of.shading === "unlit") return new THREE.MeshBasicMaterial(plain);

  const lit = {
    ...plain,
    emissive: maps.spotColor("emission"),
    emissiveMap: maps.colors("emission"),
    ...(await bumps(maps)),
  };
  if (of.shading === "lambert") return new THREE.MeshLambertMaterial(lit);
  if (of.shading !== "metallicRoughness") {
    // three.js has only Blinn's highlight, which is as wide as Phong's at four times the exponent. It also brightens
    // the highlight as it narrows, by (exponent + 2) / 8, which a file's does not.
    const shininess = Math.max(of.shininess, 1) * (of.shading === "phong" ? 4 : 1);
    const specular = maps.spotColor("specular").multiplyScalar(Math.min(8 / (shininess + 2), 0.1));
    return new THREE.MeshPhongMaterial({ ...lit, shininess, specular, specularMap: maps.colors("specular") });
  }
  const [, roughness, metalness] = of.maps.metallicRoughness.color;
  const finish = maps.data("metallicRoughness");
  const standard = {
    ...lit,
    roughness,
    metalness,
    roughnessMap: finish,
    metalnessMap: finish,
    aoMap: maps.data("occlusion"),
    aoMapIntensity: of.occlusionStrength,
  };
  if (!of.transmission) return new THREE.MeshStandardMaterial(standard);
  const transmission = of.transmission * of.maps.transparent.color[0];
  return new THREE.MeshPhysicalMaterial({ ...standard, transmission, transmissionMap: maps.data("transparent") });
}
