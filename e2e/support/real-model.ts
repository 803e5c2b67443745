import { hasRealModel, startRealOllama } from "@/lib/testing/real-ollama";
import { test } from "./fixtures";

/** Gives this file's tests a real model, or skips them where that cannot be done safely. */
export function useRealModel(repository: string) {
  test.skip(!hasRealModel(repository), `${repository} could not be fetched.`);
  test.skip(!process.env.BELAY_TEST_SANDBOX, "A real model's commands run only in bubblewrap.");
  test.use({
    modelEnv: async ({}, use) => {
      const ollama = await startRealOllama(repository);
      await use({ OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model });
      await ollama.stop();
    },
  });
}
