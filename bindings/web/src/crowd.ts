import type { Asset } from "./asset.js";
import { finite, finitePoint, SkelError } from "./error.js";
import type { Address } from "./exports.js";
import { Names } from "./names.js";
import { Player, type Point } from "./player.js";
import { call, checked, floatsAt, groundFinders, heap, textAt, update, wordAt } from "./runtime.js";
import { CROWD, EVENT, GroundKind, TABLE_WIDTH } from "./shared.js";

export interface CrowdOptions {
  /** Whether its players play the asset's graph, if there is one. Default: true. */
  graph?: boolean;
  /** Whether they have the feet, look-at, chains and springs of the asset's recipe. Default: true. */
  modifiers?: boolean;
  /** How many layers there are for `play`, after the graph's; up to 32. Default: 1 with a graph, and else 4. */
  layers?: number;
  /** Keep two more poses for each player, which `setDetail` needs for an `interval`. */
  interpolates?: boolean;
}

/** Something that an update has passed. */
export interface PlayerEvent {
  readonly player: Player;
  /** That of the event or window; for `finished`, that of the clip. */
  readonly name: string;
  /** A window has a `begin` and an `end`. A clip that `play` has started with `repeat: "once"` has `finished`. */
  readonly edge: "at" | "begin" | "end" | "finished";
  /** The name of its clip. */
  readonly clip: string;
  readonly layer: number;
  /** How much of its clip is seen, from 0 to 1. */
  readonly weight: number;
  /** Its clip is being faded out. */
  readonly isLeaving: boolean;
}

/** An RGBA32F texture with every player's palettes and morph weights, as skinning.glsl reads it. */
export interface Table {
  /** A view of WebAssembly's memory, which the next call of this package may take away. */
  readonly data: Float32Array;
  readonly width: number;
  readonly height: number;
  /** An update changes only the rows from this one up to `endRow`. */
  readonly firstRow: number;
  readonly endRow: number;
}

/**
 * The height of level ground; or a function that finds the highest ground that is straight above or below a point of
 * the world, by at most `reach`. That gives its height, with its normal if it slopes, or null if there is none.
 */
export type Ground = number | ((point: Point, reach: number) => number | { height: number; normal: Point } | null);

const EDGES = ["at", "begin", "end", "finished"] as const;
const MOST_LAYERS = 32;

function numbersOf(found: ReturnType<Exclude<Ground, number>>): number[] | null {
  if (typeof found === "number") return [finite(found, "the ground's height")];
  if (!found) return null;
  const { x, y, z } = finitePoint(found.normal, "the ground's normal");
  return [finite(found.height, "the ground's height"), x, y, z];
}

/** Any number of players of one asset, which one call into WebAssembly updates. */
export class Crowd {
  readonly asset: Asset;
  /** The number of the first layer for `play`. Those before it are the graph's. */
  readonly firstClipLayer: number;
  readonly layerCount: number;
  /** How many legs the feet of its players have, or 0. */
  readonly legCount: number;

  /** @internal */
  readonly layerNames: Names<number>;
  /** @internal */
  readonly members = new Map<Address, Player>();

  /** @internal The modifiers that its players have proved to have, with the address of each one's name. */
  readonly modifiers = new Map<string, Address>();

  #address: Address;
  #ground: Ground | null = null;
  readonly #release: () => void;
  readonly #texts = new Map<Address, string>();

  constructor(asset: Asset, options: CrowdOptions = {}) {
    const graphLayers = options.graph === false ? [] : asset.layers;
    const layers = options.layers ?? (graphLayers.length ? 1 : 4);
    const least = graphLayers.length ? 0 : 1;
    if (!Number.isInteger(layers) || layers < least || layers > MOST_LAYERS)
      throw new SkelError("usage", `layers must be from ${least} to ${MOST_LAYERS}, but is ${layers}`);
    const { modifiers = true, interpolates = false } = options;
    this.#address = checked(call().web_crowd_create(asset.address, !least, modifiers, layers, interpolates));
    this.legCount = modifiers ? asset.legCount : 0;
    this.#release = asset.hold(this);
    this.asset = asset;
    this.firstClipLayer = graphLayers.length;
    this.layerCount = graphLayers.length + layers;
    this.layerNames = Names.numbering("layer", graphLayers);
  }

  /** @internal */
  get address(): Address {
    if (!this.#address) throw new SkelError("usage", "the crowd has been disposed of");
    return this.#address;
  }

  get players(): Iterable<Player> {
    return this.members.values();
  }

  /** How many players are posed. They have the slots from 0 up to this. */
  get posedCount(): number {
    return wordAt(this.address, CROWD.posedCount);
  }

  get table(): Table {
    const field = (word: number) => wordAt(this.address, word);
    const height = field(CROWD.height);
    const data = floatsAt(field(CROWD.table), 4 * TABLE_WIDTH * height);
    return { data, width: TABLE_WIDTH, height, firstRow: field(CROWD.firstChangedRow), endRow: field(CROWD.usedRows) };
  }

  /** What feet stand on, if the asset's recipe has `feet`. While it is null, they stay as their clips have them. */
  get ground(): Ground | null {
    return this.#ground;
  }

  set ground(ground: Ground | null) {
    const at = this.address >> 2;
    groundFinders.delete(this.#address);
    if (typeof ground === "function")
      groundFinders.set(this.#address, (point, reach) => numbersOf(ground(point, reach)));
    else heap.floats[at + CROWD.groundHeight] = finite(ground ?? 0, "the ground");
    heap.words[at + CROWD.ground] =
      typeof ground === "function" ? GroundKind.asked : ground === null ? GroundKind.none : GroundKind.level;
    this.#ground = ground;
  }

  /** In m/s. It blows on the springs of the asset's recipe. */
  setWind(wind: Point): void {
    const { x, y, z } = finitePoint(wind, "the wind");
    heap.floats.set([x, y, z], (this.address >> 2) + CROWD.wind);
  }

  /** Adds a player, which is at rest or at the graph's start. */
  spawn(): Player {
    return new Player(this, checked(call().web_player_create(this.address)));
  }

  /** Moves every player on, and returns the events that they have passed. A negative step counts as 0. */
  update(seconds: number): PlayerEvent[] {
    update(this.address, finite(seconds, "the step"));
    const first = wordAt(this.#address, CROWD.events);
    const length = wordAt(this.#address, CROWD.eventCount);
    return Array.from({ length }, (_, i) => this.#eventAt(first + 4 * EVENT.size * i));
  }

  /** Frees it with all its players. */
  dispose(): void {
    if (!this.#address) return;
    for (const player of this.members.values()) player.dispose();
    for (const name of this.modifiers.values()) call().free(name);
    call().web_crowd_free(this.#address);
    groundFinders.delete(this.#address);
    this.#address = 0;
    this.#release();
  }

  #eventAt(event: Address): PlayerEvent {
    return {
      player: this.members.get(wordAt(event, EVENT.player)) as Player,
      name: this.#textAt(wordAt(event, EVENT.name)),
      edge: EDGES[wordAt(event, EVENT.edge)],
      clip: this.#textAt(wordAt(event, EVENT.clip)),
      layer: wordAt(event, EVENT.layer),
      weight: heap.floats[(event >> 2) + EVENT.weight],
      isLeaving: wordAt(event, EVENT.isLeaving) !== 0,
    };
  }

  /** The names of events and clips last as long as the asset, so each is decoded once. */
  #textAt(address: Address): string {
    const text = this.#texts.get(address) ?? textAt(address);
    this.#texts.set(address, text);
    return text;
  }
}
