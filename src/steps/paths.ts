// Paths as agents write them, on any system. Only their text is looked at.

const isAbsolute = (path: string): boolean => /^(?:\/|[A-Za-z]:\/|[~$])/.test(path);

/** With forward slashes and no `.` or `..`; absolute if `folder` is. */
export function resolvePath(folder: string, given: string): string {
  const path = given.replaceAll("\\", "/");
  const whole = isAbsolute(path) || !folder ? path : `${folder.replaceAll("\\", "/")}/${path}`;
  const parts: string[] = [];
  for (const part of whole.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return (whole.startsWith("/") ? "/" : "") + parts.join("/");
}

export const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const looksLikeFile = (word: string): boolean => /^[^\s=]*[\w*]\.[A-Za-z]\w{0,6}$/.test(word);

/** No check can depend on it. Lists of requirements and CMake's files only look like prose. */
export const isProseFile = (path: string): boolean =>
  /(?:\.(?:mdx?|rst|adoc|txt|png|jpe?g|gif)|\/(?:README|LICEN[CS]E|CHANGELOG|NOTICE|\.gitignore))$/i.test(path) &&
  !/(?:requirements|constraints|CMakeLists)[^/]*\.txt$/.test(path);

const TEST_NAME = /^(?:test[_-].*|tests?\.\w+|conftest\.py|.*[._-](?:test|spec)s?[._-].*|.*[a-z]Tests?\.\w+)$/;
const TEST_FOLDER = /\/_{0,2}(?:tests?|specs?|testing|e2e)_{0,2}(?:\/[^/]+){1,4}$/;

export const isInTestFolder = (path: string): boolean => TEST_FOLDER.test(`/${path}`);

export const isTestFile = (path: string): boolean =>
  !isProseFile(path) && (TEST_NAME.test(baseName(path)) || isInTestFolder(path));

/** Output, backups and caches, which no check depends on. */
export const isByproduct = (path: string): boolean =>
  /^(?:\/dev\/|\$null$|NUL$)|\.(?:log|out|bak|backup|orig|pid|patch|diff)$|cache_*(?:\/|$)|\/node_modules\/\./.test(
    path,
  );

/** Directly in the system's temporary folder, and so no part of any project. */
export const isTemporary = (path: string): boolean => /^(?:(?:\/private)?\/tmp|\$TMPDIR)\/[^/]+$/.test(path);

/** Its name says that it was written to be thrown away. */
export const isScratchName = (path: string): boolean =>
  isTemporary(path) || /(?:^|[._-])(?:debug|dbg|repro\w*|scratch|te?mp|probe)(?:[._\d-]|$)/i.test(baseName(path));
