// Fetches the WebAssembly module once, for the page and for both of its workers.

import init from "./bindings.js";
import { byId, find } from "./dom.js";

/** Makes the rules ready for use, and returns what a worker needs to start its own Ferz. */
export async function loadFerz() {
  byId("loading-text").textContent = "Loading Ferz…";
  const response = await fetch("ferz.wasm");
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status} for ferz.wasm`);

  const progress = find("loading-progress", HTMLProgressElement);
  const size = Number(response.headers.get("Content-Length"));
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      loaded += chunk.length;
      if (size) progress.value = loaded / size;
      next.enqueue(chunk);
    },
  });
  const bytes = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
  const module = await WebAssembly.compile(bytes);
  await init({ module_or_path: module });
  return { module, url: URL.createObjectURL(new Blob([bytes], { type: "application/wasm" })) };
}
