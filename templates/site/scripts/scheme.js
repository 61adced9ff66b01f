// The colour scheme toggle. It runs before the first paint, which prevents a flash of the other scheme.

{
  const STORAGE_KEY = "rulesmith-scheme";
  const root = document.documentElement;

  /** @param {(storage: Storage) => void} callback */
  const accessStorage = (callback) => {
    try {
      callback(localStorage);
    } catch {
      // `localStorage` can throw in a cross-origin iframe. The selected scheme then applies to this page only.
    }
  };

  accessStorage((storage) => {
    const storedScheme = storage.getItem(STORAGE_KEY);
    if (storedScheme) root.dataset.scheme = storedScheme;
  });

  document.addEventListener("click", (event) => {
    if (!findClosestTarget(event, ".scheme")) return;
    const systemScheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const selectedScheme = (root.dataset.scheme ?? systemScheme) === "dark" ? "light" : "dark";
    root.dataset.scheme = selectedScheme;
    accessStorage((storage) =>
      selectedScheme === systemScheme ? storage.removeItem(STORAGE_KEY) : storage.setItem(STORAGE_KEY, selectedScheme),
    );
  });
}
