// @ts-check
// It builds no markup: all that it shows is a part of a page that the server has rendered and escaped.

const RETRY_MILLISECONDS = 2000;

/** @param {string} address @returns {Promise<Document>} */
async function load(address) {
  const response = await fetch(address);
  // The session has ended, or the run has gone. Trying again would not help.
  if (response.redirected || response.status === 404) location.assign(address);
  if (!response.ok || response.redirected) throw new Error(String(response.status));
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * A part with a state is left alone while that holds, so that nothing typed into it is lost.
 * @param {HTMLElement} run @param {Document} page @returns {void}
 */
function update(run, page) {
  for (const part of run.querySelectorAll("[data-part]")) {
    const fresh = page.querySelector(`[data-part="${part.getAttribute("data-part")}"]`);
    const state = part.getAttribute("data-state");
    if (!fresh || (state === null ? fresh.isEqualNode(part) : fresh.getAttribute("data-state") === state)) continue;
    const focused = part.contains(document.activeElement) ? document.activeElement?.getAttribute("href") : null;
    part.replaceWith(fresh);
    [...fresh.querySelectorAll("a")].find((link) => focused && link.getAttribute("href") === focused)?.focus();
  }
}

/** @param {HTMLElement} run @param {string} events @param {string} page @returns {void} */
function follow(run, events, page) {
  const notice = document.getElementById("offline");
  /** @type {EventSource | undefined} */
  let source;
  let latest = Promise.resolve();
  let isQueued = false;
  let isDone = false;
  /** @returns {void} */
  const refresh = () => {
    if (isQueued) return;
    isQueued = true;
    latest = latest.then(async () => {
      isQueued = false;
      await load(page).then((fresh) => update(run, fresh), () => setTimeout(refresh, RETRY_MILLISECONDS));
    });
  };
  /** A browser has six connections to a host, so a hidden tab gives its own back. @returns {void} */
  const listen = () => {
    source?.close();
    if (document.hidden || isDone) return;
    source = new EventSource(events);
    source.addEventListener("status", refresh);
    source.addEventListener("done", () => {
      isDone = true;
      source?.close();
    });
    source.addEventListener("open", () => notice?.toggleAttribute("hidden", true));
    source.addEventListener("error", () => {
      notice?.toggleAttribute("hidden", false);
      // A browser gives up after any reply that is not a stream, such as a proxy's during a restart.
      if (source?.readyState !== EventSource.CLOSED) return;
      load(page).catch(() => {});
      setTimeout(listen, RETRY_MILLISECONDS);
    });
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}

/** @param {HTMLDialogElement} dialog @param {MouseEvent} event @returns {Promise<void>} */
async function openCitation(dialog, event) {
  if (event.target === dialog) return dialog.close();
  const link = event.target instanceof Element ? event.target.closest("a.citation") : null;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const passage = await load(link.href).then((page) => page.getElementById("passage"), () => null);
  if (!passage) return location.assign(link.href);
  dialog.lastElementChild?.replaceChildren(passage);
  dialog.showModal();
}

/** Only the answer to the last keystroke is shown. @param {HTMLFormElement} form @returns {void} */
function workOutAsTyped(form) {
  let latest = 0;
  form.addEventListener("input", async () => {
    const own = ++latest;
    const fields = [...form.querySelectorAll("input[inputmode]")].filter((it) => it instanceof HTMLInputElement);
    const query = new URLSearchParams(fields.map((it) => [it.name, it.value]));
    const page = await load(`${form.getAttribute("action")}?${query}`).catch(() => null);
    if (page && own === latest) update(form, page);
  });
}

const figures = document.getElementById("what-if");
if (figures instanceof HTMLFormElement) workOutAsTyped(figures);

const run = document.getElementById("run");
if (run?.dataset.events && run.dataset.page) follow(run, run.dataset.events, run.dataset.page);

const dialog = document.querySelector("dialog");
if (dialog) document.addEventListener("click", (event) => openCitation(dialog, event));

// As in any chat, Enter sends and Shift+Enter breaks the line.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (!(field instanceof HTMLTextAreaElement) || !("sends" in field.dataset)) return;
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (field.value.trim()) field.form?.requestSubmit();
});
