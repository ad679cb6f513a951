/** A byte offset in WebAssembly's memory; 0 is NULL. */
export type Address = number;

/** C's bool, which comes back as 0 or 1. */
type Flag = number;

/** The functions of native/ and of the runtime that are called from here. Their contracts are written there. */
export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  free(block: Address): void;
  web_block(size: number): Address;
  web_memory_in_use(): number;
  web_tell_error(): void;
  web_edit_distance(a: Address, b: Address): number;

  web_asset_open(bytes: Address, size: number): Address;
  web_asset_free(asset: Address): void;
  web_tell_asset(asset: Address): void;
  web_tell_drawing(asset: Address): void;
  web_image_to_opacity(material: Address, rgba: Address, width: number, height: number): number;
  web_image_to_normals(material: Address, rgba: Address, width: number, height: number): Flag;

  web_tell_clip(clip: Address): void;
  web_retarget_create(source: Address, target: Address, names: Address, pairCount: number): Address;
  web_clip_retargeted(clip: Address, name: Address, retarget: Address): Address;
  web_clip_range(clip: Address, name: Address, from: number, to: number): Address;
  web_clip_additive(clip: Address, name: Address, asset: Address): Address;
  skel_clip_free(clip: Address): void;
  skel_retarget_free(retarget: Address): void;

  web_crowd_create(
    asset: Address,
    playsGraph: boolean,
    isModified: boolean,
    layerCount: number,
    interpolates: boolean,
  ): Address;
  web_crowd_free(crowd: Address): void;
  web_crowd_update(crowd: Address, seconds: number, commands: Address, commandCount: number): Flag;
  web_obey(commands: Address, count: number): Flag;

  web_player_create(crowd: Address): Address;
  web_player_free(player: Address): void;
  web_player_set_posed(player: Address, isPosed: boolean): void;
  web_player_refresh(player: Address): void;
  web_player_follow(player: Address, node: number): Address;
  web_player_show(player: Address, instance: number, shows: boolean): void;
  web_player_palette(player: Address, instance: number): Address;
  web_player_skin(player: Address, instance: number, positions: Address): void;
  web_player_bounds(player: Address, instance: number): Address;
  web_player_play(
    player: Address,
    points: Address,
    count: number,
    position: number,
    layer: number,
    repeat: number,
    speed: number,
    start: number,
    keepsPhase: boolean,
    fade: number,
    isInertial: boolean,
  ): Flag;
  web_tell_status(player: Address, layer: number): void;
  web_player_set_mask(player: Address, layer: number, branches: Address, count: number): Flag;
  web_player_set_detail(player: Address, poseSeconds: number, jointCount: number): Flag;
  web_player_save(player: Address, bytes: Address, capacity: number): number;
  web_player_restore(player: Address, bytes: Address, size: number, clips: Address, clipCount: number): Flag;

  skel_player_parameter(player: Address, parameter: number): number;
  skel_player_state(player: Address, layer: number, depth: number): Address;
  skel_player_curve(player: Address, name: Address): number;
  skel_player_is_in_window(player: Address, name: Address): Flag;
  skel_player_is_planted(player: Address, leg: number): Flag;
  skel_player_find_root(player: Address, clip: Address): number;
  skel_player_set_root(player: Address, joint: number, flags: number): void;
}
