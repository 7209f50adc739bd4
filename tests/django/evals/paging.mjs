import { products } from './api.mjs';

export const rows = (trial) => products(trial);
