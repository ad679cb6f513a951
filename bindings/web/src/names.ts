import { SkelError } from "./error.js";
import { lending } from "./runtime.js";

/** Finds things by name. Of several with one name, it gives the first. */
export class Names<T> {
  readonly #kind: string;
  readonly #things = new Map<string, T>();

  constructor(kind: string, things: Iterable<readonly [string | null, T]>) {
    this.#kind = kind;
    for (const [name, thing] of things) if (name !== null && !this.has(name)) this.set(name, thing);
  }

  static numbering(kind: string, names: readonly (string | null)[]): Names<number> {
    return new Names(
      kind,
      names.map((name, index) => [name, index]),
    );
  }

  has(name: string): boolean {
    return this.#things.has(name);
  }

  set(name: string, thing: T): void {
    this.#things.set(name, thing);
  }

  /** Throws, with the name that was probably meant, if there is none. */
  get(name: string): T {
    const thing = this.#things.get(name);
    if (thing !== undefined) return thing;
    const nearest = this.#nearest(String(name));
    const hint = nearest === undefined ? "nor any other" : `but there is ${JSON.stringify(nearest)}`;
    throw new SkelError("usage", `there is no ${this.#kind} ${JSON.stringify(name)}, ${hint}`);
  }

  #nearest(wanted: string): string | undefined {
    return lending((lend, module) => {
      const text = lend(wanted);
      const ranked = [...this.#things.keys()].map((name) => ({ name, by: module.web_edit_distance(text, lend(name)) }));
      return ranked.sort((a, b) => a.by - b.by)[0]?.name;
    });
  }
}
