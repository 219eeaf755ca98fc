// A row for each project or area, and a column for each month, darker where there was more.
import type { MonthRow } from "../memory-page";

const MAX_MONTHS = 36;

/** Every month from the first to the last, the quiet ones too. */
function monthsOf(rows: MonthRow[]): Date[] {
  const named = rows.flatMap(({ months }) => Object.keys(months)).sort();
  const months: Date[] = [];
  const at = new Date(`${named.at(-1)}-01`);
  for (; at >= new Date(`${named[0]}-01`) && months.length < MAX_MONTHS; at.setUTCMonth(at.getUTCMonth() - 1))
    months.unshift(new Date(at));
  return months;
}

/** `all` are the rows of every table, so that their columns agree. */
export function MonthTable({ rows, all }: { rows: MonthRow[]; all: MonthRow[] }) {
  const months = monthsOf(all);
  const most = Math.max(...rows.flatMap((row) => Object.values(row.months)));
  const firstOf = (row: MonthRow) => Object.keys(row.months).sort()[0] ?? "";
  const nameOf = (month: Date, form: "short" | "narrow") =>
    month.toLocaleString("en", { month: form, timeZone: "UTC" });
  return (
    <div class={months.length > 16 ? "months crowded" : "months"} style={{ "--months": months.length }}>
      <div class="hint">
        <span />
        {months.map((month, i) => (
          <span key={i} class="month">
            <b>{(i === 0 || month.getUTCMonth() === 0) && `’${String(month.getUTCFullYear()).slice(2)}`}</b>
            <span class="wide">{nameOf(month, "short")}</span>
            <span class="narrow">{nameOf(month, "narrow")}</span>
          </span>
        ))}
      </div>
      {rows
        .toSorted((a, b) => firstOf(a).localeCompare(firstOf(b)))
        .map((row, i) => (
          <div key={i}>
            <span class="one-line">{row.label}</span>
            {months.map((month) => {
              const key = month.toISOString().slice(0, 7);
              const count = row.months[key] ?? 0;
              const strength = `${Math.round(12 + 48 * Math.sqrt(count / most))}%`;
              const style =
                count > 0 ? { background: `color-mix(in srgb, var(--accent) ${strength}, var(--card))` } : {};
              return (
                <span key={key} class="cell" style={style} title={`${row.label}, ${key}: ${count}`}>
                  {count || ""}
                </span>
              );
            })}
          </div>
        ))}
    </div>
  );
}
