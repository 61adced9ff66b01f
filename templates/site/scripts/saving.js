// Adds the button that registers the offline service worker. Nothing is cached until the reader clicks it.

onPage(async () => {
  // A sandboxed iframe has an opaque origin, where reading `navigator.serviceWorker` throws.
  const isSupported = isSecureContext && location.protocol !== "file:" && origin !== "null" && navigator.serviceWorker;
  const linkList = document.querySelector(".contents .more");
  if (!isSupported || !linkList || document.querySelector("script[data-preview]")) return;

  const button = createElement("button", { class: "keep", "aria-live": "polite" }, words.save_offline);
  linkList.append(createElement("li", {}, button));
  /** @param {ServiceWorker | null | undefined} worker */
  const updateButton = (worker) => {
    const state = worker?.state ?? "redundant";
    button.disabled = state !== "redundant";
    button.textContent = state === "activated" ? words.saved_offline : button.disabled ? "…" : words.unavailable;
  };

  button.addEventListener("click", async () => {
    const workerUrl = new URL("offline.js", siteRoot);
    const registration = await navigator.serviceWorker.register(workerUrl).catch(() => undefined);
    const worker = registration?.installing ?? registration?.active;
    worker?.addEventListener("statechange", () => updateButton(worker));
    updateButton(worker);
  });
  const existingRegistration = await navigator.serviceWorker.getRegistration(siteRoot).catch(() => undefined);
  if (existingRegistration?.active && existingRegistration.scope === siteRoot.href) {
    updateButton(existingRegistration.active);
  }
});
