/**
 * An esbuild plugin that loads a module when one of its exports is first used, and not when it is imported. The source
 * keeps plain imports and stays synchronous. `targets` maps each module to what `require` is given at run time.
 */
export function deferImports(targets) {
  return {
    name: 'defer',
    setup(build) {
      build.onResolve({ filter: /./ }, ({ path, kind, namespace }) => {
        if (namespace === 'defer') return { path, external: true };
        return kind === 'import-statement' && Object.hasOwn(targets, path) ? { path, namespace: 'defer' } : undefined;
      });
      // esbuild copies a module's own properties at once, but keeps its prototype.
      build.onLoad({ filter: /./, namespace: 'defer' }, ({ path }) => ({
        contents: `let loaded;
          module.exports = Object.create(new Proxy({}, { get: (_, name) => (loaded ??= require('${targets[path]}'))[name] }));`,
      }));
    },
  };
}
