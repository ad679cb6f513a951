export {
  Asset,
  type AssetSource,
  type Clip,
  type Instance,
  loadAsset,
  type Parameter,
  type RetargetOptions,
} from "./asset.js";
export { Crowd, type CrowdOptions, type Ground, type PlayerEvent, type Table } from "./crowd.js";
export type * from "./drawing.js";
export { type ErrorCode, SkelError } from "./error.js";
export * from "./player.js";
export { memoryInUse } from "./runtime.js";
