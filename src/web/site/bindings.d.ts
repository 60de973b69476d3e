// What wasm-bindgen makes of ../worker.rs. scripts/site puts that in place of this module.

export function initSync(options: { module: WebAssembly.Module }): unknown;

export class Engine {
  constructor(root: string);
  answer(route: string, request: string): string;
  work(): void;
  playouts(game: string, games: number, seed: number): BigUint64Array;
}
