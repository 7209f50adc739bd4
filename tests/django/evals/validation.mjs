import { hasOrders } from './api.mjs';

export const check = (trial) => hasOrders(trial, []);
