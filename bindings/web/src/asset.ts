import type { Drawing } from "./drawing.js";
import { finite, SkelError } from "./error.js";
import type { Address, Exports } from "./exports.js";
import { Names } from "./names.js";
import { call, checked, copyIn, type Lend, lending, start, told } from "./runtime.js";

/** One animation. It lasts as long as its asset. */
export interface Clip {
  readonly asset: Asset;
  readonly name: string;
  /** In seconds. */
  readonly duration: number;
  /** @internal */
  readonly address: Address;
}

/** An input of the graph. One of the kind `pose` can be given only in C. */
export interface Parameter {
  readonly name: string;
  readonly kind: "number" | "trigger" | "pose";
}

/** One appearance of a mesh. */
export interface Instance {
  /** An index of the asset's `nodes`. */
  readonly node: number;
  /** An index of the drawing's `meshes`. */
  readonly mesh: number;
  readonly vertexCount: number;
  /** The number of matrices in its palette. */
  readonly entryCount: number;
}

export interface RetargetOptions {
  /** Default: that of the clip. */
  name?: string;
  /** The target's joint for some of the source's, where the match that is found is wrong or missing. */
  pairs?: Readonly<Record<string, string>>;
}

/** The address of a .skel file, or its bytes. */
export type AssetSource = string | URL | Request | Response | Blob | ArrayBuffer | ArrayBufferView;

type ToldClip = Omit<Clip, "asset">;

interface ToldAsset
  extends Pick<Asset, "isLeftHanded" | "legCount" | "nodes" | "jointCount" | "tracks" | "parameters" | "instances"> {
  body: Record<string, number>;
  layers: (string | null)[];
  clips: ToldClip[];
}

/** A skeleton with its clips, meshes and graph, as `skel bake` wrote them. Any number of crowds can share one. */
export class Asset {
  /** The names of its nodes. The first `jointCount` can move, and the others are fixed to one of those. */
  readonly nodes: readonly string[];
  readonly jointCount: number;
  /** The names of the numbers that clips animate, such as morph weights. */
  readonly tracks: readonly string[];
  readonly parameters: readonly Parameter[];
  /** The names of the graph's layers, where they have one. It is empty if there is no graph. */
  readonly layers: readonly (string | null)[];
  readonly instances: readonly Instance[];
  /** @internal */
  readonly legCount: number;
  readonly isLeftHanded: boolean;

  /** @internal */
  readonly find: Record<"node" | "track" | "parameter", Names<number>>;

  readonly #address: Address;
  readonly #clips: Clip[] = [];
  readonly #clipNames = new Names<Clip>("clip", []);
  readonly #made: Address[] = [];
  readonly #retargets = new Map<Asset, Map<string, Address>>();
  /** The crowds that play it, and the assets that have retargeted its clips. */
  readonly #users = new Set<object>();
  #state: "open" | "disposed" | "freed" = "open";

  /** @internal */
  constructor(address: Address) {
    const facts = told<ToldAsset>((module) => module.web_tell_asset(address));
    this.#address = address;
    this.nodes = facts.nodes;
    this.jointCount = facts.jointCount;
    this.tracks = facts.tracks;
    this.parameters = facts.parameters;
    this.layers = facts.layers;
    this.instances = facts.instances;
    this.legCount = facts.legCount;
    this.isLeftHanded = facts.isLeftHanded;
    this.find = {
      node: new Names("node", [...facts.nodes.map((name, i) => [name, i] as const), ...Object.entries(facts.body)]),
      track: Names.numbering("track", facts.tracks),
      parameter: Names.numbering(
        "parameter",
        facts.parameters.map(({ name }) => name),
      ),
    };
    for (const clip of facts.clips) this.#clips.push({ ...clip, asset: this });
    for (const clip of [...this.#clips].reverse()) this.#clipNames.set(clip.name, clip);
  }

  /** @internal */
  get address(): Address {
    if (this.#state !== "open") throw new SkelError("usage", "the asset has been disposed of");
    return this.#address;
  }

  /** Its own, and then those that have been made for it. */
  get clips(): readonly Clip[] {
    return this.#clips;
  }

  /** The clip of that name. One that has been made hides an earlier one of the same name. */
  clip(clip: string | Clip): Clip {
    if (typeof clip !== "object" || clip === null) return this.#clipNames.get(clip);
    if (clip.asset === this) return clip;
    throw new SkelError("usage", `clip ${JSON.stringify(clip.name)} is of another asset; retarget it first`);
  }

  /** Adds a clip that plays one of another asset, whatever the names, proportions and axes of the two rigs. */
  retarget(clip: Clip, options: RetargetOptions = {}): Clip {
    if (!(clip?.asset instanceof Asset))
      throw new SkelError("usage", "retarget takes a clip of another asset, such as other.clip(name)");
    const retarget = this.#retargetFrom(clip.asset, Object.entries(options.pairs ?? {}));
    return this.#add((lend, module) =>
      module.web_clip_retargeted(clip.address, lend(options.name ?? clip.name), retarget),
    );
  }

  /** Adds the part of a clip between two of its times. */
  range(clip: string | Clip, name: string, from: number, to: number): Clip {
    const { address } = this.clip(clip);
    return this.#add((lend, module) =>
      module.web_clip_range(address, lend(name), finite(from, "from"), finite(to, "to")),
    );
  }

  /** Adds a clip that lays another's difference from its first pose over the layers below. */
  additive(clip: string | Clip, name: string): Clip {
    const { address } = this.clip(clip);
    return this.#add((lend, module) => module.web_clip_additive(address, lend(name), this.#address));
  }

  /** A copy of its meshes, materials and images, for a renderer. */
  drawing(): Drawing {
    const drawing = told<Drawing & { isWhole: boolean }>((module) => module.web_tell_drawing(this.address));
    checked(Number(drawing.isWhole));
    return drawing;
  }

  /** Frees it, as soon as the crowds that play it and the assets that have retargeted its clips are disposed of too. */
  dispose(): void {
    if (this.#state !== "open") return;
    this.#state = "disposed";
    this.#freeIfUnused();
  }

  /** @internal Keeps the asset until the function that is returned has been called. */
  hold(user: object): () => void {
    this.#users.add(user);
    return () => {
      this.#users.delete(user);
      this.#freeIfUnused();
    };
  }

  #retargetFrom(source: Asset, pairs: [string, string][]): Address {
    const [from, to] = [source.address, this.address];
    const known = this.#retargets.get(source) ?? new Map<string, Address>();
    const key = JSON.stringify(pairs);
    const retarget =
      known.get(key) ??
      lending((lend, module) =>
        checked(module.web_retarget_create(from, to, lend(Int32Array.from(pairs.flat().map(lend))), pairs.length)),
      );
    this.#retargets.set(source, known.set(key, retarget));
    source.#users.add(this);
    return retarget;
  }

  #add(make: (lend: Lend, module: Exports) => Address): Clip {
    const address = this.address && checked(lending(make));
    const clip = { ...told<ToldClip>((module) => module.web_tell_clip(address)), asset: this };
    this.#made.push(address);
    this.#clips.push(clip);
    this.#clipNames.set(clip.name, clip);
    return clip;
  }

  /** Assets can use one another in a ring, so a count of users would not do. */
  #freeIfUnused(): void {
    const all = new Set<Asset>([this]);
    for (const asset of all) {
      if (asset.#state !== "disposed") return;
      for (const user of asset.#users) {
        if (!(user instanceof Asset)) return;
        all.add(user);
      }
    }
    const module = call();
    for (const asset of all) for (const clip of asset.#made.reverse()) module.skel_clip_free(clip);
    const sources = [...all].flatMap((asset) => asset.#dropRetargets(module));
    for (const asset of all) {
      module.web_asset_free(asset.#address);
      asset.#state = "freed";
    }
    for (const source of sources) source.#freeIfUnused();
  }

  #dropRetargets(module: Exports): Asset[] {
    for (const [source, retargets] of this.#retargets) {
      for (const retarget of retargets.values()) module.skel_retarget_free(retarget);
      source.#users.delete(this);
    }
    return [...this.#retargets.keys()];
  }
}

async function fetched(source: string | URL | Request | Response, name: string): Promise<ArrayBuffer> {
  try {
    const response = source instanceof Response ? source : await fetch(source);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await response.arrayBuffer();
  } catch (cause) {
    throw new SkelError("fetch", `${name}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  }
}

/** What a file probably is, if it starts as one does that is often loaded by mistake. */
function mistakeIn(bytes: ArrayBufferView): string | undefined {
  const head = new TextDecoder().decode(new Uint8Array(bytes.buffer, bytes.byteOffset, Math.min(bytes.byteLength, 32)));
  if (/^\s*<(!doctype html|html)/i.test(head)) return "this is a web page, which a server may send for a missing file";
  if (/^(glTF|Kaydara|; FBX|HIERARCHY|\s*(<\?xml|\{))/.test(head))
    return "this is a source file; `skel bake FILE -o FILE.skel` makes a .skel file of it";
  return undefined;
}

/** @internal */
export async function openAsset(bytes: ArrayBuffer | ArrayBufferView, name?: string): Promise<Asset> {
  const view = ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes);
  const mistake = mistakeIn(view);
  if (mistake) throw new SkelError("format", name ? `${name}: ${mistake}` : mistake);
  await start();
  return new Asset(checked(call().web_asset_open(copyIn(view), view.byteLength), name));
}

/** Opens a .skel file, which is checked whole. The first call also starts WebAssembly. */
export async function loadAsset(source: AssetSource): Promise<Asset> {
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return openAsset(source);
  if (source instanceof Blob) return openAsset(await source.arrayBuffer());
  const name = source instanceof Request || source instanceof Response ? source.url : String(source);
  const [bytes] = await Promise.all([fetched(source, name), start()]);
  return openAsset(bytes, name);
}
