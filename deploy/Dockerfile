FROM node:24-bookworm-slim AS build
WORKDIR /build
COPY . .
# What the package ships, with exactly the dependencies of the lock file.
RUN npm pack --pack-destination /tmp \
 && mkdir /opt/belay \
 && tar -xzf /tmp/belay-ops-*.tgz -C /opt/belay --strip-components 1 \
 && cp package-lock.json /opt/belay \
 && npm ci --prefix /opt/belay --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
# Commands run in this container. Add the tools that yours need.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends acl ca-certificates openssh-client procps \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o node -g node -m 700 /data
COPY --from=build /opt/belay /opt/belay
RUN ln -s /opt/belay/bin/belay.mjs /usr/local/bin/belay
ENV BELAY_DATA=/data
USER node
VOLUME /data
EXPOSE 7420
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:7420/api/health').then((it) => process.exit(it.ok ? 0 : 1))"]
ENTRYPOINT ["belay"]
CMD ["start", "--host", "0.0.0.0", "--json-logs"]
