/** The localized UI strings. The compiler prepends this constant to the scripts. */
declare const words: Record<keyof (typeof import("../../../templates/locales/en.json"))["site"], string>;

interface Window {
  /** Called by the search index once it has loaded. */
  rulesmithIndex(pages: IndexedPage[]): void;
}
