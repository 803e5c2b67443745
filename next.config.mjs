/** @type {import("next").NextConfig} */
export default {
  agentRules: false,
  poweredByHeader: false,
  // Compression would hold back the event stream.
  compress: false,
  images: { unoptimized: true },
  // Each page loads when it is first opened, so those that nobody uses take no memory.
  experimental: { preloadEntriesOnStart: false },
  // `npm test` runs the type checker, so a user's first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
};
