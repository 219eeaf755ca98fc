// Stands in for signal-exit in proper-lockfile. That package takes longer to load than a hook's own work, and would
// take over the signals of any program that uses our library. A lock left by a signal goes stale like any other.
module.exports = (callback) => process.on("exit", callback);
