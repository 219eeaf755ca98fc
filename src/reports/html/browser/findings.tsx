// The first view: what to do, then the findings behind it.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { clip } from "../../../text/text";
import {
  adviceOf,
  doubtsLine,
  extentLine,
  type Lesson,
  type Located,
  lessonLine,
  loopsLine,
  NOTHING_FOUND,
  overviewOf,
  pasteBlock,
  SECTION_TITLES,
  steppedInLine,
} from "../../replay/overview";
import { day, dotted, many, shortId } from "../../wording";
import type { ReportPageData } from "../report-page";
import { linkTo, stepLink } from "./address";
import { CopyButton, FindingText, Prose, ShortList, Tag } from "./parts";

export function Findings({ data }: { data: ReportPageData }) {
  const overview = useMemo(() => overviewOf(data), [data]);
  const { doubts, traps, loops, steppedIn, habits, isQuiet } = overview;
  const advice = adviceOf(overview);
  if (data.sessions.length === 0) return <h1>No session made a tool call</h1>;
  return (
    <>
      <h1>{advice.length > 0 ? "What to do differently" : "Nothing to act on"}</h1>
      <p class="lead">From {extentLine(data)}.</p>
      {isQuiet && <p>{NOTHING_FOUND}</p>}
      <ol class="advice" hidden={advice.length === 0}>
        {advice.map(({ section, action, reason, example }) => (
          <li key={section}>
            <button type="button" class="card" onClick={() => jumpTo(section)}>
              <b>
                <Prose text={action} />
              </b>
              <span>{reason}</span>
              {example && (
                <span class="example">
                  For {example.file}: <Prose text={example.line} />
                </span>
              )}
              <span class="link">{example ? "Show and copy" : "Show them"} ↓</span>
            </button>
          </li>
        ))}
      </ol>
      {doubts.length > 0 && (
        <Section id="doubts" summary={doubtsLine(doubts)}>
          <FindingList found={doubts} />
        </Section>
      )}
      {traps.length > 0 && (
        <Section
          id="traps"
          summary="Each was made in three or more sessions. Agents read these files whenever a session starts."
        >
          <Lessons lessons={traps} data={data} />
        </Section>
      )}
      {loops.length > 0 && (
        <Section
          id="loops"
          summary={`${loopsLine(loops)} That is what was spent, not what a warning would have saved.`}
        >
          <FindingList found={loops} />
        </Section>
      )}
      {steppedIn.length + habits.length > 0 && (
        <Section id="steppedIn" summary={steppedIn.length > 0 ? steppedInLine(steppedIn) : ""}>
          <Lessons lessons={habits} data={data} />
          {steppedIn.length > 0 && <FindingList found={steppedIn} />}
        </Section>
      )}
    </>
  );
}

function jumpTo(id: string): void {
  const heading = document.getElementById(id);
  heading?.focus({ preventScroll: true });
  heading?.scrollIntoView();
}

interface SectionProps {
  id: keyof typeof SECTION_TITLES;
  summary: string;
  children: ComponentChildren;
}

const Section = ({ id, summary, children }: SectionProps) => (
  <section class="section" aria-labelledby={id}>
    <h2 id={id} tabIndex={-1}>
      {SECTION_TITLES[id]}
    </h2>
    <p class="lead">{summary}</p>
    {children}
  </section>
);

const FindingList = ({ found }: { found: Located[] }) => (
  <ShortList
    items={found}
    first={3}
    row={({ finding, session }) => (
      <a class="finding" href={stepLink(session, finding)}>
        <span class="row">
          <Tag finding={finding} />
          <span class="link">See the steps →</span>
        </span>
        <FindingText finding={finding} />
        <span class="hint one-line">
          {dotted(session.project, day(finding.at), `in “${clip(session.title, 70)}”`, `id ${shortId(session.id)}`)}
        </span>
      </a>
    )}
  />
);

function Lessons({ lessons, data }: { lessons: Lesson[]; data: ReportPageData }) {
  const files = [...new Set(lessons.map(({ file }) => file))];
  function row(lesson: Lesson) {
    const latest = data.sessions.find(({ id }) => id === lesson.sessions[0]);
    return (
      <a class="lesson" href={linkTo({ view: "sessions", lesson: lesson.id, sort: "newest" })}>
        <span>
          <Prose text={lesson.line} />
        </span>
        <span class="hint">
          {dotted(lessonLine(lesson), latest && `last in ${latest.project}, ${day(latest.startedAt)}`)}
        </span>
      </a>
    );
  }
  return files.map((file) => {
    const same = lessons.filter((lesson) => lesson.file === file);
    return (
      <>
        <div class="row">
          <h3>
            {same[0]?.times ? "Paste" : "You keep saying this. Paste"} into <code>{file}</code>
          </h3>
          <CopyButton text={`${pasteBlock(same).join("\n")}\n`}>{`Copy ${many(same.length, "line")}`}</CopyButton>
        </div>
        <ShortList items={same} first={4} row={row} />
      </>
    );
  });
}
