name: belay

services:
  belay:
    build: { context: .., dockerfile: deploy/Dockerfile }
    command:
      - start
      - --host=0.0.0.0
      - --json-logs
      - --public-url=${BELAY_PUBLIC_URL:?Set it to an origin such as https://belay.example.com}
    environment:
      OLLAMA_HOST: ollama:11434
      # Unless OLLAMA_MODEL names one, Belay picks the model that suits this machine.
      OLLAMA_MODEL: ${OLLAMA_MODEL:-}
      BELAY_OLLAMA_IS_LOCAL: "1"
    volumes: [data:/data]
    depends_on: [ollama]
    restart: unless-stopped
    # Reaps what commands leave behind.
    init: true
    # Lets a running command finish. Keep this over its time limit.
    stop_grace_period: 11m

  ollama:
    image: ollama/ollama:0.24.0
    volumes: [models:/root/.ollama]
    restart: unless-stopped

  proxy:
    image: caddy:2
    environment: { BELAY_PUBLIC_URL: "${BELAY_PUBLIC_URL}", BELAY_UPSTREAM: "belay:7420" }
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", certificates:/data]
    restart: unless-stopped

volumes:
  data:
  models:
  certificates:
