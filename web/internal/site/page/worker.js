// A Web Worker: runs the program that it is sent, and passes requests to it.
"use strict";
importScripts("wasm_exec.js", "spawn.js");

// The app's own program computes rings here. Ebitengine is part of it and, though
// never run, reaches for the page as it loads; so it gets one that ignores everything.
const inert = new Proxy(function () {}, { get: () => inert, apply: () => inert, set: () => true });
Object.assign(self, { window: inert, document: inert, Document: class { get hidden() { return true; } } });

/** @type {Uint8Array[]} */
const early = [];
/** @type {(request: Uint8Array) => void} */
let serve = (request) => early.push(request);

/** @param {(request: Uint8Array) => void} handler */
self.ringscopeServe = (handler) => queueMicrotask(() => {
  serve = handler;
  early.splice(0).forEach((request) => serve(request));
});

/** @param {Uint8Array} reply */
self.ringscopeReply = (reply) => postMessage(reply, [reply.buffer]);

self.ringscopeCores = () => self.Worker ? navigator.hardwareConcurrency || 1 : 1;

// A message to itself gives the event loop a turn, without a timer's least delay.
const turns = new MessageChannel();
/** @type {Array<() => void>} */
const paused = [];
turns.port1.onmessage = () => paused.shift()();
/** @param {() => void} resume */
self.ringscopeYield = (resume) => {
  paused.push(resume);
  turns.port2.postMessage(null);
};

// The Go runtime says why it ends only on the console.
let cause = "it ended";
const log = console.log;
console.log = (line) => {
  if (/^(fatal error|panic):/.test(line)) cause = line;
  log(line);
};

onmessage = async ({ data }) => {
  if (data instanceof Uint8Array) return serve(data);
  if (data.module) {
    programs.set(data.name, Promise.resolve(data.module));
    try {
      const go = new Go();
      const running = go.run(await WebAssembly.instantiate(data.module, go.importObject));
      postMessage("here");
      await running;
    } catch (error) {
      cause = String(error);
    }
    return postMessage({ died: cause });
  }
  postMessage("here");
};
