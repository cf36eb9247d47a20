// Requests to `asrfix review`.
import { clearNotice, showNotice } from "./notices.js";
import { say } from "./strings.js";

const RETRY_MS = 1000;
const token = new URLSearchParams(location.search).get("token") ?? "";

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const urlOf = (path) => `v1/reviews${path}?${new URLSearchParams({ token })}`;
export const pageOf = (review) => `?${new URLSearchParams(review ? { token, review } : { token })}`;

/** Throws an error whose message says what to do. */
export async function request(method, path, body) {
  const options = { method, cache: "no-store" };
  if (body instanceof File) {
    options.body = new FormData();
    options.body.set("file", body);
  } else if (body) {
    options.body = JSON.stringify(body);
    options.headers = { "Content-Type": "application/json" };
  }
  const response = await fetch(urlOf(path), options).catch(() => {
    throw new Error(say("offline"));
  });
  if (response.status === 401) throw new Error(say("noToken"));
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

export const ask = async (...given) => (await request(...given)).json();

/** Sends requests in order until each is taken. What is unsent outlives a reload. */
export class Outbox {
  #sending = null;

  constructor(name) {
    this.name = name;
    this.waiting = JSON.parse(sessionStorage.getItem(name)) ?? [];
    addEventListener("beforeunload", (event) => this.failing && event.preventDefault());
  }

  add(...given) {
    this.waiting.push(given);
    this.#remember();
    this.flush();
  }

  flush() {
    this.#sending ??= this.#sendAll().finally(() => {
      this.#sending = null;
    });
    return this.#sending;
  }

  async #sendAll() {
    while (this.waiting.length) {
      try {
        await request(...this.waiting[0]);
        this.waiting.shift();
        this.#remember();
        this.failing = false;
        clearNotice("outbox");
      } catch (error) {
        this.failing = true;
        showNotice("outbox", "error", say("unsent", error.message));
        await pause(RETRY_MS);
      }
    }
  }

  #remember() {
    sessionStorage.setItem(this.name, JSON.stringify(this.waiting));
  }
}
