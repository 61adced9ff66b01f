/** The precache manifest. The compiler prepends this constant to the service worker. */
declare const saved: { version: string; files: string[] };
