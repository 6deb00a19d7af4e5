-- Prints wrk's totals on one line: responses, microseconds, bytes, errors.
function done(summary)
  local e = summary.errors
  io.write(string.format("TOTALS %d %d %d %d\n", summary.requests, summary.duration, summary.bytes,
    e.connect + e.read + e.write + e.status + e.timeout))
end
