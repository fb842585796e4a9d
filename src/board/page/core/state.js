// What the whole page shares. Anything that changes what is shown calls update(), and the page is drawn again.

export const state = {
  /** @type {'connecting' | 'live' | 'disconnected' | 'signed-out' | 'refused'} */
  connection: 'connecting',
  /** Why the server refused, when it did. */
  refusal: '',
  view: 'board',
  /** Empty for the project in which the server was started. */
  project: '',
  /** The task in the panel. */
  task: '',
};

let draw = () => {};
let scheduled = false;

/** @param {() => void} listener */
export function onUpdate(listener) {
  draw = listener;
}

/** @param {Partial<typeof state>} [change] */
export function update(change) {
  Object.assign(state, change);
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    draw();
  });
}
