// Runs in the page's own world, before its scripts, because only there can timers and requests be followed.
// It must not change how the page behaves, and nothing relies on the page leaving it alone.
import { announceHiddenStructure } from './announce.js';
import { openChannel } from './channel.js';
import { thinOutChatter } from './chatter.js';
import { followHandlers } from './handlers.js';
import { followHostCallbacks } from './hosts.js';
import { followNetwork } from './network.js';
import { serveSchedule } from './schedule.js';
import { followStyleReads } from './sources.js';
import { followScheduledTasks } from './tasks.js';
import { followTimers } from './timers.js';
import { followTransfers } from './transfers.js';
import { serveWork } from './work.js';

// A frame that allows no scripts has nothing to follow, and would refuse each listener with an error in the console.
if (!matchMedia('(scripting: none)')?.matches) {
  openChannel();
  serveWork();
  serveSchedule();
  followTimers();
  followStyleReads();
  followScheduledTasks();
  followNetwork();
  followTransfers();
  followHostCallbacks();
  followHandlers();
  announceHiddenStructure();
  thinOutChatter();
}
