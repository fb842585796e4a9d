import { render } from './core/dom.js';
import { installWorker } from './core/install.js';
import { trackReads } from './core/resources.js';
import { followAddress } from './core/route.js';
import { onUpdate, update } from './core/state.js';
import { connect } from './core/stream.js';
import { shell } from './views/shell.js';
import { listenForShortcuts } from './views/shortcuts.js';

const root = /** @type {HTMLElement} */ (document.getElementById('app'));

onUpdate(() => render(root, trackReads(shell)));
followAddress(connect);
listenForShortcuts();
installWorker();
// Times such as "5 min ago" go stale by themselves.
setInterval(update, 30_000);
