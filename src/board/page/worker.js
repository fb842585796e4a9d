// Keeps a copy of the page's own files, so that the installed app opens, and says that it is disconnected, when the
// server is out of reach. The server's files always win, and API traffic never passes through here.
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const cacheName = 'page';

/** @param {string} address */
function isPageFile(address) {
  const url = new URL(address);
  return url.origin === location.origin && !url.pathname.startsWith('/api/');
}

/** @param {Request} request */
async function fetchOrRecall(request) {
  const recall = () => caches.match(request, { ignoreSearch: true });
  try {
    const response = await fetch(request);
    // A proxy in front of a stopped server answers 502.
    return response.status < 500 ? response : ((await recall()) ?? response);
  } catch {
    return (await recall()) ?? Response.error();
  }
}

worker.addEventListener('install', () => worker.skipWaiting());

// The page names the files that it loaded, so no list of them is kept here.
worker.addEventListener('message', (event) => {
  const addresses = /** @type {string[]} */ (event.data).filter(isPageFile);
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(addresses)));
});

worker.addEventListener('fetch', (event) => {
  if (event.request.method === 'GET' && isPageFile(event.request.url)) event.respondWith(fetchOrRecall(event.request));
});
