import { render } from "preact";
import type { MemoryPageData } from "../memory-page";
import type { ReportPageData } from "../report-page";
import { Memory } from "./memory";
import { Report } from "./report";
import "./page.css";
import "./charts.css";
import "./lists.css";
import "./session.css";

type PageData = ({ page: "report" } & ReportPageData) | ({ page: "memory" } & MemoryPageData);

const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");

render(
  <>
    <header class="masthead">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M12 12a2 2 0 0 1 4 0 4.5 4.5 0 0 1-9 0 7 7 0 0 1 14 0 9.5 9.5 0 0 1-19 0" />
      </svg>
      <b>AttractorFlow</b>
      <span>{data.page === "report" ? data.scope : "Memory"}</span>
    </header>
    <main>{data.page === "report" ? <Report data={data} /> : <Memory data={data} />}</main>
  </>,
  document.getElementById("page") ?? document.body,
);
