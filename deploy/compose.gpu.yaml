# Gives Ollama the machine's NVIDIA GPUs. Name it after compose.yaml, with a second -f.
services:
  belay:
    # With a GPU, the machine's cores and memory no longer limit the model.
    environment: { BELAY_OLLAMA_IS_LOCAL: "0" }

  ollama:
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: all, capabilities: [gpu] }]
