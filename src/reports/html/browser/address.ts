// The address after the # says what is shown, so that Back, reloading and links all work.
import { useEffect, useState } from "preact/hooks";

type Fields = Record<string, string | number | null | undefined>;

export function linkTo(fields: Fields): string {
  const given = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `#${new URLSearchParams(given)}`;
}

export const stepLink = (session: { id: string }, { agentId, step }: { agentId: string | null; step: number }) =>
  linkTo({ session: session.id, agent: agentId, step });

/** Changes the address without adding to the history. */
export function replaceAddress(link: string): void {
  try {
    history.replaceState(history.state, "", link);
  } catch {
    // Safari refuses more than 100 changes in ten seconds, which a held key makes.
  }
}

/** A new object after each navigation, and never after `replaceAddress`. */
export function useAddress(): URLSearchParams {
  const read = () => new URLSearchParams(location.hash.slice(1));
  const [address, setAddress] = useState(read);
  useEffect(() => {
    const follow = () => setAddress(read());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    if (title) document.title = `${title} · AttractorFlow`;
  }, [title]);
}
