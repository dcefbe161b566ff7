export default {
  poweredByHeader: false,
  // `npm run check` does this, for the server's code too.
  typescript: { ignoreBuildErrors: true },
  redirects: async () => [{ source: "/", destination: "/datasets", permanent: false }],
};
