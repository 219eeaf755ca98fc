// Chooses between the findings, the list of sessions and one session. The first two stay mounted while hidden, so that
// going back finds them as they were left.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { whole } from "../../wording";
import type { ReportPageData } from "../report-page";
import { linkTo, replaceAddress, useAddress, useTitle } from "./address";
import { Findings } from "./findings";
import { Glossary } from "./glossary";
import { Notes } from "./parts";
import { Session } from "./session";
import { type Filter, filterIn, SessionList } from "./session-list";

type View = "findings" | "sessions" | "session";

export function Report({ data }: { data: ReportPageData }) {
  const address = useAddress();
  const isAlone = data.sessions.length === 1;
  const asked = address.get("session");
  const session = data.sessions.find(({ id }) => id === asked) ?? (isAlone && !asked ? data.sessions[0] : undefined);
  let view: View = address.get("view") === "sessions" ? "sessions" : "findings";
  if (session) view = "session";

  // What is typed changes the address in place, so it is kept here until the next navigation.
  const [typed, setTyped] = useState<{ address: URLSearchParams; filter: Filter }>();
  const filter = useRef(filterIn(address));
  if (typed?.address === address) filter.current = typed.filter;
  else if (view === "sessions") filter.current = filterIn(address);
  const listLink = linkTo({ view: "sessions", ...filter.current });
  function change(changes: Partial<Filter>) {
    const next = { ...filter.current, ...changes };
    const link = linkTo({ view: "sessions", ...next });
    setTyped({ address, filter: next });
    if (view === "sessions") replaceAddress(link);
    else location.hash = link;
  }

  const cameFrom = useRef<View>("sessions");
  if (view !== "session") cameFrom.current = view;
  useKeptPlace(view, address);
  useTitle({ findings: "Findings", sessions: "Sessions", session: session?.title }[view]);

  return (
    <>
      {!isAlone && (
        <nav class="tabs">
          <a href="#view=findings" aria-current={view === "findings" && "page"}>
            Findings
          </a>
          <a href={listLink} aria-current={view === "sessions" && "page"}>
            Sessions <span class="hint">{whole(data.sessions.length)}</span>
          </a>
          <input
            type="search"
            aria-label="Search sessions"
            placeholder="Search sessions"
            value={filter.current.q}
            onInput={({ currentTarget }) => change({ q: currentTarget.value, lesson: "" })}
          />
        </nav>
      )}
      {asked && !session && <p role="alert">This page has no session {asked}.</p>}
      <div class="view" hidden={view !== "findings"}>
        <Findings data={data} />
      </div>
      <div class="view" hidden={view !== "sessions"}>
        <SessionList data={data} filter={filter.current} change={change} />
      </div>
      {session && !isAlone && (
        <a class="back" href={cameFrom.current === "findings" ? "#view=findings" : listLink}>
          ← Back to {cameFrom.current}
        </a>
      )}
      {session && <Session key={session.id} session={session} data={data} address={address} />}
      <Notes notes={data.notes} />
      <Glossary />
    </>
  );
}

/** Gives a list back its scroll position and its focus. A session opens at its top. */
function useKeptPlace(view: View, address: URLSearchParams): void {
  const places = useRef(new Map<View, { top: number; focus: Element | null }>());
  const shown = useRef({ view, address });
  // Now, while the old view is still on the screen.
  if (shown.current.address !== address) {
    places.current.set(shown.current.view, { top: scrollY, focus: document.activeElement });
    shown.current = { view, address };
  }
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    const isFresh = view === "session" || document.activeElement instanceof HTMLInputElement;
    const place = isFresh ? undefined : places.current.get(view);
    if (place?.focus instanceof HTMLElement && place.focus.closest(".view")) place.focus.focus({ preventScroll: true });
    scrollTo(0, place?.top ?? 0);
  }, [view, address]);
}
