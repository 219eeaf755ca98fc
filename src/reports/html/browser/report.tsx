// The address chooses between the overview and a session, so the browser's Back button works.
import { useEffect, useState } from "preact/hooks";
import type { ReportPageData } from "../report-page";
import { Notes, Overview } from "./overview";
import { Session } from "./session";

export function Report({ data }: { data: ReportPageData }) {
  const [address, setAddress] = useState(location.hash);
  useEffect(() => {
    const follow = () => {
      setAddress(location.hash);
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const asked = new URLSearchParams(address.slice(1));
  const alone = data.sessions.length === 1;
  const session = data.sessions[alone ? 0 : Number(asked.get("session") ?? -1)];
  if (!session?.agents.length) return <Overview data={data} />;
  return (
    <>
      {!alone && (
        <a class="back" href="#all">
          ← All sessions
        </a>
      )}
      <Session key={address} session={session} live={data.live} asked={asked} />
      <Notes notes={data.notes} />
    </>
  );
}
