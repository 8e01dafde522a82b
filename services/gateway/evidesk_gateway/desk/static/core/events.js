// What one part of the page tells the others:
//   account       who is signed in has changed
//   unauthorized  the gateway refused the login
//   reachable     true or false, when the gateway comes or goes
//   decided       a change that this tab has just put in the outbox
//   outbox        "stored", "saved" or "discarded", in any tab
//   sources       one was added, removed or edited
//   shown         the page that the router has just drawn

const bus = new EventTarget();

export const emit = (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail }));

export const on = (name, listener, signal) =>
  bus.addEventListener(name, (event) => listener(event.detail), { signal });
