// The script that runs in every frame. `proofrunKey` is declared by the wrapper that it is sent in.
import { api } from './api.ts';

declare const proofrunKey: string;

Object.defineProperty(globalThis, proofrunKey, { value: Object.freeze(api) });
