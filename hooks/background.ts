import { runJob } from "../src/hooks/jobs";

runJob(JSON.parse(process.argv[2] ?? "{}"));
