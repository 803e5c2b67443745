import { useQuery } from "@tanstack/react-query";

const POLL_MS = 2000;

/** A fast-moving value, fetched whenever the server announces progress, with no new render of the page. */
export function useLiveValue<T>(path: string, initialData: T): T {
  const { data } = useQuery({
    queryKey: ["live", path],
    queryFn: async (): Promise<T> => {
      const response = await fetch(path);
      if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
      return (await response.json()) as T;
    },
    initialData,
    // An announcement that comes during a fetch is not fetched again.
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  return data as T;
}
