// The service worker that caches the site for offline use. The compiler prepends the constant `saved`. Its `version`
// is a hash of the site's content, so any change makes the browser reinstall the worker and download the files again.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const cachePrefix = `rulesmith ${worker.registration.scope} `;
const cacheName = cachePrefix + saved.version;

worker.addEventListener("install", (event) => {
  const precacheFiles = async () => {
    const cache = await caches.open(cacheName);
    const urlQueue = [...saved.files];
    const drainQueue = async () => {
      for (let url = urlQueue.pop(); url; url = urlQueue.pop()) {
        const response = await fetch(url, { cache: "no-cache" });
        if (!response.ok) throw new Error(`cannot cache ${url}: HTTP status ${response.status}`);
        // Copying clears the `redirected` flag. Browsers reject a redirected response to a navigation request.
        await cache.put(url, new Response(response.body, response));
      }
    };
    await Promise.all(Array.from({ length: 6 }, drainQueue));
    await worker.skipWaiting();
  };
  event.waitUntil(precacheFiles());
});

worker.addEventListener("activate", (event) => {
  const deleteStaleCaches = async () => {
    const staleNames = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
    await Promise.all(staleNames.map((name) => caches.delete(name)));
    await worker.clients.claim();
  };
  event.waitUntil(deleteStaleCaches());
});

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname.replace(/\/$/, "/index.html");
  event.respondWith(caches.match(url, { cacheName }).then((cachedResponse) => cachedResponse ?? fetch(event.request)));
});
