import { addOrders, hasOrders } from './api.mjs';

export const setup = (trial) => addOrders(trial, [{ quantity: 2 }]);
export const check = (trial) => hasOrders(trial, [{ quantity: 8 }]);
