// Where the fields of the structs of native/crowd.h are, in words of four bytes. Only these are read and written in
// place, because they are needed in every frame.

export const PLAYER = { place: 0, placed: 16, motion: 17, slot: 21, tracks: 22, overrides: 23, stays: 24, player: 25 };
export const CROWD = {
  table: 0,
  height: 1,
  firstChangedRow: 2,
  usedRows: 3,
  posedCount: 4,
  events: 5,
  eventCount: 6,
  ground: 7,
  groundHeight: 8,
  wind: 9,
};
export const EVENT = { player: 0, clip: 1, name: 2, edge: 3, layer: 4, weight: 5, isLeaving: 6, size: 7 };
export const COMMAND = { player: 0, kind: 1, index: 2, value: 3, target: 4, size: 7 };

export enum Placing {
  kept,
  moved,
  teleported,
}

export enum Command {
  setParameter,
  setBlendPosition,
  setSpeed,
  setWeight,
  seek,
  plantFeet,
  lookAt,
  reach,
}

export enum GroundKind {
  none,
  level,
  asked,
}

export const NONE = -1;
export const TABLE_WIDTH = 1024;
