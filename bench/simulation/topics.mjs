// What the synthetic runs are about.
const topic = (name, goal, symptom, sides, parts) => ({ name, goal, symptom, sides, parts: parts.split(", ") });

export const TOPICS = [
  topic(
    "invoice",
    "Fix the invoice totals",
    "the invoice total is off by one cent",
    ["rounding each line item separately", "summing exact decimals and converting at the end"],
    "tax rates, discounts, currency codes, credit notes, line items, due dates, refunds, exports, numbering, shipping",
  ),
  topic(
    "session",
    "Stop users being logged out early",
    "the login session expires after a minute",
    ["keeping sessions in a Redis store", "signed stateless cookies in the browser"],
    "token refresh, cookie flags, clock skew, logout, password reset, roles, rate limits, devices, audit log, redirects",
  ),
  topic(
    "importer",
    "Make the CSV importer handle customer files",
    "the CSV importer drops rows with quoted commas",
    ["splitting lines with a regular expression", "a streaming parser from a library"],
    "headers, encodings, quoting, blank rows, date columns, duplicates, big files, error reports, delimiters, previews",
  ),
  topic(
    "scheduler",
    "Make scheduled jobs run exactly once",
    "the scheduler runs the nightly job twice",
    ["an advisory lock in the database", "electing one leader among the workers"],
    "cron parsing, time zones, retries, back-off, priorities, shutdown, heartbeats, missed runs, queues, metrics",
  ),
  topic(
    "search",
    "Make product search return the right results",
    "product search misses words with accents",
    ["normalising text when it is indexed", "expanding each query with fuzzy variants"],
    "stemming, ranking, synonyms, paging, filters, highlighting, stop words, typos, facets, reindexing",
  ),
];
