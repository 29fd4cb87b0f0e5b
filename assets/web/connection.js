// The tab's one copy of the text, and its one socket to the live route.

const ADDRESS = new URL("../live", import.meta.url.replace(/^http/, "ws"));
const RETRY_MS = 500;
const UNKNOWN_HANDLE = 1008;
const ASTRAL = /[\ud800-\udbff][\udc00-\udfff]/g;

/**
 * @typedef {object} Listener
 * @property {(caret: number | null) => void} [changed] The text changed, or the socket is new.
 * @property {() => void} [replaced] The server set another text.
 * @property {(online: boolean) => void} [status]
 * @property {() => void} [forgotten] The server no longer knows this visitor.
 * @property {(reply: any) => void} [reply]
 */

/** @type {Map<string, Listener>} */
const listeners = new Map();
/** @type {WebSocket | undefined} */
let socket;
let handle = "";
let revision = -1;
let serial = 0;
/** @type {[number, number, string] | undefined} */
let unsentEdit;

/** The visitor's text, with its own line ends. Null until the server has sent one. */
export let text = /** @type {string | null} */ (null);

/** Python counts code points where JavaScript counts UTF-16 units. @param {string} part */
export function codePoints(part) {
  return part.length - (part.match(ASTRAL)?.length ?? 0);
}

/** @param {string} view @param {Listener} listener @returns {() => void} A way to stop. */
export function listen(view, listener) {
  listeners.set(view, listener);
  return () => listeners.get(view) === listener && listeners.delete(view);
}

/** Follow the visitor that the page names, and fetch the text if the page replaced it. */
export function attach(newHandle, newRevision) {
  if (newHandle !== handle) {
    [handle, revision] = [newHandle, -1];
    connect();
  } else if (newRevision > revision) {
    send({});
    // The views are out of date from now, however long the new text takes to come.
    tell("changed", null);
  }
}

/** Replace the UTF-16 units from `start` to `end`. `caret` is the place to keep in view. */
export function edit(start, end, inserted, caret) {
  const from = codePoints(text.slice(0, start));
  unsentEdit = [from, from + codePoints(text.slice(start, end)), inserted];
  text = text.slice(0, start) + inserted + text.slice(end);
  // A view's request takes the edit along, which saves a message.
  tell("changed", from + codePoints(text.slice(start, caret)));
  if (unsentEdit) send({});
}

/** @returns {number} The serial that the reply will carry. */
export function request(view, body) {
  send({ view, request: body, serial: ++serial });
  return serial;
}

function send(message) {
  const change = unsentEdit;
  unsentEdit = undefined;
  if (socket?.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify({ revision, edit: change, ...message }));
}

function tell(event, value) {
  for (const listener of listeners.values()) listener[event]?.(value);
}

function connect() {
  socket?.close();
  const own = (socket = new WebSocket(ADDRESS));
  own.onopen = () => {
    // What was typed while the socket was down goes along.
    send({ handle, edit: revision < 0 ? undefined : [0, null, text] });
    tell("status", true);
    tell("changed", null);
  };
  own.onmessage = ({ data }) => {
    if (own !== socket) return;
    const message = JSON.parse(data);
    if (message.view) return listeners.get(message.view)?.reply?.(message);
    if (message.revision === revision) return;
    ({ text, revision } = message);
    tell("replaced");
    tell("changed", 0);
  };
  own.onclose = ({ code }) => {
    if (own !== socket) return;
    if (code === UNKNOWN_HANDLE) tell("forgotten");
    tell("status", false);
    setTimeout(() => own === socket && connect(), RETRY_MS);
  };
}
