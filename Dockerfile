# Runs the viewer, or the suites. docs/container.md has the commands.
FROM node:20-bookworm-slim

# Debian keeps only the newest Chromium, so a pinned version would soon fail to install.
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates chromium-headless-shell fonts-liberation tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /app

# This is the image's `node` user. Kubernetes can tell only from a number that it is not root.
USER 1000:1000
WORKDIR /app
COPY --chown=node:node package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --include=dev && npm cache clean --force
COPY --chown=node:node . .
RUN node scripts/build.mjs --package && mkdir reports bin && ln -s ../dist/harness/cli/main.js bin/proofrun
ENV PATH=/app/bin:$PATH

VOLUME /app/reports
EXPOSE 4400
HEALTHCHECK --interval=30s --timeout=10s --start-period=20s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4400/api/health').then(({ ok }) => process.exit(ok ? 0 : 1), () => process.exit(1))"]

# tini passes on the signal to stop, and reaps the processes that a browser leaves.
ENTRYPOINT ["tini", "-g", "--"]
CMD ["proofrun", "serve", "--host", "0.0.0.0", "--port", "4400"]
