import type { Clip } from "./asset.js";
import type { Crowd } from "./crowd.js";
import { finite, finitePoint, SkelError } from "./error.js";
import type { Address } from "./exports.js";
import { Names } from "./names.js";
import { call, checked, copyText, enqueue, floatsAt, heap, lending, obey, textAt, told, wordAt } from "./runtime.js";
import { Command, NONE, PLAYER, Placing } from "./shared.js";

/** The name of one of the graph's layers, or a number. The layers for `play` are numbered on from the graph's. */
export type Layer = string | number;

export interface StopOptions {
  /** Default: the first after the graph's. */
  layer?: number;
  /** The seconds that the transition takes. Another may interrupt it. Default: 0. */
  fade?: number;
  /** Sample only the new clip, and let its difference from the old pose die away. Default: a cross-fade. */
  inertial?: boolean;
}

export interface PlayOptions extends StopOptions {
  /** A clip that plays once then holds its last pose. Default: `loop`. */
  repeat?: "loop" | "once" | "pingPong";
  /** A negative one plays backwards. Default: 1. */
  speed?: number;
  /** In seconds. Default: the clip's start, or its end when it plays backwards. */
  start?: number;
  /** Start as far into the clip, in proportion, as the one before has come. */
  keepPhase?: boolean;
}

export interface BlendPoint {
  clip: string | Clip;
  /** Where it plays alone, such as its speed over the ground. */
  position: number;
  /** The fraction of the clip at which its cycle starts, say with the left foot down. Default: 0. */
  phase?: number;
}

export interface Status {
  /** The name of the heaviest clip, or null if the layer is stopped. */
  clip: string | null;
  /** In seconds, as is `duration`. */
  time: number;
  duration: number;
  /** How much of its transition has passed, from 0 to 1. */
  fade: number;
  finished: boolean;
}

/** The parts of a joint's motion that become root motion. By default that is only its travel over the ground. */
export interface RootOptions {
  ground?: boolean;
  yaw?: boolean;
  height?: boolean;
}

export interface Detail {
  /** Compute a pose only this often, in seconds, and interpolate. It needs the crowd's option `interpolates`. */
  interval?: number;
  /** Pose only about this many of the joints nearest the root. */
  joints?: number;
}

export interface Point {
  x: number;
  y: number;
  z: number;
}

/** A move, in the model's space as it was before, and then a turn about +Y in radians. */
export interface RootMotion extends Point {
  yaw: number;
}

/** The 16 numbers of a matrix, column by column, as three.js and WebGL have them. */
export type Elements = { [index: number]: number };

const REPEATS = Names.numbering("repeat", ["loop", "once", "pingPong"]);

/** An array of structs, each of which is one word and then some floats. */
function structs(rows: readonly (readonly number[])[]): Float32Array {
  const floats = Float32Array.from(rows.flat());
  const words = new Int32Array(floats.buffer);
  for (const [i, row] of rows.entries()) words[i * row.length] = row[0];
  return floats;
}

function readMatrix<T extends Elements>(address: Address, out: T): T {
  const { floats } = heap;
  for (let i = 0; i < 16; i++) out[i] = floats[(address >> 2) + i];
  return out;
}

/**
 * The clocks, transitions and pose of one character. Changes show at the crowd's next update, which may be of 0 seconds.
 * What a game does in every frame makes no call into WebAssembly: the setters that take a number or a place wait for
 * that update, and root motion, places, tracks and nodes are read from memory.
 */
export class Player {
  readonly crowd: Crowd;
  #self: Address;
  readonly #followed = new Map<number, Address>();

  /** @internal */
  constructor(crowd: Crowd, address: Address) {
    this.crowd = crowd;
    this.#self = address;
    crowd.members.set(address, this);
  }

  get isDisposed(): boolean {
    return !this.#self;
  }

  dispose(): void {
    if (!this.#self) return;
    call().web_player_free(this.#self);
    this.crowd.members.delete(this.#self);
    this.#self = 0;
  }

  // ---- The graph ----

  /** Sets a parameter, or with any value or none fires a trigger. */
  set(name: string, value?: number | boolean): this {
    const index = this.#parameter(name);
    const given = this.crowd.asset.parameters[index].kind === "trigger" ? 1 : value;
    return this.#ask(Command.setParameter, index, typeof given === "boolean" ? Number(given) : (given as number), name);
  }

  /** A parameter as the graph last saw it, after smoothing. */
  get(name: string): number {
    return call().skel_player_parameter(this.#native, this.#parameter(name));
  }

  /** The state that a layer's machine is in or going to; at `depth` 1, that of the machine in that state. */
  state(layer: Layer = 0, depth = 0): string | null {
    const name = call().skel_player_state(this.#native, this.#layer(layer), Math.max(depth, 0));
    return name ? textAt(name) : null;
  }

  /** Whether a window of that name has begun and not ended. */
  isInWindow(name: string): boolean {
    return lending((lend, module) => module.skel_player_is_in_window(this.#native, lend(name))) !== 0;
  }

  /** The sum of a named curve over the clips that play, each times its weight. */
  curve(name: string): number {
    return lending((lend, module) => module.skel_player_curve(this.#native, lend(name)));
  }

  // ---- Clips, on the layers after the graph's ----

  /** Starts a clip, also if it is playing already. */
  play(clip: string | Clip, options: PlayOptions = {}): this {
    return this.blend([{ clip, position: 0 }], 0, options);
  }

  /** Plays the two of up to 8 clips that lie on either side of `position`, in phase. */
  blend(points: readonly BlendPoint[], position: number, options: PlayOptions = {}): this {
    if (!points.length) throw new SkelError("usage", "a blend needs a clip");
    const rows = points.map((point) => [
      this.crowd.asset.clip(point.clip).address,
      finite(point.position, "a point's position"),
      finite(point.phase ?? 0, "a point's phase"),
    ]);
    rows.sort((a, b) => a[1] - b[1]);
    return this.#start(rows, finite(position, "the position"), options);
  }

  /** Makes a transition to what is below the layer. */
  stop(options: StopOptions = {}): this {
    return this.#start([], 0, options);
  }

  setBlendPosition(position: number, layer?: number): this {
    return this.#ask(Command.setBlendPosition, this.#clipLayer(layer), position, "the position");
  }

  /** 0 pauses the layer, and its transitions too. */
  setSpeed(speed: number, layer?: number): this {
    return this.#ask(Command.setSpeed, this.#clipLayer(layer), speed, "the speed");
  }

  /** Passes no events and no ground. */
  seek(seconds: number, layer?: number): this {
    return this.#ask(Command.seek, this.#clipLayer(layer), seconds, "the time");
  }

  /** From 0 to 1. The graph's layers take one too. */
  setWeight(weight: number, layer?: Layer): this {
    return this.#ask(Command.setWeight, this.#layer(layer), weight, "the weight");
  }

  /** Limits a layer to some joints with their descendants, such as `{ spine: 1, head: 0 }`. null is the whole body. */
  setMask(weights: Readonly<Record<string, number>> | null, layer?: number): this {
    const rows = Object.entries(weights ?? {}).map(([name, weight]) => [this.#joint(name), finite(weight, name)]);
    // A parent has a lower number, so a branch within another overrides it.
    rows.sort((a, b) => a[0] - b[0]);
    const index = this.#clipLayer(layer);
    lending((lend, module) =>
      checked(module.web_player_set_mask(this.#address, index, weights ? lend(structs(rows)) : 0, rows.length)),
    );
    return this;
  }

  /** Of what was last played on a layer, or of the state that it is in or going to. */
  status(layer?: Layer): Status {
    return told<Status>((module) => module.web_tell_status(this.#address, this.#layer(layer)));
  }

  // ---- Root motion and the world ----

  /**
   * Takes a joint's motion out of what `play` plays, as root motion; null ends that. Given a clip, it takes the highest
   * joint that travels in it, if any does. The clips of a graph need none of this.
   */
  setRoot(from: string | Clip | null, { ground = true, yaw = false, height = false }: RootOptions = {}): this {
    let joint = NONE;
    if (typeof from === "string") joint = this.#joint(from);
    else if (from) joint = call().skel_player_find_root(this.#native, this.crowd.asset.clip(from).address);
    call().skel_player_set_root(this.#native, joint, (ground ? 1 : 0) | (yaw ? 2 : 0) | (height ? 4 : 0));
    return this;
  }

  /** What the last update took out of the pose. */
  get rootMotion(): RootMotion {
    const at = (this.#address >> 2) + PLAYER.motion;
    const { floats } = heap;
    return { x: floats[at], y: floats[at + 1], z: floats[at + 2], yaw: floats[at + 3] };
  }

  /** Says where the character is in the world. It starts at the origin, and each update moves it by its root motion. */
  setPlace(worldFromModel: Elements): this {
    const at = this.#address >> 2;
    const { floats, words } = heap;
    for (let i = 0; i < 16; i++) floats[at + PLAYER.place + i] = worldFromModel[i];
    words[at + PLAYER.placed] ||= Placing.moved;
    return this;
  }

  getPlace<T extends Elements>(worldFromModel: T): T {
    return readMatrix(this.#address + 4 * PLAYER.place, worldFromModel);
  }

  /** Whether root motion moves its place. Default: true. */
  get followsRoot(): boolean {
    return !wordAt(this.#address, PLAYER.stays);
  }

  set followsRoot(follows: boolean) {
    heap.words[(this.#address >> 2) + PLAYER.stays] = Number(!follows);
  }

  /** Says that its next change of place is no movement: springs start again from rest, and feet let go. */
  teleport(): this {
    heap.words[(this.#address >> 2) + PLAYER.placed] = Placing.teleported;
    return this;
  }

  // ---- The modifiers of the asset's recipe. A target is a point of the world, and a weight runs from 0 to 1. ----

  /** Eases the feet onto the crowd's `ground`, or with 0 off it, as for a jump. They start at 1. */
  plantFeet(weight: number): this {
    return this.#steer(Command.plantFeet, "feet", null, weight);
  }

  /** Whether the foot of a leg, from 0 to below the crowd's `legCount`, was locked to the ground in the last update. */
  isPlanted(leg: number): boolean {
    const { legCount } = this.crowd;
    if (!(leg >= 0 && leg < legCount))
      throw new SkelError("usage", `there is no leg ${leg}; the feet have ${legCount}`);
    return call().skel_player_is_planted(this.#native, leg) !== 0;
  }

  /** Turns the head to a target, or with null back. */
  lookAt(target: Point | null, weight = target ? 1 : 0): this {
    return this.#steer(Command.lookAt, "look", target, weight);
  }

  /** Has a chain reach for a target, or with null let go. */
  reach(chain: string, target: Point | null, weight = target ? 1 : 0): this {
    return this.#steer(Command.reach, chain, target, weight);
  }

  // ---- The pose ----

  /** While it is false, updates give states, events and root motion, and skip the pose unless that is asked for. */
  get isPosed(): boolean {
    return this.slot < this.crowd.posedCount;
  }

  set isPosed(isPosed: boolean) {
    if (isPosed !== this.isPosed) call().web_player_set_posed(this.#address, isPosed);
  }

  /** The number of its record in the crowd's table. It can change when any player comes, goes or changes `isPosed`. */
  get slot(): number {
    return wordAt(this.#address, PLAYER.slot);
  }

  /** Sets the level of detail (LOD). With no argument, that is full. */
  setDetail({ interval = 0, joints = 0 }: Detail = {}): this {
    const [seconds, count] = [finite(interval, "the interval"), finite(joints, "joints")];
    checked(call().web_player_set_detail(this.#address, seconds, Math.min(Math.max(count, 0), 1 << 30)));
    return this;
  }

  /** Where a node is in the model's space. A humanoid's may also be named as parts of a body, such as `left_hand`. */
  getNode<T extends Elements>(name: string, modelFromNode: T): T {
    const node = this.crowd.asset.find.node.get(name);
    const self = this.#posed;
    const followed = this.#followed.get(node) ?? checked(call().web_player_follow(self, node));
    this.#followed.set(node, followed);
    return readMatrix(followed, modelFromNode);
  }

  /** A morph weight or other track. */
  getTrack(name: string): number {
    const tracks = wordAt(this.#posed, PLAYER.tracks);
    return heap.floats[(tracks >> 2) + this.crowd.asset.find.track.get(name)];
  }

  /** Holds a morph weight or other track at a value, whatever the clips say. null gives it back to them. */
  setTrack(name: string, value: number | null): this {
    const at = (wordAt(this.#address, PLAYER.overrides) >> 2) + this.crowd.asset.find.track.get(name);
    heap.floats[at] = value === null ? Number.NaN : finite(value, name);
    return this;
  }

  /** Hides the meshes of a node, or lets them show again where the asset has them shown. */
  show(node: string, shows: boolean): this {
    const { nodes, instances } = this.crowd.asset;
    const names = instances.map((instance) => nodes[instance.node]);
    Names.numbering("node with a mesh", names).get(node);
    for (const [i, name] of names.entries()) if (name === node) call().web_player_show(this.#address, i, shows);
    return this;
  }

  /** A box, in the model's space, around what shows of one instance or of them all. It is empty if nothing does. */
  bounds(instance?: number): { min: Point; max: Point } {
    const index = instance === undefined ? NONE : this.#instance(instance);
    const [x, y, z, ...max] = floatsAt(call().web_player_bounds(this.#posed, index), 6);
    return { min: { x, y, z }, max: { x: max[0], y: max[1], z: max[2] } };
  }

  /** A copy of an instance's palette. Each matrix is three rows of four. */
  palette(instance: number): Float32Array {
    const address = call().web_player_palette(this.#posed, this.#instance(instance));
    return floatsAt(address, 12 * this.crowd.asset.instances[instance].entryCount).slice();
  }

  /** An instance's vertices in the model's space, morphed and skinned on the CPU. */
  skin(instance: number): Float32Array {
    const count = 3 * this.crowd.asset.instances[this.#instance(instance)].vertexCount;
    return lending((lend, module) => {
      const positions = lend(4 * count);
      module.web_player_skin(this.#posed, instance, positions);
      return floatsAt(positions, count).slice();
    });
  }

  // ---- Saving ----

  /** Its parameters, place, states, clocks and masks, in the form that C's skel_player_restore also takes. */
  save(): Uint8Array {
    return lending((lend, module) => {
      const size = module.web_player_save(this.#address, 0, 0);
      const bytes = lend(size);
      module.web_player_save(this.#address, bytes, size);
      return heap.bytes.slice(bytes, bytes + size);
    });
  }

  /** Goes on exactly as the saved player did. It changes nothing if it throws. */
  restore(state: Uint8Array): this {
    const clips = Int32Array.from(this.crowd.asset.clips, ({ name }) => this.crowd.asset.clip(name).address);
    lending((lend, module) =>
      checked(module.web_player_restore(this.#address, lend(state), state.byteLength, lend(clips), clips.length)),
    );
    return this;
  }

  // ---- Checking what the runtime would assert ----

  get #address(): Address {
    if (!this.#self) throw new SkelError("usage", "the player has been disposed of");
    return this.#self;
  }

  /** Its skel_player. */
  get #native(): Address {
    return wordAt(this.#address, PLAYER.player);
  }

  /** Its address, once its results are up to date. */
  get #posed(): Address {
    if (!this.isPosed) call().web_player_refresh(this.#self);
    return this.#self;
  }

  #parameter(name: string): number {
    const { asset, firstClipLayer } = this.crowd;
    if (!firstClipLayer) throw new SkelError("usage", `cannot use parameter "${name}": the crowd plays no graph`);
    const index = asset.find.parameter.get(name);
    if (asset.parameters[index].kind !== "pose") return index;
    throw new SkelError("usage", `parameter "${name}" is a pose, which only C can give`);
  }

  #layer(layer: Layer = Math.min(this.crowd.firstClipLayer, this.crowd.layerCount - 1)): number {
    if (typeof layer === "string") return this.crowd.layerNames.get(layer);
    if (Number.isInteger(layer) && layer >= 0 && layer < this.crowd.layerCount) return layer;
    throw new SkelError(
      "usage",
      `there is no layer ${layer}; the crowd's option \`layers\` gives it ${this.crowd.layerCount} in all`,
    );
  }

  #clipLayer(layer = this.crowd.firstClipLayer): number {
    const index = this.#layer(layer);
    if (index >= this.crowd.firstClipLayer) return index;
    throw new SkelError(
      "usage",
      `layer ${layer} is the graph's; clips play from layer ${this.crowd.firstClipLayer} on`,
    );
  }

  #joint(name: string): number {
    const node = this.crowd.asset.find.node.get(name);
    if (node < this.crowd.asset.jointCount) return node;
    throw new SkelError("usage", `node ${JSON.stringify(name)} is no joint, since nothing moves it`);
  }

  #instance(index: number): number {
    if (Number.isInteger(index) && index in this.crowd.asset.instances) return index;
    throw new SkelError("usage", `there is no instance ${index}; the asset has ${this.crowd.asset.instances.length}`);
  }

  #ask(kind: Command, index: number, value: number, what: string): this {
    enqueue(this.#address, kind, index, finite(value, what));
    return this;
  }

  /** The first time that a crowd's modifier is steered, the call is made at once, to learn whether there is one. */
  #steer(kind: Command, name: string, target: Point | null, weight: number): this {
    const [self, key, { modifiers }] = [this.#address, `${kind} ${name}`, this.crowd];
    finite(weight, "the weight");
    if (target) finitePoint(target, "the target");
    const known = modifiers.get(key);
    const text = known ?? copyText(name);
    enqueue(self, kind, text, weight, target);
    if (known) return this;
    if (!obey()) {
      call().free(text);
      checked(0, `cannot steer ${JSON.stringify(name)}`);
    }
    modifiers.set(key, text);
    return this;
  }

  #start(points: number[][], position: number, options: PlayOptions): this {
    const { repeat = "loop", speed = 1, start = 0, keepPhase = false, fade = 0, inertial = false } = options;
    const how = [
      this.#clipLayer(options.layer),
      REPEATS.get(repeat),
      finite(speed, "the speed"),
      finite(start, "the start"),
      keepPhase,
      finite(fade, "the fade"),
      inertial,
    ] as const;
    lending((lend, module) =>
      checked(module.web_player_play(this.#address, lend(structs(points)), points.length, position, ...how)),
    );
    return this;
  }
}
