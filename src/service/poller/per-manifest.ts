import { isEqual } from "es-toolkit";

/** Keeps what `make` builds for each name, until the manifest of that name changes. */
export function perManifest<M extends { name: string }, T>(make: (manifest: M) => T): (manifest: M) => T {
  const known = new Map<string, { manifest: M; made: T }>();
  return (manifest) => {
    const cached = known.get(manifest.name);
    if (cached && isEqual(cached.manifest, manifest)) return cached.made;
    const made = make(manifest);
    known.set(manifest.name, { manifest, made });
    return made;
  };
}
