// The service worker, which keeps the whole site for when there is no network.

import listing from "./listing.js";

/** After this long a file comes from the cache, if it is there. */
const PATIENCE = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `gambol ${worker.registration.scope} `;
const CACHE = PREFIX + listing.version;

worker.addEventListener("install", (event) => {
  // The HTTP cache may have an older file of the same name.
  const requests = [...listing.fixed.map((name) => new Request(name)), ...listing.changing.map((name) => new Request(name, { cache: "no-cache" }))];
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => {
  const forget = (/** @type {string[]} */ names) => Promise.all(names.filter((name) => name.startsWith(PREFIX) && name !== CACHE).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(forget).then(() => worker.clients.claim()));
});

worker.addEventListener("fetch", (event) => {
  const [address, { scope }] = [event.request.url.replace(/[?#].*/, ""), worker.registration];
  const name = address.startsWith(scope) ? address.slice(scope.length) || "index.html" : "";
  const cached = () => caches.match(name, { cacheName: CACHE });
  if (listing.fixed.includes(name)) event.respondWith(cached().then((found) => found ?? fetch(event.request)));
  else if (listing.changing.includes(name)) event.respondWith(newest(fetch(event.request), cached));
});

/** @param {Promise<Response>} fetching @param {() => Promise<Response | undefined>} cached */
async function newest(fetching, cached) {
  /** @type {Response | undefined} */
  const fetched = await Promise.race([fetching.catch(() => undefined), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  if (fetched && fetched.status < 500) return fetched;
  const found = await cached();
  // A browser refuses a page from a response that was redirected, as some servers do with index.html.
  return found ? new Response(found.body, found) : fetching;
}
