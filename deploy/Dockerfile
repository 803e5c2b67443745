FROM node:20-bookworm-slim AS build
WORKDIR /build
COPY . .
RUN npm pack --pack-destination /tmp \
 && npm install --prefix /opt/belay --ignore-scripts --no-audit --no-fund /tmp/belay-ops-*.tgz

FROM node:20-bookworm-slim
# Commands run in this container. Add the tools that yours need.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates openssh-client procps \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o node -g node -m 700 /data
COPY --from=build /opt/belay /opt/belay
ENV PATH=/opt/belay/node_modules/.bin:$PATH BELAY_DATA=/data
USER node
VOLUME /data
EXPOSE 7420
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:7420/api/health').then((it) => process.exit(it.ok ? 0 : 1))"]
ENTRYPOINT ["belay"]
CMD ["start", "--host", "0.0.0.0", "--json-logs"]
