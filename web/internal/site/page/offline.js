// A service worker that keeps one whole release for use offline.
"use strict";

/** @type {string[]} this release's files, in a folder named after their content */
const files = RELEASE_FILES;
// Several copies of Ringscope may share an origin.
const prefix = `ringscope ${registration.scope} `;
const cacheName = `${prefix}RELEASE`;

addEventListener("install", (event) => event.waitUntil((async () => {
  const cache = await caches.open(cacheName);
  // addAll stores every file or none, so a broken download leaves the older release in use.
  await cache.addAll([new Request("index.html", { cache: "reload" }), ...files]);
  await skipWaiting();
})()));

addEventListener("activate", (event) => event.waitUntil((async () => {
  for (const name of await caches.keys()) {
    if (name.startsWith(prefix) && name !== cacheName) await caches.delete(name);
  }
  await clients.claim();
})()));

/** @param {RequestInfo} request */
async function cached(request) {
  const response = await caches.match(request, { cacheName });
  // Many hosts redirect index.html to its folder, and a browser refuses to navigate to a
  // response that came through a redirect. A copy has no such mark.
  return response?.redirected ? new Response(response.body, response) : response;
}

addEventListener("fetch", (event) => {
  const { request } = event;
  // The page itself comes from the network when it can, which is how a new release is noticed.
  event.respondWith(request.mode === "navigate"
    ? fetch(request).catch(() => cached("index.html"))
    : cached(request).then((response) => response ?? fetch(request)));
});
