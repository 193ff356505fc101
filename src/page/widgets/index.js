// The kinds of widget that the model knows, in the order that they are asked.
import { useAdapters } from '../model/adapters.js';
import { DRAWN_CONTROLS } from './drawn_controls.js';
import { EDITORS } from './editors.js';
import { STAND_INS } from './stand_ins.js';

export const installWidgets = () => useAdapters([EDITORS, STAND_INS, DRAWN_CONTROLS]);
